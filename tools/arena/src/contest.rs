//! The `match` subcommand.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use turnhall_domain::game_type::GameType;

use crate::adjudication::Adjudication;
use crate::jobs::Conditions;
use crate::openings::Openings;
use crate::player::Spec;
use crate::{Result, referee, report};

#[derive(clap::Args)]
pub struct Options {
    /// The game type, such as chess, gomoku or mnk-9x9-4-3p
    #[arg(value_parser = crate::game_type)]
    game: GameType,
    /// The player whose results are reported
    player: Spec,
    /// The player in every other seat
    opponent: Spec,
    /// A multiple of the number of seats [default: each opening once from each seat]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: Option<u32>,
    /// Add each game to this file as it ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    openings: Openings,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    adjudication: Adjudication,
}

pub fn run(options: &Options) -> Result<Vec<String>> {
    let Options { game, player, opponent, conditions, adjudication, .. } = options;
    let (seats, games) = (game.sides().len(), options.games.map(|games| games as usize));
    if games.is_some_and(|games| games % seats != 0) {
        return Err(format!("--games must be a multiple of {seats}, as each opening is played from each seat").into());
    }
    let openings = options.openings.choose(game, games.map(|games| games / seats), conditions.seed)?;
    let open = |path: &PathBuf| {
        let file = File::options().create(true).append(true).open(path);
        file.map_err(|error| format!("cannot write {}: {error}", path.display()))
    };
    let mut file = options.save.as_ref().map(open).transpose()?;

    let tasks: Vec<_> = openings.iter().flat_map(|opening| (0..seats).map(move |seat| (opening, seat))).collect();
    let mut points = 0.0;
    let played = conditions.run(
        &tasks,
        |&(opening, own), seed| {
            referee::play(opening, &player.facing(opponent, own, seats), conditions, adjudication, seed)
        },
        |&(_, own), played| {
            if let Some(file) = &mut file {
                file.write_all(played.saved().as_bytes())?;
            }
            points += played.outcome.scores[own];
            Ok(format!("{}; {points} so far", played.summary()))
        },
    )?;
    let games: Vec<_> = tasks.iter().map(|&(_, seat)| seat).zip(&played).collect();
    Ok(report::of_match(game, [player, opponent], &games))
}
