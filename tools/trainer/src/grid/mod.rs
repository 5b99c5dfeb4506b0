//! What the grid subcommands share.

pub mod fit;
pub mod record;

use turnhall_domain::grid::GridState;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::Rules;

use crate::Result;

pub fn start(game: &str) -> Result<GridState> {
    let position = Registry::standard().resolve(game)?.start();
    let state = position.state::<GridState>().filter(|state| state.grid().players() == 2);
    Ok(state.ok_or(format!("{game} is not a grid for two players"))?.clone())
}

pub fn after(state: &GridState, cell: usize) -> GridState {
    let mut next = state.clone();
    state.grid().play(&mut next, &cell);
    next
}
