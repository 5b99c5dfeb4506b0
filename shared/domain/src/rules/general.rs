use std::any::Any;
use std::hash::Hash;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{MoveError, Outcome, Random};

/// Of a general game.
pub(crate) const MOST_SEATS: usize = 32;

/// The rules of any turn-based game: one with chance, secrets, simultaneous moves, options or a range of seats.
///
/// Stored games are replayed through these methods, so each must depend on its arguments alone. A *seat* is a number
/// from 0, and a *mover* is a seat that may move now. Nobody is ever shown the state, only a [view](Self::view) of it.
///
/// ```
/// # mod turnhall { pub mod rules { pub use turnhall_domain::{registry::check, rules::*}; } }
/// use serde::{Deserialize, Serialize};
/// use turnhall::rules::{GeneralRules, MoveError, Outcome, Random};
///
/// /// All guess a hidden die at the same time.
/// struct Guess;
///
/// #[derive(Clone)]
/// struct Table {
///     die: usize,
///     guesses: Vec<Option<usize>>,
/// }
///
/// #[derive(Serialize, Deserialize)]
/// struct View {
///     has_guessed: Vec<bool>,
///     die: Option<usize>,
/// }
///
/// impl GeneralRules for Guess {
///     type State = Table;
///     type Move = usize;
///     type View = View;
///
///     fn name(&self) -> String {
///         "guess".into()
///     }
///     fn title(&self) -> String {
///         "Guess the die".into()
///     }
///     fn seats(&self) -> std::ops::RangeInclusive<usize> {
///         2..=6
///     }
///     fn set_up(&self, seats: usize, _: &serde_json::Value, random: &mut Random) -> Table {
///         Table { die: random.die(6), guesses: vec![None; seats] }
///     }
///     fn movers(&self, table: &Table) -> Vec<usize> {
///         (0..table.guesses.len()).filter(|&seat| table.guesses[seat].is_none()).collect()
///     }
///     fn legal_moves(&self, _: &Table, _seat: usize) -> Vec<usize> {
///         (1..=6).collect()
///     }
///     fn parse_move(&self, text: &str) -> Result<usize, MoveError> {
///         text.parse().map_err(|_| MoveError::Malformed("write a number from 1 to 6".into()))
///     }
///     fn format_move(&self, guess: &usize) -> String {
///         guess.to_string()
///     }
///     fn play(&self, table: &mut Table, seat: usize, guess: &usize, _: &mut Random) {
///         table.guesses[seat] = Some(*guess);
///     }
///     fn outcome(&self, table: &Table) -> Option<Outcome> {
///         let scores = table.guesses.iter().map(|guess| Some(1.0 - guess.as_ref()?.abs_diff(table.die) as f64 / 5.0));
///         Some(Outcome::new(scores.collect::<Option<_>>()?, "closest-guess"))
///     }
///     fn view(&self, table: &Table, _seat: Option<usize>) -> View {
///         let has_guessed = table.guesses.iter().map(Option::is_some).collect();
///         View { has_guessed, die: self.outcome(table).map(|_| table.die) }
///     }
/// }
///
/// turnhall::rules::check(Guess)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait GeneralRules: Send + Sync + 'static {
    /// Everything that decides how play goes on, secrets included. It is cloned for every move.
    type State: Clone + Send + Sync + 'static;
    /// One move.
    type Move: PartialEq + Hash;
    /// What one viewer may know. As JSON it is the game's `position`, and it is all that a bot is told.
    type View: Serialize + DeserializeOwned + 'static;

    /// The name that clients ask for, in kebab-case. It gives the fewest seats, and `NAME-4p` gives four.
    fn name(&self) -> String;

    /// The name that people read.
    fn title(&self) -> String;

    /// As [`Rules::version`](super::Rules::version). Asking for other chance also replays old games differently.
    fn version(&self) -> u32 {
        1
    }

    /// How many may play: from 2 to 32.
    fn seats(&self) -> RangeInclusive<usize>;

    /// A name for each of so many seats, all different.
    fn sides(&self, seats: usize) -> Vec<String> {
        numbered_sides(seats)
    }

    /// A JSON Schema for the object of options that a game may be created with. Give each property a `default`.
    fn options_schema(&self) -> Option<Value> {
        None
    }

    /// The state once the last seat is taken. The options fit the schema, and have its defaults filled in.
    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Self::State;

    /// The seats that may move now: at least one, until there is an outcome. Everyone is told who they are.
    fn movers(&self, state: &Self::State) -> Vec<usize>;

    /// A mover's moves: at least one. The seat is told them, so they must follow from its view.
    fn legal_moves(&self, state: &Self::State, seat: usize) -> Vec<Self::Move>;

    /// Reads whatever a client sent, without surrounding spaces, and must not panic. The server checks legality.
    fn parse_move(&self, text: &str) -> Result<Self::Move, MoveError>;

    /// The one spelling of a move, which [`parse_move`](Self::parse_move) reads back. It is not empty, and not `?`.
    fn format_move(&self, mv: &Self::Move) -> String;

    /// Makes one of a mover's [`legal_moves`](Self::legal_moves).
    ///
    /// Moves are made one at a time. So keep a simultaneous choice in the state, out of the views, until the last is in.
    fn play(&self, state: &mut Self::State, seat: usize, mv: &Self::Move, random: &mut Random);

    /// The result, once the game is over. Everyone is told it.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// What a seat may know, or with `None` a spectator. It also decides what is shown after the end.
    fn view(&self, state: &Self::State, seat: Option<usize>) -> Self::View;

    /// What another seat, or with `None` a spectator, sees of the move that `seat` makes in `before`.
    fn view_move(&self, _before: &Self::State, _seat: usize, _mv: &Self::Move, _viewer: Option<usize>) -> MoveView {
        MoveView::Hidden
    }

    /// Answer `false` if nothing is hidden, as in backgammon. Everyone then sees every move and the legal moves, and
    /// moves can be taken back as far as the last that drew chance.
    fn has_secrets(&self) -> bool {
        true
    }

    /// Any state in which this is the mover's view, with what it cannot know chosen at random.
    ///
    /// Bots search such states, and without them they play at random. A game without secrets whose view is its state
    /// need not implement this.
    fn sample(&self, view: &Self::View, _seat: usize, _random: &mut Random) -> Option<Self::State> {
        (view as &dyn Any).downcast_ref().filter(|_| !self.has_secrets()).cloned()
    }

    /// Tells a mover why a move is not legal. It has only their view, so it cannot give a secret away.
    fn why_illegal(&self, _view: &Self::View, _mv: &Self::Move) -> Option<String> {
        None
    }

    /// The legal move that is made for a mover whose time runs out. Without one, they forfeit.
    fn timeout_move(&self, _state: &Self::State, _seat: usize) -> Option<Self::Move> {
        None
    }

    /// Takes out a seat whose player has left, so that it is never a mover again.
    ///
    /// Returns `false`, with the state unchanged, if the game cannot go on without it. A bot then takes it over.
    fn withdraw(&self, _state: &mut Self::State, _seat: usize) -> bool {
        false
    }
}

pub(crate) fn numbered_sides(seats: usize) -> Vec<String> {
    (1..=seats).map(|number| format!("player-{number}")).collect()
}

/// What one viewer sees of someone else's move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveView {
    /// Only that it was made. Its text is `?`.
    Hidden,
    /// This text in its place, such as `draw` for `draw-7H`.
    As(String),
    /// The move.
    Shown,
}

impl MoveView {
    /// The text of a hidden move.
    pub const HIDDEN: &str = "?";

    /// The most that any of `seats` sees. `views` has each seat's and then a spectator's, unless all see the move.
    pub(crate) fn most(views: Option<&[Self]>, seats: impl Iterator<Item = usize>) -> &Self {
        let Some([of_seats @ .., of_spectator]) = views else { return &Self::Shown };
        let rank = |view: &&Self| match view {
            Self::Shown => 0,
            Self::As(_) => 1,
            Self::Hidden => 2,
        };
        seats.filter_map(|seat| of_seats.get(seat)).min_by_key(rank).unwrap_or(of_spectator)
    }

    pub(crate) fn text<'a>(&'a self, played: &'a str) -> &'a str {
        match self {
            Self::Shown => played,
            Self::As(text) => text,
            Self::Hidden => Self::HIDDEN,
        }
    }
}
