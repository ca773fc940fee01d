//! Choosing the words and phrases that a person can prefer.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use signpost_language::lexicon;
use signpost_language::words::head;

use super::census::{Census, Phrase, Usage, parts, phrase};
use super::nouns;
use super::spelling::Wording;
use crate::vague::says_nothing;
use crate::{Origin, Topic, topic_id, wording};

const MOST_TOPICS: usize = 12_000;
/// A topic needs one more service for each this many in the catalog.
const SERVICES_PER_SUPPORTER: usize = 6_000;

/// A noun with less aboutness than this is only mentioned in passing. The bar is low, because a service that few topics
/// lead to cannot be found by asking.
const LEAST_ABOUTNESS: f32 = 0.3;
/// A word that is often no topic needs this much: "following" as against "shipping", "levels" as against "teams".
const DOUBTFUL_ABOUTNESS: f32 = 0.9;
/// From this much, a word is as good as a category.
const FULL_ABOUTNESS: f32 = 2.4;
/// What is plainly a verb in more than this share of its uses is no noun in this catalog.
const VERB_SHARE: f32 = 0.2;
/// Measures of a rarely used word are pulled toward the catalog's mean, as if by this many more uses.
const DOUBT: f32 = 5.0;
const CONCENTRATION_EXPONENT: f32 = 0.3;
/// A phrase's services must be this share of those that have its rarer word.
const COHESION: f32 = 0.05;
const FEW: u32 = 3;
/// What occurs within one longer phrase this often is a fragment of it, as "Zealand" is.
const FRAGMENT_SHARE: f32 = 0.8;
/// A word whose services are this much less English than the catalog's is of another language.
const FOREIGN_GAP: f32 = 0.15;
/// A name is a product's own unless this many services speak of it without bearing it.
const OUTSIDE_MENTIONS: u32 = 3;
/// A noun that follows "a" less often than this is not counted, as "video" and "email" are not.
const ARTICLE_SHARE: f32 = 0.1;

struct Candidate<'a> {
    lemmas: &'a Phrase,
    usage: &'a Usage,
    wording: Wording<'a>,
}

/// The catalog's topics, commonest first, without members.
pub(super) fn topics(census: &Census) -> Vec<Topic> {
    let support = 1 + (census.services / SERVICES_PER_SUPPORTER) as u32;
    let supported = census.usages.iter().filter(|(_, usage)| usage.stated >= support);
    let candidate = |(lemmas, usage)| Some(Candidate { lemmas, usage, wording: Wording::commonest(census, usage)? });
    let candidates = supported.filter_map(candidate).filter(|candidate| candidate.is_well_formed(census)).collect_vec();
    let fragments: FxHashSet<Phrase> = candidates.iter().flat_map(|candidate| candidate.fragments(census)).collect();
    let whole = candidates.iter().filter(|candidate| candidate.is_tag() || !fragments.contains(candidate.lemmas));

    // Synonyms share a sense, and so do the same words in another order. The commonest wording comes first and stays.
    let mut topics = IndexMap::<_, Topic>::new();
    for candidate in
        whole.sorted_by_key(|candidate| (std::cmp::Reverse(candidate.usage.stated), &candidate.wording.text))
    {
        let (aboutness, singular) = (candidate.aboutness(census), &candidate.wording.singular);
        if aboutness < if nouns::is_doubtful(singular) { DOUBTFUL_ABOUTNESS } else { LEAST_ABOUTNESS } {
            continue;
        }
        let sense = nouns::usual_sense(singular).filter(|_| !candidate.wording.is_brand);
        let meaning = sense.ok_or_else(|| topic_id(singular).split('-').sorted().join("-"));
        topics.entry(meaning).and_modify(|topic| topic.synonyms.push(singular.clone())).or_insert_with(|| Topic {
            question: candidate.question(),
            appeal: ((aboutness - LEAST_ABOUTNESS) / (FULL_ABOUTNESS - LEAST_ABOUTNESS)).clamp(0.0, 1.0),
            ..Topic::new(&candidate.wording.text, Origin::Catalog)
        });
    }
    topics.into_values().take(MOST_TOPICS).collect()
}

/// Whether a singular noun takes "a", as far as the catalog's sentences tell.
pub(super) fn is_countable(noun: &str, usage: &Usage) -> bool {
    let articles = usage.after_article + u32::from(!nouns::is_seldom_counted(noun));
    nouns::is_always_counted(noun) || articles as f32 > ARTICLE_SHARE * usage.as_head as f32
}

