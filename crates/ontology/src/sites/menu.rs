//! Choosing the page's main menu among its rows of links, and tidying it.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::boilerplate::{self, Level};
use super::hints::Hints;
use super::outline::{Entry, outline};
use super::tree::Tree;
use super::{Item, plain};

const MOST_LEVELS: usize = 6;
/// Below this, the best row of links is body text or a footer, and the page has no menu.
const LEAST_SCORE: f32 = 1.6;
const LEAST_WIDTH: usize = 4;
const USUAL_WIDTH: f32 = 16.0;
const TERSE_WORDS: usize = 4;
const AFTER_HEADLINE_ODDS: f32 = 0.4;
const EARLY_PERCENT: usize = 20;
const EARLY_LIST_ODDS: f32 = 1.3;
const SUBMENUS_ODDS: f32 = 1.4;
const STRAY_HEAD_ODDS: f32 = 0.9;
const REAL_HEAD_ODDS: f32 = 0.4;
/// A second row in the header that scores this share of the best is part of the menu too.
const RIVAL_SHARE: f32 = 0.7;
/// The same, for a row beside the best.
const NEIGHBOUR_SHARE: f32 = 0.35;
/// How each part of a page changes the odds that a row of links in it is the main menu.
const ODDS: [(Hints, f32); 10] = [
    (Hints::MENU, 2.5),
    (Hints::LANDMARK, 1.2),
    (Hints::PRIMARY, 1.5),
    (Hints::HEADER, 1.8),
    (Hints::MOBILE, 0.6),
    (Hints::SECONDARY, 0.5),
    (Hints::CONTENT, 0.35),
    (Hints::DIALOG, 0.6),
    (Hints::FILTER, 0.1),
    (Hints::FOOTER, 0.05),
];

/// Entries that stand side by side.
struct Row {
    node: usize,
    /// The hints that most of its entries are within.
    place: Hints,
    /// It is below a label, which is probably a logo or a stray word but may be its real parent.
    nested: bool,
    items: Vec<Item>,
    score: f32,
}

/// The main menu, once, without boilerplate.
pub(super) fn main_menu(tree: &Tree) -> Vec<Item> {
    let headline = tree.nodes.iter().position(|node| node.is(&["h1"]) && node.text_bytes > 0 && node.actions == 0);
    let mut candidates = Candidates { tree, headline, rows: Vec::new() };
    candidates.add(&outline(tree), None, 0, 1.0);
    let mut rows = candidates.rows;
    rows.retain(|row| row.score >= LEAST_SCORE);
    rows.sort_by(|first, second| second.score.total_cmp(&first.score));
    let mut rows = rows.into_iter();
    let Some(best) = rows.next() else { return Vec::new() };
    let known: FxHashSet<String> = Item::walk(&best.items).map(|(item, _)| plain(&item.label)).collect();
    let is_new =
        |row: &Row| row.items.iter().filter(|item| known.contains(&plain(&item.label))).count() * 2 < row.items.len();
    let (mut parts, others): (Vec<Row>, Vec<Row>) = rows.partition(|row| continues(tree, &best, row) && is_new(row));
    parts.push(best);
    parts.sort_by_key(|row| row.node);
    let mut menu = Item::united(parts.into_iter().flat_map(|row| row.items));
    // Often only the mobile copy of a menu, or a panel elsewhere under the same label, has the submenus.
    let mut submenus = FxHashMap::default();
    let copies = others.into_iter().filter(|row| !row.place.intersects(Hints::CONTENT)).flat_map(|row| row.items);
    for item in copies.filter(|item| !item.children.is_empty()) {
        submenus.entry(plain(&item.label)).or_insert(item.children);
    }
    for item in menu.iter_mut().filter(|item| item.children.is_empty()) {
        item.children = submenus.remove(&plain(&item.label)).unwrap_or_default();
    }
    menu
}

struct Candidates<'a> {
    tree: &'a Tree<'a>,
    headline: Option<usize>,
    rows: Vec<Row>,
}

