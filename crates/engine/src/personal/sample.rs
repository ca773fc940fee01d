//! Offering a user the services whose grades would teach most.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use signpost_catalog::Groups;
use signpost_learning::preferences;
use utoipa::{IntoParams, ToSchema};

use crate::{Engine, Result, limits};

const DEFAULT_SAMPLE: usize = 10;
const LARGEST_SAMPLE: usize = 50;

/// Asks for services to grade.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SampleRequest {
    /// How many. The default is 10.
    #[param(minimum = 1, maximum = 50)]
    pub limit: Option<usize>,
    /// Only services that fit this goal.
    pub goal: Option<String>,
}

/// A service whose grade would teach much.
#[derive(Serialize, ToSchema)]
pub struct ServiceToGrade {
    pub id: String,
    pub name: String,
    pub description: String,
    /// The values that a grade would be explained by, as text.
    pub attributes: BTreeMap<String, String>,
}

impl Engine {
    /// Services that the user has not graded, the one that would teach most first.
    pub async fn sample_to_grade(
        &self,
        user: String,
        request: SampleRequest,
        groups: Groups,
    ) -> Result<Vec<ServiceToGrade>> {
        let count = limits::count("limit", request.limit, DEFAULT_SAMPLE, LARGEST_SAMPLE)?;
        self.compute(move |engine| {
            let snapshot = engine.snapshot();
            let table = &engine.table(&snapshot, &groups).table;
            let choices = match &request.goal {
                Some(goal) => engine.fitting(&snapshot, &groups, goal)?,
                None => snapshot.visible(&groups).slots().collect(),
            };
            let (graded, _) = engine.taste(&user).content.examples(&snapshot, &groups);
            let chosen = preferences::sample(table, &choices, &graded, count);
            let offers = chosen.into_iter().filter_map(|slot| snapshot.catalog.get(slot)).map(|entry| ServiceToGrade {
                id: entry.service.id.clone(),
                name: entry.service.name.clone(),
                description: entry.service.description.clone(),
                attributes: table.describe(entry.slot),
            });
            Ok(offers.collect())
        })
        .await
    }
}
