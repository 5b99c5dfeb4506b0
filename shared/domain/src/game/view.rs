//! A game as one viewer may see it. Positions, moves and legal moves leave the state machine in no other way.

use super::{Game, Phase, Ply, Refusal, SeenMove};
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

    fn seats(self) -> impl Iterator<Item = usize> {
        (0..MOST_SEATS).filter(move |seat| self.seats >> seat & 1 == 1)
    }
}

#[derive(Clone, Copy)]
pub struct GameView<'a> {
    game: &'a Game,
    viewer: Viewer,
}

impl Game {
    /// A player as a viewer. They look from `seat` if it is theirs, and otherwise from their first mover or first seat.
    pub fn viewer(&self, player: Option<&str>, seat: Option<usize>) -> Viewer {
        // A simple game looks the same to everyone.
        let Some(player) = player.filter(|_| self.game_type().is_general()) else { return Viewer::SPECTATOR };
        let is_own = |&seat: &usize| self.is_seated(player, seat);
        Viewer {
            seats: (0..self.seats.len().min(MOST_SEATS)).filter(is_own).map(|seat| 1 << seat).sum(),
            seat: seat.into_iter().chain(self.movers_first()).find(is_own),
        }
    }

    /// Refuses a reader who names a seat that is not theirs.
    pub fn admit_to_seat(&self, player: Option<&str>, seat: Option<usize>) -> Result<(), Refusal> {
        let is_own = |seat| player.is_some_and(|player| self.is_seated(player, seat));
        if seat.is_none_or(is_own) { Ok(()) } else { Err(Refusal::NotSeated) }
    }

    pub fn seen_by(&self, viewer: Viewer) -> GameView<'_> {
        GameView { game: self, viewer }
    }
}

impl<'a> GameView<'a> {
    pub fn position(self) -> String {
        self.game.position.view(self.viewer.seat)
    }

    /// The viewer's own. If they have none, and the game has no secrets, the first mover's.
    pub fn legal_moves(self) -> Vec<String> {
        let Self { game, viewer } = self;
        let own = viewer.seat.filter(|&seat| game.turn_of(seat).is_some() && !game.is_out(seat));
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
        Transcript { position, ..self.game.transcript(name_of, step) }.text()
    }
}
