//! A parsed page as an array in document order, where a subtree is a range and counting in one takes constant time.

use std::ops::Range;
use std::time::{Duration, Instant};

use dom_query::{Document, LocalName, NodeData, NodeRef};
use html5ever::tendril::{StrTendril, TendrilSink};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::PageError;
use super::hints::Hints;

/// Browsers stop nesting at about this depth. Parsing takes time in proportion to depth times length.
pub(super) const MOST_DEPTH: usize = 512;
pub(super) const MOST_NODES: usize = 1_000_000;
/// Wrongly nested links and formatting make the parser rebuild the tree again and again.
pub(super) const LONGEST_PARSE: Duration = Duration::from_secs(10);
const CHUNK_BYTES: usize = 4096;
const MOST_PICTURED_WORDS: usize = 3;

/// Parses in chunks, so that a page past a limit is refused before it has cost much.
pub(super) fn parse(mut html: &str) -> Result<Document, PageError> {
    let (mut parser, started) = (html5ever::parse_document(Document::default(), Default::default()), Instant::now());
    while !html.is_empty() {
        let (chunk, rest) = html.split_at(html.ceil_char_boundary(CHUNK_BYTES));
        parser.process(StrTendril::from(chunk));
        html = rest;
        let document = &parser.tokenizer.sink.sink;
        // Content that is misplaced in a table goes just before the table, so the newest child is one of the last two.
        let open = std::iter::successors(Some(document.root()), |node| {
            node.children_it(true).take(2).max_by_key(|child| child.id)
        });
        if open.count() > MOST_DEPTH || document.tree.len() > MOST_NODES || started.elapsed() > LONGEST_PARSE {
            return Err(PageError::TooComplex);
        }
    }
    Ok(parser.finish())
}

/// An element or a run of text.
pub(super) struct Node<'a> {
    dom: NodeRef<'a>,
    /// Empty for text.
    pub tag: LocalName,
    /// Empty for an element.
    pub text: String,
    pub parent: usize,
    /// One past its last descendant.
    pub end: usize,
    pub hints: Hints,
    /// Its own hints and those of its ancestors.
    pub within: Hints,
    /// How many links and buttons it is or holds.
    pub actions: usize,
    /// How many bytes of text it holds, white space aside.
    pub text_bytes: usize,
}

impl Node<'_> {
    /// An attribute's value, unless it is missing or blank.
    pub fn attribute(&self, name: &str) -> Option<String> {
        self.dom.attr(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.dom.has_attr(name)
    }

    pub fn is(&self, tags: &[&str]) -> bool {
        tags.contains(&&*self.tag)
    }

    /// 1 to 6 for a heading element.
    pub fn heading_level(&self) -> Option<u8> {
        self.tag.strip_prefix('h')?.parse().ok()
    }

    pub fn is_action(&self) -> bool {
        self.is(&["a", "button", "summary"])
            || self.attribute("role").is_some_and(|role| ["menuitem", "button", "link", "tab"].contains(&role.as_str()))
    }

    fn starts_line(&self) -> bool {
        self.is(&["div", "p", "li", "ul", "td", "tr", "dd", "section", "label", "option"])
            || self.heading_level().is_some()
            || (self.hints.intersects(Hints::HEADING) && !self.is(&["b", "strong"]))
    }
}

/// The page's body.
pub(super) struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    ids: FxHashMap<String, usize>,
}

impl<'a> Tree<'a> {
    pub fn new(body: NodeRef<'a>) -> Result<Self, PageError> {
        let mut tree = Self { nodes: Vec::new(), ids: FxHashMap::default() };
        tree.add(body, 0, 0, &mut FxHashMap::default())?;
        let count = tree.nodes.len();
        let (main, last) = (tree.nodes.iter().position(|node| node.is(&["main"])), count.saturating_sub(1));
        for at in 0..count {
            let (above, node) = (tree.nodes[tree.nodes[at].parent].within, &mut tree.nodes[at]);
            // The class names of a wrapper around the whole page describe its layout, not what it holds.
            if at == 0 || main.is_some_and(|main| at < main && main < node.end) {
                node.hints = Hints::empty();
            } else if (node.end - at) * 10 > last * 9 && !node.is(&["nav", "header", "footer"]) {
                node.hints = node.hints.difference(Hints::CHROME | Hints::FOOTER | Hints::SECONDARY | Hints::PROMOTION);
            }
            if above.intersects(Hints::MENU | Hints::HEADER) {
                node.hints = node.hints.difference(Hints::CONTENT);
            }
            node.within = above | node.hints;
        }
        Ok(tree)
    }

