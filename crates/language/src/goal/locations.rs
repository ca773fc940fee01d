//! Places in a goal, and whether each is where, where from or where to.

use std::cell::OnceCell;

use super::Kind;
use super::grammar::{is_content, is_noun};
use super::place_names::{Cue, KnownName, PLACE_ENDINGS, address, cue, known_name, qualifier, written_name};
use super::tokens::{Cursor, Token, WordSet};
use crate::lexicon::{self, PartOfSpeech, Sense};
use crate::places::{Level, Place, PlaceRecord};

/// Ways of travelling between towns.
pub static LONG_JOURNEYS: WordSet = WordSet::new(
    "flight flights fly flying plane airline airlines airfare train trains bus buses coach ferry one-way oneway roundtrip",
);
static OTHER_JOURNEYS: WordSet = WordSet::new(
    "cab taxi ride rideshare shuttle drive driving directions route trip travel traveling travelling journey go going \
     heading headed leaving departing commute ship shipping deliver delivery move moving departure vacation holiday visit",
);
/// What happens at a place although WordNet files it under no building.
static LOCAL_THINGS: WordSet = WordSet::new(
    "weather forecast table reservation reservations seating eat food dinner lunch event events concert movie movies stay",
);
static PREMISES: WordSet = WordSet::new("building establishment housing structure professional");
const HERE: &[&str] =
    &["near me", "nearby", "near here", "around me", "around here", "close to me", "close by", "in my area"];
/// The states that are first names too. Any town may be one.
const FIRST_NAMES: &[&str] = &["victoria", "virginia", "georgia"];
/// With no preposition before it, only a place of this many thousand people is taken for one.
const WELL_KNOWN_THOUSANDS: u32 = 100;
/// Only a city of this many thousand is taken for one where a person's name could stand.
const FAMOUS_THOUSANDS: u32 = 1_000;
/// Names of up to this many letters are often abbreviations, which the dictionary holds as rare words.
const SHORT_NAME: usize = 3;
/// Counts of a word in WordNet's tagged texts, up to which it is rare and above which it is common.
const RARE_USES: u32 = 2;
const COMMON_USES: u32 = 4;
/// How many steps lead from "bistro" up to "building".
const KIND_DEPTH: usize = 3;

/// Recognises places in one goal.
pub struct Locations {
    is_journey: bool,
    /// The writer uses capitals, so their absence means something.
    has_capitals: bool,
    is_local: OnceCell<bool>,
}

impl Locations {
    pub fn of(tokens: &[Token]) -> Self {
        Self {
            is_local: OnceCell::new(),
            is_journey: tokens.iter().any(|token| LONG_JOURNEYS.has(&token.word) || OTHER_JOURNEYS.has(&token.word)),
            has_capitals: tokens.iter().skip(1).any(|token| {
                token.text.len() > 1 && token.text.starts_with(char::is_uppercase) && !token.word.starts_with("i'")
            }),
        }
    }

