//! The belief after the answers so far.

use itertools::{EitherOrBoth, Itertools};
use signpost_catalog::{Scope, Slot};
use signpost_ontology::{Fit, Ontology, Topic};

use crate::prior::Chance;
use crate::{Answers, Prior, Reply};

/// Questions and results are drawn from this many of the likeliest services.
const CONSIDERED: usize = 1_000;

/// How likely each service is to be the wanted one. Answers are evidence, never filters.
#[derive(Clone, Debug)]
pub struct Belief {
    /// The likeliest services, best first. Their weights are shares of the whole belief.
    pub(crate) likeliest: Vec<Chance>,
}

impl Belief {
    /// Updates a prior by Bayes' rule. Accepted topics bring in their services from anywhere in `scope`.
    pub fn new(prior: &Prior, answers: &Answers, ontology: &Ontology, scope: &Scope) -> Self {
        let mut chances = prior.chances.clone();
        for (topic, _) in answers.replies.iter().filter(|(_, reply)| reply.accepts()) {
            chances = with_members(chances, ontology.topic(*topic), prior.outsider);
        }
        for (topic, reply) in &answers.replies {
            weigh(&mut chances, ontology.topic(*topic), *reply);
        }
        for slot in &answers.rejected {
            if let Ok(at) = chances.binary_search_by_key(slot, |chance| chance.slot) {
                chances[at].weight = -1.0;
            }
        }
        chances.retain(|chance| chance.weight >= 0.0 && scope.allows(chance.slot));
        let total = chances.iter().map(|chance| chance.weight).sum::<f32>().max(f32::MIN_POSITIVE);
        // The bits of floats that are not negative sort as the floats do, and faster.
        let order = |chance: &Chance| u64::from(!chance.weight.to_bits()) << 32 | u64::from(chance.slot);
        if chances.len() > CONSIDERED {
            chances.select_nth_unstable_by_key(CONSIDERED, order);
            chances.truncate(CONSIDERED);
        }
        chances.sort_unstable_by_key(order);
        chances.iter_mut().for_each(|chance| chance.weight /= total);
        Self { likeliest: chances }
    }

    /// The likeliest services with their chances, best first.
    pub fn services(&self) -> impl Iterator<Item = (Slot, f32)> {
        self.likeliest.iter().map(|chance| (chance.slot, chance.weight))
    }
}

fn with_members(chances: Vec<Chance>, topic: &Topic, outsider: Chance) -> Vec<Chance> {
    let members = topic.members.iter().filter(|member| member.fit > Fit::Implied);
    let merged = chances.into_iter().merge_join_by(members, |chance, member| chance.slot.cmp(&member.slot));
    let chance = |pair: EitherOrBoth<Chance, &signpost_ontology::Member>| match pair {
        EitherOrBoth::Left(chance) | EitherOrBoth::Both(chance, _) => chance,
        EitherOrBoth::Right(member) => Chance { slot: member.slot, ..outsider },
    };
    merged.map(chance).collect()
}

fn weigh(chances: &mut [Chance], topic: &Topic, reply: Reply) {
    let odds = Fit::ALL.map(|fit| reply.odds(fit));
    let mut rest = chances.iter_mut().peekable();
    for member in topic.members.iter() {
        while rest.next_if(|chance| chance.slot < member.slot).is_some() {}
        if let Some(chance) = rest.next_if(|chance| chance.slot == member.slot) {
            chance.weight *= odds[member.fit as usize];
        }
    }
    // Scaling back after each yes keeps a long run of them from overflowing.
    if reply.accepts() {
        let largest = chances.iter().map(|chance| chance.weight).fold(f32::MIN_POSITIVE, f32::max);
        chances.iter_mut().for_each(|chance| chance.weight /= largest);
    }
}
