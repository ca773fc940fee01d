//! Learning a user's preferences, and saying what was learned.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use signpost_catalog::{Groups, Slot};
use signpost_learning::preferences::{Best, Observed, Preferences, Rules, Table, Wish};
use utoipa::ToSchema;

use super::Revised;
use super::grades::Taste;
use super::remote::Remote;
use crate::{Engine, Result, Snapshot};

/// What Signpost has learned about a user.
#[derive(Serialize, ToSchema)]
pub struct LearnedPreferences {
    grades: Vec<GradedService>,
    /// Why the grades taught nothing, if so.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// The local preferences, heaviest first.
    attributes: Vec<AttributePreference>,
    /// The first rule that holds gives a service's grade.
    rules: Vec<GradeRule>,
    /// How many of the grades the rules give exactly.
    agreeing: usize,
    /// The type that the user chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    user_type: Option<String>,
    /// The type that these preferences resemble most.
    #[serde(skip_serializing_if = "Option::is_none")]
    closest_type: Option<String>,
    /// The types to choose from.
    user_types: Vec<String>,
    stated: BTreeMap<String, Wish>,
    /// Remote attributes that were left out, and why.
    unavailable: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct GradedService {
    service: String,
    name: String,
    grade: u8,
}

#[derive(Serialize, ToSchema)]
struct AttributePreference {
    attribute: String,
    best: Best,
    /// Its share of the global preference.
    weight: f64,
    /// Such as "lower price".
    text: String,
    /// Whether the user stated it.
    stated: bool,
}

#[derive(Serialize, ToSchema)]
struct GradeRule {
    grade: u8,
    /// Such as "excellent if price ≤ 99 and distance ≥ 500".
    text: String,
    /// How many graded services bear it out.
    support: usize,
}

/// A user's graded services with their local and remote attributes.
pub(super) struct Examples<'a> {
    pub slots: Vec<Slot>,
    pub grades: Vec<u8>,
    pub attributes: Vec<Observed>,
    /// The sources that answered, by attribute.
    pub remotes: BTreeMap<&'a str, Remote<'a>>,
    pub failures: Vec<String>,
}

impl Engine {
    /// The user's grades, and what follows from them.
    pub async fn learned_preferences(&self, user: String, groups: Groups) -> Result<LearnedPreferences> {
        self.with_sources(move |engine| {
            let (snapshot, definitions) = (engine.snapshot(), engine.personal.definitions.load_full());
            let taste = &engine.taste(&user).content;
            let table = &engine.table(&snapshot, &groups).table;
            let Examples { slots, grades, attributes, failures, .. } =
                engine.examples(&snapshot, table, taste, &groups);
            let preferences = engine.learn(taste, &attributes, &grades, &taste.adjustments.stated);
            let rules = Rules::learn(&preferences, &attributes, &grades);
            let graded = slots.iter().zip(&grades).filter_map(|(slot, grade)| {
                let service = &snapshot.catalog.get(*slot)?.service;
                Some(GradedService { service: service.id.clone(), name: service.name.clone(), grade: *grade })
            });
            let locals = preferences.locals.iter().map(|local| AttributePreference {
                attribute: local.attribute.clone(),
                best: local.best,
                weight: local.weight,
                text: local.describe(),
                stated: local.stated,
            });
            let texts = rules.rules.iter().map(|rule| GradeRule {
                grade: rule.grade,
                text: rule.describe(&preferences),
                support: rule.support,
            });
            Ok(LearnedPreferences {
                grades: graded.collect(),
                note: note(&grades, &preferences),
                attributes: locals.collect(),
                rules: texts.collect(),
                agreeing: rules.agreeing,
                user_type: taste.adjustments.user_type.clone(),
                closest_type: preferences.closest_type(&definitions.content).map(str::to_owned),
                user_types: definitions.content.user_types.keys().cloned().collect(),
                stated: taste.adjustments.stated.clone(),
                unavailable: failures,
            })
        })
        .await
    }

    /// Runs work that may wait for remote sources. While it waits it must not keep searches from the cores.
    pub(super) async fn with_sources<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if self.settings.personal.sources.is_empty() {
            self.compute(work).await
        } else {
            self.in_background(work).await
        }
    }

    pub(super) fn taste(&self, user: &str) -> Arc<Revised<Taste>> {
        self.personal.tastes.read().get(user).cloned().unwrap_or_default()
    }

    /// A remote attribute takes the place of a local one with its name.
    pub(super) fn examples<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        table: &Table,
        taste: &Taste,
        groups: &Groups,
    ) -> Examples<'a> {
        let (slots, grades) = taste.examples(snapshot, groups);
        let (mut attributes, mut remotes, mut failures) = (table.observe(&slots), BTreeMap::new(), Vec::new());
        for (name, settings) in &self.settings.personal.sources {
            match Remote::open(self, &snapshot.catalog, name, settings)
                .and_then(|mut remote| Ok((remote.observe(&slots)?, remote)))
            {
                Ok((observed, remote)) => {
                    attributes.retain(|local| local.attribute != *name);
                    attributes.push(observed);
                    remotes.insert(name.as_str(), remote);
                }
                Err(failure) => failures.push(failure),
            }
        }
        Examples { slots, grades, attributes, remotes, failures }
    }

    pub(super) fn learn(
        &self,
        taste: &Taste,
        attributes: &[Observed],
        grades: &[u8],
        stated: &BTreeMap<String, Wish>,
    ) -> Preferences {
        let definitions = self.personal.definitions.load_full();
        let user_type = taste.adjustments.user_type.as_ref().and_then(|name| definitions.content.user_type(name));
        Preferences::learn(attributes, grades, &user_type.unwrap_or_default(), stated)
    }
}

fn note(grades: &[u8], preferences: &Preferences) -> Option<String> {
    match grades.iter().all_equal_value() {
        Ok(grade) => Some(format!(
            "Every grade is {grade}, and grades that are all alike teach nothing. Grade a service that you like more or less."
        )),
        Err(_) if !grades.is_empty() && preferences.locals.is_empty() => {
            Some("No attribute of the graded services explains the grades.".to_owned())
        }
        Err(_) => None,
    }
}
