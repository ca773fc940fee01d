//! Simulated dialogs on an operator's own catalog, which show how well it can be navigated. Nothing is stored.

use itertools::Itertools;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::Serialize;
use signpost_catalog::{Entry, Filter};
use signpost_dialog::{Person, Strategy};

use super::record::Frame;
use super::turns::Host;
use super::{Answer, DEFAULT_RESULTS};
use crate::{Caller, Engine, Progress, Result};

const TAPS: usize = 4;
/// How often the person overlooks a topic that fits, and how often they take one that does not.
const OVERLOOKS: f64 = 0.1;
const MISTAKES: f64 = 0.02;
/// A goal made from a description has this many of its words.
const GOAL_WORDS: usize = 12;

/// What to simulate.
#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    /// How many services to look for, spread evenly over the catalog.
    pub services: usize,
    /// Without it, the questions are those likeliest to get a yes.
    pub information_gain: bool,
}

/// How dialogs went for a simulated person who names only a service's broadest topic, and sometimes errs.
#[derive(Debug, Serialize)]
pub struct SimulationReport {
    pub services: usize,
    /// The share of services that were on screen within no taps, one tap, and so on.
    pub found_within_taps: Vec<f64>,
    /// The share found by paging through as many screens of results, answering no question.
    pub found_without_questions: f64,
    /// The ids of services that a person who never errs finds neither from that topic nor from their description.
    pub unreachable: Vec<String>,
}

/// How the person behaves.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Fallible,
    Careful,
    OnlyPages,
}

impl Engine {
    /// Looks for each of a sample of services in a simulated dialog.
    pub async fn simulate_dialogs(&self, simulation: Simulation, progress: &Progress) -> Result<SimulationReport> {
        let progress = progress.clone();
        self.in_background(move |engine| {
            let strategy = if simulation.information_gain { Strategy::InformationGain } else { Strategy::LikeliestYes };
            let host = Host { strategy, ..Host::new(engine) };
            let entries = host.snapshot.catalog.entries().collect_vec();
            let count = simulation.services.min(entries.len());
            progress.begin("Simulating dialogs", count as u64);
            let trials = (0..count).into_par_iter().map(|number| trial(&host, entries[number * entries.len() / count]));
            let trials = trials.inspect(|_| progress.advance(1)).collect::<Result<Vec<_>>>()?;
            let share = |holds: &dyn Fn(&Trial) -> bool| {
                trials.iter().filter(|it| holds(it)).count() as f64 / count.max(1) as f64
            };
            Ok(SimulationReport {
                services: count,
                found_within_taps: (0..=TAPS)
                    .map(|most| share(&|it| it.taps.is_some_and(|taps| taps <= most)))
                    .collect(),
                found_without_questions: share(&|it| it.paged),
                unreachable: trials.iter().filter(|it| !it.reachable).map(|it| it.id.clone()).collect(),
            })
        })
        .await
    }
}

struct Trial {
    id: String,
    taps: Option<usize>,
    paged: bool,
    reachable: bool,
}

fn trial(host: &Host, entry: &Entry) -> Result<Trial> {
    let (ontology, service) = (&host.snapshot.ontology, &entry.service);
    let broadest = ontology.path_to(entry.slot, service).first().map(|topic| ontology.topic(*topic).label.clone());
    let description = service.description.split_whitespace().take(GOAL_WORDS).join(" ");
    let find = |goal: Option<&String>, manner| goal.map_or(Ok(None), |goal| taps_to_find(host, entry, goal, manner));
    let (taps, paged) =
        (find(broadest.as_ref(), Manner::Fallible)?, find(broadest.as_ref(), Manner::OnlyPages)?.is_some());
    let reachable = taps.is_some()
        || paged
        || find(broadest.as_ref(), Manner::Careful)?.is_some()
        || find(Some(&description).filter(|words| !words.is_empty()), Manner::Careful)?.is_some();
    Ok(Trial { id: service.id.clone(), taps, paged, reachable })
}

/// On each turn the person rejects the results, and taps a topic that fits or "none of these".
fn taps_to_find(host: &Host, entry: &Entry, goal: &str, manner: Manner) -> Result<Option<usize>> {
    let (catalog, ontology) = (&host.snapshot.catalog, &host.snapshot.ontology);
    let asker = Caller::operator().asker(None, None)?;
    let frame = Frame { asker, goal: goal.to_owned(), filter: Filter::default(), task: None, limit: DEFAULT_RESULTS };
    let scope = frame.scope(&host.snapshot);
    let (person, mut luck) = (Person::wanting(&entry.service), SmallRng::seed_from_u64(entry.slot.into()));
    let mut dialog = host.begin(frame);
    while let Some(step) = dialog.steps.last() {
        let shown = step.services.iter().map(|(id, _)| id.clone()).collect_vec();
        if catalog.copies(entry.slot, &scope).any(|copy| shown.contains(&copy.service.id)) {
            return Ok(Some(dialog.turn()));
        }
        if dialog.turn() == TAPS || shown.is_empty() {
            break;
        }
        let asked =
            step.questions.iter().filter(|_| manner != Manner::OnlyPages).map(|(question, _)| question.id.clone());
        let (fitting, others): (Vec<_>, Vec<_>) = asked.partition(|id| {
            let fits = ontology.find(id).is_some_and(|topic| person.prefers(ontology.topic(topic)));
            fits != (manner == Manner::Fallible && luck.random_bool(if fits { OVERLOOKS } else { MISTAKES }))
        });
        let yes = Vec::from_iter(fitting.choose(&mut luck).cloned());
        let no = if yes.is_empty() { others } else { Vec::new() };
        let answer = Answer { turn: dialog.turn(), yes, no, rejected: shown, ..Answer::default() };
        host.advance(&mut dialog, answer)?;
    }
    Ok(None)
}
