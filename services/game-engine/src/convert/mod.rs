//! Between the domain's types and the API's.

mod event;
mod game;
mod refusal;
mod request;

pub use event::event;
pub use game::{Detail, game, game_type, move_texts};
pub use refusal::{import_problem, import_refusal, refusal};
pub use request::*;
