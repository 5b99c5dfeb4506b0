//! `turnhall replay`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};
use turnhall_domain::record::{self, Record};
use turnhall_domain::registry::Registry;

use crate::error::Result;
use crate::offline::Game;
use crate::screen::Screen;
use crate::{files, wording};

#[derive(clap::Args)]
pub struct Options {
    /// A PGN file or a move list; - is standard input
    file: PathBuf,
    /// Print a line of JSON for each game: gameType, moves, result and the final position
    #[arg(long)]
    json: bool,
}

/// Fails if any game is bad, after showing all the others.
pub fn run(options: &Options, registry: &Registry, screen: &mut Screen) -> Result<ExitCode> {
    let games = match options.file.as_os_str() == "-" {
        true => files::read_from(io::stdin(), Path::new("standard input"), registry)?,
        false => files::read(&options.file, registry)?,
    };
    let mut code = ExitCode::SUCCESS;
    for (game, number) in games.into_iter().zip(1..) {
        if let Ok(Record { warning: Some(warning), .. }) = &game {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
        match game {
            Ok(record) if options.json => screen.verbatim(to_json(&record))?,
            Ok(record) => show(record, number, screen)?,
            Err(bad_game) => {
                let _ = writeln!(io::stderr(), "error: {bad_game}");
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

fn to_json(record: &Record) -> Value {
    // As in the API, a whole score has no decimal point.
    let score = |&score: &f64| if score.fract() == 0.0 { json!(score as i64) } else { json!(score) };
    let result = record.result.as_ref();
    json!({
        "gameType": record.start.game_type().name(),
        "startPosition": record.start.text(),
        "moves": record.moves(),
        "result": result.map(|result| json!({"scores": Value::from_iter(result.scores.iter().map(score)), "reason": result.reason})),
        "position": record.position().text(),
        "names": record.names,
    })
}

fn show(record: Record, number: usize, screen: &mut Screen) -> Result {
    let game_type = record.start.game_type().clone();
    let players: Vec<_> =
        game_type.sides().iter().zip(&record.names).map(|(side, name)| wording::player(side, name)).collect();
    screen.line(format_args!("Game {number}: {}. {}", game_type.title(), players.join(" vs ")))?;
    let known = |wanted: &str| {
        let (_, value) = record.tags.iter().find(|(name, _)| name == wanted)?;
        Some(value.trim_end_matches(['?', '.'])).filter(|value| !value.is_empty())
    };
    let occasion: Vec<_> = ["Event", "Site", "Date"].into_iter().filter_map(known).collect();
    if !occasion.is_empty() {
        screen.line(occasion.join(", "))?;
    }
    if record.start.text() != game_type.start().text() {
        screen.line(format_args!("From {}", record.start.text()))?;
    }
    if !record.entries.is_empty() {
        screen.line(format_args!("\n{}", wording::wrapped(record::numbered_moves(&record))))?;
    }
    let game = Game::resume(record)?;
    game.draw(screen, false)?;
    let verdict = match game.outcome() {
        Some(outcome) => wording::result(&players, &outcome.scores, &outcome.reason),
        None => format!("Unfinished: {} to move.", players[game.position().turn()]),
    };
    Ok(screen.line(format_args!("{verdict}\n"))?)
}
