//! Qualities that are wanted, and things that are not.

use super::grammar::{AUXILIARIES, DETERMINERS, is_content, is_noun, noun_phrase};
use super::tokens::{Cursor, WordSet};
use crate::lexicon::{self, PartOfSpeech};

/// Each quality's wordings, and the one word that stands for them.
const QUALITIES: &[(&[&str], &str)] = &[
    (
        &["cheap", "cheaper", "cheapest", "cheaply", "inexpensive", "affordable", "economical", "low-cost", "low cost"],
        "cheap",
    ),
    (
        &[
            "on a budget",
            "isn't expensive",
            "isn't too expensive",
            "budget-friendly",
            "not expensive",
            "not too expensive",
            "less expensive",
            "least expensive",
        ],
        "cheap",
    ),
    (&["luxury", "luxurious", "upscale", "high-end", "high end", "fancy"], "luxury"),
    (&["fast", "faster", "fastest", "quick", "quicker", "quickest", "low-latency", "low latency"], "fast"),
    (&["reliable", "dependable", "trustworthy"], "reliable"),
    (
        &["best rated", "best-rated", "top rated", "top-rated", "highly rated", "highest rated", "well rated", "best"],
        "best rated",
    ),
    (&["popular"], "popular"),
    (&["secure", "safe", "safest"], "secure"),
    (&["easy", "easiest", "simple", "simplest", "user-friendly"], "easy"),
    (&["open source", "open-source"], "open source"),
    (&["family-friendly", "family friendly", "kid-friendly", "kid friendly"], "family-friendly"),
    (&["pet-friendly", "pet friendly", "dog-friendly", "dog friendly"], "pet-friendly"),
    (&["wheelchair accessible", "wheelchair-accessible"], "accessible"),
    (&["for free", "free of charge", "at no cost", "without paying", "free"], "free"),
];
const EXCLUDING: &[&str] = &[
    "without",
    "except for",
    "except",
    "excluding",
    "other than",
    "instead of",
    "rather than",
    "anything but",
    "avoiding",
    "don't want",
    "dont want",
    "do not want",
    "don't need",
    "doesn't need",
    "does not need",
    "doesn't require",
    "does not require",
    "don't require",
];
/// "No idea" and "not sure" exclude nothing.
static IDIOMS: WordSet = WordSet::new(
    "idea clue preference preferences matter problem longer doubt rush sure certain far bad good thanks worries time delay \
     further having being knowing",
);

/// A quality such as "cheapest" or "top rated", as its plain word.
pub fn quality(start: Cursor) -> Option<(String, Cursor)> {
    let (quality, end) = start.choose(QUALITIES)?;
    let is_verb = start.back().is(&["to", "i"]) && start.is(&["secure", "free", "fancy"]);
    let is_compound = is_content(end) && lexicon::is_word(&start.words_until(end.next()));
    // "Am I free", "gluten free" and "free time" are not about the price.
    let is_other_free = start.is(&["free"])
        && (end.is(&["time", "slot", "slots", "space"])
            || !is_content(end) && !start.back().is(&["is", "are", "something"])
            || is_noun(start.back()) && lexicon::usage(start.back().word()).commonest() == Some(PartOfSpeech::Noun));
    (!is_verb && !is_compound && !is_other_free).then(|| (quality.to_owned(), end))
}

/// Something unwanted, as in "not SMS" or "without an API key". `continues` says that another exclusion ends here.
pub fn exclusion(start: Cursor, continues: bool) -> Option<(String, Cursor)> {
    let before = start.back();
    let cursor = match start.word() {
        "or" | "nor" if continues => start.next(),
        // After an auxiliary, "not" negates a statement: "my card is not working".
        "not" if !AUXILIARIES.has(before.word()) && !before.is(&["or", "if", "why"]) => {
            start.next().skip(&["in", "by", "via", "from", "with", "on", "using", "through"])
        }
        "no" if !AUXILIARIES.has(before.word()) || before.is(&["has"]) => start.next(),
        _ => start.after(EXCLUDING)?.skip(&["using", "needing", "requiring", "to use"]),
    };
    let thing = if DETERMINERS.has(cursor.word()) { cursor.next() } else { cursor };
    let end = thing.after(&["signing up", "sign up", "logging in"]).or_else(|| {
        noun_phrase(thing, |cursor| !cursor.is(&["needed", "required", "today", "tonight", "tomorrow", "next"]))
    })?;
    (!IDIOMS.has(thing.word())).then(|| (thing.words_until(end), end.skip(&["needed", "required"])))
}
