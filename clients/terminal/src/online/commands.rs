//! What each command does to a game on a server, and when.

use turnhall_sdk::v1::{self, GameState, SeatState};

use super::reply::Reply;
use super::requests::change_game;
use super::session::{Next, Session};
use crate::command::{COMMON_HELP, Command};
use crate::error::{Result, refused};
use crate::{time, wording};

const PLAYER_HELP: &str = "  draw                Offer a draw, or claim one if the rules allow it
  claim [MOVE]        Claim a draw, now or with the move that brings it about
  takeback, rematch   Offer to take back your move, or to play again
  pause, resume       Offer to stop the game and its clocks, or to go on
  accept, decline     Answer an offer; decline also withdraws your own
  resign, abort       Give up, or call off a game before everyone has moved
  leave               Give up your seat, whatever that costs
  new                 After the game, start or look for another like it";
const SOLO_HELP: &str = "  undo, redo, hint    Take back your move, restore it, or ask the hard bot";
const LAST_HELP: &str = "  say TEXT            Chat
  quit                Go; a game in progress goes on, and you can come back";

impl Session<'_, '_> {
    /// The next command whose time has come.
    pub(super) fn next_command(&mut self) -> Option<Result<Command>> {
        use Command::{ClaimDraw, Draw, Move, Offer, Resign};
        let (view, console) = (&self.view, &mut *self.console);
        if console.is_live {
            let premove = self.premove.take_if(|_| !view.is_before_my_turn());
            return premove.map(|text| Ok(Move(text))).or_else(|| console.typed.pop_front());
        }
        // As offline, a script sees the bots' replies before its next line.
        let waits = match console.typed.front() {
            _ if view.is_in_play() && view.is_bots_turn() => true,
            Some(Ok(Move(_) | ClaimDraw(Some(_)))) => view.is_before_my_turn(),
            Some(Ok(Resign | Draw | Offer(_))) => view.is_in_play() && view.is(GameState::Waiting),
            Some(_) => false,
            None => !console.has_ended || !view.is_player() && !view.is(GameState::Finished),
        };
        (!waits).then(|| console.typed.pop_front().unwrap_or(Ok(Command::Quit)))
    }

