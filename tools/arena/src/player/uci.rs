//! An outside chess engine.

use std::time::Duration;

use turnhall_domain::chess::ChessState;

use super::process::{Process, Program, TIME_TO_START};
use super::{Player, Reply, number_after};
use crate::Result;
use crate::game::Game;
use crate::jobs::Conditions;

const MATE_SCORE: i32 = 100_000;

struct Uci {
    process: Process,
    time: Duration,
    grace: Duration,
}

pub fn start(program: &Program, game: &Game, conditions: &Conditions) -> Result<Box<dyn Player>> {
    game.position.state::<ChessState>().ok_or("a UCI engine plays only chess")?;
    let mut process = Process::start(&program.words, "quit")?;
    let mut declarations = Vec::new();
    process.send("uci")?;
    process.wait_for(TIME_TO_START, |line| {
        declarations.extend(line.strip_prefix("option name ").map(str::to_lowercase));
        (line == "uciok").then_some(())
    })?;
    for (name, value) in &program.settings {
        check_option(&declarations, name, value)?;
        process.send(&format!("setoption name {name} value {value}"))?;
    }
    process.send("ucinewgame\nisready")?;
    process.wait_for(TIME_TO_START, |line| (line == "readyok").then_some(()))?;
    Ok(Box::new(Uci { process, time: conditions.time, grace: conditions.grace }))
}

/// Engines ignore a bad option, and the match would then measure something else.
fn check_option(declarations: &[String], name: &str, value: &str) -> Result<()> {
    let prefix = format!("{} type ", name.to_lowercase());
    let kind = declarations.iter().find_map(|declaration| declaration.strip_prefix(&prefix));
    let kind = kind.ok_or_else(|| format!("it has no option {name}"))?;
    let fits = match number_after::<i64>(kind, "min").zip(number_after(kind, "max")) {
        Some((least, most)) => value.parse::<i64>().is_ok_and(|number| (least..=most).contains(&number)),
        None if kind.starts_with("check") => ["true", "false"].contains(&value),
        None if kind.starts_with("combo") => kind.split(" var ").any(|choice| choice.eq_ignore_ascii_case(value)),
        None => true,
    };
    if fits { Ok(()) } else { Err(format!("{value:?} does not fit its option {name} ({kind})").into()) }
}

impl Player for Uci {
    fn reply(&mut self, game: &Game, _seed: u64) -> Result<Reply> {
        let (start, moves, time) = (game.start.text(), game.moves.join(" "), self.time.as_millis().max(1));
        let moves = if moves.is_empty() { moves } else { format!(" moves {moves}") };
        self.process.send(&format!("position fen {start}{moves}\ngo movetime {time}"))?;
        let mut reply = Reply::default();
        reply.text = self.process.wait_for(self.time.saturating_add(self.grace), |line| {
            let mate = number_after(line, "mate").map(|moves: i32| if moves > 0 { MATE_SCORE } else { -MATE_SCORE });
            if let Some(evaluation) = number_after(line, "cp").or(mate) {
                reply.evaluation = Some(evaluation);
                reply.depth = number_after(line, "depth").filter(|_| mate.is_none());
                reply.nodes = number_after(line, "nodes");
            }
            Some(line.strip_prefix("bestmove")?.split_whitespace().next().unwrap_or_default().to_owned())
        })?;
        Ok(reply)
    }
}
