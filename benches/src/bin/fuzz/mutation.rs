//! Random edits that keep enough of a seed's shape to get deep into its parser.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

const LARGEST_INPUT: usize = 1 << 20;

/// Text that parsers tend to mishandle: huge numbers, letters whose other case has another length, and delimiters.
const AWKWARD: &[&str] = &[
    "",
    "0",
    "-1",
    "1e999",
    "99999999999999999999",
    "4294967296",
    "NaN",
    "31",
    "9999",
    "İ",
    "ß",
    "ﬃ",
    "天",
    "🙂",
    "\u{301}",
    "\u{feff}",
    "\u{200b}",
    "\0",
    "\r\n",
    "\n\n",
    "\t",
    " ",
    "\"",
    "'",
    "\\",
    ",",
    ";",
    ":",
    "|",
    "/",
    "../",
    "#",
    "$",
    "%",
    "&",
    "*",
    "-",
    ".",
    "<",
    ">",
    "</",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "null",
    "[]",
    "{}",
];

/// One seed after a few edits.
pub fn mutated(seeds: &[&[u8]], random: &mut SmallRng) -> Vec<u8> {
    let mut input = seeds.choose(random).copied().unwrap_or_default().to_vec();
    for _ in 0..1 << random.random_range(0..4) {
        let donor = seeds.choose(random).copied().unwrap_or_default();
        let (here, there) = (stretch(&input, random), stretch(donor, random));
        let replacement = match random.random_range(0..1000) {
            // Repetition finds deep nesting and quadratic time. It is slow, so it is rare.
            0..3 => input[here.clone()].repeat(random.random_range(100..20_000)),
            3..100 => input[here.clone()].repeat(random.random_range(2..6)),
            100..200 => vec![random.random()],
            200..550 => AWKWARD.choose(random).copied().unwrap_or_default().into(),
            _ => donor[there].to_vec(),
        };
        input.splice(here, replacement);
        input.truncate(LARGEST_INPUT);
    }
    input
}

/// A short stretch, which is often one whole word so that the syntax around it survives.
fn stretch(bytes: &[u8], random: &mut SmallRng) -> Range<usize> {
    let at = random.random_range(0..=bytes.len());
    if random.random() {
        return at..bytes.len().min(at + random.random_range(0..40));
    }
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric();
    at - bytes[..at].iter().rev().take_while(in_word).count()..at + bytes[at..].iter().take_while(in_word).count()
}
