//! Choosing among the ways that a catalog writes one phrase.

use itertools::Itertools;
use signpost_language::lexicon;

use super::census::{Census, Phrase, Usage, parts};
use super::nouns::Word;
use crate::wording;

/// The plural is the wording once it has this share of uses: "flights" reads better than "a flight".
const PLURAL_SHARE: f32 = 0.12;
/// Capitals are kept only if they are this many times commoner than lower case.
const CAPITAL_ODDS: f32 = 3.0;
/// A stem is about its noun only if this share of its uses are that noun's.
const NOUN_SHARE: f32 = 0.3;

/// How a phrase is best written within a sentence.
pub(super) struct Wording<'a> {
    pub text: String,
    /// In lower case.
    pub singular: String,
    pub words: Vec<&'a Word>,
    /// The catalog writes it as a name, whatever the dictionary says: "Orange", "Atlas".
    pub is_brand: bool,
}

impl<'a> Wording<'a> {
    pub fn commonest(census: &'a Census, usage: &Usage) -> Option<Self> {
        let head = |spelling: &Phrase| parts(spelling).last().map(|last| &census.words[last]);
        let total: f32 = usage.spellings.iter().map(|(_, weight)| weight).sum();
        let nouns =
            usage.spellings.iter().filter(|(spelling, _)| head(spelling).is_some_and(|head| head.heads)).collect_vec();
        let is_noun = nouns.iter().map(|(_, weight)| weight).sum::<f32>() >= NOUN_SHARE * total;
        let usable = match (is_noun, usage.tagged) {
            (true, _) => nouns,
            (false, 0) => return None,
            (false, _) => usage.spellings.iter().collect(),
        };
        let forms = usable.into_iter().map(|(spelling, weight)| {
            let text = parts(spelling).map(|word| &census.vocabulary.spellings[word]).join(" ");
            let lower = text.to_lowercase();
            Form { singular: lexicon::singular(&lower), lower, text, spelling, weight: *weight }
        });
        let forms = heaviest(forms.collect(), |form| (&form.singular, 1.0));
        let plural_favour = (1.0 - PLURAL_SHARE) / PLURAL_SHARE;
        let forms =
            heaviest(forms, |form| (&form.lower, if form.lower == form.singular { 1.0 } else { plural_favour }));
        let form =
            heaviest(forms, |form| (&form.text, if form.text == form.lower { CAPITAL_ODDS } else { 1.0 })).pop()?;
        let words = parts(form.spelling).map(|word| &census.words[word]).collect_vec();
        let is_known = words.iter().all(|word| word.is_english);
        let in_sentence = wording::in_sentence(&form.text);
        let is_brand = is_known && words.len() == 1 && in_sentence != form.text && form.weight >= 1.0;
        let text = if is_brand || !is_known && words.len() == 1 { form.text } else { in_sentence };
        Some(Self { text, singular: form.singular, words, is_brand })
    }
}

struct Form<'a> {
    text: String,
    lower: String,
    singular: String,
    spelling: &'a Phrase,
    weight: f32,
}

/// Keeps the forms that share the key with the most weight. `key` also gives a factor on the weight.
fn heaviest<'a>(mut forms: Vec<Form<'a>>, key: impl for<'f> Fn(&'f Form<'a>) -> (&'f String, f32)) -> Vec<Form<'a>> {
    let total = |of: &Form<'a>| {
        forms.iter().filter(|form| key(form).0 == key(of).0).map(|form| form.weight * key(form).1).sum::<f32>()
    };
    let best = forms.iter().max_by(|a, b| total(a).total_cmp(&total(b))).map(|form| key(form).0.clone());
    forms.retain(|form| Some(key(form).0) == best.as_ref());
    forms
}
