//! Deciding whether anything fits a goal at all. Ranks cannot tell, since something always comes first.

use serde::{Deserialize, Serialize};
use signpost_language::lexicon;
use utoipa::ToSchema;

use crate::Candidate;
use crate::scorer::Scorer;

/// The similarity that makes a good match in a small catalog, for a goal with none of that catalog's words.
const GOOD_SIMILARITY: f32 = 0.43;
const SMALL_CATALOG: usize = 200;
/// More services bring higher similarities by chance. This much more is needed for each factor of e.
const CHANCE: f32 = 0.035;
/// Less is needed, in proportion, the more of the goal's words the catalog has, up to a share of them.
const FAMILIARITY: f32 = 0.3;
const FAMILIAR_ENOUGH: f32 = 0.5;
/// The similarity that makes a weak match of a goal that shares a word with the catalog, of one that does not, and of one
/// whose words the dictionary lacks too. To the model, any nonsense is like any odd name.
const WEAK_SIMILARITY_WITH_WORDS: f32 = 0.14;
const WEAK_SIMILARITY: f32 = 0.24;
const WEAK_SIMILARITY_OF_NONSENSE: f32 = 0.35;
/// The share of the goal's words in one service that makes a good match by itself, and where there are no vectors.
const GOOD_COVERAGE: f32 = 0.8;
const GOOD_COVERAGE_ALONE: f32 = 0.4;
/// The services whose words are looked at.
const LEADERS: usize = 3;

/// How well the catalog serves a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Match {
    /// Nothing is related to it.
    None,
    /// The results are the nearest there are, but probably not what is wanted.
    Weak,
    Good,
}

/// Judges by absolute evidence: the best `similarity` of any candidate, and the words that the leaders hold.
pub fn judge(scorer: &Scorer, candidates: &[Candidate], similarity: Option<f32>) -> Match {
    let leaders = candidates.iter().take(LEADERS);
    let Some(coverage) = leaders.map(|leader| scorer.coverage(leader.slot)).reduce(f32::max) else {
        return Match::None;
    };
    let names_leader =
        scorer.query.mentions.iter().any(|named| named.slot == candidates[0].slot && named.is_deliberate());
    let Some(similarity) = similarity else {
        return if coverage >= GOOD_COVERAGE_ALONE || names_leader { Match::Good } else { Match::Weak };
    };
    let familiar = scorer.stated().filter(|clause| clause.known).count() as f32 / scorer.stated().count().max(1) as f32;
    let chance = CHANCE * (scorer.services as f32 / SMALL_CATALOG as f32).max(1.0).ln();
    let needed = GOOD_SIMILARITY + chance - FAMILIARITY * familiar.min(FAMILIAR_ENOUGH);
    if similarity >= needed || coverage >= GOOD_COVERAGE || names_leader {
        Match::Good
    } else if similarity - chance >= weak_similarity(scorer) {
        Match::Weak
    } else {
        Match::None
    }
}

fn weak_similarity(scorer: &Scorer) -> f32 {
    if scorer.clauses.iter().any(|clause| clause.known) {
        WEAK_SIMILARITY_WITH_WORDS
    } else if scorer.stated().any(|clause| lexicon::is_word(&clause.term.word)) {
        WEAK_SIMILARITY
    } else {
        WEAK_SIMILARITY_OF_NONSENSE
    }
}
