//! The tasks that tend to follow one another, and the services that are used together.

mod neighbours;

use itertools::Itertools;
use serde::Serialize;
use signpost_catalog::{Entry, Scope, Slot};
use signpost_language::goal::{self, Goal};
pub use signpost_learning::tasks::TaskGraphDrawing;
use signpost_learning::tasks::{Meaning, Task};
use utoipa::ToSchema;

use crate::finding::{Inquiry, Match};
use crate::{Asker, Engine, Error, Result, Snapshot, constraints, limits};

/// How many tasks are suggested unless the caller says.
pub(crate) const DEFAULT_TASKS: usize = 5;
const MOST_TASKS: usize = 100;
const COMPANIONS_SHOWN: usize = 5;
/// Enough candidates for evidence to settle which is best.
const SEARCH_DEPTH: usize = 50;

/// Something to do next.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct NextTask {
    pub id: String,
    #[schema(example = "rent a car")]
    pub label: String,
    /// The label with the place, dates and party of the goal before it. Start a dialog with this.
    #[schema(example = "rent a car in Toronto")]
    pub goal: String,
}

/// The task that a goal or a service belongs to.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct KnownTask {
    pub id: String,
    pub label: String,
}

/// A task and those that tend to follow it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SuggestedTasks {
    /// Null when the goal or service is like nothing known.
    pub task: Option<KnownTask>,
    /// Best first.
    pub next: Vec<NextTask>,
}

impl From<&Task> for KnownTask {
    fn from(task: &Task) -> Self {
        Self { id: task.id.clone(), label: task.label.clone() }
    }
}

impl Engine {
    /// What tends to follow a goal, or the use of a service. What is unknown gets a fallback and never an error.
    pub async fn suggest_tasks(
        &self,
        asker: &Asker,
        goal: Option<&str>,
        service: Option<&str>,
        limit: Option<usize>,
    ) -> Result<SuggestedTasks> {
        let limit = limits::count("limit", limit, DEFAULT_TASKS, MOST_TASKS)?;
        if goal.is_none() && service.is_none() {
            return Err(Error::Invalid("give a `goal`, a `service` or both".to_owned()));
        }
        let goal = goal.map(|goal| constraints::understand(goal, asker)).transpose()?;
        let (asker, service) = (asker.clone(), service.map(str::to_owned));
        self.compute(move |engine| {
            Ok(engine.next_tasks(&engine.snapshot(), &asker, goal.as_ref(), service.as_deref(), limit))
        })
        .await
    }

    /// The same for a goal that is already parsed, as at the end of a dialog.
    pub(crate) fn next_tasks(
        &self,
        snapshot: &Snapshot,
        asker: &Asker,
        goal: Option<&Goal>,
        service: Option<&str>,
        limit: usize,
    ) -> SuggestedTasks {
        let chosen = service.and_then(|id| Some(snapshot.service(id, &asker.groups).ok()?.slot));
        let (task, next) = self.following_tasks(snapshot, asker, goal, chosen);
        let now = asker.time().zoned();
        let carry = |KnownTask { id, label }| {
            let goal = goal.into_iter().fold(goal::parse(&label, &now), Goal::carrying).text;
            NextTask { id, label, goal }
        };
        SuggestedTasks { task, next: next.into_iter().take(limit).map(carry).collect() }
    }

    /// What was learned comes first, then the ontology's neighbouring steps, then what is popular.
    fn following_tasks(
        &self,
        snapshot: &Snapshot,
        asker: &Asker,
        goal: Option<&Goal>,
        chosen: Option<Slot>,
    ) -> (Option<KnownTask>, Vec<KnownTask>) {
        let (scope, models) = (&snapshot.visible(&asker.groups), self.models());
        let is_shown = |task: &Task| task.is_within(&snapshot.catalog, scope);
        let shown =
            |tasks: Vec<&Task>| tasks.into_iter().filter(|task| is_shown(task)).map(KnownTask::from).collect_vec();
        let model = models.tasks.as_deref();
        let by_goal = goal.and_then(|goal| model?.after_goal(goal, self.meaning()));
        let by_service = || snapshot.catalog.copies(chosen?, scope).find_map(|copy| model?.after_service(copy.slot));
        let (task, next) = by_goal.or_else(by_service).filter(|(task, _)| is_shown(task)).unzip();
        let (task, next) = (task.map(KnownTask::from), next.map(shown).unwrap_or_default());
        if !next.is_empty() {
            return (task, next);
        }
        let service = chosen.or_else(|| self.best_service(snapshot, scope, asker, goal?));
        match service.and_then(|service| neighbours::steps(snapshot, scope, service)) {
            Some((step, others)) => (task.or(Some(step)), others),
            None if task.is_some() => (task, next),
            None => (None, model.map(|model| shown(model.popular())).unwrap_or_default()),
        }
    }

    fn best_service(&self, snapshot: &Snapshot, scope: &Scope, asker: &Asker, goal: &Goal) -> Option<Slot> {
        let query = &self.query(snapshot, scope, goal);
        let inquiry = Inquiry {
            snapshot,
            scope,
            goal,
            query,
            user: asker.user.as_deref(),
            groups: &asker.groups,
            context: &asker.context,
            task: None,
        };
        let ranking = self.rank(&inquiry, SEARCH_DEPTH);
        ranking.candidates().first().filter(|_| ranking.fit == Match::Good).map(|best| best.slot)
    }

    /// The services within `scope` that are most often chosen in the same mission as this one or its copies.
    pub(crate) fn used_together<'a>(&self, snapshot: &'a Snapshot, scope: &'a Scope, service: Slot) -> Vec<&'a Entry> {
        let (catalog, models) = (&snapshot.catalog, self.models());
        let Some(model) = &models.tasks else { return Vec::new() };
        let own = catalog.copies(service, scope).map(|copy| copy.slot).collect_vec();
        let others = own
            .iter()
            .flat_map(|slot| model.companions(*slot))
            .filter(|slot| scope.allows(**slot) && !own.contains(slot));
        let leads = others.filter_map(|slot| catalog.copies(*slot, scope).next()).unique_by(|lead| lead.slot);
        leads.take(COMPANIONS_SHOWN).map(|lead| &**lead).collect()
    }

    /// The task graph that serves.
    pub fn task_graph(&self) -> TaskGraphDrawing {
        self.models().tasks.as_ref().map(|model| model.draw()).unwrap_or_default()
    }

    pub(crate) fn meaning(&self) -> Meaning<'_> {
        Meaning(self.embedder().map(AsRef::as_ref))
    }
}
