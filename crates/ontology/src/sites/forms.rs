//! Finding the page's main task form, whether or not a `<form>` element marks it.

use indexmap::IndexMap;
use itertools::Itertools;

use super::boilerplate::{Section, listed};
use super::controls::{Control, Kind, controls};
use super::hints::Hints;
use super::tree::Tree;
use crate::Field;

/// Fields further apart than this many links or bytes of text belong to different forms.
const MOST_ACTIONS_BETWEEN: usize = 12;
const MOST_TEXT_BETWEEN: usize = 1200;
const MOST_FIELDS: usize = 30;
const FEW: usize = 2;
/// One field in a hidden dialog scores below this, and one in the open above it.
const LEAST_SCORE: f32 = 0.3;
/// Of like forms, such as the tabs of a travel search, the first is the one on show.
const LATER_DISCOUNT: f32 = 0.3;
/// How each part of a page changes the odds that a form in it is the main one.
const ODDS: [(Hints, f32); 5] =
    [(Hints::HIDDEN, 0.5), (Hints::DIALOG, 0.4), (Hints::FILTER, 0.3), (Hints::MENU, 0.5), (Hints::SECONDARY, 0.7)];
/// How far before a form its heading may stand, in nodes.
const HEADING_REACH: usize = 60;

/// A form by which a visitor does the site's job.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Form {
    /// The heading above it.
    pub heading: Option<String>,
    pub fields: Vec<Field>,
}

/// The form that most looks like the page's purpose. Search, sign-in, newsletter and contact forms do not count.
pub(super) fn main_form(tree: &Tree) -> Option<Form> {
    let forms = groups(tree, controls(tree)).into_iter().filter_map(|group| scored(tree, group));
    let discounted =
        forms.enumerate().map(|(order, (score, form))| (score / (1.0 + LATER_DISCOUNT * order as f32), form));
    discounted.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, form)| form)
}

/// Groups controls by their `<form>`. Those without one, or in one that wraps the page, are grouped by nearness.
fn groups(tree: &Tree, controls: Vec<Control>) -> Vec<Vec<Control>> {
    let wraps_page = |at: &usize| {
        let inside = &tree.nodes[tree.span(*at)];
        let holds_menu = || inside.iter().any(|node| node.hints.intersects(Hints::MENU) && node.actions > FEW);
        inside[0].is(&["form"]) && inside.len() * 2 > tree.nodes.len() && holds_menu()
    };
    let wrapper = (0..tree.nodes.len()).find(wraps_page);
    let mut groups: IndexMap<usize, Vec<Control>> = IndexMap::new();
    let mut loose: Option<(usize, usize)> = None;
    for control in controls {
        let form = tree
            .ancestors(control.node)
            .find(|above| tree.nodes[*above].is(&["form"]))
            .filter(|form| Some(*form) != wrapper);
        let key = form.unwrap_or_else(|| {
            let near = loose.filter(|(_, last)| are_near(tree, *last, control.node));
            loose.insert((near.map_or(control.node, |(first, _)| first), control.node)).0
        });
        groups.entry(key).or_default().push(control);
    }
    groups.into_values().collect()
}

fn are_near(tree: &Tree, first: usize, second: usize) -> bool {
    let between = &tree.nodes[tree.nodes[first].end.min(second)..second];
    let region =
        |at: usize| [Hints::HEADER, Hints::FOOTER, Hints::DIALOG].map(|part| tree.nodes[at].within.intersects(part));
    region(first) == region(second)
        && between.iter().filter(|node| node.is_action()).count() <= MOST_ACTIONS_BETWEEN
        && between.iter().map(|node| node.text.trim().len()).sum::<usize>() <= MOST_TEXT_BETWEEN
}

fn scored(tree: &Tree, controls: Vec<Control>) -> Option<(f32, Form)> {
    let has = |kind| controls.iter().any(|control| control.kind == kind);
    let is_personal =
        |control: &Control| control.kind == Kind::Email || listed(Section::PersonalField, &control.field.caption);
    let personal = controls.iter().filter(|control| is_personal(control)).count();
    let others = controls.len() - personal;
    let is_contact = personal > 0 && (has(Kind::Prose) || others <= personal || (has(Kind::Email) && others <= FEW));
    if has(Kind::Password) || is_contact {
        return None;
    }
    let first = controls.first()?.node;
    let place = tree.nodes[first].within;
    let asks =
        |control: &&Control| !control.field.caption.is_empty() && !listed(Section::IdleField, &control.field.caption);
    let asked = essential(controls.iter().filter(asks).collect());
    let only = |kind| asked.iter().all(|control| control.kind == kind);
    if only(Kind::Search) || only(Kind::Tick) || only(Kind::Prose) || place.intersects(Hints::FOOTER | Hints::CHROME) {
        return None;
    }
    let odds: f32 = ODDS.iter().filter(|(part, _)| place.intersects(*part)).map(|(_, odds)| odds).product();
    let fields = asked.iter().map(|control| control.field.clone()).unique_by(|field| field.caption.to_lowercase());
    let fields: Vec<Field> = fields.take(MOST_FIELDS).collect();
    let heading =
        (first.saturating_sub(HEADING_REACH)..first).rev().filter(|at| tree.nodes[*at].heading_level().is_some());
    let heading = heading
        .filter_map(|at| tree.first_line(at, Hints::UNSEEN))
        .map(|(line, _)| line)
        .find(|line| fields.iter().all(|field| field.caption != *line));
    Some((odds * (fields.len() as f32).ln_1p(), Form { heading, fields })).filter(|(score, _)| *score >= LEAST_SCORE)
}

/// Leaves out follow-ups, such as each child's age, and the rows of check boxes that filter a list.
fn essential(mut controls: Vec<&Control>) -> Vec<&Control> {
    let series =
        |control: &Control| control.field.caption.trim_end_matches(|end: char| end.is_ascii_digit()).to_owned();
    let lengths = controls.iter().counts_by(|control| series(control));
    let shown = controls.iter().filter(|control| !control.hidden).count();
    let ticks = controls.iter().filter(|control| control.kind == Kind::Tick).count();
    controls.retain(|control| {
        let is_numbered = series(control) != control.field.caption && lengths[&series(control)] > FEW;
        !(is_numbered || (control.hidden && shown > 0) || (control.kind == Kind::Tick && ticks > 2 * FEW))
    });
    controls
}
