//! Telling the labels that every site has from those that say what this one offers.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

const MOST_PHRASE_WORDS: usize = 5;

/// A part of `boilerplate.txt`, which heads it with this name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub(super) enum Section {
    Boilerplate,
    Top,
    Page,
    Host,
    Control,
    Switch,
    Arrangement,
    PersonalField,
    IdleField,
    EmptyChoice,
    ErrorPage,
}

/// Phrases by section. `*` at either end of a phrase stands for any further words.
static PHRASES: LazyLock<FxHashMap<Section, FxHashSet<&str>>> = LazyLock::new(|| {
    let section = |(name, body): (&str, &'static str)| {
        let phrases = body.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(','));
        let section = serde_json::from_value(name.into()).expect("the file's headings are sections");
        (section, phrases.map(str::trim).filter(|phrase| !phrase.is_empty()).collect())
    };
    include_str!("boilerplate.txt").split("\n[").filter_map(|part| part.split_once(']')).map(section).collect()
});

/// Where in a menu a label stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Top,
    Nested,
}

/// Whether a label is about the site, its owner or the visitor's account, such as "Careers".
pub(super) fn is_boilerplate(label: &str, link: Option<&str>, level: Level) -> bool {
    listed(Section::Boilerplate, label)
        || (level == Level::Top && listed(Section::Top, label))
        || link.is_some_and(|link| leads_away(link, level))
}

/// Whether a label works the menu and names nothing, such as "Back" or "View all".
pub(super) fn is_control(label: &str) -> bool {
    listed(Section::Control, label)
}

/// Whether a button only opens or closes something, such as "Women submenu".
pub(super) fn is_switch(label: &str) -> bool {
    listed(Section::Switch, label)
}

/// Whether a label arranges or promotes a menu's entries and is nothing to prefer, such as "Best sellers".
pub(super) fn is_arrangement(label: &str) -> bool {
    listed(Section::Arrangement, label)
}

/// Whether a label's words are one of a section's phrases.
pub(super) fn listed(section: Section, label: &str) -> bool {
    let phrases = &PHRASES[&section];
    let lower = label.to_lowercase().replace(['\'', '’'], "").replace('&', " and ");
    let words: Vec<&str> =
        lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut runs = (0..words.len())
        .cartesian_product(1..=MOST_PHRASE_WORDS)
        .filter(|(start, length)| start + length <= words.len());
    runs.any(|(start, length)| {
        let run = words[start..start + length].join(" ");
        let (before, after) = (start > 0, start + length < words.len());
        (!before && !after && phrases.contains(run.as_str()))
            || (!before && phrases.contains(format!("{run} *").as_str()))
            || (!after && phrases.contains(format!("* {run}").as_str()))
            || phrases.contains(format!("* {run} *").as_str())
    })
}

fn leads_away(link: &str, level: Level) -> bool {
    if ["mailto:", "tel:", "sms:"].iter().any(|scheme| link.starts_with(scheme)) {
        return true;
    }
    let path = link.split(['?', '#']).next().unwrap_or_default();
    let (host, path) = path.split_once("//").map_or(("", path), |(_, rest)| rest.split_once('/').unwrap_or((rest, "")));
    let page =
        path.trim_end_matches('/').rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
    listed(Section::Host, host) || (level == Level::Top && listed(Section::Page, page))
}
