//! One pass over a goal's tokens that gives each recogniser its turn.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::locations::Locations;
use super::quantities::PERSON;
use super::tokens::{Cursor, WordSet, tokenize};
use super::{Constraint, Goal, Kind, Value, dates, intents, numbers, prices, quantities, times, wishes};

static EVENING_WORDS: WordSet = WordSet::new("tonight evening dinner supper night");
/// Counts of these describe the request. Any other counted noun may be the thing wanted, as in "two tickets".
static CIRCUMSTANCES: WordSet =
    WordSet::new("size star night day week month year hour minute bedroom inch child kid infant baby pet bag");

/// Parses a goal. Relative dates and times count from `now`, in its zone.
pub fn parse(text: &str, now: &ZonedDateTime) -> Goal {
    let tokens = tokenize(text);
    let mut scanner = Scanner {
        now,
        locations: Locations::of(&tokens),
        is_evening: tokens.iter().any(|token| EVENING_WORDS.has(&token.word)),
        adjacent: None,
        last_place: None,
        last_day: None,
    };
    let (mut constraints, mut taken) = (Vec::new(), vec![false; tokens.len()]);
    let mut cursor = Cursor { tokens: &tokens, at: 0 };
    while let Some(first) = cursor.token() {
        let Some((kind, value, end)) = scanner.recognise(cursor) else {
            scanner.adjacent = None;
            cursor = cursor.next();
            continue;
        };
        let used_until = match &value {
            Value::Quantity(count) if count.unit != PERSON && !CIRCUMSTANCES.has(&count.unit) => {
                numbers::number(cursor).map_or(end, |(_, end)| end)
            }
            _ => end,
        };
        taken[cursor.at..used_until.at].fill(true);
        let last = &tokens[end.at - 1];
        let text = text[first.offset..last.offset + last.text.len()].to_owned();
        if let Value::Dates(dates) = value {
            scanner.last_day = Some(dates.date);
        }
        constraints.push(Constraint { kind, text, start: first.start, end: last.end, value });
        scanner.adjacent = Some(kind);
        scanner.last_place = Some(kind).filter(|kind| kind.is_place()).or(scanner.last_place);
        cursor = end;
    }
    Goal { text: text.to_owned(), intents: intents::intents(&tokens, &taken, text.chars().count()), constraints }
}

struct Scanner<'a> {
    now: &'a ZonedDateTime,
    locations: Locations,
    is_evening: bool,
    /// The kind of the constraint that ends at the cursor.
    adjacent: Option<Kind>,
    last_place: Option<Kind>,
    last_day: Option<Date>,
}

impl Scanner<'_> {
    /// The order settles rival readings: "no more than $5" is a price, and "5 March" a date, before either is anything else.
    fn recognise<'a>(&self, at: Cursor<'a>) -> Option<(Kind, Value, Cursor<'a>)> {
        let after = |kind| self.adjacent == Some(kind);
        let price = || prices::price(at).map(|(price, end)| (Kind::Price, Value::Price(price), end));
        let date = || {
            dates::dates(at, self.now.date(), self.last_day).map(|(dates, end)| (Kind::Date, Value::Dates(dates), end))
        };
        let time = || {
            let (times, end) = times::times(at, self.now.time(), self.is_evening, after(Kind::Date))?;
            Some((Kind::Time, Value::Times(times), end))
        };
        let quality = || wishes::quality(at).map(|(term, end)| (Kind::Quality, Value::Term(term), end));
        let exclusion = || {
            wishes::exclusion(at, after(Kind::Exclusion)).map(|(term, end)| (Kind::Exclusion, Value::Term(term), end))
        };
        let place =
            || self.locations.place(at, self.last_place).map(|(kind, place, end)| (kind, Value::Place(place), end));
        let quantity = || quantities::quantity(at).map(|(count, end)| (Kind::Quantity, Value::Quantity(count), end));
        price().or_else(date).or_else(time).or_else(quality).or_else(exclusion).or_else(place).or_else(quantity)
    }
}
