//! Where Baum-Welch starts from, when it stops, and how many states there are.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{Hmm, Smoothing};

const MOST_STATES: usize = 12;
const MOST_STEPS: usize = 60;
/// Fitting stops once a step gains less than this many nats an observation.
const TOLERANCE: f64 = 1e-3;
const RESTARTS: u64 = 3;
const FOLDS: usize = 3;
/// Sequences are held out in pieces of this length, so that one long sequence can be validated too.
const PIECE: usize = 12;
/// One more state must predict held-out observations better by this many nats each.
const WORTHWHILE_GAIN: f64 = 0.01;
/// The search for the number of states ends after this many additions that did not help.
const PATIENCE: usize = 2;
/// The chance of staying in a state that fitting starts from, since people keep at a task for a while.
const FIRST_STAY: f64 = 0.7;

impl Smoothing {
    const PSEUDO_COUNT: f64 = 0.5;
    const BACKGROUND_SHARE: f64 = 0.1;

    pub(super) fn of(sequences: &[&[u32]], symbols: usize) -> Self {
        let mut background = vec![0.0; symbols];
        let each = Self::BACKGROUND_SHARE / observations(sequences) as f64;
        sequences.iter().copied().flatten().for_each(|symbol| background[*symbol as usize] += each);
        Self { pseudo_count: Self::PSEUDO_COUNT, background }
    }
}

impl Hmm {
    /// Fits the model whose number of states best predicts held-out pieces of the sequences. There must be at least
    /// one sequence, none may be empty, and every symbol must be below `symbols`.
    pub fn fit(sequences: &[&[u32]], symbols: usize) -> Self {
        let smoothing = Smoothing::of(sequences, symbols);
        let pieces: Vec<&[u32]> = sequences.iter().flat_map(|sequence| sequence.chunks(PIECE)).collect();
        let (mut chosen, mut best) = (1, f64::NEG_INFINITY);
        for states in 1..=MOST_STATES.min(pieces.len() / 2) {
            let likelihood = Self::cross_validate(&pieces, states, &smoothing) / observations(&pieces) as f64;
            if likelihood > best + WORTHWHILE_GAIN {
                (chosen, best) = (states, likelihood);
            } else if states >= chosen + PATIENCE {
                break;
            }
        }
        Self::best_of_restarts(sequences, chosen, &smoothing)
    }

    fn cross_validate(pieces: &[&[u32]], states: usize, smoothing: &Smoothing) -> f64 {
        // Pieces are dealt by hash: dealing in turn would line folds up with a routine that repeats.
        let fold_of = |at: usize| xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()) as usize % FOLDS;
        let held_out = |fold| {
            let part = |held| (0..pieces.len()).filter(move |at| (fold_of(*at) == fold) == held).map(|at| pieces[at]);
            let training: Vec<_> = part(false).collect();
            if training.is_empty() {
                return 0.0;
            }
            let model = Self::best_of_restarts(&training, states, smoothing);
            part(true).map(|piece| model.log_likelihood(piece)).sum()
        };
        (0..FOLDS).map(held_out).sum()
    }

    fn best_of_restarts(sequences: &[&[u32]], states: usize, smoothing: &Smoothing) -> Self {
        let tolerance = TOLERANCE * observations(sequences) as f64;
        let converged = |seed| {
            let mut model = Self::seeded(sequences, states, smoothing, seed);
            let mut likelihood = f64::NEG_INFINITY;
            for _ in 0..MOST_STEPS {
                let before = std::mem::replace(&mut likelihood, model.improve(sequences, smoothing));
                if likelihood - before < tolerance {
                    break;
                }
            }
            (likelihood, model)
        };
        (1..RESTARTS).map(converged).fold(converged(0), |best, other| if other.0 > best.0 { other } else { best }).1
    }

    /// Starts each state on a stretch of observations that the earlier states do not cover.
    pub(super) fn seeded(sequences: &[&[u32]], states: usize, smoothing: &Smoothing, seed: u64) -> Self {
        const DRAWS: usize = 4;
        let (mut chance, all) = (StdRng::seed_from_u64(seed), sequences.concat());
        let mut counts = vec![0.0; smoothing.background.len() * states];
        let length = (PIECE / 2).min(all.len());
        for state in 0..states {
            let is_new =
                |symbol: &&u32| counts[**symbol as usize * states..][..state].iter().all(|count| *count == 0.0);
            let stretches = (0..DRAWS).map(|_| &all[chance.random_range(0..=all.len() - length)..][..length]);
            let freshest = stretches.max_by_key(|stretch| stretch.iter().filter(is_new).count());
            freshest.into_iter().flatten().for_each(|symbol| counts[*symbol as usize * states + state] += 1.0);
        }
        let stay = |at: usize| if at / states == at % states { FIRST_STAY } else { 0.0 };
        let transition = (0..states * states).map(|at| stay(at) + (1.0 - FIRST_STAY) / states as f64).collect();
        Self::from_counts(Self { start: vec![1.0; states], transition, emission: counts }, smoothing)
    }
}

fn observations(sequences: &[&[u32]]) -> usize {
    sequences.iter().map(|sequence| sequence.len()).sum()
}
