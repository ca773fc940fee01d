//! The models of one version.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use signpost_learning::features::{built_in_ranker, feature_names};
use signpost_learning::process::ProcessModel;
use signpost_learning::ranking::Ranker;
use signpost_learning::tasks::TaskModel;

/// A ranker that has seen fewer turns of real dialogs cannot know better than information gain.
const FEWEST_DIALOG_TURNS: usize = 200;

static BUILT_IN: LazyLock<Ranker> = LazyLock::new(built_in_ranker);

/// The models that are versioned together. Where one was never trained, built-in behaviour stands in.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Models {
    #[serde(skip)]
    pub(super) version: Option<u32>,
    pub(super) questions: Option<Arc<QuestionModel>>,
    pub(super) services: Option<Arc<ServiceModel>>,
    pub tasks: Option<Arc<TaskModel>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct QuestionModel {
    pub ranker: Ranker,
    pub dialog_turns: usize,
}

/// The ranker takes the process model's score as a feature, so the two belong together.
#[derive(Serialize, Deserialize)]
pub(super) struct ServiceModel {
    pub ranker: Ranker,
    pub process: ProcessModel,
}

impl Models {
    /// Reads stored models, refusing those that need a feature which this build lacks.
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let models: Self = postcard::from_bytes(bytes).map_err(|error| format!("the model cannot be read: {error}"))?;
        for ranker in [models.question_ranker(), models.service_ranker()] {
            ranker.check(&feature_names()).map_err(|error| error.to_string())?;
        }
        Ok(models)
    }

    pub fn question_ranker(&self) -> &Ranker {
        self.questions.as_ref().map_or(&BUILT_IN, |model| &model.ranker)
    }

    pub fn service_ranker(&self) -> &Ranker {
        self.services.as_ref().map_or(&BUILT_IN, |model| &model.ranker)
    }

    pub fn process(&self) -> Option<&ProcessModel> {
        self.services.as_ref().map(|model| &model.process)
    }

    /// Whether the question ranker has learned from enough dialogs to order a stranger's questions.
    pub fn know_dialogs(&self) -> bool {
        self.questions.as_ref().is_some_and(|model| model.dialog_turns >= FEWEST_DIALOG_TURNS)
    }
}
