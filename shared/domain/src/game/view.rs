//! A game as one viewer may see it. Positions, moves and legal moves leave the state machine in no other way.

use super::{Game, Phase, Ply, SeenMove, saved};
use crate::rules::{MOST_SEATS, Transcript, TranscriptStep};

/// The seats whose secrets someone may know. Viewers who are equal are shown the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewer {
    /// One bit for each.
    seats: u32,
    /// The one whose position and legal moves are shown.
    seat: Option<usize>,
}

impl Viewer {
    pub const SPECTATOR: Self = Self { seats: 0, seat: None };

    /// A player as a viewer. They look from `seat` if it is theirs, and otherwise from their first mover or first seat.
    pub fn of(game: &Game, player: Option<&str>, seat: Option<usize>) -> Self {
        // A simple game looks the same to everyone.
        let Some(player) = player.filter(|_| game.game_type().is_general()) else { return Self::SPECTATOR };
        let is_own = |&seat: &usize| game.seats.is_seated(player, seat);
        Self {
            seats: (0..game.seats.len().min(MOST_SEATS)).filter(is_own).map(|seat| 1 << seat).sum(),
            seat: seat.into_iter().chain(game.movers_first()).find(is_own),
        }
    }

    fn seats(self) -> impl Iterator<Item = usize> {
        (0..MOST_SEATS).filter(move |seat| self.seats >> seat & 1 == 1)
    }
}

#[derive(Clone, Copy)]
pub struct GameView<'a> {
    pub(super) game: &'a Game,
    pub(super) viewer: Viewer,
}

impl<'a> GameView<'a> {
    pub fn position(self) -> String {
        self.game.position.view(self.viewer.seat)
    }

    /// The viewer's own. If they have none, and the game has no secrets, the first mover's.
    pub fn legal_moves(self) -> Vec<String> {
        let Self { game, viewer } = self;
        let own = viewer.seat.filter(|&seat| game.turn_of(seat).is_some() && !game.seats.is_out(seat));
        let seat = own.or((!game.game_type().has_secrets()).then(|| game.turn()));
        seat.filter(|_| game.phase() == Phase::Active)
            .map(|seat| game.position.legal_moves_for(seat))
            .unwrap_or_default()
    }

    /// One of the game's [`plies`](Game::plies).
    pub fn ply(self, ply: &'a Ply) -> SeenMove<'a> {
        ply.seen_by(self.viewer.seats())
    }

    /// A general game's file. `name_of` names a person by their id.
    pub fn transcript(self, name_of: impl Fn(&str) -> String) -> String {
        let step = |ply: &Ply| {
            let text = ply.seen_by(self.viewer.seats()).text.to_owned();
            TranscriptStep::Move { seat: ply.seat, text, draws: Vec::new() }
        };
        let position = serde_json::from_str(&self.position()).unwrap_or_default();
        Transcript { position, ..saved::transcript(self.game, name_of, step) }.text()
    }
}
