//! An outside gomoku engine.

use std::time::Duration;

use turnhall_domain::grid::Grid;
use turnhall_engine::Point;

use super::process::{Process, Program, TIME_TO_START};
use super::{Player, Reply, number_after};
use crate::Result;
use crate::game::Game;
use crate::jobs::Conditions;

/// The protocol cannot say how long a line is, so this stands for the length in a command.
const LINE_LENGTH: &str = "{k}";

struct Gomocup {
    process: Process,
    grid: Grid,
    patience: Duration,
    knows_the_board: bool,
}

pub fn start(program: &Program, game: &Game, conditions: &Conditions) -> Result<Box<dyn Player>> {
    let grid = game.grid().filter(|grid| grid.players() == 2).ok_or("a Gomocup engine plays only grids for two")?;
    if grid.line_length() != 5 && !program.words.iter().any(|word| word.contains(LINE_LENGTH)) {
        return Err(format!("it would play five in a row; pass it the length with {LINE_LENGTH} in its command").into());
    }
    let words: Vec<_> =
        program.words.iter().map(|word| word.replace(LINE_LENGTH, &grid.line_length().to_string())).collect();
    let mut process = Process::start(&words, "END")?;
    let (width, height) = (grid.width(), grid.height());
    process.send(&if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") })?;
    process.wait_for(TIME_TO_START, |line| refusal(line).or(line.eq_ignore_ascii_case("OK").then_some(Ok(()))))??;
    let (time, unlimited) = (conditions.time.as_millis(), i32::MAX);
    process
        .send(&format!("INFO timeout_turn {time}\nINFO timeout_match 0\nINFO time_left {unlimited}\nINFO rule 0"))?;
    for (key, value) in &program.settings {
        process.send(&format!("INFO {key} {value}"))?;
    }
    let patience = conditions.time.saturating_add(conditions.grace);
    Ok(Box::new(Gomocup { process, grid, patience, knows_the_board: false }))
}

fn refusal<T>(line: &str) -> Option<Result<T>> {
    let word = line.split_whitespace().next()?.to_ascii_uppercase();
    ["ERROR", "UNKNOWN"].contains(&word.as_str()).then(|| Err(format!("it said {line:?}").into()))
}

impl Gomocup {
    /// Engines may forget what they have learnt at `BOARD`, so it is sent only once.
    fn request(&self, game: &Game) -> Result<String> {
        let Some(last) = game.moves.last() else { return Ok("BEGIN".into()) };
        if self.knows_the_board {
            return Ok(format!("TURN {}", Point::from_move(self.grid, last)?));
        }
        let mut request = String::from("BOARD\n");
        for (index, text) in game.moves.iter().enumerate() {
            let owner = if index % 2 == game.position.turn() { 1 } else { 2 };
            request += &format!("{},{owner}\n", Point::from_move(self.grid, text)?);
        }
        Ok(request + "DONE")
    }
}

impl Player for Gomocup {
    fn reply(&mut self, game: &Game, _seed: u64) -> Result<Reply> {
        self.process.send(&self.request(game)?)?;
        self.knows_the_board = true;
        let mut reply = Reply::default();
        let point: Point = self.process.wait_for(self.patience, |line| {
            reply.evaluation = number_after(line, "eval").or(reply.evaluation);
            reply.depth = number_after(line, "depth").or(reply.depth);
            reply.nodes = number_after(line, "nodes").or(reply.nodes);
            refusal(line).or_else(|| line.parse().ok().map(Ok))
        })??;
        Ok(Reply { text: point.to_move(self.grid)?, ..reply })
    }
}