    /// `Some` if the command ends the stay at this game.
    pub(super) fn obey(&mut self, command: Command) -> Result<Option<Next>> {
        use Command::{Abort, Answer, ClaimDraw, Draw, Hint, Leave, LegalMoves, Move, Offer, Redo, Resign, Undo};
        let (view, game) = (&self.view, &self.view.game);
        let (move_number, is_over) = (game.moves.len() as i32 + 1, view.is(GameState::Finished));
        match command {
            Command::Quit => return Ok(Some(Next::Quit)),
            Leave | Abort if !view.is_in_play() || view.is(GameState::Waiting) => return Ok(Some(Next::Quit)),
            Command::Nothing => self.premove = None,
            Command::Help => self.help()?,
            Command::Board => self.show_board()?,
            Command::Flip => {
                self.view.is_turned ^= true;
                self.show_board()?;
            }
            Command::History => self.ask_for_history(),
            LegalMoves if is_over => return Err(refused("the game is over")),
            LegalMoves => self.ask_for_legal_moves(),
            Command::Save { path, replace } => self.export(move |text| Reply::Export { text, path, replace }),
            Command::Say(text) => self.say(text),
            Command::Load { .. } | Command::Seats(_) | Command::New(Some(_)) => {
                return Err(refused("that command is for offline play; \"help\" lists the ones for this game"));
            }

            _ if !view.is_player() => return Err(refused("you are watching this game; \"say TEXT\" chats")),
            Command::New(None) if view.is_in_play() => return Err(refused("finish or leave this game first")),
            Command::New(None) => return Ok(Some(Next::Another(Box::new(view.clone())))),
            Offer(kind) => change_game!(self, MakeOfferRequest { kind }),
            Answer { accept, kind } => {
                let offer_id = self.offer_to_answer(accept, kind.as_deref())?;
                change_game!(self, AnswerOfferRequest { offer_id, accept });
            }
            _ if is_over => return Err(refused("the game is over; type rematch, new, save or quit")),

            Move(text) if view.is(GameState::Active) && view.is_before_my_turn() => self.premove = Some(text),
            Move(text) => self.play_move(move_number, text),
            Resign => change_game!(self, ResignRequest {}),
            // Only the server knows whether the last first move is on its way.
            Abort => change_game!(self, LeaveGameRequest { abort_only: true }),
            Leave => change_game!(self, LeaveGameRequest {}),
            Draw if game.claimable_draw.is_empty() => change_game!(self, MakeOfferRequest { kind: "draw".into() }),
            Draw | ClaimDraw(None) => change_game!(self, ClaimDrawRequest {}),
            ClaimDraw(Some(text)) => change_game!(self, ClaimDrawRequest { r#move: text, move_number }),
            Undo => change_game!(self, UndoRequest {}),
            Redo => change_game!(self, RedoRequest {}),
            Hint if view.is_general() => return Err(refused("this game has no hints on a server")),
            Hint if !view.is_solo() => return Err(refused("there are no hints in a game against another person")),
            Hint if view.is_before_my_turn() => return Err(refused("wait for your turn to ask for a hint")),
            Hint => self.ask_for_hint(),
        }
        Ok(None)
    }

    /// On the way out, frees a seat in a room, or says how to come back to a game.
    pub(super) async fn part(&mut self) -> Result {
        let game = &self.view.game;
        if !self.view.is_in_play() {
            return Ok(());
        }
        if self.view.is(GameState::Waiting) && !self.is_lost && self.leave_room().await.is_ok() {
            return self.tell(["You left the room.".into()]);
        }
        let lead = match time::from_wire(game.away_timeout) {
            away if away.is_zero() || !self.view.is(GameState::Active) => "The game goes on. Come back with:".into(),
            away if self.view.is_before_my_turn() => {
                format!("The game goes on. Once it is your turn you have {} to come back:", time::face(away))
            }
            away => format!("The game goes on. Come back within {}, or you forfeit:", time::face(away)),
        };
        self.tell([lead, format!("  {}", self.connection.own_command(format_args!("--resume {}", game.id)))])
    }

    async fn leave_room(&self) -> Result {
        let request = v1::LeaveGameRequest { game_id: self.link.id.clone(), ..Default::default() };
        let room = self.connection.client.call(request.clone()).await?.game.unwrap_or_default();
        let is_held = |seat: &v1::Seat| seat.state() == SeatState::Taken && seat.bot.is_empty();
        if room.state() == GameState::Waiting && !room.seats.iter().any(is_held) {
            // Leaving again closes the empty room. If somebody else opened it, that is refused and it expires.
            let _ = self.connection.client.call(request).await;
        }
        Ok(())
    }

    /// The newest offer that awaits the guest, or else one of their own to withdraw.
    fn offer_to_answer(&self, accept: bool, kind: Option<&str>) -> Result<String> {
        let offers = self.view.game.offers.iter().filter(|offer| kind.is_none_or(|kind| kind == offer.kind));
        let offer = offers
            .filter(|offer| !accept || self.view.owes_answer(offer))
            .max_by_key(|offer| self.view.owes_answer(offer));
        offer.map(|offer| offer.id.clone()).ok_or_else(|| refused("there is no offer to answer"))
    }

    fn help(&mut self) -> Result {
        let is_player = self.view.is_player();
        let lead = is_player.then(|| format!("{} Or:", wording::how_to_move(&self.view.game.game_type)));
        let (player, solo) = (is_player.then_some(PLAYER_HELP), self.view.is_solo().then_some(SOLO_HELP));
        let parts = [lead.as_deref(), Some(COMMON_HELP), player, solo, Some(LAST_HELP)];
        Ok(self.console.screen.line(Vec::from_iter(parts.into_iter().flatten()).join("\n"))?)
    }
}
