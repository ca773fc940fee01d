//! Reading which label heads which, from lists, headings and panels alike.

use rustc_hash::{FxHashMap, FxHashSet};

use super::boilerplate;
use super::hints::Hints;
use super::tree::Tree;

const LONGEST_LABEL: usize = 64;
const MOST_WORDS: usize = 9;
/// Each element can add several levels of headings, so this also bounds the depth of the outline.
const DEEPEST_MENU: usize = 160;
/// A label and one stray link.
const PAIR: usize = 2;
/// `<h6>` ranks one above this, and `<h1>` six.
const STYLED_AS_HEADING: u8 = 2;
const OPENING_TEXT: u8 = 1;

/// A label on the page, and those that it heads.
#[derive(Debug)]
pub(super) struct Entry {
    pub label: String,
    pub link: Option<String>,
    pub node: usize,
    /// A link or a button, as opposed to plain text.
    pub acts: bool,
    /// The element in which it first stands beside others.
    pub bar: Option<usize>,
    pub children: Vec<Entry>,
    /// How much it looks like a heading. It heads the lower ranks that follow it.
    rank: u8,
    /// It is the only entry of a list, and so heads nothing outside.
    enclosed: bool,
}

/// What one child element contributes to its parent.
struct Part {
    node: usize,
    entries: Vec<Entry>,
}

impl Part {
    fn lone(&self) -> Option<&Entry> {
        match self.entries.as_slice() {
            [entry] if entry.children.is_empty() && !entry.enclosed => Some(entry),
            _ => None,
        }
    }
}

/// Every label of the page that nothing heads.
pub(super) fn outline(tree: &Tree) -> Vec<Entry> {
    let mut reader = Reader { tree, panels: FxHashMap::default(), claimed: FxHashSet::default() };
    reader.pair_panels();
    reader.read(0, 0)
}

struct Reader<'a> {
    tree: &'a Tree<'a>,
    /// The panel that a link or button opens, which may be anywhere later in the page.
    panels: FxHashMap<usize, usize>,
    claimed: FxHashSet<usize>,
}

