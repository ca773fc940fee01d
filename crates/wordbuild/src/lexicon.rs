//! Choosing what of WordNet ships: common words and their senses, without names, Latin taxonomy or slurs.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::{Error, U32Deserializer};
use signpost_language::concepts::{Direction, Relation};
use signpost_language::lexicon::{Domain, Link, PartOfSpeech, SenseId, SenseRecord, WordRecord, encode_senses};
use signpost_language::table;

use crate::countability::Countability;
use crate::wordnet::{Address, Pointer, Synset, WordNet};

/// The synsets of "ethnic slur", "obscenity" and "disparagement", which other synsets point to as their usage.
const OFFENSIVE_USAGES: [u32; 3] = [6_718_862, 7_124_340, 6_717_170];
/// Many offensive senses lack the pointer and say so in their definition.
const OFFENSIVE_DEFINITIONS: [&str; 9] = [
    "offensive term",
    "offensive name",
    "derogatory term",
    "disparaging term",
    "(ethnic slur)",
    "obscene term",
    "obscene word",
    "vulgar slang",
    "pejorative term",
];
/// WordNet's noun files, numbered from this one, are in the order of [`Domain`]'s variants.
const FIRST_NOUN_FILE: usize = 3;

/// The bytes of the word table and of the sense table.
pub fn compile(wordnet: &WordNet) -> Result<(Vec<u8>, Vec<u8>)> {
    let wordings: BTreeMap<Address, Vec<&str>> = (wordnet.synsets.iter())
        .map(|(address, synset)| (*address, shipped_words(wordnet, *address, synset)))
        .filter(|((part, _), words)| match part {
            PartOfSpeech::Noun => !words.is_empty(),
            PartOfSpeech::Verb | PartOfSpeech::Adjective => words.len() > 1,
            PartOfSpeech::Adverb => false,
        })
        .collect();
    let ids: HashMap<Address, SenseId> = wordings.keys().copied().zip(0..).collect();
    let joined: Vec<String> = wordings.values().map(|words| words.join("|")).collect();
    let senses = wordings.keys().zip(&joined).map(|(address, words)| {
        let synset = &wordnet.synsets[address];
        let links = synset.pointers.iter().filter_map(|pointer| link(pointer, &ids));
        SenseRecord { part: address.0, domain: domain(synset), words, links: links.collect() }
    });

    let sense_ids = |(word, addresses): (&String, &Vec<Address>)| {
        let own = addresses
            .iter()
            .filter(|address| wordings.get(address).is_some_and(|words| words.contains(&word.as_str())));
        own.flat_map(|address| ids[address].to_le_bytes().into_iter().take(3)).collect_vec()
    };
    let sense_ids = wordnet.index.iter().map(sense_ids).collect_vec();
    let countability = Countability::observe(wordnet);
    let mut words = BTreeMap::new();
    for ((word, addresses), senses) in wordnet.index.iter().zip(&sense_ids) {
        let record = WordRecord { senses, ..word_record(wordnet, &countability, word, addresses) };
        if !word.contains(' ') || !senses.is_empty() || record.marks & WordRecord::OFFENSIVE != 0 {
            words.insert(word.clone(), record);
        }
    }
    for (form, part, base) in &wordnet.irregular {
        if form != base && !form.contains(' ') && words.contains_key(base) {
            words.entry(form.clone()).or_default().base.get_or_insert((*part, base));
        }
    }
    Ok((table::encode(&words)?, encode_senses(&senses.collect_vec())?))
}

fn word_record(
    wordnet: &WordNet,
    countability: &Countability,
    word: &str,
    addresses: &[Address],
) -> WordRecord<'static> {
    let uses = PartOfSpeech::ALL.map(|part| match addresses.iter().any(|(of, _)| *of == part) {
        true => 1 + wordnet.counts.get(&(word.to_owned(), part)).unwrap_or(&0),
        false => 0,
    });
    let first = &wordnet.synsets[&addresses[0]];
    let is_mass = addresses[0].0 == PartOfSpeech::Noun && countability.is_mass(word, domain(first));
    let is_name = !wordnet.synsets[&usual_sense(addresses, uses)].words.iter().any(|spelling| spelling == word);
    let marks = [
        (is_mass, WordRecord::MASS),
        (is_name, WordRecord::NAME),
        (mostly_offends(wordnet, word), WordRecord::OFFENSIVE),
    ];
    WordRecord {
        uses,
        marks: marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark).sum(),
        ..WordRecord::default()
    }
}

/// The first sense of the word's commonest part of speech.
fn usual_sense(addresses: &[Address], uses: [u32; 4]) -> Address {
    addresses.iter().copied().min_by_key(|(part, _)| std::cmp::Reverse(uses[*part as usize])).unwrap_or(addresses[0])
}

/// Whether the word's first sense offends, or half of its noun senses do.
fn mostly_offends(wordnet: &WordNet, word: &str) -> bool {
    let Some(addresses) = wordnet.index.get(word) else { return false };
    let of_first_part = addresses.iter().filter(|(part, _)| *part == addresses[0].0);
    let offending = of_first_part.map(|address| offends(&wordnet.synsets[address], word)).collect_vec();
    let count = offending.iter().filter(|offends| **offends).count();
    offending[0] || count > 1 && 2 * count >= offending.len()
}

fn offends(synset: &Synset, word: &str) -> bool {
    let marks_word = |pointer: &Pointer| {
        pointer.symbol == ";u"
            && OFFENSIVE_USAGES.contains(&pointer.to.1)
            && pointer.word.is_none_or(|at| synset.words[at].eq_ignore_ascii_case(word))
    };
    synset.pointers.iter().any(marks_word) || OFFENSIVE_DEFINITIONS.iter().any(|phrase| synset.gloss.contains(phrase))
}

fn shipped_words<'a>(wordnet: &WordNet, (part, _): Address, synset: &'a Synset) -> Vec<&'a str> {
    let longest = match domain(synset) {
        Domain::Plant | Domain::Animal => 1,
        _ if part != PartOfSpeech::Noun => 1,
        _ => 2,
    };
    let ships = |word: &&str| {
        !word.contains(char::is_uppercase)
            && word.split(' ').count() <= longest
            && !offends(synset, word)
            && !word.split(' ').chain([*word]).any(|word| mostly_offends(wordnet, word))
    };
    synset.words.iter().map(String::as_str).filter(ships).collect()
}

fn domain(synset: &Synset) -> Domain {
    let position = synset.lexicographer_file.checked_sub(FIRST_NOUN_FILE);
    let variant = |at: usize| Domain::deserialize(U32Deserializer::<Error>::new(at as u32)).ok();
    position.and_then(variant).unwrap_or(Domain::General)
}

fn link(pointer: &Pointer, ids: &HashMap<Address, SenseId>) -> Option<Link> {
    let (relation, direction) = match pointer.symbol.as_str() {
        _ if pointer.to.0 != PartOfSpeech::Noun => return None,
        "@" => (Relation::IsA, Direction::Forward),
        "~" => (Relation::IsA, Direction::Backward),
        "#p" => (Relation::PartOf, Direction::Forward),
        "%p" => (Relation::PartOf, Direction::Backward),
        _ => return None,
    };
    Some(Link { relation, direction, to: *ids.get(&pointer.to)? })
}
