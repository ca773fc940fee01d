//! Choosing the questions worth asking, by expected information gain.

use itertools::Itertools;
use signpost_catalog::Scope;
use signpost_ontology::{Fit, Ontology, Origin, Topic, TopicIndex};

use crate::answers::{chance_of_yes, same_root};
use crate::prior::Chance;
use crate::{Answers, Belief, Reply};

/// The most questions in a turn.
pub const MOST_QUESTIONS: usize = 5;

/// How many topics are compared in full, after a first pass over all.
const SHORTLIST: usize = 96;
/// Nothing is asked once one service holds this share of the belief.
const SURE: f32 = 0.95;
/// A question must promise this many bits, and this share of the belief must be about its topic.
const LEAST_GAIN: f32 = 0.03;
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
/// The aim is to find the likeliest service, not to order the tail, so the first question splits a sharpened belief.
const SHARPNESS: f32 = 1.2;
/// Someone who reads past the first question has seen the results, and would have chosen one that was right.
const SHOWN_WEIGHT: f32 = 0.05;
/// Bits that each later question is expected to add. A yes forgoes them, since people tap one topic, so a turn's
/// questions should share the belief evenly.
const LATER_GAIN: f32 = 0.3;
/// People wrote categories and sites' menus, so those make better questions than mined words with the same gain.
const CATEGORY_FAVOUR: f32 = 1.1;
const GOAL_FAVOUR: f32 = 1.3;
/// The favour of a mined word that barely counts as a topic.
const LEAST_FAVOUR: f32 = 0.85;

/// How questions are picked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    InformationGain,
    /// The topics likeliest to get a yes: the baseline that shows what information gain adds.
    LikeliestYes,
}

/// What the choice of questions depends on besides the belief.
pub struct Asking<'a> {
    pub ontology: &'a Ontology,
    pub answers: &'a Answers,
    pub scope: &'a Scope,
    /// The goal ontologies that this goal selects.
    pub goals: &'a [String],
    /// Says which topics the goal's constraints have settled.
    pub constrained: &'a dyn Fn(&Topic) -> bool,
    /// How many results are shown beside the questions.
    pub shown: usize,
    pub strategy: Strategy,
}

/// A question worth asking, with the facts that a ranker needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Necessary {
    pub topic: TopicIndex,
    /// The bits it is expected to add to the questions before it. It falls from each question to the next.
    pub gain: f32,
    /// The share of the belief that is about the topic.
    pub mass: f32,
    /// The mean search score of that share.
    pub score: f32,
}

/// A shortlisted topic and its members among the likeliest services, by their places in the belief.
struct Column {
    topic: TopicIndex,
    favour: f32,
    members: Vec<(usize, Fit)>,
}

impl Belief {
    /// Up to five questions, each the best one to ask if those before it get a no. None if no question would help.
    pub fn questions(&self, asking: &Asking) -> Vec<Necessary> {
        if self.likeliest.first().is_none_or(|best| best.weight >= SURE) {
            return Vec::new();
        }
        let mut later = self.services().map(|(_, chance)| chance).collect_vec();
        later.iter_mut().take(asking.shown).for_each(|weight| *weight *= SHOWN_WEIGHT);
        normalise(&mut later);
        // Someone who has rejected results is reading them, so even the first question is for what they do not show.
        let mut weights = if asking.answers.rejected.is_empty() { self.sharpened(SHARPNESS) } else { later.clone() };
        let mut columns = self.shortlist(asking, &weights, &later);
        let (mut chosen, mut reach) = (Vec::<Necessary>::new(), 1.0);
        while chosen.len() < MOST_QUESTIONS {
            let to_come = (MOST_QUESTIONS - 1 - chosen.len()) as f32;
            let forgone = if chosen.is_empty() { 0.0 } else { to_come * LATER_GAIN };
            let outlooks = columns.iter().map(|column| Outlook::of(column, &weights)).enumerate();
            let worth = |(at, outlook): &(usize, Outlook)| match asking.strategy {
                Strategy::InformationGain => columns[*at].favour * outlook.gain - forgone * outlook.yes,
                Strategy::LikeliestYes => outlook.yes,
            };
            let useful = outlooks.filter(|(_, outlook)| outlook.gain >= LEAST_GAIN);
            let Some((at, outlook)) = useful.max_by(|a, b| worth(a).total_cmp(&worth(b))) else { break };
            let column = columns.remove(at);
            let ceiling = chosen.last().map_or(f32::MAX, |before| before.gain.next_down());
            chosen.push(self.facts(&column, (reach * outlook.gain).min(ceiling)));
            columns.retain(|other| !overlap(asking.ontology, column.topic, other.topic) && !column.is_twin(other));
            for (place, fit) in column.members {
                later[place] *= Reply::No.odds(fit);
            }
            normalise(&mut later);
            weights.clone_from(&later);
            reach *= 1.0 - outlook.yes;
        }
        chosen
    }

