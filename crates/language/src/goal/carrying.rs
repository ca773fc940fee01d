//! Taking a goal's details along to a related goal: the steps of a plan, and the task that comes next.

use super::clauses::is_clause_break;
use super::locations::LONG_JOURNEYS;
use super::quantities::PERSON;
use super::tokens::tokenize;
use super::{Constraint, Goal, Intent, Kind, Quantity, Value};

const DAY_FORMAT: &str = "%-d %B %Y";

impl Goal {
    /// One goal for each intent. Each has its own part of the text, and the place, dates and party that it lacks.
    pub fn steps(&self) -> Vec<Goal> {
        self.intents.iter().map(|intent| self.part(intent).carrying(self)).collect()
    }

    /// This goal with the place, dates and party of `previous` added to its text, where it states none of its own.
    /// A destination becomes a location, so a flight to Paris leads to a hotel in Paris, and the other way round.
    pub fn carrying(mut self, previous: &Goal) -> Goal {
        let is_journey = tokenize(&self.text).iter().any(|token| LONG_JOURNEYS.has(&token.word));
        if let Some(origin) =
            previous.of_kind(Kind::Origin).next().filter(|_| is_journey && self.of_kind(Kind::Origin).next().is_none())
        {
            self.append("from", Kind::Origin, &origin.text, &origin.value);
        }
        if let Some(place) = previous.whereabouts().filter(|_| self.whereabouts().is_none()) {
            match place.place() {
                Some(here) if here.is_here() => self.append("", Kind::Location, &place.text, &place.value),
                _ if is_journey => self.append("to", Kind::Destination, &place.text, &place.value),
                _ => self.append("in", Kind::Location, &place.text, &place.value),
            }
        }
        // Dates are written out, because "tomorrow" may be read again on another day.
        if let Some(dates) = previous.dates().filter(|_| self.dates().is_none()) {
            let first = dates.date.strftime(DAY_FORMAT);
            match dates.until.map(|until| until.strftime(DAY_FORMAT)) {
                Some(last) => self.append("", Kind::Date, &format!("from {first} to {last}"), &Value::Dates(dates)),
                None => self.append("on", Kind::Date, &first.to_string(), &Value::Dates(dates)),
            }
        }
        if let Some(count) = previous.count_of(PERSON).filter(|_| self.count_of(PERSON).is_none()) {
            let text = format!("{count} {}", if count == 1.0 { PERSON } else { "people" });
            self.append("for", Kind::Quantity, &text, &Value::Quantity(Quantity { count, unit: PERSON.to_owned() }));
        }
        self
    }

    fn part(&self, intent: &Intent) -> Goal {
        let text: String = self.text.chars().take(intent.end).skip(intent.start).collect();
        let last = tokenize(&text).into_iter().rfind(|token| !is_clause_break(&token.word));
        let (bytes, length) = last.map_or((0, 0), |token| (token.offset + token.text.len(), token.end));
        let within =
            self.constraints.iter().filter(|found| intent.start <= found.start && found.end <= intent.start + length);
        let moved = |found: &Constraint| Constraint {
            start: found.start - intent.start,
            end: found.end - intent.start,
            ..found.clone()
        };
        Goal {
            text: text[..bytes].to_owned(),
            intents: vec![Intent { start: 0, end: length, ..intent.clone() }],
            constraints: within.map(moved).collect(),
        }
    }

    fn append(&mut self, preposition: &str, kind: Kind, text: &str, value: &Value) {
        self.text = format!("{} {preposition}", self.text).trim_end().to_owned() + " ";
        let start = self.text.chars().count();
        let end = start + text.chars().count();
        self.text.push_str(text);
        self.constraints.push(Constraint { kind, text: text.to_owned(), start, end, value: value.clone() });
        if let Some(last) = self.intents.last_mut() {
            last.end = end;
        }
    }
}
