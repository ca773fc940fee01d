//! One use of a service, reduced to what the models count.

use std::sync::Arc;

use signpost_catalog::{Catalog, Context, Event, LocalTime, Service, Slot};
use signpost_language::words;
use signpost_ontology::Ontology;
use xxhash_rust::xxh3::xxh3_64;

use crate::graph::Vertex;
use crate::questions::Trail;

/// The circumstances that Table I of the framework paper names, in the order of [`Situation::circumstances`].
pub(crate) const CIRCUMSTANCES: [&str; 12] = [
    "morning",
    "afternoon",
    "evening",
    "night",
    "weekday",
    "weekend",
    "work",
    "lab",
    "home",
    "laptop",
    "mobile",
    "tablet",
];
const FIRST_KIND_OF_DAY: usize = 4;
const FIRST_PLACE: usize = 6;
const FIRST_DEVICE: usize = 9;
const SATURDAY: u8 = 5;
/// How many words of a goal, and how many participants, describe an event.
const MOST_WORDS: usize = 16;

/// A name reduced to a number, without regard to letter case. The default stands for "not known".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) struct Label(u32);

impl Label {
    pub fn of(name: &str) -> Self {
        match name.trim() {
            "" => Self::default(),
            name => Self(xxh3_64(name.to_lowercase().as_bytes()) as u32 | 1),
        }
    }

    pub fn is_known(self) -> bool {
        self != Self::default()
    }

    /// Whether both are known and the same.
    pub fn matches(self, other: Self) -> bool {
        self == other && self.is_known()
    }
}

/// When, where and on what someone acts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Situation {
    pub(crate) second: i64,
    /// The minute of the day on the user's clock.
    pub(crate) minute: u16,
    /// Monday is zero.
    pub(crate) day: u8,
    pub(crate) country: Label,
    pub(crate) province: Label,
    pub(crate) city: Label,
    pub(crate) place: Label,
    pub(crate) device: Label,
    /// One bit for each of [`CIRCUMSTANCES`].
    circumstances: u16,
}

impl Situation {
    /// The situation that a context describes. Without a time it is the present.
    pub fn of(context: &Context) -> Self {
        Self::at(context.time, context)
    }

    fn at(time: Option<LocalTime>, context: &Context) -> Self {
        let clock = time.unwrap_or_else(LocalTime::now).zoned();
        let label = |name: &Option<String>| name.as_deref().map(Label::of).unwrap_or_default();
        let mut situation = Self {
            second: clock.timestamp().as_second(),
            minute: clock.hour() as u16 * 60 + clock.minute() as u16,
            day: clock.weekday().to_monday_zero_offset() as u8,
            country: label(&context.country),
            province: label(&context.province),
            city: label(&context.city),
            place: label(&context.place),
            device: label(&context.device),
            circumstances: 0,
        };
        let named = |name: &Option<String>, mut among: std::ops::Range<usize>| {
            among.find(|at| name.as_ref().is_some_and(|name| name.trim().eq_ignore_ascii_case(CIRCUMSTANCES[*at])))
        };
        let times = [usize::from(situation.daypart()), FIRST_KIND_OF_DAY + usize::from(situation.is_weekend())];
        let place = named(&context.place, FIRST_PLACE..FIRST_DEVICE);
        let device = named(&context.device, FIRST_DEVICE..CIRCUMSTANCES.len());
        situation.circumstances = times.into_iter().chain(place).chain(device).map(|at| 1 << at).sum();
        situation
    }

    /// Morning, afternoon, evening or night, from zero.
    pub(crate) fn daypart(&self) -> u8 {
        match self.minute / 60 {
            5..12 => 0,
            12..17 => 1,
            17..22 => 2,
            _ => 3,
        }
    }

    pub(crate) fn is_weekend(&self) -> bool {
        self.day >= SATURDAY
    }

    /// Whether each of [`CIRCUMSTANCES`] holds.
    pub(crate) fn circumstances(&self) -> [bool; CIRCUMSTANCES.len()] {
        std::array::from_fn(|at| self.circumstances >> at & 1 == 1)
    }
}

/// How long ago the previous pick was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pause {
    Minutes,
    Hours,
    Longer,
}

impl Pause {
    /// A pause of this length or more ends a run of activity.
    const RUN_SECONDS: i64 = 3 * 3600;
    const BRIEF_SECONDS: i64 = 20 * 60;

    pub fn between(earlier: &Situation, later: &Situation) -> Self {
        match later.second - earlier.second {
            ..Self::BRIEF_SECONDS => Self::Minutes,
            Self::BRIEF_SECONDS..Self::RUN_SECONDS => Self::Hours,
            _ => Self::Longer,
        }
    }
}

/// A service's first category: its broadest step, and the whole path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sort {
    pub area: Label,
    pub kind: Label,
}

impl Sort {
    pub fn of(service: &Service) -> Self {
        let path = service.categories.first().map_or("", String::as_str);
        Self { area: Label::of(path.split('>').next().unwrap_or_default()), kind: Label::of(path) }
    }
}

/// What sort of thing a service is: the last step of its first category, or else its name.
pub(crate) fn kind_name(service: &Service) -> &str {
    service.category_paths().next().and_then(|mut steps| steps.pop()).unwrap_or(&service.name)
}

/// A user used a service.
#[derive(Clone, Debug)]
pub struct Pick {
    pub(crate) slot: Slot,
    pub(crate) situation: Situation,
    pub(crate) sort: Sort,
    pub(crate) restricted: bool,
    /// The questions passed on the way to the service.
    pub(crate) path: Arc<[Vertex]>,
    /// What the event says besides its service: the words of its goal, its kind and its participants.
    pub(crate) words: Box<[Label]>,
}

impl Pick {
    /// The pick that an event reports. Its path is the topics accepted in its dialog, or else the service's topic path.
    pub fn new(event: &Event, slot: Slot, trail: &Trail, catalog: &Catalog, ontology: &Ontology) -> Self {
        let service = catalog.get(slot).map(|entry| &entry.service);
        let path = match service {
            Some(service) if trail.accepted().next().is_none() => {
                ontology.path_to(slot, service).into_iter().map(|topic| Vertex::of(&ontology.topic(topic).id)).collect()
            }
            _ => trail.accepted().map(Vertex::of).collect(),
        };
        let goal = event.goal.iter().flat_map(|goal| words::terms(goal)).take(MOST_WORDS);
        let kind = event.kind.iter().map(|kind| format!("kind:{kind}"));
        let participants = event.participants.iter().take(MOST_WORDS).map(|name| format!("with:{name}"));
        Self {
            slot,
            situation: Situation::at(event.time.or(event.context.time), &event.context),
            sort: service.map(Sort::of).unwrap_or_default(),
            restricted: service.is_none_or(|service| !service.groups.is_empty()),
            path,
            words: goal.chain(kind).chain(participants).map(|word| Label::of(&word)).collect(),
        }
    }

    /// Seconds since 1970.
    pub fn second(&self) -> i64 {
        self.situation.second
    }
}
