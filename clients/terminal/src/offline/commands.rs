//! What each command does to an offline game.

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::record;

use super::{Seat, Session, Table};
use crate::command::Command;
use crate::error::{Result, refused};
use crate::{play, wording};

const HELP: &str = "  undo, redo          Take back your move and the bots' replies, or restore them
  hint                Ask the hard bot for a move
  moves, history      List the legal moves, or the moves so far
  board, flip         Show the board again, or from the other side
  draw [MOVE]         Claim a draw, now or with the move that brings it about
  resign              Give up the game for the side to move
  save [FILE]         Save the game; \"save! FILE\" replaces a file
  load FILE [NUMBER]  Go on with a saved game
  new [GAME]          Start again, or start another game such as gomoku
  seats me hard       Say who plays each side: me, easy, medium or hard
  quit                Leave without saving";

impl Session<'_> {
    pub(super) fn obey(&mut self, command: Command) -> Result {
        use Command::{ClaimDraw, Hint, LegalMoves, Move, Resign};
        let mover = self.table.mover();
        let Table { game, seats, .. } = &mut self.table;
        let is_person = |seat: usize| seats[seat] == Seat::Person;
        match command {
            Move(_) | Hint | Resign | ClaimDraw(_) | LegalMoves if game.outcome().is_some() => {
                return Err(refused("the game is over; type new, undo, save or quit"));
            }
            Move(text) => return self.play(&text),
            Hint => return self.hint(),
            LegalMoves => return self.say(self.table.legal_moves()),
            Command::History => return self.history(),
            Command::Help => return self.say(format!("{} Or:\n{HELP}", self.table.how_to_move())),
            Command::Save { path, replace } => {
                let saved = format!("Saved as {:?}.", self.table.save(path, replace)?);
                return self.say(saved);
            }
            Command::Nothing | Command::Quit => return Ok(()),

            // The rest are answered by drawing the board.
            Command::Undo => {
                game.undo(is_person)?;
                self.say("Undone.".into())?;
            }
            Command::Redo => {
                game.redo(is_person)?;
                self.say("Redone.".into())?;
            }
            ClaimDraw(with_move) => game.claim_draw(with_move.as_deref())?,
            Resign => {
                game.resign(game.position().turn());
                self.say(format!("{mover} resigns."))?;
            }
            Command::Board => {}
            Command::Flip => self.table.is_flipped ^= true,
            Command::Seats(names) => {
                let seats = names.iter().map(|name| name.parse().map_err(refused)).collect::<Result<_>>()?;
                self.table.seat(seats)?;
                self.table.introduce(self.screen)?;
            }
            Command::New(name) => self.start_again(name.as_deref())?,
            Command::Load { path, number } => {
                self.table = Table::load(&path, number, self.registry, self.screen)?;
                self.table.introduce(self.screen)?;
            }
        }
        self.is_stale = true;
        Ok(())
    }

    fn say(&mut self, text: String) -> Result {
        Ok(self.screen.line(text)?)
    }

    fn hint(&mut self) -> Result {
        let answer = self.search(BotLevel::Hard)?;
        let played = self.table.game.position().clone().play(&answer.best_move).map_err(refused)?;
        let outlook = match answer.win_in {
            Some(moves @ 1..) => format!(", which wins in {moves}"),
            Some(_) => ", though best play beats it".into(),
            None => String::new(),
        };
        self.say(format!("Hint: {}{outlook}.", played.details.notation))
    }

    fn history(&mut self) -> Result {
        let moves = record::numbered_moves(&self.table.game.record());
        self.say(if moves.is_empty() { "No moves yet.".into() } else { wording::wrapped(moves) })
    }

    fn start_again(&mut self, name: Option<&str>) -> Result {
        let game_type = match name {
            Some(name) => play::resolve(name, self.registry)?,
            None => self.table.game.position().game_type().clone(),
        };
        let mut table = Table::new(game_type.start())?;
        if table.seats.len() == self.table.seats.len() {
            table.seat(self.table.seats.clone())?;
        }
        self.table = table;
        self.table.introduce(self.screen)?;
        self.say(self.table.how_to_move().into())
    }
}
