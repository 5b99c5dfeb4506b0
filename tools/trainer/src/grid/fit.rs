//! Fits weights so that, among some options, the chosen one tends to have the highest sum.

use fastrand::Rng;

use crate::adam::Adam;

const BATCH: usize = 256;
/// The lead of one option's sum that multiplies its odds by e.
pub type Spread = f32;

/// Indices into the weights, each with how often it counts.
pub type Counts = Vec<(u8, i16)>;

/// Each option, and the chance that it should be given.
pub type Example = Vec<(Counts, f32)>;

/// Minimises cross-entropy from nothing. `pull` weighs each weight's square, in spreads, which keeps rare ones small.
pub fn fit(examples: &mut [Example], weights: usize, spread: Spread, epochs: usize, pull: f32) -> Vec<f32> {
    let (mut values, mut rng) = (vec![0.0; weights], Rng::with_seed(0));
    let mut adam = Adam::new(weights, 0.01, epochs * examples.len().div_ceil(BATCH));
    for _ in 0..epochs {
        rng.shuffle(examples);
        for batch in examples.chunks(BATCH) {
            let mut slopes: Vec<_> = values.iter().map(|value| pull * value).collect();
            for example in batch {
                for ((counts, target), chance) in example.iter().zip(chances(example, &values, 1.0)) {
                    for &(index, count) in counts {
                        slopes[usize::from(index)] += (chance - target) * f32::from(count) / BATCH as f32;
                    }
                }
            }
            adam.descend(&mut values, &slopes);
        }
    }
    values.iter().map(|value| value * spread).collect()
}

/// The mean cross-entropy.
pub fn error(examples: &[Example], values: &[f32], spread: Spread) -> f32 {
    let surprise = |example: &Example| -> f32 {
        let chances = chances(example, values, spread);
        example.iter().zip(chances).map(|((_, target), chance)| -target * chance.max(1e-9).ln()).sum()
    };
    examples.iter().map(surprise).sum::<f32>() / examples.len() as f32
}

fn chances(example: &Example, values: &[f32], spread: Spread) -> Vec<f32> {
    let sum =
        |counts: &Counts| counts.iter().map(|&(at, count)| values[usize::from(at)] * f32::from(count)).sum::<f32>();
    let sums: Vec<_> = example.iter().map(|(counts, _)| sum(counts) / spread).collect();
    let highest = sums.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<_> = sums.iter().map(|sum| (sum - highest).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_in_the_examples_are_recovered() {
        let mut examples = vec![vec![(vec![(0, 2)], 0.8), (vec![], 0.2)]; 2 * BATCH];
        let weight = fit(&mut examples, 1, 100.0, 300, 0.0)[0];
        assert!((2.0 * weight - 100.0 * 4_f32.ln()).abs() < 1.0, "{weight}");
    }
}
