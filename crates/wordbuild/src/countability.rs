//! Telling mass nouns from count nouns. WordNet does not mark them, but its definitions and examples use them.

use std::collections::HashMap;

use itertools::Itertools;
use signpost_language::lexicon::{Domain, PartOfSpeech};
use signpost_language::words;

use crate::wordnet::WordNet;

const COUNTING_WORDS: [&str; 5] = ["a", "an", "each", "every", "another"];
/// A singular noun straight after one of these has no article.
const BARE_AFTER: [&str; 10] = ["of", "for", "with", "without", "about", "from", "much", "some", "into", "on"];
/// A noun before one of these is the head of its phrase, and not a modifier as in "a music box".
const PHRASE_ENDS: [&str; 16] =
    [";", "or", "and", "of", "in", "that", "to", "for", "with", "is", "was", "on", "by", "from", "as", "at"];
/// The pseudo-count of uses that a noun's domain and ending are worth.
const PRIOR_USES: f32 = 1.5;
/// A plural says less than "a" does, because mass nouns have plurals for their kinds.
const PLURAL_WEIGHT: f32 = 0.3;

#[derive(Clone, Copy, Default)]
struct Evidence {
    counted: f32,
    bare: f32,
}

pub struct Countability(HashMap<String, Evidence>);

impl Countability {
    pub fn observe(wordnet: &WordNet) -> Self {
        let is =
            |word: &str, part| wordnet.index.get(word).is_some_and(|senses| senses.iter().any(|(of, _)| *of == part));
        let mut seen = HashMap::<String, Evidence>::new();
        for synset in wordnet.synsets.values() {
            let text = format!("; ; {} ;", synset.gloss.to_lowercase().replace([';', ',', '"', '(', ')', '.'], " ; "));
            for (earlier, before, word, after) in text.split_whitespace().tuple_windows() {
                if !PHRASE_ENDS.contains(&after) {
                    continue;
                }
                let opener =
                    if is(before, PartOfSpeech::Adjective) && !BARE_AFTER.contains(&before) { earlier } else { before };
                if let Some(singular) = word.strip_suffix('s').filter(|singular| is(singular, PartOfSpeech::Noun)) {
                    seen.entry(singular.to_owned()).or_default().counted += PLURAL_WEIGHT;
                } else if COUNTING_WORDS.contains(&opener) || COUNTING_WORDS.contains(&before) {
                    seen.entry(word.to_owned()).or_default().counted += 1.0;
                } else if BARE_AFTER.contains(&opener) {
                    seen.entry(word.to_owned()).or_default().bare += 1.0;
                }
            }
        }
        Self(seen)
    }

    /// Whether a noun, or the last word of a phrase, is more often bare than counted.
    pub fn is_mass(&self, noun: &str, domain: Domain) -> bool {
        let head = words::head(noun);
        let Evidence { counted, bare } = self.0.get(head).copied().unwrap_or_default();
        let abstract_ending =
            ["ing", "ness", "ism", "ics", "ware", "ology", "graphy"].iter().any(|end| head.ends_with(end));
        let likely = !head.ends_with('s')
            && matches!(
                domain,
                Domain::Substance | Domain::Attribute | Domain::State | Domain::Feeling | Domain::Process
            );
        bare - counted + if likely || abstract_ending { PRIOR_USES } else { -PRIOR_USES } > 0.0
    }
}
