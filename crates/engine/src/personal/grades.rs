//! What a user tells us: grades, a user type and stated preferences.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Groups, Slot};
use signpost_learning::preferences::{GRADES, Wish};
use signpost_store::DocumentWrite;
use utoipa::ToSchema;

use super::{LearnedPreferences, TASTES};
use crate::{Engine, Error, Result, Snapshot, limits};

const MOST_GRADES: usize = 1_000;
const MOST_STATED: usize = 32;

/// All that one user has told us.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Taste {
    /// Oldest first, one for each service.
    pub grades: Vec<Grade>,
    pub adjustments: Adjustments,
}

impl Taste {
    /// The graded services that still exist and that `groups` may see, and their grades.
    pub fn examples(&self, snapshot: &Snapshot, groups: &Groups) -> (Vec<Slot>, Vec<u8>) {
        let example = |given: &Grade| Some((snapshot.service(&given.service, groups).ok()?.slot, given.checked()?));
        self.grades.iter().filter_map(example).unzip()
    }
}

/// How much a user likes a service.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    /// The service's id.
    pub service: String,
    /// From 1, the worst, to 7, the best.
    #[schema(minimum = 1, maximum = 7)]
    pub grade: i64,
}

impl Grade {
    fn checked(&self) -> Option<u8> {
        u8::try_from(self.grade).ok().filter(|grade| GRADES.contains(grade))
    }
}

/// Grades to add. One for a service that was graded before replaces the earlier one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"grades": [{"service": "iris", "grade": 7}, {"service": "lemon", "grade": 1}]}))]
pub struct NewGrades {
    pub grades: Vec<Grade>,
}

/// A user's own changes to what is learned.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = PreferenceAdjustments, example = json!({"stated": {"price": {"best": "lower", "weight": 1}}}))]
pub struct Adjustments {
    /// One of the operator's user types. Learning starts from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_type: Option<String>,
    /// By attribute. Each replaces what was learned about its attribute.
    pub stated: BTreeMap<String, Wish>,
}

impl Engine {
    /// Stores all the grades or, if one is at fault, none.
    pub async fn grade(
        &self,
        user: String,
        NewGrades { grades }: NewGrades,
        groups: Groups,
    ) -> Result<LearnedPreferences> {
        let too_many = || Error::Invalid(format!("a user can have at most {MOST_GRADES} grades"));
        if grades.len() > MOST_GRADES {
            return Err(too_many());
        }
        let snapshot = self.snapshot();
        for (at, given) in grades.iter().enumerate() {
            let refusal = |cause: String| Error::Invalid(format!("`grades[{at}]`: {cause}; no grade was stored"));
            snapshot.service(&given.service, &groups).map_err(|error| refusal(error.to_string()))?;
            let Grade { service, grade } = given;
            given.checked().ok_or_else(|| refusal(format!("the grade {grade} for {service:?} is not from 1 to 7")))?;
        }
        self.change_taste(user, groups, |taste| {
            // Grades of deleted services go too, since the user can neither see nor remove them.
            let all = taste.grades.iter().filter(|old| snapshot.catalog.find(&old.service).is_some()).chain(&grades);
            taste.grades = all.rev().unique_by(|given| &given.service).cloned().collect();
            taste.grades.reverse();
            if taste.grades.len() > MOST_GRADES { Err(too_many()) } else { Ok(()) }
        })
        .await
    }

    /// Takes one grade back.
    pub async fn remove_grade(&self, user: String, service: &str, groups: Groups) -> Result<LearnedPreferences> {
        self.change_taste(user, groups, |taste| {
            let at = taste.grades.iter().position(|given| given.service == service);
            taste.grades.remove(at.ok_or_else(|| Error::NotFound(format!("the user has no grade for {service:?}")))?);
            Ok(())
        })
        .await
    }

    /// Replaces the user's own changes, and keeps their grades.
    pub async fn adjust_preferences(
        &self,
        user: String,
        new: Adjustments,
        groups: Groups,
    ) -> Result<LearnedPreferences> {
        let (proposed, seen_by) = (new.clone(), groups.clone());
        self.compute(move |engine| engine.check_adjustments(&proposed, &seen_by)).await?;
        self.change_taste(user, groups, |taste| {
            taste.adjustments = new.clone();
            Ok(())
        })
        .await
    }

    fn check_adjustments(&self, Adjustments { user_type, stated }: &Adjustments, groups: &Groups) -> Result<()> {
        let known = &self.personal.definitions.load().content.user_types;
        if let Some(unknown) = user_type.as_ref().filter(|name| !known.contains_key(*name)) {
            let choices = known.keys().collect_vec();
            return Err(Error::Invalid(format!(
                "there is no user type named {unknown:?}; the choices are {choices:?}"
            )));
        }
        if stated.len() > MOST_STATED {
            return Err(Error::Invalid(format!("`stated` is over the limit of {MOST_STATED} attributes")));
        }
        let table = &self.table(&self.snapshot(), groups).table;
        for (name, wish) in stated {
            let refusal = |problem: &str| Error::Invalid(format!("`stated.{name}` {problem}"));
            wish.check().map_err(refusal)?;
            wish.values.iter().try_for_each(|value| limits::check_name("values", value))?;
            match table.0.get(name) {
                _ if self.settings.personal.sources.contains_key(name) => {}
                None => return Err(refusal("names an attribute that no service has")),
                Some(column) if wish.weight > 0.0 && wish.on(name, &column.scale).is_none() => {
                    return Err(refusal("tells no services apart; a category needs `values` that some services have"));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Forgets the user's grades and changes.
    pub async fn reset_preferences(&self, user: &str) -> Result<()> {
        self.store.put(DocumentWrite::delete(TASTES, user)).await?;
        self.catch_up().await
    }

    async fn change_taste(
        &self,
        user: String,
        groups: Groups,
        change: impl FnMut(&mut Taste) -> Result<()>,
    ) -> Result<LearnedPreferences> {
        self.store.edit_json(TASTES, &user, Some(&user), change).await?;
        self.catch_up().await?;
        self.learned_preferences(user, groups).await
    }
}
