//! What a goal asks for: a verb and its object, once for each thing wanted.

use super::Intent;
use super::clauses::{Clause, Reader};
use super::tokens::{Cursor, Token};
use crate::{lexicon, words};

/// The action of a goal that names only a thing.
pub const DEFAULT_ACTION: &str = "find";
/// A longer goal is a description, and a plan for each of its clauses would help nobody.
const MOST_INTENTS: usize = 5;

/// The intents of a goal of `length` code points, of which there is always one. `taken` marks the tokens that
/// constraints have used.
pub fn intents(tokens: &[Token], taken: &[bool], length: usize) -> Vec<Intent> {
    let reader = Reader { tokens, taken };
    let clauses = reader.clauses();
    let opens_with_list = clauses
        .get(1)
        .is_some_and(|second| reader.is_list_item(second) || tokens[second.tokens.start - 1].word == "and");
    let (mut wanted, mut is_list_open) = (Vec::<Intent>::new(), false);
    for (position, clause) in clauses.iter().enumerate() {
        let Some(object) = &clause.object else { continue };
        let first = Cursor { tokens, at: clause.tokens.start };
        let may_be_listed = position == 0 && opens_with_list || is_list_open && !first.starts_sentence();
        let is_listed = may_be_listed && reader.is_list_item(clause);
        let is_wanted = is_listed || clause.is_request && (wanted.is_empty() || reader.adds_a_request(clause));
        is_list_open = is_wanted && !clause.has_tail;
        if !is_wanted
            || wanted.len() == MOST_INTENTS
            || wanted.iter().any(|earlier| share_a_noun(&earlier.object, object))
        {
            continue;
        }
        let inherited = wanted.last().filter(|_| is_listed).map(|previous| previous.action.as_str());
        let action = clause.action.as_deref().or(inherited).unwrap_or(DEFAULT_ACTION).to_owned();
        let mut start = 0;
        if let Some(previous) = wanted.last_mut() {
            start = tokens[first.at].start;
            previous.end = start;
        }
        wanted.push(Intent { action, object: object.clone(), start, end: length });
    }
    if wanted.is_empty() { vec![implied(&clauses, length)] } else { wanted }
}

/// The intent of a goal that asks for nothing outright: the first thing, or else the first action, that it names.
fn implied(clauses: &[Clause], length: usize) -> Intent {
    let with_action = || clauses.iter().find(|clause| clause.action.is_some());
    let telling = clauses.iter().find(|clause| clause.object.is_some()).or_else(with_action);
    Intent {
        action: telling.and_then(|clause| clause.action.as_deref()).unwrap_or(DEFAULT_ACTION).to_owned(),
        object: telling.and_then(|clause| clause.object.clone()).unwrap_or_default(),
        start: 0,
        end: length,
    }
}

fn share_a_noun(left: &str, right: &str) -> bool {
    let head = |phrase: &str| lexicon::singular(words::head(phrase));
    let mentions = |phrase: &str, noun: String| phrase.split(' ').any(|word| lexicon::singular(word) == noun);
    mentions(left, head(right)) || mentions(right, head(left))
}
