//! Which entries are copies or versions of one API.
//!
//! They must share a name, once versions and words such as "staging" are set aside. A name alone proves nothing, since
//! the branches of a shop share one too: they must also offer much the same operations, or be at the same address.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use itertools::{Either, Itertools};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Catalog, Entry, Service, Slot};

/// An entry is compared with this many families of its name at most, which keeps a very common name cheap.
const MOST_COMPARISONS: usize = 64;
const PLACE_ATTRIBUTES: [&str; 5] = ["address", "city", "postal_code", "latitude", "longitude"];
const NO_KEY: u64 = 0;

static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(?:(?:v|version )\d+(?:[._]\d+)*(?:[a-z]+\d*)?|\d+(?:\.\d+)+|\d{4}-\d\d-\d\d)\b").expect("valid")
});
static TRIAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:\b|\d)(?:staging|stage|sandbox|test|dev|uat|qa|localhost|preview|alpha|beta|rc|copy)\d*\b")
        .expect("valid")
});
/// Only where it is set apart, since "Stage Lighting" and "Speed Test" are names in their own right.
static ENVIRONMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\bstaging\b|[(\[:–-]\s*(?:stage|sandbox|test|dev|uat|qa|preview|beta|copy|prod|production)[)\]]?\s*$",
    )
    .expect("valid")
});

/// The families of a catalog.
#[derive(Clone, Debug, Default)]
pub(crate) struct Families {
    name_keys: Vec<u64>,
    /// Holds only the slots that have a copy.
    members: FxHashMap<Slot, Arc<[Slot]>>,
}

impl Families {
    /// A slot's family, its leader first.
    pub fn of(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        match self.members.get(&slot) {
            Some(family) => Either::Left(family.iter().copied()),
            None => Either::Right(std::iter::once(slot)),
        }
    }

    /// Regroups the entries that share a name with a changed one, as it was or as it is.
    pub fn updated(&self, catalog: &Catalog, changed: &[Slot]) -> Self {
        let Self { mut name_keys, mut members } = self.clone();
        name_keys.resize(catalog.slot_count(), NO_KEY);
        let mut touched = FxHashSet::default();
        for &slot in changed {
            let key = catalog.get(slot).map_or(NO_KEY, |entry| name_key(&entry.service));
            touched.extend([std::mem::replace(&mut name_keys[slot as usize], key), key]);
            members.remove(&slot);
        }
        touched.remove(&NO_KEY);
        let affected = name_keys.iter().zip(0..).filter(|(key, _)| touched.contains(key));
        let namesakes = affected.filter_map(|(key, slot)| Some((key, &**catalog.get(slot)?))).into_group_map();
        for family in namesakes.into_values().flat_map(families) {
            let shared: Arc<[Slot]> = family.iter().map(|entry| entry.slot).collect();
            for entry in &family {
                members.remove(&entry.slot);
                members.extend((family.len() > 1).then(|| (entry.slot, shared.clone())));
            }
        }
        Self { name_keys, members }
    }
}

fn families(mut namesakes: Vec<&Entry>) -> Vec<Vec<&Entry>> {
    if namesakes.len() > 1 {
        namesakes.sort_by_cached_key(|entry| precedence(&entry.service));
    }
    let mut families: Vec<Vec<&Entry>> = Vec::new();
    for entry in namesakes {
        let mut recent = families.iter_mut().rev().take(MOST_COMPARISONS);
        // The latest to join is the nearest version, so a long line of small changes stays one family.
        let fits =
            |family: &[&Entry]| [0, family.len() - 1].iter().any(|&at| same_api(&family[at].service, &entry.service));
        match recent.find(|family| fits(family)) {
            Some(family) => family.push(entry),
            None => families.push(vec![entry]),
        }
    }
    families
}

fn name_key(service: &Service) -> u64 {
    if service.operations.is_empty() && address(service).is_none() {
        return NO_KEY;
    }
    xxhash_rust::xxh3::xxh3_64(bare_name(&service.name).as_bytes())
}

/// A name without its version, environment, punctuation and letter case.
pub(crate) fn bare_name(name: &str) -> String {
    let (name, kept) =
        (VERSION.replace_all(name, ""), |letter: &char| letter.is_alphanumeric() || "+#".contains(*letter));
    ENVIRONMENT.replace_all(&name, "").chars().filter(kept).flat_map(char::to_lowercase).collect()
}

fn address(service: &Service) -> Option<&str> {
    service.endpoint.as_deref().or(service.url.as_deref())
}

