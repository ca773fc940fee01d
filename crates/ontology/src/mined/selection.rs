//! Choosing the words and phrases that a person can prefer, and their wording.

use indexmap::IndexMap;
use itertools::Itertools;
use signpost_language::{lexicon, words};

use super::census::{Census, Phrase, Usage, parts};
use super::nouns::{self, Promise, Word};
use crate::vague::says_nothing;
use crate::{Origin, Topic, topic_id, wording};

const MOST_TOPICS: usize = 12_000;
/// A topic needs one more service for each this many in the catalog.
const SERVICES_PER_SUPPORTER: usize = 6_000;
/// Services are named and tagged for what they are about. A word must be in this share of the names or tags of the
/// services that use it, according to what the dictionary makes of it.
const NAMED_SHARE_OF_THING: f32 = 0.02;
const NAMED_SHARE: f32 = 0.06;
const NAMED_SHARE_OF_POOR: f32 = 0.2;
/// A rarely used word is given the benefit of the doubt: this many more uses, at this share.
const DOUBT_USES: f32 = 6.0;
const DOUBT_SHARE: f32 = 0.12;
/// A phrase's services must be this share of those that have its rarer word.
const COHESION: f32 = 0.08;
/// A word whose services are this much less English than the catalog's is of another language.
const FOREIGN_GAP: f32 = 0.15;
/// The plural is the wording once it has this share of uses, and an article is used once it has that share.
const PLURAL_SHARE: f32 = 0.25;
const ARTICLE_SHARE: f32 = 0.12;

/// The catalog's topics, commonest first, without members.
pub(super) fn topics(census: &Census) -> Vec<Topic> {
    let support = 1 + (census.services / SERVICES_PER_SUPPORTER) as u32;
    let supported = census.usages.iter().filter(|(stems, usage)| is_supported(stems, usage, support));
    let worded = supported.filter_map(|(stems, usage)| Some((usage, Wording::commonest(census, usage)?, stems)));
    let fit = worded.filter(|(usage, wording, stems)| is_topic(census, stems, usage, wording));
    let mut topics = IndexMap::<String, Topic>::new();
    for (usage, wording, _) in fit.sorted_by(|a, b| b.0.stated.cmp(&a.0.stated).then(a.1.text.cmp(&b.1.text))) {
        let (sense, synonyms) = nouns::usual_sense(&wording.singular).unzip();
        let meaning = sense.map_or_else(|| topic_id(&wording.text), |sense| sense.to_string());
        // A synonym that the catalog has in another role, as "response" is in the stem of "responsibility", stays out.
        let is_unused =
            |word: &&str| words::term(word).is_some_and(|stem| !census.vocabulary.stems.contains_key(&stem));
        let topic = topics.entry(meaning).and_modify(|topic| topic.synonyms.push(wording.singular.clone()));
        topic.or_insert_with(|| Topic {
            question: wording::preference(&wording.text, is_countable(usage)),
            synonyms: synonyms.into_iter().flatten().filter(is_unused).map(str::to_owned).collect(),
            ..Topic::new(&wording.text, Origin::Catalog)
        });
    }
    topics.into_values().take(MOST_TOPICS).collect()
}

/// Whether the catalog's sentences put "a" before the noun, or are too few to tell.
pub(super) fn is_countable(usage: &Usage) -> bool {
    (usage.after_article + 1) as f32 >= ARTICLE_SHARE * usage.as_head as f32
}

fn is_supported(stems: &Phrase, usage: &Usage, support: u32) -> bool {
    usage.stated >= support + if usage.tagged > 0 { 0 } else { parts(stems).count() as u32 - 1 }
}

fn is_topic(census: &Census, stems: &Phrase, usage: &Usage, wording: &Wording) -> bool {
    let is_foreign = usage.english / usage.stated as f32 + FOREIGN_GAP < census.english / census.services as f32;
    let is_known = wording.words.iter().all(|word| word.is_english);
    let is_tag = usage.tagged > 0 && usage.tagged * 20 >= usage.stated;
    match wording.words.as_slice() {
        _ if lexicon::is_offensive(&wording.singular) || says_nothing(&wording.text) => false,
        [word] if word.is_abstract => is_tag && usage.tagged * 3 >= usage.stated,
        _ if is_tag => true,
        _ if is_foreign && (!is_known || usage.stated > 2) => false,
        [word]
            if !word.heads || wording.singular.chars().count() < 3 && wording.text.chars().any(char::is_lowercase) =>
        {
            false
        }
        // What the dictionary lacks is a product's own name, unless several services speak of it.
        [_] if !is_known => usage.described >= 3 && named_share(usage) >= NAMED_SHARE && usage.stated > usage.named + 1,
        [_] => {
            named_share(usage)
                >= match nouns::promise(&wording.singular) {
                    Promise::Thing => NAMED_SHARE_OF_THING,
                    Promise::Other => NAMED_SHARE,
                    Promise::Poor => NAMED_SHARE_OF_POOR,
                }
        }
        words => {
            let alone = parts(stems).filter_map(|stem| census.of_stem(stem as u32)).map(|usage| usage.stated);
            let is_fixed = lexicon::is_word(&wording.singular);
            let coheres = usage.stated as f32 >= COHESION * alone.min().unwrap_or(0) as f32;
            let is_whole = usage.as_head * 5 >= usage.uses;
            let is_telling = words.iter().any(|word| !word.is_abstract);
            let is_named = usage.named > 0 && named_share(usage) >= NAMED_SHARE;
            is_fixed && is_telling || usage.described >= 2 && is_whole && is_telling && is_named && coheres
        }
    }
}

fn named_share(usage: &Usage) -> f32 {
    (usage.named.max(usage.tagged) as f32 + DOUBT_USES * DOUBT_SHARE) / (usage.stated as f32 + DOUBT_USES)
}

/// How a phrase is best written within a sentence.
struct Wording<'a> {
    text: String,
    /// In lower case.
    singular: String,
    words: Vec<&'a Word>,
}

impl<'a> Wording<'a> {
    fn commonest(census: &'a Census, usage: &Usage) -> Option<Self> {
        let head = |spelling: &Phrase| parts(spelling).last().map(|last| &census.words[last]);
        let total: f32 = usage.spellings.iter().map(|(_, weight)| weight).sum();
        let nouns =
            usage.spellings.iter().filter(|(spelling, _)| head(spelling).is_some_and(|head| head.heads)).collect_vec();
        // A stem that is mostly a verb or an adjective here is about something else than its noun.
        let is_noun = nouns.iter().map(|(_, weight)| weight).sum::<f32>() >= 0.3 * total;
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
        let form = heaviest(forms, |form| (&form.text, if form.text == form.lower { 4.0 } else { 1.0 })).pop()?;
        let words = parts(form.spelling).map(|word| &census.words[word]).collect_vec();
        let text = match words.iter().all(|word| word.is_english) {
            true if form.text == form.lower || form.weight < 3.0 || words.len() > 1 => wording::in_sentence(&form.text),
            _ => form.text,
        };
        Some(Self { text, singular: form.singular, words })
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
