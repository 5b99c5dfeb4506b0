//! A general game with no server. It has no undo and no file, since both would give secrets away.

use std::time::{Duration, Instant};

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::{GameType, Position};
use turnhall_domain::rules::Random;
use turnhall_search::search_observation;

use super::Seat;
use crate::board::Board;
use crate::command::Command;
use crate::error::{Error, Result, refused};
use crate::options::Options;
use crate::screen::Screen;
use crate::{input, wording};

const HELP: &str = "  moves, history      List the legal moves, or the moves so far
  board, hint         Show the position again, or ask the hard bot
  quit                Stop playing";

struct Session<'a> {
    screen: &'a mut Screen,
    position: Position,
    seats: Vec<Seat>,
    /// As the people at the keyboard saw them.
    moves: Vec<String>,
    chance: Random,
    seeds: fastrand::Rng,
    thinking_time: Duration,
}

pub fn run(game_type: &GameType, options: &Options, screen: &mut Screen) -> Result {
    let mut chance = options.seed.map_or_else(Random::system, Random::seeded);
    let position = game_type.set_up(&game_type.default_options(), &mut chance).map_err(crate::error::refused)?;
    let seats = if options.seats.is_empty() { Seat::defaults(&position) } else { Seat::parse_all(&options.seats)? };
    Seat::check(&seats, &position)?;
    let seeds = options.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    Session { screen, position, seats, moves: Vec::new(), chance, seeds, thinking_time: options.think }.run()
}

impl Session<'_> {
    fn run(&mut self) -> Result {
        let (game_type, labels) = (self.position.game_type().clone(), self.labels());
        self.screen.prose(&wording::pairing(game_type.title(), &labels))?;
        self.screen.prose(&format!("{} \"help\" lists the commands.", wording::how_to_move(game_type.name())))?;
        let outcome = loop {
            if let Some(outcome) = self.position.outcome() {
                break outcome;
            }
            let seat = self.position.turn();
            if let Seat::Bot(level) = self.seats[seat] {
                let choice = self.search(seat, level)?;
                self.play(seat, &choice)?;
            } else if !self.ask(seat)? {
                return Ok(());
            }
        };
        self.show(self.people().first().copied())?;
        self.screen.prose(&wording::result(&labels, &outcome.scores, &outcome.reason))?;
        Ok(wording::points(&labels, &outcome.points).map_or(Ok(()), |points| self.screen.prose(&points))?)
    }

    /// Takes commands until one is a move. Returns `false` if the person leaves.
    fn ask(&mut self, seat: usize) -> Result<bool> {
        self.show(Some(seat))?;
        let played = self.moves.len();
        while self.moves.len() == played {
            let Some(line) = input::ask(self.screen, &self.position.game_type().sides()[seat])? else {
                return Ok(false);
            };
            match Command::parse(&line) {
                Ok(Command::Quit | Command::Resign | Command::Leave) => return Ok(false),
                command => match command.and_then(|command| self.obey(seat, command)) {
                    Err(Error::Refused(cause)) => self.screen.refusal(&cause)?,
                    other => other?,
                },
            }
        }
        Ok(true)
    }

    fn obey(&mut self, seat: usize, command: Command) -> Result {
        let line = match command {
            Command::Move(text) => return self.play(seat, &text),
            Command::Board => return self.show(Some(seat)),
            Command::Nothing => return Ok(()),
            Command::LegalMoves => wording::legal_moves(None, self.position.legal_moves_for(seat)),
            Command::History => wording::history(self.moves.clone()),
            Command::Hint => wording::hint(&self.search(seat, BotLevel::Hard)?, 0),
            Command::Help => format!("{} Or:\n{HELP}", wording::how_to_move(self.position.game_type().name())),
            _ => return Err(refused("this game has no such command; \"help\" lists those that it has")),
        };
        Ok(self.screen.line(line)?)
    }

    fn play(&mut self, seat: usize, text: &str) -> Result {
        let played = self.position.play_for(seat, text, &mut self.chance).map_err(refused)?;
        let seen = played.text_for(self.people().into_iter());
        self.moves.push(seen.to_owned());
        let line = wording::moved(self.position.game_type().name(), self.moves.len(), &self.labels()[seat], seen);
        Ok(self.screen.line(line)?)
    }

    fn search(&mut self, seat: usize, level: BotLevel) -> Result<String> {
        let (began, seed) = (Instant::now(), self.seeds.u64(..));
        let mut is_late = |_| began.elapsed() >= self.thinking_time;
        let answer = search_observation(&self.position.observation(seat), level, seed, &mut is_late);
        answer.map(|answer| answer.best_move).ok_or_else(|| refused("there is no move to make"))
    }

    fn show(&mut self, seat: Option<usize>) -> Result {
        let (game_type, position) = (self.position.game_type().name(), &self.position.view(seat));
        Ok(self.screen.board(&Board { game_type, position, last_move: "", winning_line: &[], is_flipped: false })?)
    }

    fn people(&self) -> Vec<usize> {
        (0..self.seats.len()).filter(|&seat| self.seats[seat] == Seat::Person).collect()
    }

    fn labels(&self) -> Vec<String> {
        let name =
            |seat: &Seat| if *seat == Seat::Person && self.people().len() == 1 { "you".into() } else { seat.name() };
        let sides = self.position.game_type().sides();
        sides.iter().zip(&self.seats).map(|(side, seat)| wording::player(side, &name(seat))).collect()
    }
}
