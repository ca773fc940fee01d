//! A hidden Markov model over discrete symbols, fitted by Baum-Welch with Rabiner's scaling.

mod fitting;
#[cfg(test)]
mod tests;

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

impl Hmm {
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
    pub(super) fn posteriors(&self, sequence: &[u32]) -> Vec<f64> {
        let mut lattice = Lattice::default();
        self.forward(self.states(), sequence, &mut lattice);
        self.backward(self.states(), sequence, &mut lattice, &mut vec![0.0; self.transition.len()]);
        lattice.beliefs
    }

    /// The chance of each state at the step that follows a sequence.
    pub(super) fn next_state(&self, sequence: &[u32]) -> Vec<f64> {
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
