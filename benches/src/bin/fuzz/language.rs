//! The goal parser and the reader of ConceptNet dumps.

use jiff::ZonedDateTime;
use signpost_language::concepts::{Assertions, ConceptGraph};
use signpost_language::goal;

use crate::Target;

const GOALS: &[&[u8]] = &[
    "Book 2 cheap seats from São Paulo to Portland, OR on the 3rd to the 7th of May, 2028 and a hotel under $1.5k a night".as_bytes(),
    b"a cab to 491 30th Street #103 at quarter to 7 in the evening in 119 and a half days, not uber or lyft",
    b"size 10 shoes between 20 and 9,99 euros by 2027-03-05 9-5pm next friday for a party of twenty-one near me",
];
const DUMP: &[u8] = b"/a/[]\t/r/IsA\t/c/en/yurt_camp/n/wn/artifact\t/c/en/campsites\t{\"weight\": 2.0}\n";

pub const TARGETS: &[Target] =
    &[Target { name: "goal", seeds: GOALS, run: parse }, Target { name: "conceptnet-dump", seeds: &[DUMP], run: load }];

fn parse(bytes: &[u8]) {
    let text: String = String::from_utf8_lossy(bytes).chars().take(8_000).collect();
    let goal = goal::parse(&text, &ZonedDateTime::now());
    for goal in goal.steps().iter().chain([&goal]) {
        for found in &goal.constraints {
            assert_eq!(goal.text.chars().take(found.end).skip(found.start).collect::<String>(), found.text);
        }
    }
}

fn load(bytes: &[u8]) {
    if let Ok(assertions) = Assertions::read_dump(bytes) {
        let table = assertions.to_bytes().expect("assertions that were read can be stored");
        ConceptGraph::from_bytes(&table).expect("a stored table can be read").neighbours("campsite");
    }
}
