//! Reading WordNet 3.0's database files, as `wndb(5)` describes them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use signpost_language::lexicon::PartOfSpeech;

use crate::read_text;

const FILES: [(PartOfSpeech, &str); 4] = [
    (PartOfSpeech::Noun, "noun"),
    (PartOfSpeech::Verb, "verb"),
    (PartOfSpeech::Adjective, "adj"),
    (PartOfSpeech::Adverb, "adv"),
];

/// A synset's part of speech and its offset in that part's file.
pub type Address = (PartOfSpeech, u32);

#[derive(Default)]
pub struct WordNet {
    pub synsets: BTreeMap<Address, Synset>,
    /// Each lower-case word's synsets, commonest first within each part of speech.
    pub index: BTreeMap<String, Vec<Address>>,
    /// How often each word was tagged as each part of speech.
    pub counts: HashMap<(String, PartOfSpeech), u32>,
    /// Irregular forms, each with its part of speech and dictionary form.
    pub irregular: Vec<(String, PartOfSpeech, String)>,
}

pub struct Synset {
    pub lexicographer_file: usize,
    /// With their own capitals.
    pub words: Vec<String>,
    pub pointers: Vec<Pointer>,
    pub gloss: String,
}

pub struct Pointer {
    pub symbol: String,
    pub to: Address,
    /// The position of the one word that it applies to, or nothing if it applies to all.
    pub word: Option<usize>,
}

pub fn read(folder: &Path) -> Result<WordNet> {
    let mut wordnet = WordNet::default();
    for (part, name) in FILES {
        for line in entries(&read_text(folder, &format!("data.{name}"))?) {
            let (offset, synset) = synset(line).with_context(|| format!("not a synset: {line}"))?;
            wordnet.synsets.insert((part, offset), synset);
        }
        for line in entries(&read_text(folder, &format!("index.{name}"))?) {
            let (word, offsets) = index_entry(line).with_context(|| format!("not an index entry: {line}"))?;
            wordnet.index.entry(word).or_default().extend(offsets.into_iter().map(|offset| (part, offset)));
        }
        let forms = read_text(folder, &format!("{name}.exc"))?;
        let pairs = entries(&forms).filter_map(|line| line.split(' ').next_tuple());
        wordnet.irregular.extend(pairs.map(|(form, base)| (spaced(form), part, spaced(base))));
    }
    for line in entries(&read_text(folder, "cntlist.rev")?) {
        let (key, count) = tag_count(line).with_context(|| format!("not a tag count: {line}"))?;
        *wordnet.counts.entry(key).or_default() += count;
    }
    Ok(wordnet)
}

/// The licence at the top of each file is indented.
fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with(' '))
}

fn spaced(word: &str) -> String {
    word.replace('_', " ")
}

fn part_of_speech(code: &str) -> Option<PartOfSpeech> {
    match code {
        "n" | "1" => Some(PartOfSpeech::Noun),
        "v" | "2" => Some(PartOfSpeech::Verb),
        "a" | "s" | "3" | "5" => Some(PartOfSpeech::Adjective),
        "r" | "4" => Some(PartOfSpeech::Adverb),
        _ => None,
    }
}

fn synset(line: &str) -> Option<(u32, Synset)> {
    let (fields, gloss) = line.split_once(" | ")?;
    let mut fields = fields.split(' ');
    let (offset, file, _, word_count) = fields.next_tuple()?;
    let mut word = || fields.next_tuple().and_then(|(word, _)| word.split('(').next()).map(spaced);
    let words = (0..usize::from_str_radix(word_count, 16).ok()?).map(|_| word()).collect::<Option<_>>()?;
    let pointer_count: usize = fields.next()?.parse().ok()?;
    let pointer = |(symbol, offset, part, ends): (&str, &str, &str, &str)| {
        let word = usize::from_str_radix(ends.get(..2)?, 16).ok()?.checked_sub(1);
        Some(Pointer { symbol: symbol.to_owned(), to: (part_of_speech(part)?, offset.parse().ok()?), word })
    };
    let pointers = fields.tuples().take(pointer_count).map(pointer).collect::<Option<_>>()?;
    Some((
        offset.parse().ok()?,
        Synset { lexicographer_file: file.parse().ok()?, words, pointers, gloss: gloss.to_owned() },
    ))
}

fn index_entry(line: &str) -> Option<(String, Vec<u32>)> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let offsets = fields.get(fields.len().checked_sub(fields.get(2)?.parse().ok()?)?..)?;
    Some((spaced(fields[0]), offsets.iter().map(|offset| offset.parse().ok()).collect::<Option<_>>()?))
}

fn tag_count(line: &str) -> Option<((String, PartOfSpeech), u32)> {
    let (key, _, count) = line.split(' ').next_tuple()?;
    let (word, sense) = key.split_once('%')?;
    Some(((spaced(word), part_of_speech(sense.get(..1)?)?), count.parse().ok()?))
}
