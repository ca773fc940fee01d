//! Reading each form control's caption and choices.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::boilerplate::{Section, listed};
use super::hints::Hints;
use super::tree::{Node, Tree};
use crate::Field;

const LONGEST_CAPTION: usize = 80;
const MOST_CHOICES: usize = 60;
/// A longer placeholder is an instruction.
const MOST_TELLING_WORDS: usize = 4;
/// How far before a control its caption may stand, in nodes.
const CAPTION_REACH: usize = 40;

/// What a control asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Prose,
    Search,
    Email,
    Password,
    List,
    Tick,
}

/// An input, a list, or a set of radio buttons or check boxes that share a name.
pub(super) struct Control {
    pub node: usize,
    pub kind: Kind,
    pub hidden: bool,
    /// Its caption is empty if the page gives none.
    pub field: Field,
}

/// The page's controls, in order.
pub(super) fn controls(tree: &Tree) -> Vec<Control> {
    let mut labels = FxHashMap::default();
    let mut sets: IndexMap<(usize, String), (Kind, Vec<usize>)> = IndexMap::new();
    let mut form = 0;
    for (at, node) in tree.nodes.iter().enumerate() {
        if node.is(&["form"]) {
            form = at;
        } else if node.is(&["label"])
            && let Some(id) = node.attribute("for")
        {
            labels.entry(id).or_insert_with(Vec::new).push(at);
        } else if let Some(kind) = kind(node) {
            let shared = node.attribute("name").filter(|_| kind == Kind::Tick);
            sets.entry(shared.map_or((at, String::new()), |name| (form, name)))
                .or_insert((kind, Vec::new()))
                .1
                .push(at);
        }
    }
    let captions = Captions { tree, labels };
    sets.into_values().map(|(kind, nodes)| captions.control(kind, &nodes)).collect()
}

fn kind(node: &Node) -> Option<Kind> {
    match &*node.tag {
        "select" => Some(Kind::List),
        "textarea" => Some(Kind::Prose),
        "input" => match node.attribute("type").unwrap_or_default().to_lowercase().as_str() {
            "hidden" | "submit" | "button" | "image" | "reset" | "file" => None,
            "radio" | "checkbox" => Some(Kind::Tick),
            "password" => Some(Kind::Password),
            "email" => Some(Kind::Email),
            "search" => Some(Kind::Search),
            _ if ["name", "id"].iter().filter_map(|name| node.attribute(name)).any(|name| names_search(&name)) => {
                Some(Kind::Search)
            }
            _ => Some(Kind::Text),
        },
        _ => None,
    }
}

fn names_search(name: &str) -> bool {
    let words = signpost_language::words::split(name);
    let about_search =
        |word: &String| ["q", "s", "search", "query", "keys", "keyword", "keywords", "term"].contains(&word.as_str());
    let filler =
        |word: &String| ["site", "header", "input", "box", "field", "text", "txt", "global"].contains(&word.as_str());
    words.iter().any(about_search) && words.iter().all(|word| about_search(word) || filler(word))
}

struct Captions<'a> {
    tree: &'a Tree<'a>,
    /// The `<label>` elements for each id, in order. Pages do repeat ids.
    labels: FxHashMap<String, Vec<usize>>,
}

