//! A game as one viewer may see it. Replies, events, previews, files and bot jobs are all made here.

mod event;
mod game;

pub use game::{Detail, game_type, result, state};
use turnhall_domain::game::{Event, Game, GameView, Viewer, saved};
use turnhall_domain::record::{self, Record};
use turnhall_proto::v1;

/// Someone who reads a game. Which seats are theirs may change from event to event.
#[derive(Clone, Default)]
pub struct Reader {
    pub player_id: Option<String>,
    /// The seat that they look from, if they chose one.
    pub seat: Option<usize>,
}

impl Reader {
    pub fn viewer(&self, game: &Game) -> Viewer {
        Viewer::of(game, self.player_id.as_deref(), self.seat)
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    id: &'a str,
    epoch: &'a str,
    /// Only for public facts. Anything that may be secret comes from `seen`.
    game: &'a Game,
    seen: GameView<'a>,
}

impl<'a> View<'a> {
    pub fn new(id: &'a str, epoch: &'a str, game: &'a Game, viewer: Viewer) -> Self {
        Self { id, epoch, game, seen: game.seen_by(viewer) }
    }

    /// The seats have no names yet, since a log holds only ids.
    pub fn game(self, detail: Detail) -> v1::Game {
        game::game(self, detail)
    }

    /// The event that led to this view.
    pub fn event(self, event: &Event, legal_moves: bool) -> v1::GameEvent {
        let mut shown = event::event(event, self, legal_moves);
        if self.game.sequence() == 1 {
            shown.kind = Some(v1::game_event::Kind::Created(self.game(Detail::read(legal_moves))));
        }
        shown
    }

    /// The game as a file. Any `tags` take the place of a simple game's own.
    pub fn file(self, tags: Option<Vec<(String, String)>>, name_of: impl Fn(&str) -> String) -> String {
        match saved::record(self.game, &name_of) {
            Some(record) => record::write(&if let Some(tags) = tags { Record { tags, ..record } } else { record }),
            None => self.seen.transcript(name_of) + "\n",
        }
    }

    /// A simple game's start position, which is empty for the usual one, and the moves that lead to the position now.
    pub fn line_of_play(self) -> (String, Vec<String>) {
        // A list of moves cannot say that a seat dropped out, but a position can.
        match self.game.seats().iter().any(|seat| seat.out) {
            true => (self.seen.position(), Vec::new()),
            false => (self.game.setup().start_position.clone().unwrap_or_default(), game::move_texts(self)),
        }
    }
}
