//! Texel tuning: gradient descent on how well the evaluation, read as a chance of winning, predicts the games.

use fastrand::Rng;
use turnhall_search::chess::terms::{self, Shape};
use turnhall_search::chess::{Features, Weights};

use crate::adam::Adam;

/// The lead that multiplies the odds of winning by e. Holding it fixed keeps a pawn near 100.
pub const SPREAD: f32 = 170.0;
const BATCH: usize = 2048;
/// The first step, in points.
const FIRST_STEP: f32 = 1.5;
/// How much harder neighbours in a term are held to each other than each is to its starting value.
const SMOOTHING: f32 = 6.0;

type Values = Vec<[f32; 2]>;

pub struct Example {
    pub features: Features,
    /// The mover's expected result.
    pub target: f32,
}

pub fn expected_result(score: f32) -> f32 {
    1.0 / (1.0 + (-score / SPREAD).exp())
}

/// The mean squared error.
pub fn error(examples: &[Example], weights: &Weights) -> f64 {
    let values = values(weights);
    let miss = |example: &Example| expected_result(evaluate(&example.features, &values).0) - example.target;
    examples.iter().map(|example| f64::from(miss(example)).powi(2)).sum::<f64>() / examples.len().max(1) as f64
}

/// Minimises cross-entropy with Adam. `pull` weighs each squared point by which a weight strays from `start`.
pub fn fit(examples: &mut [Example], start: &Weights, epochs: usize, pull: f32, rng: &mut Rng) -> Weights {
    let start = values(start);
    let (mut values, neighbours) = (start.clone(), neighbours());
    let mut adam = Adam::new(2 * terms::COUNT, FIRST_STEP, epochs * examples.len().div_ceil(BATCH));
    for _ in 0..epochs {
        rng.shuffle(examples);
        for batch in examples.chunks(BATCH) {
            let mut gradient = gradient(batch, &values);
            regularise(&mut gradient, &values, &start, &neighbours, pull);
            adam.descend(values.as_flattened_mut(), gradient.as_flattened());
        }
    }
    std::array::from_fn(|index| values[index].map(|value| value.round() as i16))
}

fn values(weights: &Weights) -> Values {
    weights.iter().map(|pair| pair.map(f32::from)).collect()
}

/// The score, and how fast it grows with the middlegame and endgame value of a weight that is counted once.
fn evaluate(features: &Features, values: &Values) -> (f32, [f32; 2]) {
    let shares = [features.middlegame, 1.0 - features.middlegame];
    let blend = |[middlegame, endgame]: [f32; 2]| middlegame * shares[0] + endgame * shares[1];
    let sum: f32 = features.counts.iter().map(|&(at, count)| blend(values[usize::from(at)]) * f32::from(count)).sum();
    let scale = features.scales[usize::from(sum <= 0.0)];
    (sum * scale, shares.map(|share| share * scale))
}

fn gradient(batch: &[Example], values: &Values) -> Values {
    let mut gradient = vec![[0.0; 2]; terms::COUNT];
    for example in batch {
        let (score, rates) = evaluate(&example.features, values);
        let miss = (expected_result(score) - example.target) / (SPREAD * BATCH as f32);
        for &(index, count) in &example.features.counts {
            for (slope, rate) in gradient[usize::from(index)].iter_mut().zip(rates) {
                *slope += miss * rate * f32::from(count);
            }
        }
    }
    gradient
}

/// Pulls weights towards their starting values, the large ones gently, and makes neighbours stray together.
fn regularise(gradient: &mut Values, values: &Values, start: &Values, neighbours: &[(usize, usize)], pull: f32) {
    for phase in 0..2 {
        let strayed = |index: usize| values[index][phase] - start[index][phase];
        for (index, slopes) in gradient.iter_mut().enumerate() {
            slopes[phase] += pull * strayed(index) / (1.0 + start[index][phase].abs() / 100.0).powi(2);
        }
        for &(one, other) in neighbours {
            let slope = SMOOTHING * pull * (strayed(one) - strayed(other));
            gradient[one][phase] += slope;
            gradient[other][phase] -= slope;
        }
    }
}

fn neighbours() -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for term in terms::ALL {
        let width = match term.shape {
            Shape::List(_) => continue,
            Shape::Curve(size) => size,
            Shape::HalfBoard => 4,
        };
        let along = (1..term.size()).filter(|offset| offset % width != 0).map(|offset| (offset - 1, offset));
        let across = (width..term.size()).map(|offset| (offset - width, offset));
        pairs.extend(along.chain(across).map(|(one, other)| (term.start + one, term.start + other)));
    }
    pairs
}

#[cfg(test)]
mod tests {
    use turnhall_search::chess::Engine;

    use super::*;
    use crate::chess::play;
    use crate::chess::starting_weights::starting_weights;

    #[test]
    fn the_tuner_and_the_engine_evaluate_alike() {
        let (weights, mut rng) = (starting_weights(), Rng::with_seed(1));
        let game = play::game(&weights, None, 200, &mut rng).unwrap();
        assert!(game.samples.len() > 10);
        for sample in game.samples {
            let Some(features) = Features::of(&sample.state) else { continue };
            let engine = Engine::new(&weights, None, 0).evaluate(&sample.state).unwrap();
            assert!((evaluate(&features, &values(&weights)).0 - engine as f32).abs() < 2.0, "{:?}", sample.state);
        }
    }
}
