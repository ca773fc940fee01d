//! Which of a goal's details an operation's input asks for, judged by the input's name and description.

use serde_json::{Number, Value};
use signpost_catalog::{Context, Parameter};
use signpost_language::goal::{self, Goal, Kind, PERSON};
use signpost_language::places::Place;
use signpost_language::{lexicon, words};

use super::place::resolved;

/// Later words of a description explain other things, and would mislead.
const DESCRIPTION_WORDS: usize = 6;
/// An input described with one of these wants something that a goal's words cannot stand in for.
const OTHER_THINGS: &[&str] = &[
    "id",
    "identifier",
    "token",
    "key",
    "url",
    "uri",
    "phone",
    "email",
    "sender",
    "recipient",
    "ip",
    "file",
    "format",
    "type",
    "cent",
    "smallest",
    "zone",
    "birth",
    "created",
    "updated",
    "modified",
    "sort",
    "bucket",
    "resource",
    "azure",
    "header",
];
const PLACE: &[&str] = &["location", "city", "place", "town", "near", "where"];
const DATE: &[&str] = &["date", "day"];
const PRICE: &[&str] = &["price", "cost", "budget"];

#[derive(Clone, Copy)]
enum Detail {
    Latitude,
    Longitude,
    LastDay,
    FirstDay,
    Time,
    HighestPrice,
    LowestPrice,
    Amount,
    Currency,
    Count(&'static str),
    Origin,
    Whereabouts,
    Keywords,
}

/// An input asks for the first detail of which it has a word from every list.
const RULES: &[(&[&[&str]], Detail)] = &[
    (&[&["latitude", "lat"]], Detail::Latitude),
    (&[&["longitude", "lon", "lng"]], Detail::Longitude),
    (&[DATE, &["end", "out", "checkout", "return", "to", "until", "last", "dropoff"]], Detail::LastDay),
    (&[&["checkout"], &["check"]], Detail::LastDay),
    (&[&["date", "checkin"]], Detail::FirstDay),
    (&[&["time"], &["departure", "arrival", "pickup", "reservation", "booking", "day"]], Detail::Time),
    (&[PRICE, &["max", "maximum", "highest", "budget"]], Detail::HighestPrice),
    (&[PRICE, &["min", "minimum", "lowest"]], Detail::LowestPrice),
    (&[&["amount"]], Detail::Amount),
    (&[&["currency"]], Detail::Currency),
    (&[&["adult", "guest", "passenger", "people", "person", "traveler", "traveller", "party"]], Detail::Count(PERSON)),
    (&[&["bedroom"]], Detail::Count("bedroom")),
    (&[&["room"]], Detail::Count("room")),
    (&[&["night"]], Detail::Count("night")),
    (&[&["ticket"]], Detail::Count("ticket")),
    (&[&["origin"]], Detail::Origin),
    (&[&["from", "departure", "start", "pickup"], PLACE], Detail::Origin),
    (&[&["destination"]], Detail::Whereabouts),
    (&[PLACE], Detail::Whereabouts),
    (&[&["keyword", "q", "query", "search"]], Detail::Keywords),
];

/// The value that the goal gives for an input, if it gives one of the right type.
pub fn value_for(input: &Parameter, goal: &Goal, context: &Context) -> Option<Value> {
    let described = words::split(input.description.split(['.', ',', '(']).next().unwrap_or_default());
    let said = words::split(&input.name).into_iter().chain(described.into_iter().take(DESCRIPTION_WORDS));
    let said: Vec<String> = said.map(|word| lexicon::singular(&word)).chain(input.value_type.clone()).collect();
    let has = |wanted: &[&str]| said.iter().any(|word| wanted.contains(&word.as_str()));
    let (_, detail) =
        RULES.iter().find(|(lists, _)| lists.iter().all(|list| has(list))).filter(|_| !has(OTHER_THINGS))?;
    let fits = match detail {
        Detail::Origin | Detail::Whereabouts => !has(&["code", "iata", "account", "number", "currency", "language"]),
        Detail::Currency => !has(&["target", "to"]),
        Detail::Count(_) => has(&["integer", "number", "count", "size"]) || said.len() <= 2,
        _ => true,
    };
    let value = value_of(*detail, goal, context).filter(|_| fits)?;
    match input.value_type.as_deref() {
        Some("integer" | "int") => value.is_i64().then_some(value),
        Some("number" | "float" | "double" | "decimal") => value.is_number().then_some(value),
        Some("boolean" | "array" | "object" | "date-time" | "dateTime") => None,
        _ => Some(value),
    }
}

fn value_of(detail: Detail, goal: &Goal, context: &Context) -> Option<Value> {
    let place = |found: Option<&goal::Constraint>| -> Option<Place> { resolved(found?.place()?, context) };
    let price = goal.price();
    match detail {
        Detail::Latitude => number(place(goal.whereabouts())?.latitude?),
        Detail::Longitude => number(place(goal.whereabouts())?.longitude?),
        Detail::FirstDay => Some(goal.dates()?.date.to_string().into()),
        Detail::LastDay => Some(goal.dates()?.until?.to_string().into()),
        Detail::Time => Some(goal.times()?.time.strftime("%H:%M").to_string().into()),
        Detail::HighestPrice => number(price?.max?),
        Detail::LowestPrice => number(price.filter(|price| price.min != price.max)?.min?),
        Detail::Amount => number(price.filter(|price| price.min == price.max)?.min?),
        Detail::Currency => Some(price?.currency.clone()?.into()),
        Detail::Count(unit) => number(goal.count_of(unit)?),
        Detail::Origin => address(place(goal.of_kind(Kind::Origin).next())?),
        Detail::Whereabouts => address(place(goal.whereabouts())?),
        Detail::Keywords => {
            goal.intents.first().filter(|intent| !intent.object.is_empty()).map(|intent| intent.object.clone().into())
        }
    }
}

/// A place's name, with its state or country if the name alone would mean a better-known place.
fn address(place: Place) -> Option<Value> {
    let is_best_known = signpost_language::places::find(&place.name).first() == Some(&place);
    let area = place.region.as_ref().or(place.country.as_ref()).filter(|_| !is_best_known);
    (!place.is_here()).then(|| area.map_or(place.name.clone(), |area| format!("{}, {area}", place.name)).into())
}

fn number(value: f64) -> Option<Value> {
    if value.fract() == 0.0 { Some((value as i64).into()) } else { Number::from_f64(value).map(Value::Number) }
}
