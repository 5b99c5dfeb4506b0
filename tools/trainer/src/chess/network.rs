//! Trains the network: gradient descent on what the sum of weights misses, in floating point.

use fastrand::Rng;
use multiversion::multiversion;
use turnhall_search::chess::Inputs;
use turnhall_search::chess::network::{FULLY_ON, HIDDEN, OUTPUT_GRAIN, PLACEMENTS, TERMS};

use super::fit::{SPREAD, expected_result};
use crate::adam::Adam;

const BATCH: usize = 8192;
const FIRST_STEP: f32 = 0.003;
/// The share of each weight that the first step takes away, which keeps the network from learning games by heart.
const DECAY: f32 = 0.002;
/// Where the output weights start among the rows.
const OUTPUTS: usize = PLACEMENTS + 2 * TERMS;
const ROWS: usize = OUTPUTS + 4;
/// Keeps the engine's whole numbers from overflowing.
const MOST_WEIGHT: f32 = 2.0;

type Row = [f32; HIDDEN];

pub struct Example {
    pub inputs: Inputs,
    /// The mover's expected result.
    pub target: f32,
}

/// The weights, in the order of the engine's file. A hidden unit is fully on at 1, and an output of 1 is worth `SPREAD`.
pub struct Model(Vec<Row>);

impl Model {
    /// One that adds nothing yet.
    pub fn new(rng: &mut Rng) -> Self {
        let mut rows = vec![[0.0; HIDDEN]; ROWS];
        rows[..OUTPUTS].as_flattened_mut().fill_with(|| 0.05 * (rng.f32() - 0.45));
        Self(rows)
    }

    /// Minimises cross-entropy with Adam.
    pub fn fit(&mut self, examples: &mut [Example], epochs: usize, rng: &mut Rng) {
        let steps = epochs * examples.len().div_ceil(BATCH);
        let (mut adam, mut step) = (Adam::new(ROWS * HIDDEN, FIRST_STEP, steps), 0);
        for _ in 0..epochs {
            rng.shuffle(examples);
            for batch in examples.chunks(BATCH) {
                let slopes = gradient(&self.0, batch);
                adam.descend(self.0.as_flattened_mut(), slopes.as_flattened());
                let kept = 1.0 - DECAY * (1.0 - step as f32 / steps as f32);
                for weight in self.0.as_flattened_mut() {
                    *weight = (*weight * kept).clamp(-MOST_WEIGHT, MOST_WEIGHT);
                }
                step += 1;
            }
        }
    }

    /// The mean squared error.
    pub fn error(&self, examples: &[Example]) -> f64 {
        let miss = |example: &Example| expected_result(forward(&self.0, &example.inputs).score) - example.target;
        examples.iter().map(|example| f64::from(miss(example)).powi(2)).sum::<f64>() / examples.len().max(1) as f64
    }

    /// As the engine reads it.
    pub fn bytes(&self) -> Vec<u8> {
        let unit = |row| if row < OUTPUTS { f32::from(FULLY_ON) } else { SPREAD * f32::from(OUTPUT_GRAIN) };
        let numbers =
            self.0.iter().enumerate().flat_map(|(row, weights)| weights.map(|it| (it * unit(row)).round() as i16));
        numbers.flat_map(i16::to_le_bytes).collect()
    }
}

/// One position's way through the network. Each pair has the mover first.
struct Pass {
    /// Clipped, and not yet squared.
    units: [Row; 2],
    /// The output weights for this phase.
    outputs: [Row; 2],
    scale: f32,
    score: f32,
}

#[inline(always)]
fn forward(rows: &[Row], inputs: &Inputs) -> Pass {
    let (mut units, mut outputs, mut products) = ([[0.0; HIDDEN]; 2], [[0.0; HIDDEN]; 2], [0.0; HIDDEN]);
    for side in 0..2 {
        let mut sums = [0.0; HIDDEN];
        for_each_input(
            inputs,
            side,
            #[inline(always)]
            |row, count| add(&mut sums, &rows[row], count),
        );
        add(&mut outputs[side], &rows[OUTPUTS + side], inputs.middlegame);
        add(&mut outputs[side], &rows[OUTPUTS + 2 + side], 1.0 - inputs.middlegame);
        for unit in 0..HIDDEN {
            units[side][unit] = sums[unit].clamp(0.0, 1.0);
            products[unit] += units[side][unit] * units[side][unit] * outputs[side][unit];
        }
    }
    let lead = inputs.lead + SPREAD * products.iter().sum::<f32>();
    let scale = inputs.scales[usize::from(lead <= 0.0)];
    Pass { units, outputs, scale, score: lead * scale }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn gradient(rows: &[Row], batch: &[Example]) -> Vec<Row> {
    let mut slopes = vec![[0.0; HIDDEN]; ROWS];
    for Example { inputs, target } in batch {
        let Pass { units, outputs, scale, score } = forward(rows, inputs);
        let miss = (expected_result(score) - target) * scale / BATCH as f32;
        for side in 0..2 {
            let (mut squares, mut rates) = ([0.0; HIDDEN], [0.0; HIDDEN]);
            for (unit, &value) in units[side].iter().enumerate() {
                squares[unit] = value * value;
                rates[unit] = if value < 1.0 { 2.0 * value } else { 0.0 } * outputs[side][unit] * miss;
            }
            add(&mut slopes[OUTPUTS + side], &squares, miss * inputs.middlegame);
            add(&mut slopes[OUTPUTS + 2 + side], &squares, miss * (1.0 - inputs.middlegame));
            for_each_input(
                inputs,
                side,
                #[inline(always)]
                |row, count| add(&mut slopes[row], &rates, count),
            );
        }
    }
    slopes
}

/// Visits the row of each input to one side's layer, with its count.
#[inline(always)]
fn for_each_input(inputs: &Inputs, side: usize, mut visit: impl FnMut(usize, f32)) {
    for placement in &inputs.placements {
        visit(placement[side].into(), 1.0);
    }
    for (owner, terms) in inputs.terms.iter().enumerate() {
        for &(term, count) in terms {
            visit(PLACEMENTS + 2 * usize::from(term) + (owner ^ side), count.into());
        }
    }
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row, times: f32) {
    for (sum, value) in sums.iter_mut().zip(row) {
        *sum += value * times;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use turnhall_search::chess::Engine;
    use turnhall_search::chess::network::Network;

    use super::*;
    use crate::chess::play;
    use crate::chess::starting_weights::starting_weights;

    #[test]
    fn the_trainer_and_the_engine_evaluate_alike_from_one_position_to_the_next() {
        let (weights, mut rng) = (starting_weights(), Rng::with_seed(1));
        let mut model = Model::new(&mut rng);
        model.0[OUTPUTS..].as_flattened_mut().fill_with(|| rng.f32() - 0.5);
        let network = Arc::new(Network::from_bytes(&model.bytes()).unwrap());
        let (mut plain, mut engine) = (Engine::new(&weights, None, 0), Engine::new(&weights, Some(network), 0));
        let mut most_added = 0;
        for sample in (0..3).flat_map(|_| play::game(&weights, None, 200, &mut rng).unwrap().samples) {
            let Some(inputs) = plain.inputs(&sample.state) else { continue };
            let score = engine.evaluate(&sample.state).unwrap();
            assert!((forward(&model.0, &inputs).score - score as f32).abs() < 6.0, "{:?}", sample.state);
            most_added = most_added.max((score - plain.evaluate(&sample.state).unwrap()).abs());
        }
        assert!(most_added > 30, "{most_added}");
    }
}
