use std::fmt;

use serde_json::Value;

use super::erased::{ErasedState, State};
use super::{GameType, Observation};
use crate::rules::{MoveError, Movers, Outcome, PlayedMove, PositionError, Random, RulesFailure};
use crate::walk::Walk;

/// A position in any game, with as much of its history as the rules need.
///
/// ```
/// use turnhall_domain::registry::Registry;
///
/// let mut position = Registry::standard().resolve("chess")?.start();
/// let played = position.play("Nf3")?;
/// assert_eq!((played.text.as_str(), played.details.piece.as_str()), ("g1f3", "knight"));
/// assert_eq!(position.game_type().sides()[position.turn()], "black");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Position {
    game_type: GameType,
    /// Absent until a general game is set up.
    state: Option<State>,
}

impl GameType {
    /// The standard start. A general game has none, and so this is an empty position until it is [set up](Self::set_up).
    pub fn start(&self) -> Position {
        let start = (!self.is_general()).then(|| self.set_up(&Value::Null, &mut Random::system()).ok());
        start.flatten().unwrap_or_else(|| Position::new(self.clone(), None))
    }

    /// The position in which play begins. Only a script can fail.
    #[doc(hidden)]
    pub fn set_up(&self, options: &Value, random: &mut Random) -> Result<Position, RulesFailure> {
        Ok(Position::new(self.clone(), Some(self.rules().set_up(self.sides().len(), options, random)?)))
    }

    /// Reads and validates a position, which may be a finished one.
    pub fn position(&self, text: &str) -> Result<Position, PositionError> {
        Ok(Position::new(self.clone(), Some(self.rules().parse(text)?)))
    }
}

impl Position {
    /// The game that is being played.
    pub fn game_type(&self) -> &GameType {
        &self.game_type
    }

    /// The first of the movers, or 0 if there is none.
    pub fn turn(&self) -> usize {
        self.movers().first().copied().unwrap_or(0)
    }

    /// A spectator's view. [`GameType::position`] reads it back, without history such as repetitions in chess.
    pub fn text(&self) -> String {
        self.view(None)
    }

    /// Those of the first mover.
    pub fn legal_moves(&self) -> Vec<String> {
        self.legal_moves_for(self.turn())
    }

    /// The result, if this position ends the game.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.as_ref()?.outcome()
    }

    /// That of the first mover's.
    pub fn canonical(&self, text: &str) -> Result<String, MoveError> {
        self.canonical_for(self.turn(), text)
    }

    /// Plays for the first mover.
    pub fn play(&mut self, text: &str) -> Result<PlayedMove, MoveError> {
        self.play_for(self.turn(), text, &mut Random::system())
    }

    /// The reason for which a player may claim a draw now.
    pub fn claimable_draw(&self) -> Option<String> {
        self.state.as_ref()?.claimable_draw()
    }

    /// Whether the seat wins when its opponent forfeits. If not, the game is drawn. Chess searches for the answer, so
    /// ask at the end of a game and not at every move.
    pub fn can_win(&self, seat: usize) -> bool {
        self.has_seat(seat) && self.state.as_ref().is_none_or(|state| state.can_win(seat))
    }

    /// Skips the seat from now on and gives it a score of 0. Returns `false`, and changes nothing, if the game cannot
    /// go on without it.
    pub fn withdraw(&mut self, seat: usize) -> bool {
        let state = self.state.as_ref().filter(|_| self.has_seat(seat));
        let Some(after) = state.and_then(|state| state.withdraw(seat)) else { return false };
        self.state = Some(after);
        true
    }

    /// Whether the seat has left already: it cannot win, and withdrawing it succeeds but changes nothing.
    pub fn has_withdrawn(&self, seat: usize) -> bool {
        // A two-seat game cannot go on after a withdrawal. Checking that first spares chess the search in `can_win`.
        if self.game_type.sides().len() <= 2 || self.can_win(seat) {
            return false;
        }
        let mut after = self.clone();
        after.withdraw(seat) && after == *self
    }

    /// The typed [`Rules::State`](crate::rules::Rules::State), if it is an `S`: for code that knows one game, such as its bot.
    pub fn state<S: 'static>(&self) -> Option<&S> {
        self.state.as_ref()?.typed().downcast_ref()
    }
}

// For Turnhall's own crates.
#[doc(hidden)]
impl Position {
    pub(super) fn new(game_type: GameType, state: Option<State>) -> Self {
        Self { game_type, state }
    }

    /// The seats that may move, as indexes into [`GameType::sides`].
    pub fn movers(&self) -> Movers {
        self.state.as_ref().map(|state| state.movers()).unwrap_or_default()
    }

    /// What a seat sees of the position, or with `None` a spectator.
    pub fn view(&self, seat: Option<usize>) -> String {
        self.state.as_ref().map(|state| state.view(seat)).unwrap_or_default()
    }

    /// All that a seat knows.
    pub fn observation(&self, seat: usize) -> Observation {
        let (view, legal_moves) = (self.view(Some(seat)), self.legal_moves_for(seat));
        Observation { game_type: self.game_type.clone(), seat, view, legal_moves }
    }

    /// A seat's canonical moves, by the rules of movement alone: chess has some even after an automatic draw.
    pub fn legal_moves_for(&self, seat: usize) -> Vec<String> {
        self.state_for(seat).map(|state| state.legal_moves(seat)).unwrap_or_default()
    }

    /// The canonical spelling of a seat's legal move.
    pub fn canonical_for(&self, seat: usize, text: &str) -> Result<String, MoveError> {
        self.state_for(seat).ok_or_else(MoveError::no_mover)?.canonical(seat, text)
    }

    /// Plays one of a seat's legal moves, in any spelling. An error leaves the position unchanged, and draws nothing.
    pub fn play_for(&mut self, seat: usize, text: &str, random: &mut Random) -> Result<PlayedMove, MoveError> {
        let (after, played) = self.state_for(seat).ok_or_else(MoveError::no_mover)?.play(seat, text, random)?;
        self.state = Some(after);
        Ok(played)
    }

    /// The move to make for a mover whose time has run out, if the rules have one.
    pub fn timeout_move(&self, seat: usize) -> Option<String> {
        self.state_for(seat)?.timeout_move(seat)
    }

    /// Begins a walk. A general game has none, since it is searched by [sampling](crate::sampling).
    pub fn walk(&self) -> Option<Box<dyn Walk>> {
        self.state.as_ref()?.walk()
    }

    /// The state, if the seat is a mover.
    fn state_for(&self, seat: usize) -> Option<&dyn ErasedState> {
        self.state.as_deref().filter(|state| state.movers().contains(&seat))
    }

    fn has_seat(&self, seat: usize) -> bool {
        seat < self.game_type.sides().len()
    }
}

/// Positions are equal when they have the same game type, and look the same to everyone.
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        let seats = if self.game_type.has_secrets() { self.game_type.sides().len() } else { 0 };
        let mut viewers = (0..seats).map(Some).chain([None]);
        self.game_type.name() == other.game_type.name() && viewers.all(|seat| self.view(seat) == other.view(seat))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.game_type.name()).field(&self.text()).finish()
    }
}

/// Counts the sequences of exactly `depth` legal moves: the usual check of a move generator.
pub fn perft(position: &Position, depth: u32) -> u64 {
    position.state.as_ref().map_or(0, |state| state.perft(depth))
}
