//! What each command does to an offline game.

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::record;

use super::{Seat, Session, Table};
use crate::command::{COMMON_HELP, Command};
use crate::error::{Result, refused};
use crate::{options, wording};

const HELP: &str = "  undo, redo          Take back your move and the bots' replies, or restore them
  hint                Ask the hard bot for a move
  draw [MOVE]         Claim a draw, now or with the move that brings it about
  resign              Give up the game for the side to move
  load FILE [NUMBER]  Go on with a saved game
  new [GAME]          Start again, or start another game such as gomoku
  seats me hard       Say who plays each side: me, easy, novice, medium, advanced or hard
  quit                Leave without saving";

impl Session<'_> {
    pub(super) fn obey(&mut self, command: Command) -> Result {
        use Command::{ClaimDraw, Draw, Hint, LegalMoves, Move, Resign};
        let mover = self.table.mover();
        let Table { game, seats, .. } = &mut self.table;
        let is_person = |seat: usize| seats[seat] == Seat::Person;
        match command {
            Move(_) | Hint | Resign | Draw | ClaimDraw(_) | LegalMoves if game.outcome().is_some() => {
                return Err(refused("the game is over; type new, undo, save or quit"));
            }
            Move(text) => return self.play(&text),
            Hint => return self.hint(),
            LegalMoves => return self.say(self.table.legal_moves()),
            Command::History => return self.history(),
            Command::Help => return self.say(format!("{} Or:\n{COMMON_HELP}\n{HELP}", self.table.how_to_move())),
            Command::Save { path, replace } => {
                let saved = self.table.save(path, replace)?;
                return self.say(saved);
            }
            Command::Offer(_) | Command::Answer { .. } | Command::Abort | Command::Leave | Command::Say(_) => {
                return Err(refused("that command is for games on a server; \"help\" lists the ones for this game"));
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
            Draw => game.claim_draw(None)?,
            ClaimDraw(with_move) => game.claim_draw(with_move.as_deref())?,
            Resign => {
                game.resign(game.position().turn());
                self.say(format!("{mover} resigns."))?;
            }
            Command::Board => {}
            Command::Flip => self.table.is_flipped ^= true,
            Command::Seats(names) => {
                self.table.seat(Seat::parse_all(&names)?)?;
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
        let notation = wording::notation(Some(self.table.game.position()), &answer.best_move);
        self.say(wording::hint(&notation, answer.win_in.unwrap_or(0)))
    }

    fn history(&mut self) -> Result {
        self.say(wording::history(record::numbered_moves(&self.table.game.record())))
    }

    fn start_again(&mut self, name: Option<&str>) -> Result {
        let game_type = match name {
            Some(name) => options::resolve(name, self.registry)?,
            // A loaded game may have been played by rules that are superseded.
            None => self.registry.resolve(self.table.game.position().game_type().name()).map_err(refused)?,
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
