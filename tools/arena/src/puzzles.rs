//! The `puzzles` subcommand.

use std::path::PathBuf;

use crate::adjudication::Adjudication;
use crate::game::Game;
use crate::jobs::Conditions;
use crate::player::Spec;
use crate::{Result, files, referee, report};

#[derive(clap::Args)]
pub struct Options {
    /// A tab-separated file with the columns id and moves, after which the side to move wins
    file: PathBuf,
    /// The player that tries to hold each position
    #[arg(long)]
    defender: Spec,
    /// The player that is tested
    #[arg(long, default_value = "hard")]
    player: Spec,
    /// A puzzle is missed unless it is won within this many moves, counting both sides'
    #[arg(long, default_value_t = 80)]
    most_moves: usize,
    #[command(flatten)]
    conditions: Conditions,
}

pub fn run(Options { file, defender, player, most_moves, conditions }: &Options) -> Result<Vec<String>> {
    let gomoku = crate::game_type("gomoku")?;
    let read = |[id, moves]: [&str; 2]| Ok((id.to_owned(), Game::after(&gomoku, moves)?));
    let puzzles = files::read_table(file, ["id", "moves"], read)?;
    let limit = Adjudication { most_moves: Some(*most_moves), ..Adjudication::default() };
    let games = conditions.run(
        &puzzles,
        |(_, game), seed| {
            referee::play(game, &player.facing(defender, game.position.turn(), 2), conditions, &limit, seed)
        },
        |(id, _), played| Ok(format!("{id}: {}", played.summary())),
    )?;

    let (mut lines, mut turns) = (Vec::new(), Vec::new());
    for ((id, puzzle), played) in puzzles.iter().zip(&games) {
        let attacker = puzzle.position.turn();
        turns.extend(played.turns.iter().filter(|turn| turn.seat == attacker));
        // A forfeit proves nothing about the attack.
        if played.outcome.scores[attacker] < 1.0 || played.forfeit.is_some() {
            lines.push(format!("Missed {id}: {}", played.summary()));
        }
    }
    lines.push(format!("Won {} of {}", puzzles.len() - lines.len(), puzzles.len()));
    lines.push(report::effort(player, &turns));
    lines.extend(report::forfeits(games.iter()));
    Ok(lines)
}
