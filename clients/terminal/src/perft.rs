//! `turnhall perft`.

use turnhall_domain::game_type::perft;
use turnhall_domain::registry::Registry;

use crate::error::{Result, refused};
use crate::screen::Screen;

#[derive(clap::Args)]
pub struct Options {
    /// The position, such as a FEN [default: the standard start]
    #[arg(long)]
    position: Option<String>,
    /// How many moves deep to count
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// The game that the position belongs to
    #[arg(long, default_value = "chess")]
    game_type: String,
}

/// Prints the count after each first move, which shows where two generators differ, and then the total.
pub fn run(options: &Options, registry: &Registry, screen: &mut Screen) -> Result {
    let game_type = registry.resolve(&options.game_type).map_err(refused)?;
    if game_type.is_general() {
        return Err(refused(format!("{} is set up by chance, so it has no moves to count", game_type.name())));
    }
    let position = options.position.as_ref().map_or(Ok(game_type.start()), |text| game_type.position(text));
    let position = position.map_err(refused)?;
    let Some(remaining) = options.depth.checked_sub(1) else { return Ok(screen.line(perft(&position, 0))?) };
    let mut total = 0;
    for first_move in position.legal_moves() {
        let mut next = position.clone();
        next.play(&first_move).map_err(refused)?;
        let count = perft(&next, remaining);
        screen.line(format_args!("{first_move}: {count}"))?;
        total += count;
    }
    Ok(screen.line(total)?)
}
