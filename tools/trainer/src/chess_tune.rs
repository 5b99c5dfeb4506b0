//! `chess-tune`: fits the evaluation's weights to games.

use std::path::PathBuf;

use fastrand::Rng;
use turnhall_search::chess::Features;

use crate::chess::fit::{self, Example};
use crate::chess::record::{self, Game};
use crate::chess::starting_weights::starting_weights;
use crate::chess::weights_file;
use crate::{Result, held_out};

#[derive(clap::Args)]
pub struct Options {
    /// Files from chess-games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// How many times to go through the positions
    #[arg(long, default_value_t = 20)]
    epochs: usize,
    /// How much of a position's target is its game's result, in per cent. The rest is its search's score
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u8).range(..=100))]
    result_share: u8,
    /// How hard weights are held to their untuned values, in billionths of the loss for a squared point
    #[arg(long, default_value_t = 2)]
    pull: u16,
    /// The source file to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let [training, held_out] = held_out::split(&options.games, record::read)?;
    let result_share = f32::from(options.result_share) / 100.0;
    let mut training: Vec<_> = training.iter().flat_map(|game| examples(game, result_share)).collect();
    let held_out: Vec<_> = held_out.iter().flat_map(|game| examples(game, 1.0)).collect();
    held_out::check_enough(&training, &held_out)?;
    let (start, pull) = (starting_weights(), f32::from(options.pull) * 1e-9);
    let tuned = fit::fit(&mut training, &start, options.epochs, pull, &mut Rng::with_seed(0));
    weights_file::write(&options.out, &tuned)?;
    for (name, examples) in [("fitted", &training), ("held out", &held_out)] {
        let (before, after) = (fit::error(examples, &start), fit::error(examples, &tuned));
        println!("{name}: {} positions, error {before:.5} -> {after:.5}", examples.len());
    }
    Ok(())
}

fn examples(game: &Game, result_share: f32) -> impl Iterator<Item = Example> {
    game.samples.iter().filter_map(move |sample| {
        let for_white = result_share * game.result + (1.0 - result_share) * fit::expected_result(sample.score as f32);
        Some(Example { features: Features::of(&sample.state)?, target: record::for_mover(&sample.state, for_white) })
    })
}
