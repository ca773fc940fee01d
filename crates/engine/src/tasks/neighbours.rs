//! What to suggest before there is any history: the steps beside a service's own in the ontology.

use itertools::Itertools;
use signpost_catalog::{Scope, Slot};
use signpost_language::goal::DEFAULT_ACTION;
use signpost_language::lexicon::{self, Domain, PartOfSpeech};
use signpost_language::words;
use signpost_ontology::{Topic, task_label};

use super::KnownTask;
use crate::Snapshot;

/// This many of a topic's services stand for it.
const SERVICES_COMPARED: usize = 16;
/// What a topic with all of those gains over one with a single service, in units of cosine similarity.
const BREADTH: f32 = 0.1;

/// The step that a service belongs to, and the other steps of the same area, most related first. The area is the top
/// of the service's topic path and the step is the next below it: for a hostel, travel and accommodation.
pub fn steps(snapshot: &Snapshot, scope: &Scope, service: Slot) -> Option<(KnownTask, Vec<KnownTask>)> {
    let ontology = &snapshot.ontology;
    let (step, siblings) = match ontology.path_to(service, &snapshot.catalog.get(service)?.service)[..] {
        [] => return None,
        [only] => (only, ontology.top_level()),
        [area, step, ..] => (step, ontology.children(area).collect()),
    };
    let step = ontology.topic(step);
    let is_other_step =
        |topic: &&Topic| topic.origin == step.origin && topic.fit(service).is_none() && topic.is_within(scope);
    let others = siblings.into_iter().map(|sibling| ontology.topic(sibling)).filter(is_other_step);
    let scored = others.map(|topic| (relatedness(snapshot, scope, service, topic), topic));
    let ranked = scored.sorted_by(|left, right| right.0.total_cmp(&left.0).then_with(|| left.1.id.cmp(&right.1.id)));
    Some((as_task(step), ranked.take(super::MOST_TASKS).map(|(_, topic)| as_task(topic)).collect()))
}

fn relatedness(snapshot: &Snapshot, scope: &Scope, service: Slot, topic: &Topic) -> f32 {
    let vector = |slot| snapshot.index.vectors(slot).first();
    let members = topic.slots().filter(|slot| scope.allows(*slot)).take(SERVICES_COMPARED).collect_vec();
    let similarity: f32 = members.iter().filter_map(|member| Some(vector(*member)?.similarity(vector(service)?))).sum();
    similarity / members.len().max(1) as f32 + BREADTH * members.len() as f32 / SERVICES_COMPARED as f32
}

fn as_task(topic: &Topic) -> KnownTask {
    // One finds a hotel, but gets help with trip planning.
    let head = words::head(&topic.label).to_lowercase();
    let is_activity = head.ends_with("ing")
        && lexicon::senses(&head, PartOfSpeech::Noun).first().is_some_and(|sense| sense.domain == Domain::Act);
    KnownTask {
        id: topic.id.clone(),
        label: task_label(if is_activity { "get help with" } else { DEFAULT_ACTION }, &topic.label),
    }
}