    /// The facts about a topic that is offered for another reason than its gain.
    pub fn facts_about(&self, ontology: &Ontology, topic: TopicIndex) -> Necessary {
        let fits = self.likeliest.iter().map(|chance| ontology.topic(topic).fit(chance.slot));
        let members = fits.enumerate().filter_map(|(place, fit)| Some((place, fit?))).collect();
        let column = Column { topic, favour: 1.0, members };
        self.facts(&column, Outlook::of(&column, &self.sharpened(1.0)).gain)
    }

    fn facts(&self, column: &Column, gain: f32) -> Necessary {
        let mass = self.mass(column, Fit::Akin);
        let sum: f32 = self.fitting(column, Fit::Akin).map(|chance| chance.weight * chance.score).sum();
        Necessary { topic: column.topic, gain, mass, score: sum / f32::max(mass, f32::MIN_POSITIVE) }
    }

    fn sharpened(&self, exponent: f32) -> Vec<f32> {
        let mut weights = self.likeliest.iter().map(|chance| chance.weight.powf(exponent)).collect_vec();
        normalise(&mut weights);
        weights
    }

    /// The open topics that the most belief is about, for the first question or for the later ones.
    fn shortlist(&self, asking: &Asking, first: &[f32], later: &[f32]) -> Vec<Column> {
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
    fn mass(&self, column: &Column, least: Fit) -> f32 {
        self.fitting(column, least).map(|chance| chance.weight).sum()
    }

    fn fitting(&self, column: &Column, least: Fit) -> impl Iterator<Item = Chance> {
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
    /// Whether two topics stand for one and the same group of services, as "bar" and "cocktails" may.
    fn is_twin(&self, other: &Self) -> bool {
        let place = |(place, _): &(usize, Fit)| *place;
        self.members.len() > 1 && self.members.iter().map(place).eq(other.members.iter().map(place))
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

/// What asking about one topic would bring.
struct Outlook {
    yes: f32,
    /// The mutual information between the reply and the wanted service, in bits.
    gain: f32,
}

impl Outlook {
    fn of(column: &Column, weights: &[f32]) -> Self {
        let mut by_fit = [0.0; Fit::ALL.len()];
        column.members.iter().for_each(|(place, fit)| by_fit[*fit as usize] += weights[*place]);
        let unrelated = (None, (1.0 - by_fit.iter().sum::<f32>()).max(0.0));
        let fits = Fit::ALL.map(|fit| (Some(fit), by_fit[fit as usize]));
        let parts = fits.into_iter().chain([unrelated]).filter(|(_, mass)| *mass > 0.0);
        let (yes, noise) = parts.fold((0.0, 0.0), |(yes, noise), (fit, mass)| {
            (yes + mass * chance_of_yes(fit), noise + mass * entropy(chance_of_yes(fit)))
        });
        Self { yes, gain: entropy(yes) - noise }
    }
}

fn entropy(yes: f32) -> f32 {
    -(yes * yes.log2() + (1.0 - yes) * (1.0 - yes).log2())
}

fn normalise(weights: &mut [f32]) {
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter_mut().for_each(|weight| *weight /= total);
}

/// Whether one topic's words lie within the other's, so that asking both would be asking twice.
fn overlap(ontology: &Ontology, left: TopicIndex, right: TopicIndex) -> bool {
    let within =
        |part: &str, whole: &str| part.split(' ').all(|stem| whole.split(' ').any(|other| same_root(stem, other)));
    let (left, right) = (ontology.key(left), ontology.key(right));
    within(left, right) || within(right, left)
}