impl Reader<'_> {
    fn pair_panels(&mut self) {
        let tree = self.tree;
        for (at, node) in tree.nodes.iter().enumerate().filter(|(_, node)| node.actions > 0) {
            let named = |attribute| tree.with_id(node.attribute(attribute)?.trim_start_matches('#'));
            let anchored =
                || named("href").filter(|panel| tree.nodes[*panel].hints.intersects(Hints::MENU | Hints::SUBMENU));
            let opened = ["aria-controls", "aria-owns", "data-target", "data-bs-target"].into_iter().find_map(named);
            let pairs =
                [opened.or_else(anchored).map(|panel| (at, panel)), named("aria-labelledby").map(|by| (by, at))];
            for (trigger, panel) in pairs.into_iter().flatten() {
                let (opener, opened) = (&tree.nodes[trigger], &tree.nodes[panel]);
                let fits = opener.is_action() && opener.actions == 1 && panel >= opener.end && opened.actions > 0;
                let heads = || self.label(trigger).is_some_and(|entry| !boilerplate::is_control(&entry.label));
                if fits
                    && opener.within.intersects(Hints::MENU | Hints::HEADER)
                    && !self.panels.contains_key(&trigger)
                    && heads()
                    && self.claimed.insert(panel)
                {
                    self.panels.insert(trigger, panel);
                }
            }
        }
    }

    fn read(&self, at: usize, depth: usize) -> Vec<Entry> {
        let node = &self.tree.nodes[at];
        let ignored = node.hints.intersects(Hints::PROMOTION)
            || (node.hints.intersects(Hints::CHROME) && !node.hints.intersects(Hints::PRIMARY));
        if node.text_bytes == 0 || ignored || node.is(&["select"]) || depth > DEEPEST_MENU {
            return Vec::new();
        }
        if node.actions == 0 || (node.actions == 1 && node.is_action() && !node.hints.intersects(Hints::ENTRY)) {
            let Some(mut entry) = self.label(at) else { return Vec::new() };
            entry.children = self.panels.get(&at).map_or_else(Vec::new, |panel| self.read(*panel, depth + 1));
            return vec![entry];
        }
        let unclaimed = self.tree.children(at).filter(|child| !self.claimed.contains(child));
        let parts = unclaimed.map(|child| Part { node: child, entries: self.read(child, depth + 1) });
        let mut parts: Vec<Part> = parts.filter(|part| !part.entries.is_empty()).collect();
        // In a row of alike entries, one that comes with a stray second link is still part of the row.
        if parts.len() > PAIR
            && parts.iter().all(|part| part.entries.len() <= PAIR && self.are_alike(part.node, parts[0].node))
        {
            parts.iter_mut().flat_map(|part| &mut part.entries).for_each(|entry| entry.bar = None);
        }
        let mut entries = self.nest(at, parts);
        match entries.as_mut_slice() {
            [only] if node.is(&["ul", "ol"]) => only.enclosed = true,
            [only] if only.children.is_empty() => {
                only.rank = only.rank.max(self.rank(at));
                only.acts |= node.is_action();
            }
            [_] => {}
            several => several.iter_mut().for_each(|entry| entry.bar = entry.bar.or(Some(at))),
        }
        entries
    }

    fn label(&self, at: usize) -> Option<Entry> {
        let node = &self.tree.nodes[at];
        if node.hints.intersects(Hints::UNSEEN | Hints::NOTE) && !node.is_action() {
            return None;
        }
        let (line, start) = self.tree.first_line(at, Hints::UNSEEN | Hints::NOTE)?;
        let label = line.trim_end_matches(|end: char| !end.is_alphanumeric() && !"?!.)+%®™'’\"".contains(end));
        let label = label.trim_start_matches(|start: char| !start.is_alphanumeric() && !"$£€(#\"".contains(start));
        let (acts, link) = (node.is_action(), node.attribute("href"));
        let readable = label.contains(char::is_alphabetic) && !line.contains(['{', '}', char::REPLACEMENT_CHARACTER]);
        let short = label.chars().count() <= LONGEST_LABEL && label.split(' ').count() <= MOST_WORDS;
        if !readable || !short || (acts && link.is_none() && boilerplate::is_switch(label)) {
            return None;
        }
        let inner = self.tree.ancestors(start).take_while(|above| *above >= at);
        let rank = inner.map(|above| self.rank(above)).max().unwrap_or(0);
        Some(Entry {
            label: label.to_owned(),
            link,
            node: at,
            acts,
            bar: None,
            children: Vec::new(),
            rank,
            enclosed: false,
        })
    }

    fn rank(&self, at: usize) -> u8 {
        let node = &self.tree.nodes[at];
        let styled = if node.hints.intersects(Hints::HEADING) && !node.hints.intersects(Hints::CURRENT) {
            STYLED_AS_HEADING
        } else {
            0
        };
        node.heading_level().map_or(styled, |level| (STYLED_AS_HEADING + 7).saturating_sub(level))
    }

    fn nest(&self, at: usize, mut parts: Vec<Part>) -> Vec<Entry> {
        if self.tree.nodes[at].hints.intersects(Hints::ENTRY) && is_headed(&parts) {
            let mut entries = parts.into_iter().flat_map(|part| part.entries);
            let Some(mut head) = entries.next() else { return Vec::new() };
            head.children.extend(entries);
            return vec![head];
        }
        // Where plain text opens a run of links, it and any later plain text are its headings.
        if parts.len() > 1 && parts[0].lone().is_some_and(|first| !first.acts && first.rank <= OPENING_TEXT) {
            for text in parts.iter_mut().filter(|part| part.lone().is_some_and(|lone| !lone.acts)) {
                text.entries[0].rank = text.entries[0].rank.max(OPENING_TEXT);
            }
        }
        // The headings that are still open, each with the entries gathered below it so far.
        let (mut open, mut done): (Vec<Entry>, Vec<Entry>) = (Vec::new(), Vec::new());
        let mut first_of_run = true;
        let mut parts = parts.into_iter().peekable();
        while let Some(mut part) = parts.next() {
            if let Some(lone) = part.lone() {
                let (rank, acts) = (lone.rank, lone.acts);
                close(&mut open, &mut done, |heading| rank > 0 && heading.rank <= rank);
                if rank > 0 {
                    open.append(&mut part.entries);
                } else if acts || open.is_empty() {
                    while let Some(block) = parts.next_if(|next| self.opens(at, part.node, next, first_of_run)) {
                        part.entries[0].children.extend(block.entries);
                    }
                }
            } else if self.stands_alone(&part) {
                close(&mut open, &mut done, |_| true);
            } else if let Some(rank) =
                part.entries.first().filter(|first| !first.children.is_empty()).map(|first| first.rank)
            {
                close(&mut open, &mut done, |heading| heading.rank <= rank.max(OPENING_TEXT));
            }
            first_of_run = part.lone().is_none();
            open.last_mut().map_or(&mut done, |heading| &mut heading.children).append(&mut part.entries);
        }
        close(&mut open, &mut done, |_| true);
        done
    }

    /// Whether a plain link or button heads the block that follows it.
    fn opens(&self, container: usize, label: usize, next: &Part, first_of_run: bool) -> bool {
        let block = &self.tree.nodes[next.node];
        if next.lone().is_some() || self.stands_alone(next) {
            return false;
        }
        let is_fellow = self.are_alike(label, next.node) || self.tree.nodes[container].is(&["ul", "ol"]);
        let is_submenu = block.hints.intersects(Hints::SUBMENU) && !self.has_own_head(next);
        block.is(&["ul", "ol", "dd"]) || (!is_fellow && (is_submenu || (first_of_run && next.entries.len() > 1)))
    }

    fn are_alike(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|at| &self.tree.nodes[at]);
        let first_class = |class: Option<String>| class.and_then(|class| class.split(' ').next().map(str::to_owned));
        one.tag == other.tag && first_class(one.attribute("class")) == first_class(other.attribute("class"))
    }

    /// Whether a block is an entry with a submenu, such as `<div class="dropdown">`, and not a submenu itself.
    fn has_own_head(&self, part: &Part) -> bool {
        matches!(part.entries.as_slice(), [only] if only.acts && only.rank == 0 && !only.children.is_empty())
    }

    /// Whether a block holds a whole menu, which the words that happen to precede it do not head.
    fn stands_alone(&self, part: &Part) -> bool {
        let outside = self.tree.nodes[self.tree.nodes[part.node].parent].within;
        let inside =
            part.entries.iter().fold(Hints::empty(), |hints, entry| hints | self.tree.nodes[entry.node].within);
        let entered = inside.difference(outside);
        !outside.intersects(Hints::ENTRY | Hints::SUBMENU)
            && (entered.intersects(Hints::LANDMARK | Hints::MENU | Hints::FOOTER))
    }
}

/// Whether a list entry is one label with more below it, and not a column of equal links or of headed groups.
fn is_headed(parts: &[Part]) -> bool {
    let [first, rest @ ..] = parts else { return false };
    let [head] = first.entries.as_slice() else { return false };
    let is_column = head.link.is_some() && head.rank == 0 && rest.iter().all(|part| part.lone().is_some());
    let is_peer = |later: &Entry| later.rank == head.rank && later.children.is_empty() == head.children.is_empty();
    let is_group = (head.rank > OPENING_TEXT || !head.children.is_empty()) && !head.acts;
    let has_peer =
        (is_group || !head.children.is_empty()) && rest.iter().flat_map(|part| part.entries.first()).any(is_peer);
    !(rest.is_empty() || head.enclosed || is_column || has_peer)
}

/// Ends the innermost open headings for as long as `ends` says so.
fn close(open: &mut Vec<Entry>, done: &mut Vec<Entry>, ends: impl Fn(&Entry) -> bool) {
    while let Some(heading) = open.pop_if(|heading| ends(heading)) {
        open.last_mut().map_or(&mut *done, |above| &mut above.children).push(heading);
    }
}
