//! Where a match's games begin.

use std::path::PathBuf;

use fastrand::Rng;
use turnhall_domain::game_type::GameType;
use turnhall_domain::grid::Grid;
use turnhall_domain::rules::Rules;

use crate::game::Game;
use crate::{Result, files};

/// A mark further than this from the centre is as good as a pass.
const FURTHEST_RANDOM_MARK: usize = 3;

#[derive(clap::Args)]
pub struct Openings {
    /// A file with the moves of one opening on each line; they are played in order, and again from the top
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Add this many random moves to each opening, counting every side's
    #[arg(long, default_value_t = 0)]
    random_moves: usize,
}

impl Openings {
    /// That many openings, or else each one once.
    pub fn choose(&self, game_type: &GameType, count: Option<usize>, seed: u64) -> Result<Vec<Game>> {
        let listed = match &self.openings {
            Some(path) => files::read_lines(path, |line| Game::after(game_type, line))?,
            None => vec![Game::new(game_type.start())],
        };
        let mut rng = Rng::with_seed(seed);
        let chosen = listed.iter().cycle().take(count.unwrap_or(listed.len()));
        let lengthen = |game: &Game| {
            let longer = std::iter::successors(Some(game.clone()), |game| with_random_move(game, &mut rng));
            longer.take(self.random_moves.saturating_add(1)).last()
        };
        Ok(chosen.filter_map(lengthen).collect())
    }
}

/// Never a move that ends the game.
fn with_random_move(game: &Game, rng: &mut Rng) -> Option<Game> {
    let mut moves = game.position.legal_moves();
    rng.shuffle(&mut moves);
    if let Some(grid) = game.grid() {
        moves.sort_by_cached_key(|text| is_remote(grid, text));
    }
    moves.iter().find_map(|text| {
        let mut longer = game.clone();
        (longer.play(text).is_ok() && longer.outcome().is_none()).then_some(longer)
    })
}

fn is_remote(grid: Grid, text: &str) -> bool {
    grid.parse_move(&grid.start(), text).is_ok_and(|cell| {
        let (column, row) = (cell % grid.width(), cell / grid.width());
        column.abs_diff(grid.width() / 2).max(row.abs_diff(grid.height() / 2)) > FURTHEST_RANDOM_MARK
    })
}
