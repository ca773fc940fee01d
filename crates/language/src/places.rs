//! Cities, regions, countries and continents by name, from GeoNames.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use utoipa::ToSchema;

use crate::table::Table;

static PLACES: LazyLock<Table> = LazyLock::new(|| Table::embedded(include_bytes!("../../../data/words/places.bin")));

const HERE: &str = "here";
const EARTH_RADIUS_KM: f64 = 6371.0;

/// How large a place is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = PlaceLevel)]
pub enum Level {
    City,
    /// A state or province.
    Region,
    Country,
    Continent,
}

/// A place as `data/words/places.bin` holds it, under each of its names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceRecord<'a> {
    /// Empty when it is the key with each word capitalised.
    pub name: &'a str,
    pub level: Level,
    /// The ISO 3166-1 code, or a continent's two letters.
    pub country: [u8; 2],
    /// The postal abbreviation of the state or province, in countries where people write one.
    pub region: &'a str,
    /// Latitude and longitude in hundredths of a degree, for a city.
    pub position: Option<(i16, i16)>,
    /// The population in thousands.
    pub thousands: u32,
    /// The key is an abbreviation or a code, such as "ON" or "JFK", which counts only in capitals.
    pub is_code: bool,
}

/// A place that a goal or a service names. One that GeoNames lacks has only its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = NamedPlace)]
pub struct Place {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// The postal abbreviation of the state or province.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// The ISO 3166-1 code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latitude: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub longitude: Option<f64>,
}

impl PlaceRecord<'_> {
    /// Whether `inner` lies in this region or country.
    pub(crate) fn contains(&self, inner: &PlaceRecord) -> bool {
        self.level > inner.level
            && self.country == inner.country
            && (self.region.is_empty() || self.region == inner.region)
    }

    /// The place, given the key that it was found under.
    pub(crate) fn to_place(self, key: &str) -> Place {
        let country = String::from_utf8_lossy(&self.country).into_owned();
        Place {
            name: if self.name.is_empty() { capitalised(key) } else { self.name.to_owned() },
            level: Some(self.level),
            region: (!self.region.is_empty()).then(|| self.region.to_owned()),
            country: (self.level != Level::Continent).then_some(country),
            latitude: self.position.map(|(latitude, _)| f64::from(latitude) / 100.0),
            longitude: self.position.map(|(_, longitude)| f64::from(longitude) / 100.0),
        }
    }
}

impl Place {
    /// Wherever the user is, as in "near me".
    pub fn here() -> Self {
        Self { name: HERE.to_owned(), ..Self::default() }
    }

    /// Whether it stands for wherever the user is.
    pub fn is_here(&self) -> bool {
        self.name == HERE
    }

    /// Latitude and longitude, if both are known.
    pub fn position(&self) -> Option<(f64, f64)> {
        self.latitude.zip(self.longitude)
    }

    /// Whether `inner` is this place or lies in it.
    pub fn contains(&self, inner: &Place) -> bool {
        let agree =
            |outer: &Option<String>, inner: &Option<String>| outer.is_none() || inner.is_none() || outer == inner;
        match self.level {
            Some(Level::Country) => self.country == inner.country,
            Some(Level::Region) => self.country == inner.country && self.region == inner.region,
            _ => {
                key(&self.name) == key(&inner.name)
                    && agree(&self.country, &inner.country)
                    && agree(&self.region, &inner.region)
            }
        }
    }
}

/// The form in which names are compared: lower case, without accents or punctuation.
pub fn key(name: &str) -> String {
    let plain: String = name.nfd().filter(|letter| !is_combining_mark(*letter) && !".'’".contains(*letter)).collect();
    let words: Vec<_> = plain.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}

/// The text with a capital at the start of each word.
pub fn capitalised(text: &str) -> String {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    text.split(' ').map(capitalise).collect::<Vec<_>>().join(" ")
}

/// Every place with this name or code, the likeliest first.
pub fn find(name: &str) -> Vec<Place> {
    let key = key(name);
    records(&key).into_iter().map(|record| record.to_place(&key)).collect()
}

pub(crate) fn records(key: &str) -> Vec<PlaceRecord<'static>> {
    LazyLock::force(&PLACES).get(key).unwrap_or_default()
}

/// Whether the key of some place begins with `prefix`.
pub(crate) fn has_prefix(prefix: &str) -> bool {
    PLACES.has_prefix(prefix)
}

/// The distance over the Earth's surface between two pairs of latitude and longitude.
pub fn kilometres_between(from: (f64, f64), to: (f64, f64)) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let across = from.0.to_radians().cos() * to.0.to_radians().cos() * haversine(to.1 - from.1);
    2.0 * EARTH_RADIUS_KM * (haversine(to.0 - from.0) + across).sqrt().min(1.0).asin()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(name: &str) -> Place {
        find(name).swap_remove(0)
    }

    #[test]
    fn a_name_means_its_best_known_place_however_it_is_written() {
        assert_eq!(first("paris").country.as_deref(), Some("FR"));
        assert_eq!(first("SAO PAULO").name, "São Paulo");
        assert_eq!(first("NYC").name, "New York City");
        assert_eq!(first("St. Louis"), first("saint louis"));
        assert_eq!(first("Ontario").level, Some(Level::Region));
    }

    #[test]
    fn cities_lie_in_their_region_and_country() {
        let toronto = first("Toronto");
        assert!(
            first("Canada").contains(&toronto) && first("Ontario").contains(&toronto) && toronto.contains(&toronto)
        );
        assert!(!first("Quebec").contains(&toronto) && !toronto.contains(&first("Canada")));
        let distance = kilometres_between(toronto.position().unwrap(), first("Montreal").position().unwrap());
        assert!((495.0..515.0).contains(&distance), "{distance}");
    }
}