impl Candidate<'_> {
    /// Whether people tag services with it, and do so for a fair share of those that mention it.
    fn is_tag(&self) -> bool {
        self.usage.tagged * 10 >= self.usage.stated
    }

    fn is_english(&self) -> bool {
        self.wording.words.iter().all(|word| word.is_english)
    }

    /// Whether it is a noun or noun phrase that means something on its own.
    fn is_well_formed(&self, census: &Census) -> bool {
        let Self { usage, wording, lemmas } = self;
        let is_foreign = usage.english / usage.stated as f32 + FOREIGN_GAP < census.english / census.services as f32;
        match wording.words.as_slice() {
            _ if lexicon::is_offensive(&wording.singular) || !parts(lemmas).all_unique() => false,
            _ if !self.is_tag() && usage.as_verb as f32 > VERB_SHARE * usage.uses as f32 => false,
            [word] if word.is_abstract => {
                let is_plural = wording.text != wording.singular && !wording.is_brand;
                usage.tagged * 3 >= usage.stated || is_plural && self.aboutness(census) >= DOUBTFUL_ABOUTNESS
            }
            _ if self.is_tag() => !says_nothing(&wording.text),
            _ if is_foreign && (!self.is_english() || usage.stated > 2) => false,
            [word] => word.heads && self.is_sound_word(),
            _ => self.is_sound_phrase(census),
        }
    }

    /// Whether a single noun is more than an abbreviation, a typo or one product's name.
    fn is_sound_word(&self) -> bool {
        let Self { usage, wording, .. } = self;
        if wording.singular.chars().count() < 3 && wording.text.chars().any(char::is_lowercase) {
            return false;
        }
        // The dictionary lacks new words such as "podcast". Unlike names, sentences have them in lower case.
        if !self.is_english() && wording.text.chars().all(char::is_lowercase) {
            return usage.described >= usage.stated.min(FEW);
        }
        if !self.is_english() || wording.is_brand {
            return usage.stated >= usage.named + OUTSIDE_MENTIONS && usage.described >= OUTSIDE_MENTIONS;
        }
        // A word that few services use must plainly be a noun, and more than a name.
        usage.stated > FEW
            || (usage.described > 0 || usage.stated > usage.named) && nouns::is_plain_noun(&wording.singular)
    }

    /// Whether several words say something, and belong together.
    fn is_sound_phrase(&self, census: &Census) -> bool {
        let Self { usage, wording: Wording { words, singular, .. }, lemmas } = self;
        if words.iter().all(|word| word.is_abstract || word.is_empty) {
            return false;
        }
        if self.is_english() && lexicon::is_word(singular) {
            return true;
        }
        let alone = parts(lemmas).filter_map(|lemma| census.of_lemma(lemma as u32)).map(|usage| usage.stated);
        let coheres = usage.stated as f32 >= COHESION * alone.min().unwrap_or(0) as f32;
        // One use cannot show that words belong together, unless the last of them needs another.
        let needed = if nouns::is_doubtful(head(singular)) { 2 * FEW } else { 2 };
        let is_established = usage.stated >= needed || matches!(words[..], [_, last] if last.is_abstract);
        let stands_in_sentences = usage.described >= usage.stated.min(2) && usage.as_head * 5 >= usage.uses;
        coheres && is_established && stands_in_sentences && words.iter().all(|word| !word.is_empty)
    }

    /// The phrases one word shorter that seldom occur outside this one.
    fn fragments(&self, census: &Census) -> Vec<Phrase> {
        let lemmas = parts(self.lemmas).map(|lemma| lemma as u32).collect_vec();
        let shorter = lemmas
            .windows((lemmas.len() - 1).max(1))
            .filter(|_| lemmas.len() > 1)
            .map(|part| phrase(part.iter().copied()));
        let within =
            |usage: &Usage| self.usage.stated > 2 && self.usage.stated as f32 >= FRAGMENT_SHARE * usage.stated as f32;
        shorter.filter(|part| census.usages.get(part).is_some_and(within)).collect()
    }

    /// How much the services that use it are about it; about 1 for an average noun. A service repeats what it is about,
    /// or is named or tagged for it, and services about one thing gather in few categories.
    fn aboutness(&self, census: &Census) -> f32 {
        let (usage, stated) = (self.usage, self.usage.stated as f32);
        let focus = (usage.focused as f32 / census.mean_focus + DOUBT) / (stated + DOUBT);
        let pairs = stated * (stated - 1.0) / 2.0;
        let concentration =
            (usage.pairs_in_category as f32 / census.chance_of_one_category + DOUBT * DOUBT) / (pairs + DOUBT * DOUBT);
        let promise = match self.wording.words.as_slice() {
            _ if self.is_tag() => return FULL_ABOUTNESS.min(LEAST_ABOUTNESS + focus),
            [_] => nouns::promise(&self.wording.singular),
            _ => 1.0,
        };
        promise * focus * concentration.max(1.0).powf(CONCENTRATION_EXPONENT)
    }

    fn question(&self) -> String {
        let countable = !self.wording.is_brand && is_countable(&self.wording.singular, self.usage);
        wording::preference(&self.wording.text, countable)
    }
}
