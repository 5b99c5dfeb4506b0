//! A game as those outside the engine may see it. Replies, events, previews, files and bot jobs are all made here.

mod event;
mod game;

pub use game::{Detail, game_type, state};
use turnhall_domain::game::{Event, Game};
use turnhall_domain::record::Record;
use turnhall_proto::v1;

/// Every game so far is an open one, so all who are admitted to it have the same view.
#[derive(Clone, Copy)]
pub struct View<'a> {
    id: &'a str,
    epoch: &'a str,
    game: &'a Game,
}

impl<'a> View<'a> {
    pub fn new(id: &'a str, epoch: &'a str, game: &'a Game) -> Self {
        Self { id, epoch, game }
    }

    /// The seats have no names yet, since a log holds only ids.
    pub fn game(self, detail: Detail) -> v1::Game {
        game::game(self.id, self.epoch, self.game, detail)
    }

    /// The event that led to this view.
    pub fn event(self, event: &Event, legal_moves: bool) -> v1::GameEvent {
        let mut shown = event::event(event, self.game, legal_moves);
        if self.game.sequence() == 1 {
            shown.kind = Some(v1::game_event::Kind::Created(self.game(Detail::read(legal_moves))));
        }
        shown
    }

    /// What a file of the game holds.
    pub fn record(self, name_of: impl Fn(&str) -> String) -> Record {
        self.game.record(name_of)
    }

    /// A start position, which is empty for the usual one, and the moves that lead from it to the position now.
    pub fn line_of_play(self) -> (String, Vec<String>) {
        // A list of moves cannot say that a seat dropped out, but a position can.
        match self.game.seats().iter().any(|seat| seat.out) {
            true => (self.game.position().text(), Vec::new()),
            false => (self.game.setup().start_position.clone().unwrap_or_default(), game::move_texts(self.game)),
        }
    }
}
