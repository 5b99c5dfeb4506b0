//! `chess-games`: self-play, for the tuner to learn from.

use std::path::PathBuf;

use fastrand::Rng;

use crate::chess::{play, weights_file};
use crate::{Result, files};

#[derive(clap::Args)]
pub struct Options {
    /// The weights to play with, as chess-tune writes them [default: the untuned ones]
    #[arg(long)]
    weights: Option<PathBuf>,
    /// The network to add to them, as chess-network writes it [default: none]
    #[arg(long)]
    network: Option<PathBuf>,
    /// How many games to play
    #[arg(long)]
    games: usize,
    /// The nodes to search for each move
    #[arg(long, default_value_t = 1000)]
    nodes: u64,
    /// Chooses the openings
    #[arg(long)]
    seed: u64,
    /// The file to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let weights = weights_file::read(options.weights.as_deref())?;
    let network = files::read_network(options.network.as_deref())?;
    let mut rng = Rng::with_seed(options.seed);
    let (mut text, mut positions) = (String::new(), 0);
    for _ in 0..options.games {
        let game = play::game(&weights, network.as_ref(), options.nodes, &mut rng)?;
        positions += game.samples.len();
        text += &game.line();
    }
    files::write(&options.out, &text)?;
    println!("{} games, {positions} positions", options.games);
    Ok(())
}
