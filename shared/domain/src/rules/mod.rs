//! What a game's author implements: [`Rules`] or, for chance, secrets or simultaneous moves, [`GeneralRules`].

pub(crate) mod conformance;
mod error;
mod general;
mod movers;
pub(crate) mod options;
mod outcome;
mod played_move;
mod random;
mod transcript;

pub use conformance::Nonconformance;
pub use error::{MoveError, Overrun, PositionError, RulesFailure, quote};
pub use general::{GeneralRules, MoveView};
pub(crate) use general::{MOST_SEATS, numbered_sides};
pub use movers::Movers;
pub use outcome::Outcome;
pub use played_move::{MoveDetails, PlayedMove};
pub use random::{Draw, Random};
pub use transcript::{ReplayError, replay};
pub(crate) use transcript::{Transcript, TranscriptStep};

/// The rules of a turn-based game with no chance and no hidden information.
///
/// Stored games are replayed through these methods, so each must depend on its arguments alone. The two that parse are
/// handed whatever a client sent, and must not panic. A *seat* is an index into [`sides`](Self::sides).
///
/// ```
/// # mod turnhall { pub mod rules { pub use turnhall_domain::{registry::check, rules::*}; } }
/// use turnhall::rules::{MoveError, Outcome, PositionError, Rules};
///
/// /// Take one to three stones; whoever takes the last wins.
/// struct Nim;
///
/// #[derive(Clone)]
/// struct Heap {
///     stones: u8,
///     turn: usize,
/// }
///
/// impl Rules for Nim {
///     type State = Heap;
///     type Move = u8;
///
///     fn name(&self) -> String {
///         "nim".into()
///     }
///     fn title(&self) -> String {
///         "Nim".into()
///     }
///     fn sides(&self) -> Vec<String> {
///         vec!["first".into(), "second".into()]
///     }
///     fn start(&self) -> Heap {
///         Heap { stones: 10, turn: 0 }
///     }
///     fn parse_position(&self, text: &str) -> Result<Heap, PositionError> {
///         match text.split_once(' ').map(|(stones, turn)| (stones.parse(), turn.parse())) {
///             Some((Ok(stones), Ok(turn @ 0..=1))) => Ok(Heap { stones, turn }),
///             _ => Err(PositionError::new("write the stones left and the seat to move, such as `10 0`")),
///         }
///     }
///     fn format_position(&self, heap: &Heap) -> String {
///         format!("{} {}", heap.stones, heap.turn)
///     }
///     fn turn(&self, heap: &Heap) -> usize {
///         heap.turn
///     }
///     fn legal_moves(&self, heap: &Heap) -> Vec<u8> {
///         (1..=heap.stones.min(3)).collect()
///     }
///     fn parse_move(&self, _: &Heap, text: &str) -> Result<u8, MoveError> {
///         text.parse().map_err(|_| MoveError::Malformed("write how many stones to take".into()))
///     }
///     fn format_move(&self, taken: &u8) -> String {
///         taken.to_string()
///     }
///     fn play(&self, heap: &mut Heap, taken: &u8) {
///         *heap = Heap { stones: heap.stones - taken, turn: 1 - heap.turn };
///     }
///     fn outcome(&self, heap: &Heap) -> Option<Outcome> {
///         (heap.stones == 0).then(|| Outcome::win(2, 1 - heap.turn, "last-stone"))
///     }
/// }
///
/// turnhall::rules::check(Nim)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Rules: Send + Sync + 'static {
    /// Everything that decides how play goes on. It is cloned for every move, so it should not grow with the game.
    type State: Clone + Send + Sync + 'static;
    /// One move. A side may make several in a row.
    type Move: PartialEq;

    /// The name that clients ask for, in kebab-case: `connect-four`.
    fn name(&self) -> String;

    /// The name that people read: `Connect Four`.
    fn title(&self) -> String;

    /// Stored with each game. Raise it when a change to the rules would replay old games differently, and keep the
    /// earlier version registered: a game is only ever replayed by the rules that it began under.
    fn version(&self) -> u32 {
        1
    }

    /// A name for each seat: two or more, all different.
    fn sides(&self) -> Vec<String>;

    /// The standard start.
    fn start(&self) -> Self::State;

    /// Reads a position, which may be a finished one. The text has no surrounding spaces.
    fn parse_position(&self, text: &str) -> Result<Self::State, PositionError>;

    /// Writes a position so that [`parse_position`](Self::parse_position) reads it back.
    fn format_position(&self, state: &Self::State) -> String;

    /// The seat to move.
    fn turn(&self, state: &Self::State) -> usize;

    /// Every move of the seat to move. A game without an outcome has at least one, if only a pass.
    fn legal_moves(&self, state: &Self::State) -> Vec<Self::Move>;

    /// Reads a move. The text has no surrounding spaces.
    ///
    /// The caller checks that the move is legal, so return [`MoveError::Illegal`] only to give a better explanation.
    fn parse_move(&self, state: &Self::State, text: &str) -> Result<Self::Move, MoveError>;

    /// The one spelling of a move that is stored and streamed: a single word, which [`parse_move`](Self::parse_move)
    /// reads back.
    fn format_move(&self, mv: &Self::Move) -> String;

    /// Makes a move, which is one of the [`legal_moves`](Self::legal_moves).
    fn play(&self, state: &mut Self::State, mv: &Self::Move);

    /// The result, once the position ends the game with nobody having to ask.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Whether the move is one of the [`legal_moves`](Self::legal_moves). Override it where there is a quicker way.
    fn is_legal(&self, state: &Self::State, mv: &Self::Move) -> bool {
        self.legal_moves(state).contains(mv)
    }

    /// What a client needs to show a move, given the states on either side of it.
    fn details(&self, _before: &Self::State, mv: &Self::Move, _after: &Self::State) -> MoveDetails {
        MoveDetails { notation: self.format_move(mv), ..MoveDetails::default() }
    }

    /// The kebab-case reason for which a player may claim a draw now.
    fn claimable_draw(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Whether the seat wins when its opponent resigns, leaves or runs out of time. If not, the game is drawn, so
    /// answer `true` when in doubt.
    fn can_win(&self, _state: &Self::State, _seat: usize) -> bool {
        true
    }

    /// Takes a seat out of a game that the others play on: it is skipped from now on, and scores 0.
    ///
    /// Returns `false`, with the state unchanged, if the game cannot go on without it.
    fn withdraw(&self, _state: &mut Self::State, _seat: usize) -> bool {
        false
    }
}
