//! Choosing the questions worth asking, by expected information gain.

use itertools::Itertools;
use signpost_catalog::Scope;
use signpost_ontology::{Fit, Ontology, Topic, TopicIndex};

use crate::answers::chance_of_yes;
use crate::shortlist::Column;
use crate::{Answers, Belief, Reply};

/// The most questions in a turn.
pub const MOST_QUESTIONS: usize = 5;

/// Nothing is asked once one service holds this share of the belief.
const SURE: f32 = 0.95;
/// A question must promise this many bits.
const LEAST_GAIN: f32 = 0.03;
/// A turn's first question splits the belief raised to a power that grows with each reply. People tire, so early
/// questions explore and later ones decide among the leaders.
const FIRST_SHARPNESS: f32 = 0.9;
const SHARPNESS_PER_REPLY: f32 = 0.25;
const MOST_SHARPNESS: f32 = 1.9;
/// Someone who reads past the first question has seen the results, and would have chosen one that was right.
const SHOWN_WEIGHT: f32 = 0.05;
/// Bits that each later question is expected to add. A yes forgoes them, since people tap one topic, so a turn's
/// questions should share the belief evenly.
const LATER_GAIN: f32 = 0.3;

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

impl Belief {
    /// Up to five questions, each the best one to ask if those before it get a no. None if no question would help.
    pub fn questions(&self, asking: &Asking) -> Vec<Necessary> {
        if self.likeliest.first().is_none_or(|best| best.weight >= SURE) {
            return Vec::new();
        }
        let mut later = self.services().map(|(_, chance)| chance).collect_vec();
        later.iter_mut().take(asking.shown).for_each(|weight| *weight *= SHOWN_WEIGHT);
        normalise(&mut later);
        let sharpness =
            (FIRST_SHARPNESS + SHARPNESS_PER_REPLY * asking.answers.replies.len() as f32).min(MOST_SHARPNESS);
        // Someone who has rejected results is reading them, so even the first question is for what they do not show.
        let mut weights = if asking.answers.rejected.is_empty() { self.sharpened(sharpness) } else { later.clone() };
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
            columns.retain(|other| !column.repeats(other, asking.ontology));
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
