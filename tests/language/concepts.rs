//! `signpost concepts`.

use std::io::Write;

use flate2::write::GzEncoder;
use signpost_test_support::{Signpost, eventually, ids, json};

use crate::search;

const DUMP: &str = "/a/[]\t/r/Synonym\t/c/en/bothy/n\t/c/en/hut\t{\"weight\": 2.0}\n\
    /a/[]\t/r/IsA\t/c/de/biwak\t/c/de/lager\t{\"weight\": 2.0}\n";

#[test]
fn a_loaded_dump_reaches_a_running_server_and_survives_a_bad_one() {
    let services = [
        json!({"id": "huts", "name": "Alpine", "description": "Reserve a hut"}),
        json!({"id": "mail", "name": "Mail"}),
    ];
    let server = Signpost::keywords_only().with_services(&services).serve();
    let (signpost, finds_huts) = (&server.signpost, || ids(&search(&server.admin(), "bothy")) == ["huts"]);
    assert!(!finds_huts());

    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(DUMP.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    assert_eq!(signpost.run_with_input(&["concepts", "-", "--json"], &gzip).json(), json!({"edges": 1}));
    eventually("search uses the dump", finds_huts);

    signpost.write("cut.csv.gz", &gzip[..gzip.len() / 2]);
    assert!(signpost.run(&["concepts", "cut.csv.gz"]).failed().contains("cut.csv.gz: line 1 cannot be read"));
    signpost.write("other.csv", "start,end\n");
    assert!(signpost.run(&["concepts", "other.csv"]).failed().contains("line 1 is not a ConceptNet assertion"));
    assert!(ids(&search(&signpost.serve().admin(), "bothy")) == ["huts"]);

    signpost.run(&["concepts", "--reset"]).ok();
    eventually("search forgets the dump", || !finds_huts());
}
