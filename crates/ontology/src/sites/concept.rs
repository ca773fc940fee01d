//! Recognising one topic under the different labels that sites give it.

use itertools::Itertools;
use signpost_language::lexicon::{self, PartOfSpeech};
use signpost_language::words;

/// Words that menus use interchangeably although the dictionary keeps them apart.
const MENU_SYNONYMS: [&[&str]; 12] = [
    &["women", "womens", "woman", "ladies", "womenswear"],
    &["men", "mens", "man", "gents", "menswear"],
    &["kids", "children", "childrens", "kidswear"],
    &["clothing", "clothes", "apparel"],
    &["shoes", "footwear"],
    &["pants", "trousers"],
    &["sweaters", "jumpers", "knitwear"],
    &["swimwear", "swimsuits", "swim"],
    &["sleepwear", "nightwear", "pajamas", "pyjamas"],
    &["sale", "clearance", "outlet"],
    &["deals", "offers", "specials"],
    &["vacations", "holidays"],
];

/// The first few of those groups name an audience.
const AUDIENCES: usize = 3;

/// What a menu puts before a topic without changing it.
const LEAD_INS: [&str; 5] = ["shop for ", "shop ", "browse ", "explore ", "our "];

/// The label without lead-ins and marks, and without the audience if a topic `above` already names it.
pub(super) fn bare_label(label: &str, above: &[String]) -> String {
    let label = label.replace(['®', '™', '!'], "");
    let led_in = |lead: &&str| label.get(..lead.len()).is_some_and(|start| start.eq_ignore_ascii_case(lead));
    let label = label[LEAD_INS.into_iter().find(led_in).map_or(0, str::len)..].trim();
    let restated = |first: &str, rest: &str| {
        (first.contains(['\'', '’'])
            || MENU_SYNONYMS[..AUDIENCES].iter().any(|group| group.contains(&first.to_lowercase().as_str())))
            && rest.starts_with(char::is_alphabetic)
            && above.contains(&concept(first))
    };
    label.split_once(' ').filter(|(first, rest)| restated(first, rest)).map_or(label, |(_, rest)| rest).to_owned()
}

/// What labels for the same topic share, such as "Coats & Jackets" and "Jackets and coats", or "Autos" and "Cars".
pub(super) fn concept(label: &str) -> String {
    let name = |part: String| {
        let part = group_of(&part).map_or(part, |group| group[0].to_owned());
        let shared = first_sense(&part).first().map(|word| word.to_string());
        words::split(&shared.unwrap_or(part)).iter().map(|word| lexicon::singular(word)).join("")
    };
    conjuncts(label).into_iter().map(name).sorted().dedup().join("+")
}

/// The things that a label lists, in lower case: "Men's Coats & Jackets" gives "mens coats" and "jackets".
pub(super) fn conjuncts(label: &str) -> Vec<String> {
    let listed = label.to_lowercase().replace(['\'', '’'], "").replace(" and ", ",");
    listed
        .split([',', '&', '+', '/'])
        .map(|part| words::split(part).join(" "))
        .filter(|part| !part.is_empty())
        .collect()
}

/// Other words that a service about this topic may use.
pub(crate) fn related_wordings(label: &str) -> Vec<String> {
    let with_synonyms = |part: String| {
        let synonyms = group_of(&part).unwrap_or_default().iter().copied().chain(first_sense(&part));
        synonyms.map(str::to_owned).chain([part.clone()]).collect_vec()
    };
    conjuncts(label).into_iter().flat_map(with_synonyms).unique().collect()
}

fn group_of(word: &str) -> Option<&'static [&'static str]> {
    MENU_SYNONYMS
        .into_iter()
        .find(|group| group.iter().any(|known| *known == word || known.strip_suffix('s') == Some(word)))
}

/// The nouns whose commonest sense is this noun's commonest sense, itself included.
fn first_sense(noun: &str) -> Vec<&'static str> {
    let first = |word: &str| lexicon::senses(word, PartOfSpeech::Noun).into_iter().next();
    let Some(sense) = first(noun) else { return Vec::new() };
    sense.words.iter().copied().filter(|word| first(word).is_some_and(|other| other.id == sense.id)).collect()
}

/// Whether a label is a short phrase of dictionary words that ends in a noun, unlike a brand or a campaign.
pub(super) fn is_ordinary(label: &str) -> bool {
    let ordinary = |word: &str| lexicon::is_word(word) && !lexicon::is_name(word) && !words::is_stop_word(word);
    let is_noun = |word: &str| lexicon::usage(word).can_be(PartOfSpeech::Noun);
    let parts = conjuncts(label);
    parts.iter().all(|part| part.split(' ').count() <= 2 && part.split(' ').all(ordinary))
        && parts.last().is_some_and(|part| is_noun(words::head(part)))
        && !label.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether a label reads as a kind of thing below its parent: a plain plural, or the parent with a word before it.
pub(super) fn names_a_kind(label: &str, parent: &str) -> bool {
    let head = |label: &str| conjuncts(label).last().map(|part| words::head(part).to_owned());
    is_ordinary(label) && head(label).is_some_and(|word| lexicon::singular(&word) != word || head(parent) == Some(word))
}
