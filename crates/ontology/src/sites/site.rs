//! Putting a site's pages together into one tree of topics.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::boilerplate::{self, Level};
use super::forms::Form;
use super::{Page, plain};
use crate::{Field, label_key};

const MOST_TITLE_WORDS: usize = 6;
/// The first few entries tell whether a page repeats the site's menu.
const ENTRIES_COMPARED: usize = 6;

/// A menu entry, labelled as the page shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub label: String,
    /// Where it leads, as the page writes it.
    #[serde(skip)]
    pub link: Option<String>,
    /// The page marks it as the one on show.
    #[serde(skip)]
    pub(super) current: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Item>,
}

impl Item {
    /// Every item in reading order, with its parent.
    pub fn walk(items: &[Self]) -> impl Iterator<Item = (&Self, Option<&Self>)> {
        let mut pending: Vec<_> = items.iter().rev().map(|item| (item, None)).collect();
        std::iter::from_fn(move || {
            let (item, parent) = pending.pop()?;
            pending.extend(item.children.iter().rev().map(|child| (child, Some(item))));
            Some((item, parent))
        })
    }

    /// Makes one item of those with the same label, at every level.
    pub(super) fn united(items: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut by_label: IndexMap<String, (Self, bool)> = IndexMap::new();
        for item in items {
            let key = plain(&item.label);
            if let Some((first, repeated)) = by_label.get_mut(&key) {
                first.children.extend(item.children);
                first.link = first.link.take().or(item.link);
                *repeated = true;
            } else {
                by_label.insert(key, (item, false));
            }
        }
        let finish = |(item, repeated): (Self, bool)| {
            if repeated { Self { children: Self::united(item.children), ..item } } else { item }
        };
        by_label.into_values().map(finish).collect()
    }
}

/// What one site offers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// Its host, or the name of its saved page.
    pub name: String,
    pub items: Vec<Item>,
}

impl Site {
    /// A site of which no page has been read.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), items: Vec::new() }
    }

    /// Adds a page's menu and form. `step` is the label of the menu entry that led to the page, if one did.
    pub fn add(&mut self, page: Page, step: Option<&str>) {
        let Page { title, mut menu, form, .. } = page;
        let known = |item: &Item| find(&self.items, &|other| plain(&other.label) == plain(&item.label)).is_some();
        let is_local = !menu.iter().take(ENTRIES_COMPARED).any(known);
        let step = step.and_then(|step| find(&self.items, &|item| item.label == step));
        // A menu that shares nothing with the site's is the section's own, and belongs below the entry that led here.
        if let Some(path) = step.as_ref().filter(|_| is_local) {
            let section = at(&mut self.items, path);
            section.children = Item::united(section.children.drain(..).chain(menu.drain(..)));
        }
        self.items = Item::united(self.items.drain(..).chain(menu));
        if let Some(form) = form {
            self.add_form(form, &title, step);
        }
    }

    /// Gives a form to the entry that led to it, that it is named after or that is on show, or else to a new topic.
    fn add_form(&mut self, form: Form, title: &str, step: Option<Vec<usize>>) {
        let names: Vec<&str> = form.heading.as_deref().into_iter().chain([title]).collect();
        let named = |name: &str| {
            let name = format!(" {} ", label_key(name));
            find(&self.items, &|item| name.contains(&format!(" {} ", label_key(&item.label))))
        };
        let exact = || names.iter().find_map(|name| find(&self.items, &|item| plain(&item.label) == plain(name)));
        let path = step
            .or_else(exact)
            .or_else(|| find(&self.items, &|item| item.current))
            .or_else(|| names.iter().find_map(|name| named(name)));
        if let Some(path) = path {
            let item = at(&mut self.items, &path);
            if item.fields.is_empty() {
                item.fields = form.fields;
            }
            return;
        }
        let usable = |name: &&str| {
            name.contains(char::is_alphabetic)
                && name.split(' ').count() <= MOST_TITLE_WORDS
                && !boilerplate::is_boilerplate(name, None, Level::Top)
        };
        let caption = form.fields.first().map(|field| field.caption.as_str());
        if let Some(label) = names.iter().copied().chain(caption).find(usable).map(str::to_owned) {
            self.items.push(Item { label, fields: form.fields, ..Item::default() });
        }
    }
}

/// The positions that lead to an item that passes the test, preferring the higher at each step.
fn find(items: &[Item], test: &dyn Fn(&Item) -> bool) -> Option<Vec<usize>> {
    let below = |(position, item): (usize, &Item)| Some([vec![position], find(&item.children, test)?].concat());
    items.iter().position(test).map(|position| vec![position]).or_else(|| items.iter().enumerate().find_map(below))
}

fn at<'a>(items: &'a mut [Item], path: &[usize]) -> &'a mut Item {
    path[1..].iter().fold(&mut items[path[0]], |item, position| &mut item.children[*position])
}
