//! From an inflected word to its dictionary form.

use std::borrow::Cow;

use super::{PartOfSpeech, WordRecord, record};

const NOUN_ENDINGS: &[(&str, &str)] = &[
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
    ("ies", "y"),
];
const VERB_ENDINGS: &[(&str, &str)] =
    &[("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")];
const ADJECTIVE_ENDINGS: &[(&str, &str)] = &[("er", ""), ("est", ""), ("er", "e"), ("est", "e")];
/// An ending applies to the whole word, and to any longer word whose irregular plural WordNet lists.
const IRREGULAR_ENDINGS: &[(&str, &str)] = &[
    ("person", "people"),
    ("child", "children"),
    ("woman", "women"),
    ("man", "men"),
    ("foot", "feet"),
    ("tooth", "teeth"),
    ("mouse", "mice"),
    ("sis", "ses"),
    ("fe", "ves"),
    ("lf", "lves"),
    ("to", "toes"),
    ("iz", "izzes"),
];

/// Shorter remainders are mostly abbreviations: "sms" is not the plural of "sm".
const SHORTEST_BASE: usize = 3;

/// The dictionary form of a word as one part of speech, if it can be that part: "flew" as a verb is "fly".
pub fn lemma(word: &str, part: PartOfSpeech) -> Option<Cow<'_, str>> {
    best_lemma(word, record(word).as_ref(), part).map(|(lemma, _)| lemma)
}

/// The singular of a noun, or of a phrase's last word. Words that the dictionary lacks lose a plain plural "s".
pub fn singular(noun: &str) -> String {
    // WordNet knows "apis" only as a genus of bees.
    if let Some(lemma) = lemma(noun, PartOfSpeech::Noun).filter(|_| noun != "apis") {
        return lemma.into_owned();
    }
    if let Some((modifiers, head)) = noun.rsplit_once(' ') {
        return format!("{modifiers} {}", singular(head));
    }
    let only_looks_plural = ["ss", "us", "sis", "os", "as", "ics"].iter().any(|ending| noun.ends_with(ending));
    match noun.strip_suffix('s') {
        Some(base) if base.len() >= SHORTEST_BASE && !only_looks_plural => base.to_owned(),
        _ => noun.to_owned(),
    }
}

/// The plural of a singular noun, or of a phrase's last word.
pub fn plural(noun: &str) -> String {
    let (modifiers, head) = noun.split_at(noun.rfind(' ').map_or(0, |at| at + 1));
    let irregular = |(singular, plural): &(&str, &str)| {
        let form = [head.strip_suffix(singular)?, plural].concat();
        (head == *singular || record(&form)?.base == Some((PartOfSpeech::Noun, head))).then_some(form)
    };
    let after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'i', 'o', 'u']);
    match (IRREGULAR_ENDINGS.iter().find_map(irregular), head.strip_suffix('y').filter(after_consonant)) {
        (Some(form), _) => format!("{modifiers}{form}"),
        (None, Some(stem)) => format!("{modifiers}{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| head.ends_with(ending)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// The most used dictionary form that `word` can stand for, and its uses. `own` is the word's own record.
pub(super) fn best_lemma<'a>(
    word: &'a str,
    own: Option<&WordRecord<'static>>,
    part: PartOfSpeech,
) -> Option<(Cow<'a, str>, u32)> {
    let own_uses = own.map_or(0, |own| own.uses[part as usize]);
    let mut best = (Cow::Borrowed(word), own_uses);
    let endings = match part {
        // "News" and "business" are words of their own, however common "new" is.
        PartOfSpeech::Noun if word.ends_with("ss") || own.is_some_and(|own| own.marks & WordRecord::MASS != 0) => {
            return (own_uses > 0).then_some(best);
        }
        PartOfSpeech::Noun => NOUN_ENDINGS,
        PartOfSpeech::Verb => VERB_ENDINGS,
        PartOfSpeech::Adjective => ADJECTIVE_ENDINGS,
        PartOfSpeech::Adverb => &[],
    };
    let irregular = own.and_then(|own| own.base).filter(|(of, _)| *of == part).map(|(_, base)| Cow::Borrowed(base));
    let regular = endings.iter().filter_map(|(ending, replacement)| {
        let stem = word.strip_suffix(ending)?;
        let base = if replacement.is_empty() { Cow::Borrowed(stem) } else { Cow::Owned([stem, replacement].concat()) };
        (base.len() >= SHORTEST_BASE || part == PartOfSpeech::Verb && base.len() > 1).then_some(base)
    });
    for base in irregular.into_iter().chain(regular) {
        let uses = record(&base).map_or(0, |record| record.uses[part as usize]);
        if uses > best.1 {
            best = (base, uses);
        }
    }
    (best.1 > 0).then_some(best)
}
