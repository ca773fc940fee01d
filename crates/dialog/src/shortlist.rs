//! Which topics are fit to be asked about.

use itertools::Itertools;
use signpost_ontology::{Fit, Ontology, Origin, TopicIndex};

use crate::answers::same_root;
use crate::prior::Chance;
use crate::{Asking, Belief};

/// How many topics are compared in full, after a first pass over all.
const SHORTLIST: usize = 96;
/// This share of the belief must be about a topic.
const LEAST_MASS: f32 = 0.004;
/// Beside a strong leader, topics from the tail are noise. A topic needs this fraction of the leader's belief.
const LEAST_BESIDE_LEADER: f32 = 0.08;
/// This share of a topic's belief must state it. Services that say "time" are no reason to ask about a timer.
const LEAST_STATED: f32 = 0.4;
/// A category is far from the goal unless it has this many times its usual share of the belief, or else an ample share.
const LEAST_LIFT: f32 = 1.2;
const AMPLE_MASS: f32 = 0.2;
/// A category goes without saying if it has this share of the belief and all but one of the leading services.
const OBVIOUS_MASS: f32 = 0.45;
const LEADERS: usize = 5;
/// People wrote categories and sites' menus, so those make better questions than mined words with the same gain.
const CATEGORY_FAVOUR: f32 = 1.1;
const GOAL_FAVOUR: f32 = 1.3;
/// The favour of a mined word that barely counts as a topic.
const LEAST_FAVOUR: f32 = 0.85;

/// A shortlisted topic and its members among the likeliest services, by their places in the belief.
pub(crate) struct Column {
    pub topic: TopicIndex,
    pub favour: f32,
    pub members: Vec<(usize, Fit)>,
}

impl Belief {
    /// The open topics that the most belief is about, for the first question or for the later ones.
    pub(crate) fn shortlist(&self, asking: &Asking, first: &[f32], later: &[f32]) -> Vec<Column> {
        let ontology = asking.ontology;
        let mut masses = vec![0.0_f32; ontology.len()];
        for (chance, first, later) in itertools::izip!(&self.likeliest, first, later) {
            let weight = (first + later) / 2.0;
            for (topic, fit) in ontology.topics_of(chance.slot) {
                masses[*topic as usize] += if *fit >= Fit::Stated { weight } else { 0.0 };
            }
        }
        let mut topics = (0..).zip(masses).filter(|(_, mass)| *mass >= LEAST_MASS).collect::<Vec<(TopicIndex, f32)>>();
        topics.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let open = topics.into_iter().filter_map(|(topic, mass)| Some((topic, mass, asking.favour(topic)?)));
        let (apt, others): (Vec<_>, Vec<_>) =
            open.take(SHORTLIST).partition(|(topic, mass, _)| self.is_apt(ontology, *topic, *mass));
        let column = |(topic, _, favour)| Column { topic, favour, members: Vec::new() };
        let mut columns = if apt.is_empty() { others } else { apt }.into_iter().map(column).collect_vec();
        let mut column_of = vec![u8::MAX; ontology.len()];
        (0..).zip(&columns).for_each(|(at, column)| column_of[column.topic as usize] = at);
        for (place, chance) in self.likeliest.iter().enumerate() {
            for (topic, fit) in ontology.topics_of(chance.slot) {
                if let Some(column) = columns.get_mut(usize::from(column_of[*topic as usize])) {
                    column.members.push((place, *fit));
                }
            }
        }
        let least = LEAST_BESIDE_LEADER * self.likeliest.first().map_or(0.0, |leader| leader.weight);
        columns.retain(|column| {
            let mass = self.mass(column, Fit::Akin);
            mass >= least && self.mass(column, Fit::Stated) >= LEAST_STATED * mass
        });
        columns
    }

    /// The share of the belief that has at least this fit with a topic.
    pub(crate) fn mass(&self, column: &Column, least: Fit) -> f32 {
        self.fitting(column, least).map(|chance| chance.weight).sum()
    }

    pub(crate) fn fitting(&self, column: &Column, least: Fit) -> impl Iterator<Item = Chance> {
        column.members.iter().filter(move |(_, fit)| *fit >= least).map(|(place, _)| self.likeliest[*place])
    }

    /// Whether a topic would sound sensible. A category does not if it is far from the goal, as "Housing" is from
    /// renting a car, or so broad that it goes without saying, as "Travel" does.
    fn is_apt(&self, ontology: &Ontology, topic: TopicIndex, mass: f32) -> bool {
        let is_category = |topic| ontology.topic(topic).origin == Origin::Category;
        let leaders = self.likeliest.iter().take(LEADERS);
        let is_far = mass < (LEAST_LIFT * ontology.breadth(topic)).min(AMPLE_MASS);
        let is_obvious = mass >= OBVIOUS_MASS
            && ontology.children(topic).any(is_category)
            && leaders.filter(|leader| ontology.topic(topic).fit(leader.slot) != Some(Fit::Declared)).count() <= 1;
        !(is_category(topic) && (is_far || is_obvious))
    }
}

impl Column {
    /// Whether asking about both would be asking twice: one's words lie within the other's, or both stand for the very
    /// same group of services, as "bar" and "cocktails" may.
    pub fn repeats(&self, other: &Self, ontology: &Ontology) -> bool {
        let within =
            |part: &str, whole: &str| part.split(' ').all(|stem| whole.split(' ').any(|other| same_root(stem, other)));
        let (left, right) = (ontology.key(self.topic), ontology.key(other.topic));
        let place = |(place, _): &(usize, Fit)| *place;
        let is_twin = self.members.len() > 1 && self.members.iter().map(place).eq(other.members.iter().map(place));
        within(left, right) || within(right, left) || is_twin
    }
}

impl Asking<'_> {
    /// How welcome a question about this topic is, unless it must not be asked.
    fn favour(&self, index: TopicIndex) -> Option<f32> {
        let topic = self.ontology.topic(index);
        let favour = match topic.origin {
            // A category that only hidden services are filed under must not show through others that mention it.
            _ if !self.ontology.is_askable(index) || !topic.is_within(self.scope) => return None,
            _ if topic.goals.iter().any(|goal| self.goals.contains(goal)) => GOAL_FAVOUR,
            Origin::Category => CATEGORY_FAVOUR,
            Origin::Catalog => LEAST_FAVOUR + (1.0 - LEAST_FAVOUR) * topic.appeal,
            Origin::Site => return None,
        };
        (!self.answers.settles(self.ontology, index) && !(self.constrained)(topic)).then_some(favour)
    }
}
