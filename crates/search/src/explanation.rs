//! Why a service matched, and through which of its operations.

use itertools::Itertools;
use signpost_catalog::Slot;

use crate::exclusions::Stance;
use crate::query::Origin;
use crate::scorer::{BEST_MEANING, Scorer};

const WORDS_SHOWN: usize = 5;
/// The similarity from which a service is called close in meaning.
const CLOSE: f32 = 0.4;
/// An operation is shown if it is within this many nats of the best.
const NEARLY_BEST: f32 = 2.0;
const DEPRECATED_OPERATION: f32 = -1.5;

/// The reasons that lie in a service's text.
pub fn why(scorer: &Scorer, slot: Slot) -> Vec<String> {
    let mut reasons = Vec::new();
    if scorer.query.mentions.iter().any(|mention| mention.slot == slot && mention.is_deliberate()) {
        reasons.push("Your goal names it".to_owned());
    }
    let mut held: Vec<_> =
        scorer.clauses.iter().filter_map(|clause| Some((clause, clause.postings.get(slot)?))).collect();
    held.sort_by(|(left, (first, _)), (right, (second, _))| (right.nats * second).total_cmp(&(left.nats * first)));
    held.truncate(WORDS_SHOWN);
    held.sort_by_key(|(clause, (_, field))| (matches!(clause.term.origin, Origin::Related(_)), *field as u8));
    let mut previous = None;
    for (clause, (_, field)) in held {
        let (word, place) = (&clause.term.word, field.caption());
        match (&clause.term.origin, reasons.last_mut()) {
            (Origin::Related(stated), _) => reasons.push(format!("Has “{word}”, which is related to “{stated}”")),
            (_, Some(last)) if previous == Some(place) => last.extend([", “", word, "”"]),
            _ => reasons.push(["Matches in its ", place, ": “", word, "”"].concat()),
        }
        previous = Some(place);
    }
    reasons.dedup();
    match scorer.probes.iter().map(|probe| scorer.index.vectors.closest(slot, probe)).reduce(f32::max) {
        Some(similarity) if similarity >= CLOSE => reasons.push("Close in meaning to your goal".to_owned()),
        Some(_) if reasons.is_empty() => reasons.push("Only loosely related to your goal".to_owned()),
        _ => {}
    }
    for exclusion in &scorer.exclusions {
        match scorer.catalog.get(slot).map(|entry| exclusion.stance(entry)) {
            Some(Stance::Denies) => reasons.push(format!("Says that it does without “{}”", exclusion.phrase)),
            Some(Stance::Offers) => reasons.push(format!("Lowered, since it mentions “{}”", exclusion.phrase)),
            _ => {}
        }
    }
    if scorer.index.traits(slot).deprecated {
        reasons.push("Lowered, since it is deprecated".to_owned());
    }
    reasons
}

/// The operations that fit best by keywords and meaning. Where nothing tells them apart, the first come first.
pub fn best_operations(scorer: &Scorer, slot: Slot, count: usize) -> Vec<usize> {
    let operations = scorer.catalog.get(slot).map_or(&[][..], |entry| &entry.service.operations);
    if operations.len() <= 1 {
        return (0..operations.len()).collect();
    }
    let mut scores =
        operations.iter().map(|each| if each.deprecated { DEPRECATED_OPERATION } else { 0.0 }).collect_vec();
    for clause in &scorer.clauses {
        clause.postings.operations(slot).for_each(|(operation, effect)| scores[operation] += clause.nats * effect);
    }
    for (score, vector) in scores.iter_mut().zip(scorer.index.vectors(slot).iter().skip(1)) {
        *score += BEST_MEANING * scorer.probes.iter().map(|goal| goal.vector.similarity(vector)).fold(0.0, f32::max);
    }
    let floor = scores.iter().copied().fold(f32::MIN, f32::max) - NEARLY_BEST;
    let close = (0..scores.len()).filter(|operation| scores[*operation] >= floor);
    close.k_smallest_by(count, |left, right| scores[*right].total_cmp(&scores[*left]).then(left.cmp(right))).collect()
}
