//! Evidence from where a service is, or which places it serves.

use rustc_hash::FxHashMap;
use signpost_catalog::{Context, Service};
use signpost_language::places::{self, Level, Place, kilometres_between};

use super::{CONTRADICTS, Evidence, MEETS, number, text};

/// A city's coordinates are its centre, and all within this distance is as near as any other part.
const CITY_RADIUS_KM: f64 = 10.0;
/// Evidence falls by one nat each time the distance beyond the place, in these units, grows e-fold.
const CITY_STEP_KM: f64 = 10.0;
const WALKING_STEP_KM: f64 = 1.0;
const IS_THERE: f32 = 1.5 * MEETS;
/// A service that names no place probably serves it too, so serving the wider area is only a small advantage.
const SERVES_AREA: f32 = 0.2 * MEETS;
const EVERYWHERE: [&str; 4] = ["worldwide", "global", "everywhere", "online"];

/// The place itself, or for "near me" what the context knows of where the user is.
pub fn resolved(place: &Place, context: &Context) -> Option<Place> {
    if !place.is_here() {
        return Some(place.clone());
    }
    let named = locate([&context.city, &context.province, &context.country].map(Option::as_deref));
    match context.latitude.zip(context.longitude) {
        Some((latitude, longitude)) => Some(Place {
            level: None,
            latitude: Some(latitude),
            longitude: Some(longitude),
            ..named.unwrap_or_else(Place::here)
        }),
        None => named,
    }
}

/// The narrowest of a city, a region and a country, read as the namesake that lies in the other two.
fn locate(names: [Option<&str>; 3]) -> Option<Place> {
    let mut found: Option<Place> = None;
    for (name, level) in names.into_iter().zip([Level::City, Level::Region, Level::Country]).rev() {
        let Some(name) = name else { continue };
        let fits = |place: &Place| place.level == Some(level) && found.as_ref().is_none_or(|area| area.contains(place));
        let known = places::find(name).into_iter().find(fits);
        found = match known {
            None if level == Level::City => {
                Some(Place { name: name.to_owned(), level: None, ..found.unwrap_or_default() })
            }
            known => known.or(found),
        };
    }
    found
}

/// Judges services against the place that a goal names.
pub struct Whereabouts<'a> {
    wanted: Place,
    /// Services share a few places between them, so each is looked up once.
    judged: FxHashMap<[Option<&'a str>; 4], Option<Evidence>>,
}

impl<'a> Whereabouts<'a> {
    pub fn new(wanted: Place) -> Self {
        Self { wanted, judged: FxHashMap::default() }
    }

    pub fn judge(&mut self, service: &'a Service) -> Option<Evidence> {
        let serves = text(service, &["serves"]);
        let position = number(service, &["latitude"]).zip(number(service, &["longitude"]));
        if let Some(evidence) =
            position.filter(|_| serves.is_none()).and_then(|position| by_distance(&self.wanted, position))
        {
            return Some(evidence);
        }
        let [city, region, country] =
            [&["city"][..], &["region", "province", "state"], &["country"]].map(|names| text(service, names));
        let areas = || match serves {
            Some(list) => list.split([',', ';']).map(|name| served_area(name.trim())).collect(),
            None => locate([city, region, country]).map(|place| vec![place]),
        };
        self.judged.entry([serves, city, region, country]).or_insert_with(|| by_area(&self.wanted, &areas()?)).clone()
    }
}

/// Nothing for a service that is everywhere, which no place speaks for or against.
fn served_area(name: &str) -> Option<Place> {
    let known = places::find(name).into_iter().next();
    let area = known.unwrap_or_else(|| Place { name: name.to_owned(), ..Place::default() });
    (!EVERYWHERE.iter().any(|word| word.eq_ignore_ascii_case(name))).then_some(area)
}

fn by_distance(wanted: &Place, position: (f64, f64)) -> Option<Evidence> {
    let distance = kilometres_between(wanted.position()?, position);
    let (steps, from) = match wanted.level {
        Some(_) => ((distance - CITY_RADIUS_KM).max(0.0) / CITY_STEP_KM, wanted.name.as_str()),
        None => (distance / WALKING_STEP_KM, "you"),
    };
    Some((
        (IS_THERE - steps.ln_1p() as f32).max(CONTRADICTS),
        format!("Is about {:.0} km from {from}", distance.max(1.0)),
    ))
}

fn by_area(wanted: &Place, areas: &[Place]) -> Option<Evidence> {
    let judge = |area: &Place| {
        if wanted.contains(area) {
            return Some((IS_THERE, format!("Is in {}", area.name)));
        }
        if area.contains(wanted) {
            return Some((SERVES_AREA, format!("Serves {}", area.name)));
        }
        // Only two places that are both on the map can be known to differ.
        let differs = wanted.country.is_some() && area.country.is_some();
        let elsewhere = || differs.then(|| (CONTRADICTS, format!("Serves {}, not {}", area.name, wanted.name)));
        area.position().and_then(|position| by_distance(wanted, position)).or_else(elsewhere)
    };
    let verdicts: Vec<_> = areas.iter().map(judge).collect();
    let is_certain = verdicts.iter().all(Option::is_some);
    verdicts
        .into_iter()
        .flatten()
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .filter(|(nats, _)| is_certain || *nats > 0.0)
}
