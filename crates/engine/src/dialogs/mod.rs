//! Dialogs: a goal, a few answers and a choice.

mod api;
mod chat;
mod chat_reply;
mod record;
mod showing;
mod simulation;
mod turns;
mod understanding;

use std::sync::Arc;
use std::time::Duration;

use moka::sync::Cache;
use signpost_store::{StoreError, Write};

pub use self::api::{Answer, DialogChoice, DialogState, NewDialog, Said, Turn};
pub use self::chat::ChatMessage;
pub use self::chat_reply::ChatReply;
pub(crate) use self::record::Summary;
use self::record::{Dialog, Frame};
pub use self::simulation::{Simulation, SimulationReport};
use self::turns::Host;
use crate::history::Choice;
use crate::{Caller, Change, Engine, Error, Result, limits};

const DEFAULT_RESULTS: usize = 5;
const MOST_RESULTS: usize = 50;
/// The most ids in one list of an answer.
const MOST_IDS: usize = 500;

/// Dialogs under way are kept in memory with their priors, up to this many bytes and while they are being answered.
const CACHE_BYTES: u64 = 16 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(15 * 60);

pub(crate) struct State {
    recent: Cache<String, Arc<Dialog>>,
}

impl Default for State {
    fn default() -> Self {
        let recent = Cache::builder().max_capacity(CACHE_BYTES).time_to_idle(CACHE_IDLE);
        let recent = recent.eviction_policy(moka::policy::EvictionPolicy::lru());
        Self { recent: recent.weigher(|_, dialog: &Arc<Dialog>| dialog.size() as u32).build() }
    }
}

/// After an erasure, no prior may keep what it drew from the erased history.
pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    if matches!(change, Change::Reset | Change::Recounted) {
        engine.dialogs.recent.invalidate_all();
    }
    Ok(())
}

/// Whether an edit changed a dialog.
enum Outcome {
    Changed,
    Unchanged,
}

impl Engine {
    /// Begins a dialog and returns its first turn.
    pub async fn start_dialog(&self, caller: &Caller, new: NewDialog) -> Result<Turn> {
        limits::check_goal(&new.goal)?;
        let limit = limits::count("limit", new.limit, DEFAULT_RESULTS, MOST_RESULTS)?;
        new.task.iter().try_for_each(|task| task.check()).map_err(|fault| Error::Invalid(fault.to_string()))?;
        let mut asker = caller.asker(new.user.as_deref(), new.context)?;
        if new.private {
            (asker.private, asker.user) = (true, None);
        }
        let frame = Frame { asker, goal: new.goal, filter: new.filter.unwrap_or_default(), task: new.task, limit };
        let begin = move |engine: &Engine| {
            let host = Host::new(engine);
            let dialog = host.begin(frame);
            Ok((host.show(&dialog)?, dialog))
        };
        let (turn, dialog) = self.compute(begin).await?;
        self.write_dialog(dialog).await?;
        metrics::counter!("signpost_dialogs_total").increment(1);
        Ok(turn)
    }

    /// A dialog's latest turn, or an earlier one. Looking changes nothing.
    pub async fn dialog_turn(&self, caller: &Caller, id: &str, turn: Option<usize>) -> Result<Turn> {
        let look = move |_: &Host, dialog: &mut Dialog| {
            turn.filter(|turn| *turn != dialog.turn()).map_or(Ok(()), |turn| dialog.rewind(turn))?;
            Ok(Outcome::Unchanged)
        };
        Ok(self.edit_dialog(caller, id, None, look).await?.0)
    }

    /// Answers a turn and returns the next. The same answer again returns the same turn, and a different answer to an
    /// earlier turn rewinds the dialog to that turn.
    pub async fn answer_dialog(&self, caller: &Caller, id: &str, answer: Answer) -> Result<Turn> {
        let answer = normalised(answer)?;
        // The copy in memory may be behind another replica's. It is safe for an answer to its latest turn, because
        // the write that follows fails if it was behind.
        let recent = self.dialogs.recent.get(id).filter(|recent| recent.turn() == answer.turn);
        let take = move |host: &Host, dialog: &mut Dialog| {
            if dialog.answers().nth(answer.turn) == Some(&answer) {
                return dialog.rewind(answer.turn + 1).map(|()| Outcome::Unchanged);
            }
            dialog.rewind(answer.turn)?;
            host.advance(dialog, answer.clone()).map(|()| Outcome::Changed)
        };
        Ok(self.edit_dialog(caller, id, recent, take).await?.0)
    }

