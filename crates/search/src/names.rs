//! Noticing that a goal names a service.

use serde::{Deserialize, Serialize};
use signpost_catalog::{Entry, Scope, Slot};
use signpost_language::{lexicon, words};
use xxhash_rust::xxh3::xxh3_64;

use crate::keywords::Keywords;

/// The longest name looked for inside a goal, in compounds.
const LONGEST_NAME: usize = 6;

/// The evidence, in nats, of a goal that is nothing but a name, holds a distinctive one, or holds one by chance.
const WHOLE_GOAL: f32 = 6.0;
const DISTINCTIVE: f32 = 3.8;
const ORDINARY: f32 = 0.3;

const KEYS_PER_BUCKET: usize = 4;

/// Services by the key of their name and of their id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    /// In order.
    keys: Vec<(u64, Slot)>,
    /// Where each equal range of keys starts, and where the last ends. A search of all would miss the cache at each step.
    starts: Vec<u32>,
}

impl Names {
    pub fn of(entries: &[&Entry]) -> Self {
        let keys = |entry: &&Entry| [&entry.service.name, &entry.service.id].map(|text| (key_of(text), entry.slot));
        let mut names: Vec<_> = entries.iter().flat_map(keys).collect();
        names.sort_unstable();
        names.dedup();
        let buckets = names.len().div_ceil(KEYS_PER_BUCKET);
        let start = |number| names.partition_point(|(key, _)| bucket(*key, buckets) < number) as u32;
        Self { starts: (0..=buckets).map(start).collect(), keys: names }
    }

    pub fn get(&self, key: u64) -> impl Iterator<Item = Slot> {
        let near = match self.starts[bucket(key, self.starts.len().saturating_sub(1))..] {
            [start, end, ..] => &self.keys[start as usize..end as usize],
            _ => &[],
        };
        let first = near.partition_point(|(other, _)| *other < key);
        near[first..].iter().take_while(move |(other, _)| *other == key).map(|(_, slot)| *slot)
    }
}

/// Keys are hashes, so they spread evenly.
fn bucket(key: u64, buckets: usize) -> usize {
    ((u128::from(key) * buckets as u128) >> u64::BITS) as usize
}

/// A service that a goal names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    pub slot: Slot,
    pub nats: f32,
}

impl Mention {
    /// Whether the name is unlikely to be there by chance.
    pub fn is_deliberate(&self) -> bool {
        self.nats > ORDINARY
    }
}

/// The services that the sentences of a goal name. The longest name wins, and namesakes share the evidence.
pub fn mentions(sentences: &[&str], keywords: &Keywords, scope: &Scope) -> Vec<Mention> {
    let named = |key| keywords.named(key).filter(|slot| scope.allows(*slot));
    let mut mentions = Vec::new();
    let mut mention = |key, nats: f32| {
        let share = nats / named(key).count() as f32;
        mentions.extend(named(key).map(|slot| Mention { slot, nats: share }));
    };
    if let [only] = sentences
        && words::split(only).len() > 1
    {
        mention(key_of(only), WHOLE_GOAL);
    }
    for sentence in sentences {
        let compounds: Vec<&str> = words::compounds(sentence).collect();
        let (mut letters, mut starts) = (String::new(), vec![0]);
        for compound in &compounds {
            push_letters(&mut letters, compound);
            starts.push(letters.len());
        }
        let mut covered = 0;
        for start in 0..compounds.len() {
            let ends = (start.max(covered) + 1..=compounds.len().min(start + LONGEST_NAME)).rev();
            let spans = ends.filter(|end| starts[*end] > starts[start]);
            let mut keys = spans.map(|end| (end, xxh3_64(&letters.as_bytes()[starts[start]..starts[end]])));
            let Some((end, key)) = keys.find(|(_, key)| named(*key).next().is_some()) else { continue };
            mention(key, if is_distinctive(&compounds[start..end], start == 0) { DISTINCTIVE } else { ORDINARY });
            covered = end;
        }
    }
    mentions
}

/// A name stands out by a word that is not in the dictionary, or by a capital where English needs none.
fn is_distinctive(compounds: &[&str], starts_sentence: bool) -> bool {
    let parts = compounds.iter().flat_map(|compound| words::parts(compound));
    parts.enumerate().any(|(at, part)| {
        let word = part.to_lowercase();
        let capital = part.starts_with(char::is_uppercase) && !(starts_sentence && at == 0);
        let unusual = word.contains(char::is_alphabetic) && word.len() > 2 && !lexicon::is_word(&word);
        !words::is_stop_word(&word) && !is_optional(&word) && (capital || unusual)
    })
}

fn key_of(name: &str) -> u64 {
    let mut letters = String::new();
    words::compounds(name).for_each(|compound| push_letters(&mut letters, compound));
    xxh3_64(letters.as_bytes())
}

fn push_letters(letters: &mut String, compound: &str) {
    let parts = words::parts(compound).filter(|part| !is_optional(part));
    letters.extend(parts.flat_map(str::chars).flat_map(char::to_lowercase));
}

/// "Twitter" and "the Twitter API" name the same thing.
fn is_optional(word: &str) -> bool {
    word.eq_ignore_ascii_case("api") || word.eq_ignore_ascii_case("apis")
}

#[cfg(test)]
mod tests {
    use signpost_catalog::{Catalog, Service};

    use super::*;

    #[test]
    fn every_name_and_id_finds_its_services_and_no_others() {
        let service =
            |slot: Slot| Service { id: format!("id{slot}"), name: format!("name{}", slot % 50), ..Service::default() };
        let catalog = Catalog::of((0..100).map(service));
        let names = Names::of(&Vec::from_iter(catalog.entries().map(AsRef::as_ref)));
        let found = |text: String| Vec::from_iter(names.get(key_of(&text)));
        for slot in 0..100 {
            assert_eq!(found(format!("id{slot}")), [slot]);
            assert_eq!(found(format!("name{}", slot % 50)), [slot % 50, slot % 50 + 50]);
        }
        assert_eq!(names.get(0).chain(names.get(u64::MAX)).chain(Names::default().get(7)).count(), 0);
    }
}
