//! The LETOR reader, and AdaRank on whatever it accepts.

use signpost_learning::ranking::{Metric, Ranker, letor};

pub const TARGETS: &[crate::Target] = &[crate::Target {
    name: "letor",
    seeds: &[b"2 qid:1 1:0.5 3:-1e3 # a comment\n0 qid:1 2:7\r\n\n1 qid:b 1:1\n0.0 qid:b 1:3e38 2:0\n"],
    run: |bytes| {
        if let Ok(lists) = letor::read(&String::from_utf8_lossy(bytes)) {
            Ranker::adarank(&lists, Metric::Map).measure(&lists, Metric::Ndcg(10));
        }
    },
}];