    fn add(
        &mut self,
        dom: NodeRef<'a>,
        parent: usize,
        depth: usize,
        known: &mut FxHashMap<String, Hints>,
    ) -> Result<(), PageError> {
        if depth > MOST_DEPTH {
            return Err(PageError::TooComplex);
        }
        let parts = dom.query_or(None, |node| match &node.data {
            NodeData::Text { contents } => Some((LocalName::default(), contents.to_string(), Hints::empty())),
            NodeData::Element(element) => Some((element.name.local.clone(), String::new(), Hints::of(element, known))),
            _ => None,
        });
        let Some((tag, text, hints)) = parts else { return Ok(()) };
        if ["script", "style", "svg", "noscript", "iframe"].contains(&&*tag) {
            return Ok(());
        }
        let (at, text_bytes) = (self.nodes.len(), text.trim().len());
        let mut node =
            Node { dom, tag, text, parent, end: at + 1, hints, within: Hints::empty(), actions: 0, text_bytes };
        node.actions = usize::from(node.is_action());
        if let Some(id) = node.attribute("id") {
            self.ids.entry(id).or_insert(at);
        }
        self.nodes.push(node);
        for child in dom.children_it(false) {
            self.add(child, at, depth + 1, known)?;
        }
        self.nodes[at].end = self.nodes.len();
        if self.nodes[at].text_bytes == 0 && self.nodes[at].is(&["a"]) && self.nodes[parent].is(&["li"]) {
            self.label_by_picture(at);
        }
        if at != parent {
            self.nodes[parent].actions += self.nodes[at].actions;
            self.nodes[parent].text_bytes += self.nodes[at].text_bytes;
        }
        Ok(())
    }

    /// Older menus draw each entry as a picture, whose alternative text is then the label.
    fn label_by_picture(&mut self, link: usize) {
        let Some(picture) = self.nodes[link..].iter_mut().find(|node| node.is(&["img"])) else { return };
        picture.text =
            picture.attribute("alt").filter(|text| text.split(' ').count() <= MOST_PICTURED_WORDS).unwrap_or_default();
        self.nodes[link].text_bytes = picture.text.len();
    }

    pub fn with_id(&self, id: &str) -> Option<usize> {
        self.ids.get(id).copied()
    }

    /// A node and all below it.
    pub fn span(&self, at: usize) -> Range<usize> {
        at..self.nodes[at].end
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[at].end;
        std::iter::successors(Some(at + 1), |child| self.nodes.get(*child).map(|node| node.end))
            .take_while(move |child| *child < end)
    }

    /// From the parent up to the body.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |at| (*at > 0).then(|| self.nodes[*at].parent)).skip(1)
    }

    /// The first line of a node's text and where it starts, passing over what has one of the `skipped` hints.
    pub fn first_line(&self, at: usize, skipped: Hints) -> Option<(String, usize)> {
        /// A label is found early in its element, and this bound keeps overlapping look-ups linear.
        const MOST_STEPS: usize = 200;
        let (mut line, mut start, mut next, mut end) = (String::new(), None, at, self.nodes[at].end);
        let mut line_end = end;
        for _ in 0..MOST_STEPS {
            let Some(node) = self.nodes[..end].get(next) else { break };
            if next > at && (node.hints.intersects(skipped) || node.is(&["select", "textarea"])) {
                next = node.end;
                continue;
            }
            let glued = line.ends_with(char::is_lowercase) && node.text.starts_with(char::is_uppercase);
            if start.is_some() && (node.starts_line() || glued) {
                break;
            }
            if start.is_none() && node.starts_line() {
                line_end = node.end;
            }
            if start.is_none() && node.text.contains(char::is_alphanumeric) {
                start = Some(next);
                end = if next < line_end { line_end } else { end };
            }
            if start.is_some() {
                line.push_str(if node.is(&["br"]) {
                    " "
                } else {
                    &node.text[..node.text.floor_char_boundary(CHUNK_BYTES)]
                });
            }
            next += 1;
        }
        start.map(|start| (line.split_whitespace().join(" "), start))
    }
}