impl Captions<'_> {
    fn control(&self, kind: Kind, nodes: &[usize]) -> Control {
        let node = nodes[0];
        let (kind, caption, choices): (_, _, Vec<String>) = match kind {
            Kind::Tick if nodes.len() > 1 => {
                let choices = nodes.iter().filter_map(|at| self.declared(*at).or_else(|| self.after(*at)));
                (Kind::List, self.of_set(node), choices.collect())
            }
            Kind::Tick => (kind, self.declared(node).or_else(|| self.after(node)), Vec::new()),
            Kind::List => {
                let options = self.tree.span(node).filter(|at| self.tree.nodes[*at].is(&["option"]));
                let mut options = options.map(|at| (at, self.line(at))).peekable();
                let prompt = options.next_if(|(at, _)| self.is_prompt(*at)).and_then(|(_, line)| line);
                let caption = self.declared(node).or_else(|| self.before(node)).or(prompt);
                (kind, caption, options.filter_map(|(_, line)| line).collect())
            }
            _ => (kind, self.of_input(node), Vec::new()),
        };
        let choices =
            choices.into_iter().filter(|choice| !listed(Section::EmptyChoice, choice)).unique().take(MOST_CHOICES);
        // Styled lists and boxes hide the real control, so only what is around it tells whether it shows.
        let hidden = self.tree.nodes[self.tree.nodes[node].parent].within.intersects(Hints::HIDDEN);
        Control {
            node,
            kind,
            hidden,
            field: Field { caption: caption.unwrap_or_default(), choices: choices.collect() },
        }
    }

    fn is_prompt(&self, option: usize) -> bool {
        let node = &self.tree.nodes[option];
        (node.has_attribute("value") && node.attribute("value").is_none()) || node.has_attribute("disabled")
    }

    fn of_input(&self, at: usize) -> Option<String> {
        let attribute = |name| self.tree.nodes[at].attribute(name).and_then(|text| caption(&text));
        let is_example = |text: &String| {
            text.contains(['/', '@', ','])
                || text.starts_with("e.g")
                || text.starts_with(|first: char| first.is_ascii_digit())
        };
        let placeholder = attribute("placeholder");
        let telling =
            placeholder.clone().filter(|text| !is_example(text) && text.split(' ').count() <= MOST_TELLING_WORDS);
        self.declared(at)
            .or_else(|| self.before(at).filter(|_| telling.is_none() || self.follows_label(at)))
            .or(placeholder)
            .or_else(|| attribute("title"))
    }

    /// Whether the text just before a control is a `<label>`, though one that names no control.
    fn follows_label(&self, at: usize) -> bool {
        let text = (at.saturating_sub(CAPTION_REACH)..at)
            .rev()
            .find(|before| self.tree.nodes[*before].text.contains(char::is_alphabetic));
        text.is_some_and(|text| self.tree.ancestors(text).take(2).any(|above| self.tree.nodes[above].is(&["label"])))
    }

    /// The caption that the markup ties to a control.
    fn declared(&self, at: usize) -> Option<String> {
        let node = &self.tree.nodes[at];
        let nearest = |labels: &Vec<usize>| {
            let after = labels.partition_point(|label| *label < at);
            labels[after.saturating_sub(1)..].iter().take(2).copied().min_by_key(|label| label.abs_diff(at))
        };
        let named = ["id", "name"].iter().find_map(|name| nearest(self.labels.get(&node.attribute(name)?)?));
        let around = || self.tree.ancestors(at).take(4).find(|above| self.tree.nodes[*above].is(&["label"]));
        let pointed = || self.tree.with_id(node.attribute("aria-labelledby")?.split(' ').next()?);
        let from_elements = [named, around(), pointed()].into_iter().flatten().find_map(|label| self.line(label));
        from_elements.or_else(|| caption(&node.attribute("aria-label")?))
    }

    /// A set's caption is its legend, or the heading or text above its first button.
    fn of_set(&self, first: usize) -> Option<String> {
        let nodes = &self.tree.nodes;
        let reach = (first.saturating_sub(CAPTION_REACH)..first).rev().take_while(|at| kind(&nodes[*at]).is_none());
        let mut headings = reach.filter(|at| nodes[*at].is(&["legend"]) || nodes[*at].heading_level().is_some());
        let own_label = self.tree.ancestors(first).take(4).find(|above| nodes[*above].is(&["label"]));
        let above = own_label.unwrap_or(first);
        let labelled = self.before(above).filter(|_| self.follows_label(above));
        labelled.or_else(|| headings.find_map(|at| self.line(at))).or_else(|| self.before(above))
    }

    /// The nearest text before a control, unless another control or a link comes between.
    fn before(&self, at: usize) -> Option<String> {
        let nodes = &self.tree.nodes;
        let mut reach =
            (at.saturating_sub(CAPTION_REACH)..at).rev().take_while(|before| kind(&nodes[*before]).is_none());
        let text = reach.find(|before| nodes[*before].text.contains(char::is_alphabetic))?;
        let holder =
            self.tree.ancestors(text).take_while(|above| nodes[*above].end <= at).take(2).last().unwrap_or(text);
        let taken = |node: &Node| {
            node.is(&["option", "a", "button"])
                || node.attribute("for").is_some_and(|id| self.tree.with_id(&id).is_some())
        };
        let is_free = !self.tree.ancestors(text).take(2).any(|above| taken(&nodes[above]));
        self.line(if nodes[holder].text_bytes <= LONGEST_CAPTION { holder } else { text }).filter(|_| is_free)
    }

    fn after(&self, at: usize) -> Option<String> {
        let next = self.tree.nodes.iter().skip(at + 1).take(CAPTION_REACH / 4).take_while(|node| kind(node).is_none());
        next.filter(|node| node.text_bytes > 0).find_map(|node| caption(&node.text))
    }

    fn line(&self, at: usize) -> Option<String> {
        let visible = self.tree.first_line(at, Hints::UNSEEN | Hints::NOTE);
        caption(&visible.or_else(|| self.tree.first_line(at, Hints::empty()))?.0)
    }
}

/// A caption without its colon or its mark for "required", if the text is short enough to be one.
fn caption(text: &str) -> Option<String> {
    let text = text.split_whitespace().join(" ");
    let text =
        ["(required)", "(Required)", "(optional)", "(Optional)"].iter().fold(text, |text, mark| text.replace(mark, ""));
    let text = text.trim_matches([' ', ':', '*', '-', '.', '…']);
    let fits = text.contains(char::is_alphanumeric) && text.chars().count() <= LONGEST_CAPTION && !text.contains('{');
    fits.then(|| text.to_owned())
}