impl Candidates<'_> {
    /// Adds the rows that `entries` form, and those below any label that may head them only by accident.
    fn add(&mut self, entries: &[Entry], head: Option<usize>, level: usize, odds: f32) {
        let mut rows = IndexMap::new();
        gather(entries, head, &mut rows);
        for (node, entries) in rows {
            let row = self.row(node, &entries, level > 0, odds);
            let heads = row.items.iter().filter(|item| !item.children.is_empty()).count();
            let is_narrow = row.items.len() < LEAST_WIDTH;
            self.rows.push(row);
            for entry in entries.into_iter().filter(|_| level < MOST_LEVELS) {
                let within = self.tree.nodes[entry.node].within;
                let is_listed =
                    within.intersects(Hints::ENTRY) || (entry.acts && within.intersects(Hints::MENU) && !is_narrow);
                let is_boilerplate = boilerplate::is_boilerplate(&entry.label, entry.link.as_deref(), Level::Top);
                if !is_listed || (is_narrow && !is_boilerplate) {
                    let is_stray = is_boilerplate || (is_narrow && heads == 1);
                    self.add(
                        &entry.children,
                        Some(entry.node),
                        level + 1,
                        odds * if is_stray { STRAY_HEAD_ODDS } else { REAL_HEAD_ODDS },
                    );
                }
            }
        }
    }

    fn row(&self, node: usize, entries: &[&Entry], nested: bool, odds: f32) -> Row {
        let is_within = |hint| {
            entries.iter().filter(|entry| self.tree.nodes[entry.node].within.intersects(hint)).count() * 2
                > entries.len()
        };
        let shared = ODDS.into_iter().filter(|(hint, _)| is_within(*hint));
        let (place, mut odds) =
            shared.fold((Hints::empty(), odds), |(place, odds), (hint, factor)| (place | hint, odds * factor));
        if self.tree.nodes[node].is(&["ul"]) && node * 100 < self.tree.nodes.len() * EARLY_PERCENT {
            odds *= EARLY_LIST_ODDS;
        } else if self.headline.is_some_and(|headline| entries.iter().all(|entry| entry.node > headline)) {
            odds *= AFTER_HEADLINE_ODDS;
        }
        let items = tidy(self.tree, entries.iter().copied(), "", 0);
        let (width, size) = (items.len() as f32, Item::walk(&items).count() as f32);
        // Main menus have a handful of terse entries. One or two are a fragment, and dozens are an index.
        let terse = items.iter().filter(|item| item.label.split(' ').count() <= TERSE_WORDS).count() as f32;
        let shape = (width / LEAST_WIDTH as f32).min(1.0) * (USUAL_WIDTH / width).min(1.0).sqrt() * (terse + 1.0)
            / (width + 1.0);
        if place.intersects(Hints::MENU | Hints::HEADER)
            && items.iter().filter(|item| !item.children.is_empty()).count() > 1
        {
            odds *= SUBMENUS_ODDS;
        }
        Row { node, place, nested, items, score: odds * shape * size.ln_1p() }
    }
}

/// Sorts entries into their rows, looking through headings such as "Main menu".
fn gather<'a>(entries: &'a [Entry], head: Option<usize>, rows: &mut IndexMap<usize, Vec<&'a Entry>>) {
    for entry in entries {
        if boilerplate::is_control(&entry.label) {
            gather(&entry.children, Some(entry.node), rows);
        } else {
            rows.entry(entry.bar.or(head).unwrap_or(entry.node)).or_default().push(entry);
        }
    }
}

/// Whether a row is more of the same menu: its other half beside a logo, or an equal row above it.
fn continues(tree: &Tree, best: &Row, row: &Row) -> bool {
    let landmark = |at| tree.ancestors(at).find(|above| tree.nodes[*above].hints.intersects(Hints::LANDMARK));
    let (one, other) = (&tree.nodes[best.node], &tree.nodes[row.node]);
    let is_beside =
        one.parent == other.parent || landmark(best.node).is_some_and(|nav| landmark(row.node) == Some(nav));
    let least_share = if is_beside { NEIGHBOUR_SHARE } else { RIVAL_SHARE };
    let is_strong = (is_beside || row.place.intersects(Hints::HEADER)) && row.score >= least_share * best.score;
    let differs =
        row.place.difference(best.place).intersects(Hints::SECONDARY | Hints::MOBILE | Hints::DIALOG | Hints::CONTENT)
            || other.within.difference(one.within).intersects(Hints::SUBMENU);
    is_strong && one.tag == other.tag && !differs && !row.nested
}

/// Drops boilerplate with all below it, looks through controls and repeats of the parent, and unites repeats.
fn tidy<'a>(tree: &Tree, entries: impl Iterator<Item = &'a Entry>, parent: &str, level: usize) -> Vec<Item> {
    let mut items = Vec::new();
    for Entry { label, link, node, acts, children, .. } in entries {
        let key = plain(label);
        if restates(&key, parent) || boilerplate::is_control(label) {
            items.extend(tidy(tree, children.iter(), parent, level));
            continue;
        }
        let place = if level == 0 { Level::Top } else { Level::Nested };
        if level >= MOST_LEVELS || is_offer(label) || boilerplate::is_boilerplate(label, link.as_deref(), place) {
            continue;
        }
        let (headed, mut children) = (!children.is_empty(), tidy(tree, children.iter(), &key, level + 1));
        // A link that opens a panel and heads all else in it is only the panel's overview.
        if let [only] = children.as_mut_slice()
            && level == 0
            && only.link.is_some()
            && (only.link == *link || link.as_deref().is_none_or(|link| link.starts_with('#')))
            && only.children.len() > 1
        {
            children = std::mem::take(&mut only.children);
        }
        let leads_somewhere = link.is_some() || (*acts && (level == 0 || !headed));
        if (leads_somewhere && label.chars().nth(1).is_some()) || !children.is_empty() {
            let current =
                [*node, tree.nodes[*node].parent].iter().any(|at| tree.nodes[*at].hints.intersects(Hints::CURRENT));
            items.push(Item { label: label.clone(), link: link.clone(), current, fields: Vec::new(), children });
        }
    }
    Item::united(items)
}

/// Whether a label only says its parent again, as "All shoes" and "Shoes overview" do below "Shoes".
fn restates(key: &str, parent: &str) -> bool {
    let before =
        key.strip_suffix(parent).is_some_and(|word| ["", "all", "shop", "explore", "see", "view"].contains(&word));
    !parent.is_empty() && (before || key.strip_prefix(parent).is_some_and(|word| ["overview", "home"].contains(&word)))
}

/// Whether a label is a sentence or a discount.
fn is_offer(label: &str) -> bool {
    label.to_lowercase().contains("% off") || (label.ends_with(['.', '!']) && label.split(' ').count() > TERSE_WORDS)
}
