//! Decides what a command, a bot's answer or the passing of time does to a game.
//!
//! A decision reads a [`Game`](crate::game::Game) and gives a [`Step`](crate::game::Step), or a refusal. It
//! changes nothing.

mod bots;
mod command;
mod creation;
mod dodge;
mod forfeit;
mod moves;
mod offers;
mod removal;
mod room;
mod time;
mod tournament;
mod undo;

pub use bots::{BotAction, bot_action};
pub use command::{Action, Command, command};
pub use creation::creation;
pub use dodge::dodger;
pub use forfeit::{ending_with_forfeit, score_forfeit};
pub use offers::rematch;
pub use removal::{DELETED, end_for_deletion, remove_player, void_or_abort};
pub use time::{EXPIRED, absence, credit, due, forfeit_on_time, rewind};
pub use tournament::{call_off, double_forfeit, unproven_winner};
