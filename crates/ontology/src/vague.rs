//! Words that say too little to be preferred.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use signpost_language::{lexicon, words};

/// How little a word says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Vagueness {
    None,
    /// It needs another word beside it: "status" is no topic, and "flight status" is one.
    Abstract,
    /// It could be said of any service, and adds nothing to a phrase either.
    Empty,
    /// It is no noun here, whatever the dictionary allows.
    Grammar,
}

static WORDS: LazyLock<FxHashMap<&str, Vagueness>> = LazyLock::new(|| {
    let mut lines = include_str!("vague.txt").lines().filter(|line| !line.starts_with('#'));
    let mut words = FxHashMap::default();
    for kind in [Vagueness::Abstract, Vagueness::Empty, Vagueness::Grammar] {
        let paragraph = lines.by_ref().take_while(|line| !line.is_empty());
        words.extend(paragraph.flat_map(str::split_whitespace).map(|word| (word, kind)));
    }
    words
});

/// How little a lower-case word says, in the singular or the plural.
pub(crate) fn vagueness(word: &str) -> Vagueness {
    WORDS.get(word).or_else(|| WORDS.get(lexicon::singular(word).as_str())).copied().unwrap_or(Vagueness::None)
}

/// Whether a label has no word that tells one service from another, as "Other" and "Data tools" have none.
pub(crate) fn says_nothing(label: &str) -> bool {
    words::split(&label.to_lowercase())
        .iter()
        .all(|word| words::is_stop_word(word) || vagueness(word) >= Vagueness::Empty)
}

/// Whether a category holds whatever fits no other.
pub(crate) fn is_catch_all(label: &str) -> bool {
    let label = label.to_lowercase();
    ["other", "misc", "general", "none", "unknown", "uncategori"].iter().any(|beginning| label.starts_with(beginning))
}
