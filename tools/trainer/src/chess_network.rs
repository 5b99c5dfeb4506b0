//! `chess-network`: trains the network that `hard` adds to the evaluation's weights.

use std::path::PathBuf;

use fastrand::Rng;
use turnhall_search::chess::Engine;

use crate::chess::network::{Example, Model};
use crate::chess::{record, weights_file};
use crate::{Result, files, held_out};

#[derive(clap::Args)]
pub struct Options {
    /// Files from chess-games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The weights that it will be added to, as chess-tune writes them [default: the untuned ones]
    #[arg(long)]
    weights: Option<PathBuf>,
    /// How many times to go through the positions
    #[arg(long, default_value_t = 6)]
    epochs: usize,
    /// How much of a position's target is the next position's, in per cent. The rest is its search's score
    #[arg(long, default_value_t = 80, value_parser = clap::value_parser!(u8).range(..=100))]
    later_share: u8,
    /// The file to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let mut engine = Engine::new(&weights_file::read(options.weights.as_deref())?, None, 0);
    let (mut training, mut held_out) = (Vec::new(), Vec::new());
    let shares = [f32::from(options.later_share) / 100.0, 1.0];
    // One file at a time, since a position takes more memory than its inputs.
    for path in options.games.chunks(1) {
        let parts = held_out::split(path, record::read)?;
        for ((games, examples), share) in parts.iter().zip([&mut training, &mut held_out]).zip(shares) {
            let positions = games.iter().flat_map(|game| game.targets(share));
            examples.extend(
                positions.filter_map(|(state, target)| Some(Example { inputs: engine.inputs(state)?, target })),
            );
        }
    }
    held_out::check_enough(&training, &held_out)?;
    let mut rng = Rng::with_seed(0);
    let mut model = Model::new(&mut rng);
    let before = [model.error(&training), model.error(&held_out)];
    model.fit(&mut training, options.epochs, &mut rng);
    files::write(&options.out, model.bytes())?;
    for ((name, examples), before) in [("fitted", &training), ("held out", &held_out)].into_iter().zip(before) {
        println!("{name}: {} positions, error {before:.5} -> {:.5}", examples.len(), model.error(examples));
    }
    Ok(())
}
