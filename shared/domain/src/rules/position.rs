use std::fmt;

use super::erased::ErasedState;
use super::{GameType, MoveError, Outcome, PlayedMove};
use crate::walk::Walk;

/// A position in any game, with as much of its history as the rules need.
///
/// ```
/// use turnhall_domain::rules::Registry;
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
    state: Box<dyn ErasedState>,
}

impl Position {
    pub(super) fn new(game_type: GameType, state: Box<dyn ErasedState>) -> Self {
        Self { game_type, state }
    }

    /// The game that is being played.
    pub fn game_type(&self) -> &GameType {
        &self.game_type
    }

    /// The seat to move, as an index into [`GameType::sides`].
    pub fn turn(&self) -> usize {
        self.state.turn()
    }

    /// The text that [`GameType::position`] reads back. It leaves out history, such as repetitions in chess.
    pub fn text(&self) -> String {
        self.state.text()
    }

    /// The canonical moves, by the rules of movement alone: chess has some even after an automatic draw.
    pub fn legal_moves(&self) -> Vec<String> {
        self.state.legal_moves()
    }

    /// The result, if this position ends the game.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome()
    }

    /// The canonical spelling of a legal move.
    pub fn canonical(&self, text: &str) -> Result<String, MoveError> {
        self.state.canonical(text)
    }

    /// Plays one of the [`legal_moves`](Self::legal_moves), in any spelling. An error leaves the position unchanged.
    pub fn play(&mut self, text: &str) -> Result<PlayedMove, MoveError> {
        self.state.play(text)
    }

    /// The reason for which a player may claim a draw now.
    pub fn claimable_draw(&self) -> Option<String> {
        self.state.claimable_draw()
    }

    /// Whether the seat wins when its opponent forfeits. If not, the game is drawn. Chess searches for the answer, so
    /// ask at the end of a game and not at every move.
    pub fn can_win(&self, seat: usize) -> bool {
        self.has_seat(seat) && self.state.can_win(seat)
    }

    /// Skips the seat from now on and gives it a score of 0. Returns `false`, and changes nothing, if the game cannot
    /// go on without it.
    pub fn withdraw(&mut self, seat: usize) -> bool {
        self.has_seat(seat) && self.state.withdraw(seat)
    }

    /// Whether the seat has left already: it cannot win, and withdrawing it succeeds but changes nothing.
    pub fn has_withdrawn(&self, seat: usize) -> bool {
        // Nobody plays on alone, and so chess is spared its search.
        if self.game_type.sides().len() <= 2 || self.can_win(seat) {
            return false;
        }
        let mut after = self.clone();
        after.withdraw(seat) && after == *self
    }

    /// The typed [`Rules::State`](super::Rules::State), if it is an `S`: for code that knows one game, such as its bot.
    pub fn state<S: 'static>(&self) -> Option<&S> {
        self.state.typed().downcast_ref()
    }

    pub(crate) fn walk(&self) -> Box<dyn Walk> {
        self.state.walk()
    }

    fn has_seat(&self, seat: usize) -> bool {
        seat < self.game_type.sides().len()
    }
}

/// Positions are equal when they have the same game type and [text](Position::text).
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.game_type.name() == other.game_type.name() && self.text() == other.text()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.game_type.name()).field(&self.text()).finish()
    }
}

/// Counts the sequences of exactly `depth` legal moves: the usual check of a move generator.
pub fn perft(position: &Position, depth: u32) -> u64 {
    position.state.perft(depth)
}
