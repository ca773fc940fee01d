//! A hidden Markov model over discrete symbols, fitted by Baum-Welch with Rabiner's scaling.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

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

/// The model. Each matrix is stored row by row, with one column a state.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Hmm {
    /// The chance that a sequence starts in each state.
    pub start: Vec<f64>,
    /// A row for the state that is left.
    pub transition: Vec<f64>,
    /// A row for each symbol, so that an observation reads adjacent numbers.
    pub emission: Vec<f64>,
}

/// Keeps what was never observed possible. The default is none, which is plain maximum likelihood.
#[derive(Default)]
pub struct Smoothing {
    /// Added to the count of each start and transition.
    pseudo_count: f64,
    /// The chance that any state emits each symbol regardless of its own habits.
    background: Vec<f64>,
}

impl Smoothing {
    const PSEUDO_COUNT: f64 = 0.5;
    const BACKGROUND_SHARE: f64 = 0.1;

    fn of(sequences: &[&[u32]], symbols: usize) -> Self {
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
    fn seeded(sequences: &[&[u32]], states: usize, smoothing: &Smoothing, seed: u64) -> Self {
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

    /// How many hidden states there are.
    pub fn states(&self) -> usize {
        self.start.len()
    }

    /// Takes one Baum-Welch step. Returns the log likelihood of the sequences before it.
    pub fn improve(&mut self, sequences: &[&[u32]], smoothing: &Smoothing) -> f64 {
        let states = self.states();
        let zeros = |like: &[f64]| vec![0.0; like.len()];
        let mut counts =
            Self { start: zeros(&self.start), transition: zeros(&self.transition), emission: zeros(&self.emission) };
        // With the number of states known to the compiler, the short inner loops are unrolled.
        macro_rules! unrolled {
            ($($known:literal)*) => {
                match states {
                    $($known => self.expect($known, sequences, &mut counts),)*
                    _ => self.expect(states, sequences, &mut counts),
                }
            };
        }
        let likelihood = unrolled!(2 3 4 5 6 7 8);
        counts.transition.iter_mut().zip(&self.transition).for_each(|(count, chance)| *count *= chance);
        for row in counts.transition.chunks_exact_mut(states).chain([&mut counts.start[..]]) {
            row.iter_mut().for_each(|count| *count += smoothing.pseudo_count);
        }
        *self = Self::from_counts(counts, smoothing);
        likelihood
    }

    /// Adds up the expected counts, and returns the log likelihood.
    #[inline(always)]
    fn expect(&self, states: usize, sequences: &[&[u32]], counts: &mut Self) -> f64 {
        let (mut lattice, mut likelihood) = (Lattice::default(), 0.0);
        for sequence in sequences {
            likelihood += self.forward(states, sequence, &mut lattice);
            self.backward(states, sequence, &mut lattice, &mut counts.transition);
            add_scaled(&mut counts.start, &lattice.beliefs, 1.0);
            for (step, symbol) in sequence.iter().enumerate() {
                add_scaled(
                    row_mut(&mut counts.emission, *symbol as usize, states),
                    row(&lattice.beliefs, step, states),
                    1.0,
                );
            }
        }
        likelihood
    }

    fn from_counts(mut counts: Self, smoothing: &Smoothing) -> Self {
        let states = counts.states();
        for row in counts.transition.chunks_exact_mut(states).chain([&mut counts.start[..]]) {
            normalise(row);
        }
        let mut totals = vec![f64::MIN_POSITIVE; states];
        counts.emission.chunks_exact(states).for_each(|row| add_scaled(&mut totals, row, 1.0));
        let own_share = 1.0 - smoothing.background.iter().sum::<f64>();
        for (symbol, row) in counts.emission.chunks_exact_mut(states).enumerate() {
            let background = smoothing.background.get(symbol).unwrap_or(&0.0);
            row.iter_mut().zip(&totals).for_each(|(count, total)| *count = own_share * *count / total + background);
        }
        counts
    }

    /// The natural log of the chance of a sequence.
    pub fn log_likelihood(&self, sequence: &[u32]) -> f64 {
        self.forward(self.states(), sequence, &mut Lattice::default())
    }

    /// For each observation, the chance of each state given the whole sequence.
    pub fn posteriors(&self, sequence: &[u32]) -> Vec<f64> {
        let mut lattice = Lattice::default();
        self.forward(self.states(), sequence, &mut lattice);
        self.backward(self.states(), sequence, &mut lattice, &mut vec![0.0; self.transition.len()]);
        lattice.beliefs
    }

    /// The chance of each state at the step that follows a sequence.
    pub fn next_state(&self, sequence: &[u32]) -> Vec<f64> {
        let mut lattice = Lattice::default();
        self.forward(self.states(), sequence, &mut lattice);
        let mut next = vec![0.0; self.states()];
        self.predict(self.states(), &lattice.beliefs, &mut next);
        next
    }

    /// Adds to `next` the chances of the states that follow the last of `beliefs`.
    #[inline(always)]
    fn predict(&self, states: usize, beliefs: &[f64], next: &mut [f64]) {
        let Some(last) = beliefs.len().checked_sub(states) else { return next.copy_from_slice(&self.start) };
        for (state, belief) in beliefs[last..][..states].iter().enumerate() {
            add_scaled(next, row(&self.transition, state, states), *belief);
        }
    }

    /// Fills the lattice with the belief after each observation. Normalising every step prevents underflow.
    #[inline(always)]
    fn forward(&self, states: usize, sequence: &[u32], lattice: &mut Lattice) -> f64 {
        lattice.scales.clear();
        lattice.beliefs.clear();
        lattice.beliefs.resize(sequence.len() * states, 0.0);
        for (step, symbol) in sequence.iter().enumerate() {
            let (earlier, later) = lattice.beliefs.split_at_mut(step * states);
            let (belief, emissions) = (&mut later[..states], row(&self.emission, *symbol as usize, states));
            self.predict(states, earlier, belief);
            belief.iter_mut().zip(emissions).for_each(|(belief, emission)| *belief *= emission);
            lattice.scales.push(normalise(belief));
        }
        lattice.scales.iter().map(|scale| scale.ln()).sum()
    }

    /// Turns the forward beliefs into posteriors. Adds to `flows` each transition's expected count over its chance.
    #[inline(always)]
    fn backward(&self, states: usize, sequence: &[u32], lattice: &mut Lattice, flows: &mut [f64]) {
        let (mut future, mut arriving) = (vec![1.0; states], vec![0.0; states]);
        for step in (1..sequence.len()).rev() {
            let (unscale, emissions) =
                (lattice.scales[step].recip(), row(&self.emission, sequence[step] as usize, states));
            for state in 0..states {
                arriving[state] = future[state] * emissions[state] * unscale;
            }
            for (state, belief) in row_mut(&mut lattice.beliefs, step - 1, states).iter_mut().enumerate() {
                add_scaled(row_mut(flows, state, states), &arriving, *belief);
                let chances = row(&self.transition, state, states).iter();
                future[state] = chances.zip(&arriving).map(|(chance, arriving)| chance * arriving).sum();
                *belief *= future[state];
            }
        }
    }
}

#[derive(Default)]
struct Lattice {
    beliefs: Vec<f64>,
    scales: Vec<f64>,
}

fn observations(sequences: &[&[u32]]) -> usize {
    sequences.iter().map(|sequence| sequence.len()).sum()
}

#[inline(always)]
fn row(matrix: &[f64], at: usize, width: usize) -> &[f64] {
    &matrix[at * width..][..width]
}

#[inline(always)]
fn row_mut(matrix: &mut [f64], at: usize, width: usize) -> &mut [f64] {
    &mut matrix[at * width..][..width]
}

#[inline(always)]
fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// Scales values to a sum of one, and returns their earlier sum.
#[inline(always)]
pub(super) fn normalise(values: &mut [f64]) -> f64 {
    let total = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let factor = total.recip();
    values.iter_mut().for_each(|value| *value *= factor);
    total
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Stays with one of `tasks` for a while, each having five symbols of its own.
    fn simulate(tasks: u32, length: usize, seed: u64) -> Vec<u32> {
        let (mut chance, mut task) = (StdRng::seed_from_u64(seed), 0);
        let step = |_| {
            if chance.random_bool(0.1) {
                task = chance.random_range(0..tasks);
            }
            task * 5 + chance.random_range(0..5)
        };
        (0..length).map(step).collect()
    }

    #[test]
    fn the_number_of_states_comes_from_the_data() {
        for (tasks, seed) in (1..=5).cartesian_product(0..3) {
            let model = Hmm::fit(&[&simulate(tasks, 900, seed)], tasks as usize * 5);
            assert_eq!(model.states(), tasks as usize, "seed {seed}");
        }
    }

    #[test]
    fn likelihood_and_posteriors_equal_the_sum_over_every_path() {
        let model = Hmm::fit(&[&simulate(3, 300, 1)], 15);
        let (sequence, states) = ([0, 7, 8, 14, 2], model.states());
        let chance = |path: &Vec<usize>| {
            let moves: f64 = path.windows(2).map(|pair| model.transition[pair[0] * states + pair[1]]).product();
            let emitted: f64 = path
                .iter()
                .zip(sequence)
                .map(|(state, symbol)| model.emission[symbol as usize * states + state])
                .product();
            model.start[path[0]] * moves * emitted
        };
        let paths = sequence.iter().map(|_| 0..states).multi_cartesian_product().collect_vec();
        let total: f64 = paths.iter().map(chance).sum();
        assert!((model.log_likelihood(&sequence) - total.ln()).abs() < 1e-9);
        for (at, posterior) in model.posteriors(&sequence).into_iter().enumerate() {
            let through: f64 = paths.iter().filter(|path| path[at / states] == at % states).map(chance).sum();
            assert!((posterior - through / total).abs() < 1e-9);
        }
    }

    #[test]
    fn each_step_raises_the_likelihood_of_a_sequence_far_too_long_for_unscaled_sums() {
        let sequence = simulate(3, 50_000, 2);
        let mut model = Hmm::seeded(&[&sequence], 3, &Smoothing::of(&[&sequence], 15), 0);
        let likelihoods = (0..10).map(|_| model.improve(&[&sequence], &Smoothing::default())).collect_vec();
        assert!(likelihoods.iter().all(|likelihood| likelihood.is_finite()));
        assert!(likelihoods.windows(2).all(|pair| pair[1] >= pair[0] - 1e-6), "{likelihoods:?}");
    }

    #[test]
    fn one_observation_gives_one_state() {
        assert_eq!(Hmm::fit(&[&[0]], 1).next_state(&[0]), [1.0]);
    }
}