    /// Leaves `turn` for the one before it, forgetting the answer that led from there. Repeating it goes no further.
    pub async fn go_back(&self, caller: &Caller, id: &str, turn: usize) -> Result<Turn> {
        let back =
            move |_: &Host, dialog: &mut Dialog| dialog.rewind(turn.saturating_sub(1)).map(|()| Outcome::Changed);
        Ok(self.edit_dialog(caller, id, None, back).await?.0)
    }

    /// Records the service that the user takes, and returns the final turn with the tasks that tend to follow.
    pub async fn choose(&self, caller: &Caller, id: &str, choice: DialogChoice) -> Result<Turn> {
        let (snapshot, service) = (self.snapshot(), choice.service.clone());
        let held = snapshot.clone();
        let choose = move |_: &Host, dialog: &mut Dialog| {
            held.service(&choice.service, &dialog.frame.asker.groups)?;
            dialog.rewind(choice.turn.unwrap_or(dialog.turn()))?;
            dialog.chosen = Some(choice.service.clone());
            Ok(Outcome::Changed)
        };
        let (turn, dialog) = self.edit_dialog(caller, id, None, choose).await?;
        let (asker, understanding) = (&dialog.frame.asker, dialog.understanding());
        let entry = snapshot.service(&service, &asker.groups)?;
        let (goal, goal_vector) = (&understanding.goal.text, understanding.query.vector());
        self.record_choice(asker, Choice { dialog: id, goal, goal_vector, entry, trail: dialog.trail() }).await?;
        metrics::counter!("signpost_choices_total").increment(1);
        Ok(turn)
    }

    /// Applies `edit` and stores the result. If another request got in between, it starts again from what that stored.
    async fn edit_dialog(
        &self,
        caller: &Caller,
        id: &str,
        mut recent: Option<Arc<Dialog>>,
        edit: impl Fn(&Host, &mut Dialog) -> Result<Outcome> + Send + Sync + 'static,
    ) -> Result<(Turn, Dialog)> {
        let edit = Arc::new(edit);
        loop {
            let recent = recent.take().filter(|recent| caller.may_continue(&recent.frame.asker));
            let (may_be_stale, edit) = (recent.is_some(), edit.clone());
            let mut dialog = match recent {
                Some(recent) => Dialog::clone(&recent),
                None => self.read_dialog(caller, id).await?,
            };
            let edited = self.compute(move |engine| {
                let host = Host::new(engine);
                Ok((edit(&host, &mut dialog)?, host.show(&dialog)?, dialog))
            });
            match edited.await {
                Err(_) if may_be_stale => {}
                Err(error) => return Err(error),
                Ok((Outcome::Unchanged, turn, dialog)) => return Ok((turn, dialog)),
                Ok((Outcome::Changed, turn, dialog)) => match self.write_dialog(dialog.clone()).await {
                    Err(StoreError::Conflict) => {}
                    written => return Ok(written.map(|()| (turn, dialog))?),
                },
            }
        }
    }

    /// Someone else's dialog is reported exactly as one that does not exist.
    async fn read_dialog(&self, caller: &Caller, id: &str) -> Result<Dialog> {
        let missing = || Error::NotFound(format!("there is no dialog with the id {id:?}; it may have expired"));
        let stored = self.store.dialog(id).await?.ok_or_else(missing)?;
        let dialog = match self.dialogs.recent.get(id).filter(|recent| recent.version == stored.version) {
            Some(recent) => Dialog::clone(&recent),
            None => Dialog::read(&stored)?,
        };
        if caller.may_continue(&dialog.frame.asker) { Ok(dialog) } else { Err(missing()) }
    }

    async fn write_dialog(&self, mut dialog: Dialog) -> Result<(), StoreError> {
        self.store.commit(vec![Write::Dialog(dialog.write()?)]).await?;
        self.dialogs.recent.insert(dialog.id.clone(), dialog.into());
        Ok(())
    }
}

/// An answer in the one form that its retries share.
fn normalised(mut answer: Answer) -> Result<Answer> {
    answer.text.iter().try_for_each(|text| limits::check_text("text", text, limits::GOAL_CHARACTERS))?;
    let Answer { yes, no, skip, rejected, drop, .. } = &mut answer;
    for (field, ids) in [("yes", yes), ("no", no), ("skip", skip), ("rejected", rejected), ("drop", drop)] {
        if ids.len() > MOST_IDS {
            return Err(Error::Invalid(format!("`{field}` has {} entries; the limit is {MOST_IDS}", ids.len())));
        }
        ids.sort_unstable();
        ids.dedup();
    }
    Ok(answer)
}