/// Whether `one`, which would be shown, can stand for `other`.
fn same_api(one: &Service, other: &Service) -> bool {
    let providers = one.provider.as_ref().zip(other.provider.as_ref());
    if providers.is_some_and(|(one, other)| !one.eq_ignore_ascii_case(other))
        || PLACE_ATTRIBUTES.iter().any(|&name| one.attributes.get(name) != other.attributes.get(name))
    {
        return false;
    }
    let same_address =
        address(one).zip(address(other)).is_some_and(|(one, other)| bare_address(one) == bare_address(other));
    let has_endpoints = one.endpoint.is_some() && other.endpoint.is_some();
    // Branches share a website and what they do, so whatever else differs must be explained by a version.
    let alike =
        one.version != other.version || (one.description == other.description && one.attributes == other.attributes);
    let (sizes, names) =
        ([one.operations.len(), other.operations.len()], one.operations.iter().map(|operation| &operation.name));
    if sizes.contains(&0) {
        return alike && same_address;
    }
    let names: FxHashSet<_> = names.collect();
    let shared = other.operations.iter().filter(|operation| names.contains(&operation.name)).count();
    // An API may grow, but at another address a few common operations such as a health check prove nothing.
    let compared = if same_address { sizes[1] } else { sizes[0].max(sizes[1]) };
    (alike || has_endpoints) && 2 * shared > compared
}

fn bare_address(address: &str) -> String {
    bare_name(&TRIAL.replace_all(address.split_once("://").map_or(address, |(_, rest)| rest), ""))
}

/// Least for the one to show: in service, for production, and of the highest version.
fn precedence(service: &Service) -> (bool, bool, Reverse<Vec<u64>>) {
    let host = address(service).and_then(|address| address.split('/').nth(2));
    let host = host.map(|host| host.rsplit_once('.').map_or(host, |(name, _ending)| name));
    let trial = service.name.to_lowercase().contains("staging")
        || [host, service.version.as_deref()].into_iter().flatten().any(|text| TRIAL.is_match(text));
    let version =
        service.version.as_deref().or_else(|| Some(VERSION.find(&service.name)?.as_str())).unwrap_or_default();
    let numbers = version.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    (service.deprecated, trial, Reverse(numbers.collect()))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{Catalog, Filter, Groups};

    fn catalog(services: Value) -> Catalog {
        Catalog::of(serde_json::from_value::<Vec<_>>(services).unwrap())
    }

    fn family_of_first(catalog: &Catalog) -> Vec<String> {
        let scope = catalog.scope(&Groups::default(), &Filter::default());
        catalog.copies(0, &scope).map(|entry| entry.service.id.clone()).collect()
    }

    fn api(id: &str, name: &str, version: &str, host: &str) -> Value {
        let operations = json!([{"name": "charge"}, {"name": "refund"}]);
        json!({
            "id": id, "name": name, "version": version, "endpoint": format!("https://{host}"), "operations": operations,
        })
    }

    #[test]
    fn the_newest_production_version_leads() {
        let catalog = catalog(json!([
            api("old", "Till API v1.9", "1.9.0", "api.till.example"),
            api("trial", "Till API (staging)", "1.11.0", "staging.till.example"),
            api("new", "till api", "1.10.0", "api.till.example"),
        ]));
        assert_eq!(family_of_first(&catalog), ["new", "old", "trial"]);
        assert_eq!(family_of_first(&catalog.updated([(2, None)])), ["old", "trial"]);
        assert_eq!(family_of_first(&catalog.updated([(1, None), (2, None)])), ["old"]);
    }

    #[test]
    fn a_restricted_version_is_left_out() {
        let mut secret = api("new", "Till", "2", "till.example");
        secret["groups"] = json!(["staff"]);
        assert_eq!(family_of_first(&catalog(json!([api("old", "Till", "1", "till.example"), secret]))), ["old"]);
    }

    #[test]
    fn sharing_a_name_is_not_enough() {
        let site = "https://crumb.example";
        let pairs = [
            (json!({}), json!({}), false),
            (json!({"url": site}), json!({"url": site}), true),
            (
                json!({"url": site, "attributes": {"street": "Elm"}}),
                json!({"url": site, "attributes": {"street": "Oak"}}),
                false,
            ),
            (json!({"url": site, "description": "In Leeds"}), json!({"url": site, "description": "In York"}), false),
            (json!({"url": site, "provider": "One"}), json!({"url": site, "provider": "Other"}), false),
            (
                json!({"operations": [{"name": "bake"}], "description": "In Leeds"}),
                json!({"operations": [{"name": "bake"}]}),
                false,
            ),
            (
                json!({"operations": [{"name": "bake"}]}),
                json!({"operations": [{"name": "bake"}, {"name": "mill"}]}),
                false,
            ),
            (json!({"operations": [{"name": "bake"}]}), json!({"operations": [{"name": "deliver"}]}), false),
        ];
        for (mut one, mut other, copies) in pairs {
            (one["id"], one["name"], other["id"], other["name"]) =
                (json!("a"), json!("Crumb"), json!("b"), json!("Crumb"));
            assert_eq!(family_of_first(&catalog(json!([one, other]))).len() == 2, copies, "{one} and {other}");
        }
    }
}
