//! A dialog as it is stored: its goal, its answers and the turns it served, so that any replica can continue it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use signpost_catalog::Filter;
use signpost_dialog::Question;
use signpost_language::embedding::Vector;
use signpost_learning::profile::CurrentTask;
use signpost_learning::questions::{Exchange, Facts, Trail};
use signpost_search::Match;
use signpost_store::StoredDialog;

use super::Answer;
use super::understanding::{Grounds, Understanding};
use crate::{Asker, Error, Result};

const BYTES_PER_STEP: usize = 2_000;
const BYTES_PER_GOAL_BYTE: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Dialog {
    #[serde(skip)]
    pub id: String,
    /// The version in the store, or zero before the first write.
    #[serde(skip)]
    pub version: i64,
    pub frame: Arc<Frame>,
    /// How the goal was understood at the start.
    pub first: Arc<Understanding>,
    pub steps: Vec<Arc<Step>>,
    pub chosen: Option<String>,
    /// Derived from the latest understanding, and kept only in memory.
    #[serde(skip)]
    pub grounds: Option<Arc<Grounds>>,
}

/// What stays the same throughout a dialog.
#[derive(Serialize, Deserialize)]
pub(super) struct Frame {
    pub asker: Asker,
    /// The goal as it was first stated.
    pub goal: String,
    pub filter: Filter,
    pub task: Option<CurrentTask>,
    pub limit: usize,
}

/// A served turn, and the answer that led to it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Step {
    /// Empty for the first turn.
    pub after: Answer,
    /// Present if that answer changed how the goal is understood.
    pub understanding: Option<Arc<Understanding>>,
    pub fit: Match,
    pub questions: Vec<(Question, Facts)>,
    pub alternates: bool,
    /// Service ids, each with the logarithm of its chance.
    pub services: Vec<(String, f32)>,
}

impl Dialog {
    pub fn read(stored: &StoredDialog) -> Result<Self> {
        let dialog = serde_json::from_slice(&stored.body).map_err(Error::internal)?;
        Ok(Self { id: stored.id.clone(), version: stored.version, ..dialog })
    }

    /// The dialog as its next version.
    pub fn write(&mut self) -> serde_json::Result<StoredDialog> {
        self.version += 1;
        let body = serde_json::to_vec(self)?;
        Ok(StoredDialog { id: self.id.clone(), owner: self.frame.asker.user.clone(), version: self.version, body })
    }

    /// Roughly the memory that it holds, in bytes.
    pub fn size(&self) -> usize {
        let texts = self.steps.iter().filter_map(|step| step.understanding.as_ref()).chain([&self.first]);
        let texts: usize = texts.map(|understanding| BYTES_PER_GOAL_BYTE * understanding.goal.text.len()).sum();
        texts
            + BYTES_PER_STEP * (self.steps.len() + 1)
            + self.grounds.as_ref().map_or(0, |grounds| grounds.prior.size())
    }

    /// The number of the latest turn.
    pub fn turn(&self) -> usize {
        self.steps.len().saturating_sub(1)
    }

    /// Makes `turn` the latest, forgetting what followed it.
    pub fn rewind(&mut self, turn: usize) -> Result<()> {
        if turn > self.turn() {
            return Err(Error::Conflict(format!("there is no turn {turn}; the dialog is at turn {}", self.turn())));
        }
        if self.steps.split_off(turn + 1).iter().any(|step| step.understanding.is_some()) {
            self.grounds = None;
        }
        self.chosen = None;
        Ok(())
    }

    /// How the goal is understood now.
    pub fn understanding(&self) -> &Arc<Understanding> {
        self.steps.iter().rev().find_map(|step| step.understanding.as_ref()).unwrap_or(&self.first)
    }

    /// The answers so far, oldest first.
    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.steps.iter().skip(1).map(|step| &step.after)
    }

    /// A question that some turn asked.
    pub fn asked(&self, id: &str) -> Option<&Question> {
        let questions = self.steps.iter().rev().flat_map(|step| &step.questions);
        questions.map(|(question, _)| question).find(|question| question.id == id)
    }

    /// What was offered and answered on each turn, for learning from.
    pub fn trail(&self) -> Trail {
        let exchange = |(step, answer): (&Arc<Step>, &Answer)| Exchange {
            offered: step.questions.iter().map(|(question, facts)| (question.id.clone(), *facts)).collect(),
            yes: answer.yes.clone(),
            no: answer.no.clone(),
        };
        Trail { turns: self.steps.iter().zip(self.answers()).map(exchange).collect() }
    }
}

/// How a stored dialog went.
pub(crate) struct Summary {
    pub goal: String,
    pub vector: Option<Vector>,
    pub fit: Match,
    /// How many answers were given.
    pub taps: usize,
    pub chosen: Option<String>,
    /// The labels of the questions on the last turn, best first.
    pub last_questions: Vec<String>,
}

impl Summary {
    /// A private dialog has none.
    pub fn read(stored: &StoredDialog) -> Option<Self> {
        let dialog = Dialog::read(stored).ok().filter(|dialog| !dialog.frame.asker.private)?;
        Some(Self {
            goal: dialog.frame.goal.clone(),
            vector: dialog.first.query.vector().cloned(),
            fit: dialog.steps.first()?.fit,
            taps: dialog.turn(),
            last_questions: dialog.steps.last()?.questions.iter().map(|(question, _)| question.label.clone()).collect(),
            chosen: dialog.chosen,
        })
    }
}
