//! The features by name, and the groups in which their importance is measured.

use std::ops::{Index, IndexMut};
use std::sync::{Arc, LazyLock};

macro_rules! features {
    ($($category:literal { $($group:literal: $($variant:ident $name:literal),+;)+ })+) => {
        /// Something known about a candidate question or service. No value is negative.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Feature { $($($($variant,)+)+)+ }

        /// Every feature, in column order. The first 21 are those of the framework paper's Table I.
        pub const FEATURES: &[FeatureName] =
            &[$($($(FeatureName { name: $name, group: $group, category: $category },)+)+)+];
    };
}

features! {
    "User execution history" {
        "Vertex passes": VertexPasses "vertex_passes";
        "Service pick": ServicePicks "service_picks";
        "Execution sequence": PathLength "path_length";
    }
    "User contexts" {
        "Time": Morning "morning", Afternoon "afternoon", Evening "evening", Night "night";
        "Date": Weekday "weekday", Weekend "weekend";
        "Location": Country "country", Province "province", City "city", Work "work", Lab "lab", Home "home";
        "Devices": Laptop "laptop", Mobile "mobile", Tablet "tablet";
    }
    "Service contexts" {
        "Usage": ServiceUsage "service_usage";
        "Score": FunctionalScore "functional_score";
        "Non-functional": QualityOfService "quality_of_service";
    }
    "Dialog" {
        "Belief": InformationGain "information_gain", BeliefMass "belief_mass";
    }
    "User execution history" {
        "Vertex passes": Passes "passes", HistoryLength "history_length";
        "Recency": Recent "recent", Lately "lately", ThisWeek "this_week", Today "today",
            Recency "recency", PicksSince "picks_since", Overdue "overdue";
        "Transitions": Edge "edge", AfterService "after_service", AfterKind "after_kind", AfterArea "after_area",
            AfterPause "after_pause", Previous "previous", PauseLength "pause_length", SameArea "same_area",
            AreaAfterArea "area_after_area", CrowdEdge "crowd_edge", CrowdAfterArea "crowd_after_area",
            CrowdAfterService "crowd_after_service", Process "process";
    }
    "User contexts" {
        "Time": Hour "hour", Minute "minute", HourLately "hour_lately", KindHour "kind_hour", AreaHour "area_hour",
            CrowdDaypart "crowd_daypart", CrowdHour "crowd_hour";
        "Date": Day "day", DayHour "day_hour";
        "Location": Place "place", CrowdCity "crowd_city", CrowdPlace "crowd_place";
        "Devices": Device "device", CrowdDevice "crowd_device";
        "Habit": Habit "habit";
    }
    "Service contexts" {
        "Usage": Reach "reach", Loyalty "loyalty";
    }
}

/// A feature's name, and where it belongs in the paper's tables.
#[derive(Clone, Copy, Debug)]
pub struct FeatureName {
    pub name: &'static str,
    pub group: &'static str,
    pub category: &'static str,
}

impl Feature {
    pub fn name(self) -> &'static str {
        FEATURES[self as usize].name
    }
}

/// The names of the columns that question and service lists have.
pub fn feature_names() -> Arc<[String]> {
    static NAMES: LazyLock<Arc<[String]>> = LazyLock::new(|| FEATURES.iter().map(|of| of.name.to_owned()).collect());
    NAMES.clone()
}

/// One candidate's features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row([f32; FEATURES.len()]);

impl Default for Row {
    fn default() -> Self {
        Self([0.0; FEATURES.len()])
    }
}

impl AsRef<[f32]> for Row {
    fn as_ref(&self) -> &[f32] {
        &self.0
    }
}

impl Index<Feature> for Row {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Row {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}
