//! `grid-games`: gomoku self-play, for the tuner to learn from.

use std::path::PathBuf;

use fastrand::Rng;
use turnhall_domain::grid::GridState;
use turnhall_domain::rules::Rules;
use turnhall_search::grid::training::search;

use crate::grid::record::GAME;
use crate::grid::{after, start};
use crate::{Result, files};

/// An opening that scores more for either side is drawn again.
const MOST_IMBALANCE: i32 = 150;
/// A game this long has little room left, and counts as a draw.
const MOST_MOVES: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    /// How many games to play
    #[arg(long)]
    games: usize,
    /// The nodes to search for each move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// Chooses the openings
    #[arg(long)]
    seed: u64,
    /// The file to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let mut rng = Rng::with_seed(options.seed);
    let games: Vec<_> = (0..options.games).map(|_| game(options.nodes, &mut rng)).collect::<Result<_>>()?;
    files::write(&options.out, games.concat())?;
    println!("{} games, {} positions", games.len(), games.concat().matches(':').count());
    Ok(())
}

fn game(nodes: u64, rng: &mut Rng) -> Result<String> {
    let ((mut state, mut fields), mut result) = (opening(nodes, rng)?, 0.5);
    while let Some(answer) = search(&state, rng.u64(..), nodes).filter(|_| fields.len() < MOST_MOVES) {
        fields.push(format!("{}:{}", answer.best_move, answer.evaluation));
        if let Some(moves) = answer.win_in {
            result = f32::from((moves > 0) == (state.grid().turn(&state) == 0));
            break;
        }
        state = after(&state, state.grid().parse_move(&state, &answer.best_move)?);
    }
    Ok(format!("{result} {}\n", fields.join(" ")))
}

/// A few random marks close together, anywhere on the board.
fn opening(nodes: u64, rng: &mut Rng) -> Result<(GridState, Vec<String>)> {
    loop {
        let mut state = start(GAME)?;
        let (grid, side) = (state.grid(), rng.usize(4..=7));
        let corner = rng.usize(..=grid.height() - side) * grid.width() + rng.usize(..=grid.width() - side);
        let mut cells: Vec<_> =
            (0..side * side).map(|index| corner + index / side * grid.width() + index % side).collect();
        rng.shuffle(&mut cells);
        cells.truncate(rng.usize(2..=7));
        for cell in &cells {
            grid.play(&mut state, cell);
        }
        if search(&state, 0, nodes).is_some_and(|answer| answer.evaluation.abs() <= MOST_IMBALANCE) {
            return Ok((state, cells.iter().map(|cell| grid.format_move(cell)).collect()));
        }
    }
}
