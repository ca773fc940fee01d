//! Finding the tasks that users share: cluster their goals, fit a lens to those clusters, cluster again, and name them.

use std::iter::once;

use itertools::Itertools;
use rayon::prelude::*;
use signpost_catalog::Catalog;
use signpost_language::embedding::Vector;
use signpost_ontology::topic_id;

use super::FEWEST_USERS;
use super::clusters::{Point, centre, clusters, nearest, weight};
use super::labels::{Label, Vocabulary};
use super::lens::{FEWEST_WORDINGS, Lens, Occurrence};
use super::log::Step;
use super::placing::{Task, TaskSpace};
use super::wordings::{Meaning, Wording};

/// Tasks are found in a sample of about this many wordings, and the lens is fitted to this many of the latest goals.
const MOST_FITTED: usize = 20_000;
/// A cluster joins the task that has its label if they are this alike. Otherwise it takes its next best label.
const NAMESAKE: f32 = 0.75;
/// A task that overlaps one this many times its size is the fringe of that one, as horror films are of films.
const FRINGE_RATIO: usize = 6;
/// A little above what rounding a vector costs.
const LEAST_SPREAD: f32 = 0.001;
/// What a label gains in similarity to its task each time e times as many users type it.
const POPULARITY_WEIGHT: f32 = 0.05;

/// The tasks that several users share and that can be named.
pub(super) fn synthesise(
    missions: &[Vec<Step>],
    wordings: &[Wording],
    catalog: &Catalog,
    meaning: Meaning,
) -> TaskSpace {
    let stride = wordings.len().div_ceil(MOST_FITTED);
    let is_drawn = |(at, wording): &(usize, &Wording)| at % stride == 0 || wording.users.len() >= stride;
    let sample = wordings.iter().enumerate().filter(is_drawn).map(|(_, wording)| wording);
    let plain = sample.filter(|wording| !wording.users.is_empty()).map(plain).collect_vec();

    let lens = (plain.len() >= FEWEST_WORDINGS).then(|| fit_lens(missions, wordings, &plain)).flatten();
    let focus = |vector: &Vector| lens.as_ref().map_or_else(|| vector.clone(), |lens| lens.focus(vector));
    let focused: Vec<_> = plain.par_iter().map(|point| focus(point.vector)).collect();
    let points = plain.iter().zip(&focused).map(|(point, vector)| Point { vector, ..*point }).collect_vec();

    let vocabulary = Vocabulary::of(points.iter().map(|point| point.wording), catalog);
    let named = name(clusters(&points), &vocabulary, |label| focus(&meaning.of(label)));
    let tasks = named.iter().map(|(label, members)| task(label, members)).collect_vec();
    let spread = spread(tasks.iter().zip(&named).map(|(task, (_, members))| (&task.centre, &members[..])));
    let tasks =
        without_fringes(tasks.into_iter().zip(named.iter().map(|(_, members)| weight(members))).collect(), spread);
    TaskSpace { meaning: meaning.identity().to_owned(), lens, spread, tasks }
}

fn plain(wording: &Wording) -> Point<'_> {
    Point { wording, vector: &wording.vector }
}

fn fit_lens(missions: &[Vec<Step>], wordings: &[Wording], points: &[Point]) -> Option<Lens> {
    let centres = clusters(points).iter().map(|cluster| centre(cluster)).collect_vec();
    let occurrences = missions.iter().rev().flat_map(|mission| {
        let goals = mission.iter().filter_map(|step| step.text).dedup().map(|text| &wordings[text as usize].vector);
        let clusters = once(None).chain(goals.clone().map(|goal| nearest(&centres, goal, -1.0))).chain(once(None));
        let neighbours = clusters.tuple_windows().map(|(before, _, after)| [before, after]);
        goals.zip(neighbours).map(|(vector, neighbours)| Occurrence { vector, neighbours })
    });
    // A goal that stands alone says nothing about its part in a mission.
    let in_company = occurrences.filter(|goal| goal.neighbours != [None, None]).take(MOST_FITTED).collect_vec();
    (in_company.len() >= FEWEST_WORDINGS).then(|| Lens::fit(&in_company))?
}

/// Gives each cluster that several users share a label of its own, or joins it to a larger one. A suggestion starts a
/// dialog with its label, so the best label is a common one that means what the cluster does.
fn name<'a>(
    clusters: Vec<Vec<Point<'a>>>,
    vocabulary: &Vocabulary,
    meaning_of: impl Fn(&str) -> Vector,
) -> Vec<(Label, Vec<Point<'a>>)> {
    let mut named = Vec::<(Label, Vec<Point>)>::new();
    for cluster in clusters {
        if cluster.iter().flat_map(|point| &point.wording.users).unique().count() < FEWEST_USERS {
            continue;
        }
        let own = centre(&cluster);
        let merit =
            |label: &Label| own.similarity(&meaning_of(&label.text)) + POPULARITY_WEIGHT * (label.typed as f32).ln();
        let labels = vocabulary.labels(&cluster.iter().map(|point| point.wording).collect_vec());
        let labels = labels.into_iter().map(|label| (merit(&label), label));
        for (_, label) in labels.sorted_by(|left, right| right.0.total_cmp(&left.0)) {
            match named.iter_mut().find(|(taken, _)| taken.frame == label.frame) {
                Some((_, members)) if centre(members).similarity(&own) < NAMESAKE => continue,
                Some((_, members)) => members.extend(cluster),
                None => named.push((label, cluster)),
            }
            break;
        }
    }
    named
}

fn task(Label { frame, text, .. }: &Label, members: &[Point]) -> Task {
    Task {
        id: topic_id(&format!("{} {}", frame.action, frame.object)),
        label: text.clone(),
        frame: frame.clone(),
        plain: centre(&members.iter().map(|point| plain(point.wording)).collect_vec()),
        centre: centre(members),
        services: Vec::new(),
    }
}

/// Takes each task with its size.
fn without_fringes(tasks: Vec<(Task, usize)>, spread: f32) -> Vec<Task> {
    let is_fringe = |(task, size): &(Task, usize)| {
        tasks.iter().any(|(other, larger)| *larger >= FRINGE_RATIO * size && task.overlaps(other, spread))
    };
    tasks.iter().filter(|task| !is_fringe(task)).map(|(task, _)| task.clone()).collect()
}

/// The median distance from a goal to the centre of its task.
fn spread<'a>(tasks: impl Iterator<Item = (&'a Vector, &'a [Point<'a>])>) -> f32 {
    let distances = tasks.flat_map(|(centre, members)| {
        members.iter().flat_map(|point| vec![1.0 - centre.similarity(point.vector); point.wording.users.len()])
    });
    let distances = distances.sorted_by(f32::total_cmp).collect_vec();
    distances.get(distances.len() / 2).map_or(LEAST_SPREAD, |median| median.max(LEAST_SPREAD))
}
