//! `grid-tune`: fits each pattern's worth to the games' results, and its promise to the moves that were chosen.

use std::collections::BTreeMap;
use std::path::PathBuf;

use turnhall_search::grid::training::{CellFeatures, WORTH_PER_POINT, describe, feature_names};

use crate::grid::fit::{self, Counts, Example, Spread};
use crate::grid::record::{self, Sample};
use crate::{Result, files, held_out};

/// In points of a score.
const SCORE_SPREAD: Spread = 200.0;
const PROMISE_SPREAD: Spread = 30.0;
/// How much of a position's target is its game's result. The rest is its search's score.
const RESULT_SHARE: f32 = 0.4;
/// The first features are those of lines with no mark yet. Their number says more of the board's size than of who leads.
const UNMARKED: usize = 2;

#[derive(clap::Args)]
pub struct Options {
    /// Files from grid-games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The source file to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let (mut results, mut choices) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for (part, games) in held_out::split(&options.games, record::read)?.iter().enumerate() {
        for (sample, cells) in games.iter().flatten().filter_map(|sample| Some((sample, describe(&sample.state)?))) {
            results[part].push(result_example(sample, &cells));
            choices[part].extend(choice_example(sample, &cells));
        }
    }
    let worth = tune("worth", results, SCORE_SPREAD * WORTH_PER_POINT as f32, 60, 2e-3)?;
    let promise = tune("promise", choices, PROMISE_SPREAD, 8, 1e-4)?;
    let row = |(index, name): (usize, &String)| {
        let [worth, promise] =
            [&worth, &promise].map(|values| [0, 1].map(|role| values[2 * index + role].round() as i16));
        format!("    // {name}\n    Weight {{ worth: {worth:?}, promise: {promise:?} }},\n")
    };
    let rows: String = feature_names().iter().enumerate().map(row).collect();
    let head = "//! Written by `turnhall-trainer grid-tune`.\n\nuse super::features::{FEATURES, Weight};\n\n";
    files::write(&options.out, format!("{head}pub(super) const WEIGHTS: [Weight; FEATURES] = [\n{rows}];\n"))
}

fn tune(name: &str, examples: [Vec<Example>; 2], spread: Spread, epochs: usize, pull: f32) -> Result<Vec<f32>> {
    let [mut fitted, held_out] = examples;
    held_out::check_enough(&fitted, &held_out)?;
    let values = fit::fit(&mut fitted, 2 * feature_names().len(), spread, epochs, pull);
    let [before, after] = [&vec![0.0; values.len()], &values].map(|values| fit::error(&held_out, values, spread));
    println!("{name}: {} positions, held-out error {before:.4} -> {after:.4}", fitted.len());
    Ok(values)
}

/// The mover wins, or else loses.
fn result_example(sample: &Sample, cells: &[CellFeatures]) -> Example {
    let signed = |(index, role)| (index >= UNMARKED).then_some((index, role, if role == 0 { 1 } else { -1 }));
    let expected = 1.0 / (1.0 + (-sample.score as f32 / SCORE_SPREAD).exp());
    let target = RESULT_SHARE * sample.result + (1.0 - RESULT_SHARE) * expected;
    vec![(count(cells.iter().flat_map(features).filter_map(signed)), target), (Counts::new(), 1.0 - target)]
}

/// `None` where every move loses, so that the choice means little.
fn choice_example(sample: &Sample, cells: &[CellFeatures]) -> Option<Example> {
    let option =
        |cell| (count(features(cell).map(|(index, role)| (index, role, 1))), f32::from(cell.cell == sample.best_move));
    let options: Example = cells.iter().filter(|cell| cell.is_candidate).map(option).collect();
    (options.iter().any(|&(_, chance)| chance > 0.0) && sample.score as f32 > -5.0 * SCORE_SPREAD).then_some(options)
}

/// Each with its role: 0 for the mover's.
fn features(cell: &CellFeatures) -> impl Iterator<Item = (usize, usize)> {
    (0..2).flat_map(|role| cell.features[role].iter().map(move |&index| (index, role)))
}

fn count(features: impl Iterator<Item = (usize, usize, i16)>) -> Counts {
    let mut counts = BTreeMap::new();
    for (index, role, count) in features {
        *counts.entry((2 * index + role) as u8).or_default() += count;
    }
    counts.into_iter().collect()
}
