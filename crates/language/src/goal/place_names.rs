//! Finding where the name of a place begins and ends, and reading the preposition before it.

use super::Kind;
use super::dates::is_calendar_word;
use super::grammar::{is_content, is_noun};
use super::tokens::{Cursor, WordSet};
use crate::lexicon;
use crate::places::{self, Level, PlaceRecord};

pub static PLACE_ENDINGS: WordSet = WordSet::new(
    "city town village county island islands isle beach springs falls lake lakes park valley hill hills heights creek bay \
     harbor harbour point grove ridge river square airport station street avenue road",
);
static STREETS: WordSet = WordSet::new(
    "street st avenue ave road rd boulevard blvd drive dr lane ln way court place square highway parkway circle",
);
const LONGEST_NAME: usize = 7;

/// What the words before a name say about it.
#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    In,
    At,
    From,
    To,
    /// "For" or "of", which come before places and much else.
    Weak,
    None,
}

/// The cue before a name. `previous` is the kind of the last place.
pub fn cue(name: Cursor, previous: Option<Kind>) -> Cue {
    let word = if name.back().is(&["the", "downtown", "central"]) { name.back().back() } else { name.back() };
    match (word.back().word(), word.word()) {
        ("arriving" | "arrive" | "arrives" | "landing" | "land" | "lands", "in" | "at") | ("destination", "is") => {
            Cue::To
        }
        ("departing" | "starting" | "start", "in" | "at") | ("out", "of") => Cue::From,
        (_, "in" | "near" | "around" | "within" | "outside") | ("city" | "area" | "town", "of") => Cue::In,
        (_, "from" | "leaving" | "departing" | "leave" | "depart" | "between") => Cue::From,
        (_, "to" | "into" | "towards" | "visit" | "visiting" | "reach") | ("leaving" | "bound" | "headed", "for") => {
            Cue::To
        }
        (_, "and" | "-") if previous == Some(Kind::Origin) => Cue::To,
        (_, "at") => Cue::At,
        (_, "for" | "of") => Cue::Weak,
        _ => Cue::None,
    }
}

/// The longest run of tokens that GeoNames has a place for.
pub struct KnownName<'a> {
    pub key: String,
    pub records: Vec<PlaceRecord<'static>>,
    pub end: Cursor<'a>,
}

pub fn known_name(start: Cursor, codes_in_any_case: bool) -> Option<KnownName> {
    let (mut key, mut cursor, mut longest) = (String::new(), start, None);
    while cursor.is_alphabetic() {
        let word = cursor.word();
        if word.bytes().all(|letter| letter.is_ascii_lowercase()) {
            key.push_str(word)
        } else {
            key.push_str(&places::key(word))
        }
        let mut records = places::records(&key);
        records.retain(|place| !place.is_code || codes_in_any_case || start.is_in_capitals());
        if !records.is_empty() {
            longest = Some(KnownName { key: key.clone(), records, end: cursor.next() });
        }
        key.push(' ');
        if !places::has_prefix(&key) {
            break;
        }
        cursor = if cursor.is(&["st", "ft", "mt"]) { cursor.next().skip(&["."]) } else { cursor.next() };
    }
    longest
}

/// The state or country that follows a town, as in "Portland, OR" and "london uk".
pub fn qualifier(after_town: Cursor) -> Option<KnownName> {
    let start = after_town.skip(&[","]);
    let mut area = known_name(start, start.word().len() == 2 && is_content(start) && !is_noun(start.next()))?;
    // "New York" and "Washington" are cities first, but states after a town.
    area.records.retain(|area| matches!(area.level, Level::Region | Level::Country));
    (!area.records.is_empty()).then_some(area)
}

/// The end of a street address such as "491 30th Street #103".
pub fn address(start: Cursor, cue: Cue, is_journey: bool) -> Option<Cursor> {
    let is_cued = cue == Cue::At || is_journey && matches!(cue, Cue::From | Cue::To);
    if !is_cued || start.word().parse::<u32>().is_err() {
        return None;
    }
    let words = std::iter::successors(Some(start.next()), |word| Some(word.next())).take(LONGEST_NAME);
    let mut name = words.take_while(|word| is_content(*word) || word.word().parse::<u32>().is_ok());
    let capitalised = name.clone().take_while(|word| word.is_capitalised() && !is_calendar_word(*word)).last();
    let end = name.find(|word| word.at > start.at + 1 && STREETS.has(word.word())).or(capitalised)?.next();
    Some(end.after(&["#"]).filter(|number| number.is_attached()).map_or(end, Cursor::next))
}

/// The end of a name after a preposition: capitalised words, or in a goal without capitals words that are not English.
pub fn written_name(start: Cursor, cue: Cue, has_capitals: bool) -> Option<Cursor> {
    let is_name_word = |cursor: Cursor| {
        let is_marked = || match has_capitals {
            true => cursor.is_capitalised(),
            false => {
                cue == Cue::In
                    && (!lexicon::is_word(cursor.word()) || cursor.at > start.at && PLACE_ENDINGS.has(cursor.word()))
            }
        };
        is_content(cursor)
            && !cursor.word().contains(|letter: char| letter.is_ascii_digit())
            && is_marked()
            && !is_calendar_word(cursor)
    };
    if matches!(cue, Cue::None | Cue::Weak) || !is_name_word(start) {
        return None;
    }
    let mut end = start.next();
    while end.at < start.at + LONGEST_NAME && qualifier(end).is_none() {
        let word = end.skip(&["of", "&", "de", "del", "la"]);
        if !is_name_word(word) {
            break;
        }
        end = word.next();
    }
    Some(end)
}
