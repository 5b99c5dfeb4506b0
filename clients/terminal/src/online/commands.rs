//! What each command does to a game on a server, and when.

use turnhall_sdk::v1::{self, GameState};

use super::console::Console;
use super::reply::Reply;
use super::requests::{Requests, change_game};
use super::view::View;
use crate::command::{COMMON_HELP, Command};
use crate::error::{Result, refused};
use crate::wording;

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

/// Where the person goes after a game.
pub enum Next {
    Rematch(String),
    /// Another game like this one.
    Another(Box<View>),
    Quit,
}

pub struct Commands<'a> {
    pub requests: Requests<'a>,
    /// A person's move that waits for its turn.
    pub premove: Option<String>,
}

impl Commands<'_> {
    /// The next command whose time has come.
    pub fn next(&mut self, view: &View, console: &mut Console) -> Option<Result<Command>> {
        use Command::{ClaimDraw, Draw, Move, Offer, Resign};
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
    pub fn obey(&mut self, command: Command, view: &mut View, console: &mut Console) -> Result<Option<Next>> {
        use Command::{Abort, Answer, ClaimDraw, Draw, Hint, Leave, LegalMoves, Move, Offer, Redo, Resign, Undo};
        let (requests, game) = (&mut self.requests, &view.game);
        let (move_number, is_over) = (game.moves.len() as i32 + 1, view.is(GameState::Finished));
        match command {
            Command::Quit => return Ok(Some(Next::Quit)),
            Leave | Abort if !view.is_in_play() || view.is(GameState::Waiting) => return Ok(Some(Next::Quit)),
            Command::Nothing => self.premove = None,
            Command::Help => help(view, console)?,
            Command::Board => console.show_board(view)?,
            Command::Flip => {
                view.is_turned ^= true;
                console.show_board(view)?;
            }
            Command::History => requests.ask_for_history(game),
            LegalMoves if is_over => return Err(refused("the game is over")),
            LegalMoves => requests.ask_for_legal_moves(game),
            Command::Save { path, replace } => requests.export(move |text| Reply::Export { text, path, replace }),
            Command::Say(text) => requests.say(text),
            Command::Load { .. } | Command::Seats(_) | Command::New(Some(_)) => {
                return Err(refused("that command is for offline play; \"help\" lists the ones for this game"));
            }

            _ if !view.is_player() => return Err(refused("you are watching this game; \"say TEXT\" chats")),
            Command::New(None) if view.is_in_play() => return Err(refused("finish or leave this game first")),
            Command::New(None) => return Ok(Some(Next::Another(Box::new(view.clone())))),
            Offer(kind) => change_game!(requests, MakeOfferRequest { kind }),
            Answer { accept, kind } => {
                let offer_id = offer_to_answer(view, accept, kind.as_deref())?;
                change_game!(requests, AnswerOfferRequest { offer_id, accept });
            }
            _ if is_over => return Err(refused("the game is over; type rematch, new, save or quit")),

            Move(text) if view.is(GameState::Active) && view.is_before_my_turn() => self.premove = Some(text),
            Move(text) => requests.play_move(move_number, text),
            Resign => change_game!(requests, ResignRequest {}),
            // Only the server knows whether the last first move is on its way.
            Abort => change_game!(requests, LeaveGameRequest { abort_only: true }),
            Leave => change_game!(requests, LeaveGameRequest {}),
            Draw if game.claimable_draw.is_empty() => change_game!(requests, MakeOfferRequest { kind: "draw".into() }),
            Draw | ClaimDraw(None) => change_game!(requests, ClaimDrawRequest {}),
            ClaimDraw(Some(text)) => change_game!(requests, ClaimDrawRequest { r#move: text, move_number }),
            Undo => change_game!(requests, UndoRequest {}),
            Redo => change_game!(requests, RedoRequest {}),
            Hint if view.is_general() => return Err(refused("this game has no hints on a server")),
            Hint if !view.is_solo() => return Err(refused("there are no hints in a game against another person")),
            Hint if view.is_before_my_turn() => return Err(refused("wait for your turn to ask for a hint")),
            Hint => requests.ask_for_hint(game),
        }
        Ok(None)
    }
}

/// The newest offer that awaits the guest, or else one of their own to withdraw.
fn offer_to_answer(view: &View, accept: bool, kind: Option<&str>) -> Result<String> {
    let offers = view.game.offers.iter().filter(|offer| kind.is_none_or(|kind| kind == offer.kind));
    let offer = offers.filter(|offer| !accept || view.owes_answer(offer)).max_by_key(|offer| view.owes_answer(offer));
    offer.map(|offer| offer.id.clone()).ok_or_else(|| refused("there is no offer to answer"))
}

fn help(view: &View, console: &mut Console) -> Result {
    let is_player = view.is_player();
    let lead = is_player.then(|| format!("{} Or:", wording::how_to_move(&view.game.game_type)));
    let (player, solo) = (is_player.then_some(PLAYER_HELP), view.is_solo().then_some(SOLO_HELP));
    let parts = [lead.as_deref(), Some(COMMON_HELP), player, solo, Some(LAST_HELP)];
    Ok(console.screen.line(Vec::from_iter(parts.into_iter().flatten()).join("\n"))?)
}
