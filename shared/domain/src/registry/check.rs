use super::{AnyRules, Registry};
use crate::rules::Nonconformance;

/// Checks a game's rules, for a test to call. It plays the same random games every time.
///
/// It finds names that the server would refuse, positions and moves that do not read back, a game that is stuck
/// without an outcome, play that differs when it is repeated, and parsers that panic on bad input. Whether these are
/// the right rules for your game is for your own tests.
///
/// Of [`GeneralRules`](crate::rules::GeneralRules) it also requires that every mover has a move, and that a sampled state gives
/// the view and the legal moves that it came from. The last line of its message is then a transcript for
/// [`replay`](crate::rules::replay).
pub fn check<Kind>(rules: impl AnyRules<Kind>) -> Result<(), Nonconformance> {
    rules.check_play()?;
    Registry::standard().register(rules).map_err(|error| Nonconformance(error.to_string()))
}

#[cfg(test)]
mod tests {
    use crate::chess::Chess;
    use crate::grid::Grid;
    use crate::hearts::Hearts;
    use crate::registry::AnyRules;

    #[test]
    fn the_built_in_games_conform() {
        Chess.check_play().unwrap();
        Hearts.check_play().unwrap();
        for grid in [Grid::TIC_TAC_TOE, Grid::GOMOKU, Grid::from_dimensions("5x4-3-4p").unwrap()] {
            grid.check_play().unwrap();
        }
    }
}