    /// The place whose name begins here, with any state or country after it. `previous` is the kind of the last place.
    pub fn place<'a>(&self, start: Cursor<'a>, previous: Option<Kind>) -> Option<(Kind, Place, Cursor<'a>)> {
        if let Some(end) = start.after(HERE) {
            return Some((Kind::Location, Place::here(), end));
        }
        let cue = cue(start, previous);
        let known = known_name(start, cue == Cue::In && !self.has_capitals)
            .filter(|name| is_content(start) || name.end.at > start.at + 1 || start.is_in_capitals());
        let written_end = address(start, cue, self.is_journey).or_else(|| written_name(start, cue, self.has_capitals));
        // "Mountain View Diner" is longer than the town, but "Austin Texas" is the town and its state.
        let is_whole =
            |name: &KnownName| written_end.is_none_or(|end| end.at <= name.end.at) || qualifier(name.end).is_some();
        let (place, end) = match known {
            Some(name) if is_whole(&name) => self.known_place(start, &name, cue)?,
            _ => self.unknown_place(start, written_end?, cue).or_else(|| self.known_place(start, &known?, cue))?,
        };
        Some((self.role(start, end, cue, previous), place, end))
    }

    /// Whether the place from `start` to `end` is where, where from or where to.
    fn role(&self, start: Cursor, end: Cursor, cue: Cue, previous: Option<Kind>) -> Kind {
        let opens_route = end
            .after(&["to", "-"])
            .and_then(|next| known_name(next, false))
            .is_some_and(|name| is_content(name.end.back()));
        let is_journey = self.is_journey || start.back().back().is(&["ticket", "tickets", "seat", "seats"]);
        match cue {
            Cue::From if is_journey || opens_route => Kind::Origin,
            Cue::None | Cue::Weak if opens_route => Kind::Origin,
            Cue::Weak if start.back().is(&["for"]) && LONG_JOURNEYS.has(start.back().back().word()) => {
                Kind::Destination
            }
            Cue::To if is_journey || previous == Some(Kind::Origin) => Kind::Destination,
            _ => Kind::Location,
        }
    }

    fn is_local(&self, tokens: &[Token]) -> bool {
        *self.is_local.get_or_init(|| asks_for_something_local(tokens))
    }

    fn known_place<'a>(&self, start: Cursor<'a>, name: &KnownName<'a>, cue: Cue) -> Option<(Place, Cursor<'a>)> {
        if let Some(area) = qualifier(name.end) {
            let inside = |place: &&PlaceRecord| area.records.iter().any(|area| area.contains(place));
            if let Some(place) = name.records.iter().find(inside) {
                return Some((place.to_place(&name.key), area.end));
            }
            if let Some(town) =
                self.unknown_place(start, name.end, cue).filter(|_| name.records[0].thousands < WELL_KNOWN_THOUSANDS)
            {
                return Some(town);
            }
        }
        let place = name.records.iter().find(|place| self.is_meant(start, name, place, cue))?;
        Some((place.to_place(&name.key), name.end))
    }

    /// Many names of places are also ordinary words, people's names or abbreviations.
    fn is_meant(&self, start: Cursor, name: &KnownName, place: &PlaceRecord, cue: Cue) -> bool {
        let is_located = cue == Cue::In || self.is_journey && matches!(cue, Cue::From | Cue::To);
        if place.is_code {
            return match place.level {
                Level::Region => is_located && (start.is_in_capitals() || self.is_local(start.tokens)),
                Level::Country => start.back().is(&["the"]) && cue != Cue::None && start.is_in_capitals(),
                _ => is_located && self.is_journey && start.is_in_capitals(),
            };
        }
        let is_capitalised = start.is_capitalised() && !start.starts_sentence();
        let is_well_known = place.thousands >= WELL_KNOWN_THOUSANDS;
        let is_single = name.end.at == start.at + 1;
        let uses = || lexicon::usage(&name.key).total();
        let is_ordinary = is_single
            && if name.key.len() > SHORT_NAME { lexicon::is_ordinary_word(&name.key) } else { uses() > COMMON_USES };
        if is_ordinary && !is_capitalised {
            let is_rare_word = uses() <= RARE_USES;
            let follows_thing = is_noun(start.back().back()) || self.is_journey;
            let is_likely = is_rare_word || !self.has_capitals && follows_thing && cue == Cue::In;
            return is_located
                && is_likely
                && !is_noun(name.end)
                && (is_well_known || is_rare_word && self.is_local(start.tokens));
        }
        let is_in_longer_name = is_capitalised
            && (name.end.is_capitalised() && is_content(name.end)
                || cue == Cue::None && start.back().is_capitalised() && !start.back().starts_sentence());
        match cue {
            _ if is_located => true,
            Cue::At => is_capitalised || is_well_known,
            // "Send money to Austin" and "a film with Florence" speak of people.
            Cue::To | Cue::From
                if (place.level == Level::City || start.is(FIRST_NAMES))
                    && is_single
                    && !start.back().back().is(&["close", "next"]) =>
            {
                place.thousands >= FAMOUS_THOUSANDS || name.end.is(&["to"])
            }
            _ => {
                is_well_known
                    && !is_ordinary
                    && !is_in_longer_name
                    && !start.back().is(&["by", "with", "named", "called"])
                    && (name.key.len() > 2 || start.is_in_capitals())
            }
        }
    }

    /// A name that GeoNames lacks counts when something else shows that it is a place.
    fn unknown_place<'a>(&self, start: Cursor<'a>, end: Cursor<'a>, cue: Cue) -> Option<(Place, Cursor<'a>)> {
        let words: Vec<_> = (start.at..end.at).map(|at| Cursor { at, ..start }).collect();
        let spaced = words.iter().flat_map(|word| [if word.is_attached() { "" } else { " " }, word.text()]);
        let named = Place { name: spaced.collect::<String>().trim_start().to_owned(), ..Place::default() };
        if let Some(area) = qualifier(end).filter(|_| cue != Cue::None && cue != Cue::Weak) {
            let Place { region, country, .. } = area.records[0].to_place(&area.key);
            return Some((Place { level: Some(Level::City), region, country, ..named }, area.end));
        }
        let is_other_name = words.len() == 1
            && (lexicon::is_name(start.word()) && lexicon::usage(start.word()).can_be(PartOfSpeech::Adjective)
                || lexicon::usage(start.word()).total() > COMMON_USES);
        let has_ending = words.len() > 1 && (PLACE_ENDINGS.has(end.back().word()) || !start.is_alphabetic());
        let is_place = match cue {
            Cue::In => {
                has_ending
                    || !is_other_name
                        && !start.is(&["imax", "economy", "premium", "business"])
                        && self.is_local(start.tokens)
            }
            Cue::From | Cue::To => self.is_journey && !start.is_in_capitals() || has_ending,
            Cue::At => has_ending,
            Cue::Weak | Cue::None => false,
        };
        is_place.then_some((named, end))
    }
}

/// Whether the goal asks for something that is found at a place, such as a restaurant or a dentist.
fn asks_for_something_local(tokens: &[Token]) -> bool {
    fn is_premises(sense: &Sense, depth: usize) -> bool {
        sense.words.iter().any(|word| PREMISES.has(word))
            || depth > 0 && sense.broader().any(|broader| is_premises(&broader, depth - 1))
    }
    tokens.iter().any(|token| LOCAL_THINGS.has(&token.word))
        || (0..tokens.len()).map(|at| Cursor { tokens, at }).filter(|cursor| is_content(*cursor)).any(|cursor| {
            lexicon::senses(cursor.word(), PartOfSpeech::Noun)
                .first()
                .is_some_and(|sense| is_premises(sense, KIND_DEPTH))
        })
}
