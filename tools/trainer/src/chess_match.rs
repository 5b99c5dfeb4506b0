//! `chess-match`: shows whether tuning helped.

use std::path::PathBuf;

use fastrand::Rng;

use crate::Result;
use crate::chess::{play, weights_file};

#[derive(clap::Args)]
pub struct Options {
    /// The weights to judge, as chess-tune writes them
    weights: PathBuf,
    /// Their opponent's [default: the untuned ones]
    #[arg(long)]
    against: Option<PathBuf>,
    /// How many random openings to play, each with both colours
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    openings: u32,
    /// The nodes to search for each move
    #[arg(long, default_value_t = 1000)]
    nodes: u64,
    /// Chooses the openings
    #[arg(long)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let (ours, theirs) = (weights_file::read(Some(&options.weights))?, weights_file::read(options.against.as_deref())?);
    let mut rng = Rng::with_seed(options.seed);
    let mut results = Vec::new();
    for _ in 0..options.openings {
        let opening = play::opening(&theirs, &mut rng);
        results.push(play::game(opening.clone(), [&ours, &theirs], options.nodes, &mut rng)?.result);
        results.push(1.0 - play::game(opening, [&theirs, &ours], options.nodes, &mut rng)?.result);
    }
    let [won, drawn, lost] = [1.0, 0.5, 0.0].map(|kind| results.iter().filter(|&&result| result == kind).count());
    let score = 100.0 * results.iter().sum::<f32>() / results.len() as f32;
    println!("{won} won, {drawn} drawn, {lost} lost: {score:.1}%");
    Ok(())
}
