//! Counts of people and things.

use super::Quantity;
use super::grammar::{DETERMINERS, is_content, is_noun, is_plural, noun_phrase};
use super::numbers::number;
use super::tokens::{Cursor, WordSet};
use crate::lexicon;

/// The unit of every count of people.
pub const PERSON: &str = "person";

static PEOPLE: WordSet =
    WordSet::new("person people adult guest passenger traveller traveler diner rider pax ppl individual attendee");
/// Units that stay singular after a number, as in "a 2 bedroom flat" and "a 65 inch TV".
static MEASURES: WordSet = WordSet::new(
    "bedroom bed bath bathroom room star night day week month year hour minute person seat seater door piece pack inch \
     foot mile km metre meter cm mm kg lb oz litre liter ml gb tb mb watt",
);
/// A number before one of these is part of a set phrase, such as "one way" or "one more".
static NOT_COUNTED: WordSet = WordSet::new("way ways time times more thing last day's click stop factor d g x");
static GROUPS: WordSet = WordSet::new("party group family team crowd");
/// How many tokens back "number of" may stand in "the number of bags that I have is two".
const SUBJECT_REACH: usize = 10;
/// A larger number after a bare "for" is a year or a price.
const LARGEST_PARTY: f64 = 50.0;

/// A count such as "two rooms", "for 4", "a party of six" or "size 10". The span takes the unit only if it is adjacent.
pub fn quantity(start: Cursor) -> Option<(Quantity, Cursor)> {
    let is_one_period =
        start.is(&["a"]) && start.back().is(&["for"]) && start.next().is(&["night", "day", "week", "month"]);
    let (count, end) = number(start.skip(&["size"]))
        .or((is_one_period && !is_noun(start.next().next())).then(|| (1.0, start.next())))?;
    let counted = |unit: &str, end| {
        let unit = lexicon::singular(unit);
        Some((Quantity { count, unit: if PEOPLE.has(&unit) { PERSON.to_owned() } else { unit } }, end))
    };
    let (before, noun) = (start.back(), if end.is_attached() { end.skip(&["-"]) } else { end });
    if start.is(&["size"]) {
        return counted("size", end);
    }
    if let Some(end) = end.after(&["of us"]) {
        return counted(PERSON, end);
    }
    let unit = lexicon::singular(noun.word());
    if noun.next().is(&["old"]) {
        return None;
    }
    if MEASURES.has(&unit) && !(start.is(&["one"]) && unit == "day" && before.word() != "for") || PEOPLE.has(&unit) {
        return counted(&unit, noun.next());
    }
    let is_pronoun = start.is(&["one"]) && (DETERMINERS.has(before.word()) || before.is(&["which", "that", "no"]));
    let is_part_of_name = start.is_attached() && !before.is(&["(", ","])
        || before.is_capitalised() && !before.starts_sentence() && is_noun(before);
    if is_pronoun || is_part_of_name || NOT_COUNTED.has(noun.word()) || noun.is_attached() && noun.is_alphabetic() {
        return None;
    }
    if let Some(head) = counted_noun(noun, count) {
        return counted(head.word(), if head.at == noun.at { head.next() } else { end });
    }
    let names_party = before.is(&["for", "seat", "seats", "sleeps", "fits", "accommodate", "accommodates"])
        || before.is(&["of"]) && GROUPS.has(before.back().word());
    if names_party && count <= LARGEST_PARTY && count.fract() == 0.0 && !end.is(&["of", "%"]) {
        return counted(PERSON, end);
    }
    let earlier = &start.tokens[start.at.saturating_sub(SUBJECT_REACH)..start.at];
    let subject = earlier.windows(3).find(|words| words[0].word == "number" && words[1].word == "of")?;
    if before.is(&["is", "be", "are", ":"]) && !is_content(end) { counted(&subject[2].word, end) } else { None }
}

/// The noun that agrees with the count: the first plural, or for one the last noun of the phrase.
fn counted_noun(start: Cursor, count: f64) -> Option<Cursor> {
    let end = noun_phrase(start, |cursor| !cursor.is(&["today", "tonight", "tomorrow", "next"]))?;
    let is_year = (1900.0..2100.0).contains(&count);
    let plural = (start.at..end.at).map(|at| Cursor { at, ..start }).rfind(|cursor| is_plural(*cursor));
    plural.filter(|_| !is_year).or((count <= 1.0).then(|| end.back()))
}
