//! Mining one page.

use super::Item;
use super::boilerplate::{Section, listed};
use super::forms::{Form, main_form};
use super::hints::Hints;
use super::menu::main_menu;
use super::tree::{self, LONGEST_PARSE, MOST_DEPTH, MOST_NODES, Tree};

/// A page with scripts and less text than this is a shell that they fill.
const LEAST_TEXT_BYTES: usize = 400;

const MOST_TITLE_WORDS: usize = 12;
/// A longer title that mentions an error is an article about one.
const MOST_ERROR_WORDS: usize = 7;

/// Why a page gives no topics.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    #[error("the page is rendered only by script; save it from a browser once it has loaded, and mine that file")]
    ScriptOnly,
    #[error("it is an error page, titled {0:?}")]
    ErrorPage(String),
    #[error("the page has no navigation menu and no task form")]
    NothingFound,
    #[error(
        "the page's markup is too complex: the limits are {MOST_NODES} nodes, nested {MOST_DEPTH} deep, parsed in {LONGEST_PARSE:?}"
    )]
    TooComplex,
}

/// What one page shows of its site.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// The page's own name, without the site's.
    pub title: String,
    /// The address that its links are relative to, if it names one.
    pub base: Option<String>,
    pub(super) menu: Vec<Item>,
    pub(super) form: Option<Form>,
}

impl Page {
    /// Reads a page's main menu and main task form.
    pub fn mine(html: &str) -> Result<Self, PageError> {
        let document = tree::parse(html)?;
        let tree = Tree::new(document.body().ok_or(PageError::NothingFound)?)?;
        let title = document.select_single("title").text().replace(" - ", "|").replace(" – ", "|");
        let title = title
            .split('|')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .take(MOST_TITLE_WORDS)
            .collect::<Vec<_>>()
            .join(" ");
        let (menu, form) = (main_menu(&tree), main_form(&tree));
        let headline =
            tree.nodes.iter().position(|node| node.is(&["h1"])).and_then(|at| tree.first_line(at, Hints::empty()));
        let mut names = std::iter::once(title.clone()).chain(headline.map(|(line, _)| line));
        if let Some(name) =
            names.find(|name| name.split(' ').count() <= MOST_ERROR_WORDS && listed(Section::ErrorPage, name))
        {
            return Err(PageError::ErrorPage(name));
        }
        if menu.is_empty() && form.is_none() {
            let is_shell = tree.nodes[0].text_bytes < LEAST_TEXT_BYTES && document.select("script").exists();
            return Err(if is_shell { PageError::ScriptOnly } else { PageError::NothingFound });
        }
        Ok(Self { title, base: document.base_uri().map(|base| base.to_string()), menu, form })
    }

    /// The label and link of each menu entry, the top row first.
    pub fn links(&self) -> impl Iterator<Item = (&str, &str)> {
        let nested = Item::walk(&self.menu).filter(|(_, parent)| parent.is_some()).map(|(item, _)| item);
        self.menu.iter().chain(nested).filter_map(|item| Some((item.label.as_str(), item.link.as_deref()?)))
    }
}
