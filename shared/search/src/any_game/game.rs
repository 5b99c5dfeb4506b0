//! What the searches ask of a game.

use fastrand::Rng;

use crate::budget::Budget;

/// In the game's own numbering, which may hold for one position only.
pub(super) type Move = u32;

pub(super) const SEATS: usize = 8;
/// Each seat's result, from 0 for a loss to [`WON`].
pub(super) type Scores = [u8; SEATS];
pub(super) const WON: u8 = 200;
pub(super) const DRAWN: u8 = WON / 2;

/// Who made a move, and the move's tag.
pub(super) type Trail = Vec<(usize, u16)>;

pub(super) struct Choice {
    pub mv: Move,
    /// Its share of the search before anything is known.
    pub prior: f32,
    /// The same for this move in any position, so that what is learnt of it in one can be used in another.
    pub tag: Option<u16>,
}

/// The legal moves that a list of choices leaves out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Omitted {
    #[default]
    Nothing,
    /// Moves after which nobody can stop this seat from winning.
    LosingTo(u8),
    Unpromising,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    /// For the move that will be played.
    Wide,
    Narrow,
}

/// A position. All but `ending` and `guess` are asked of unfinished ones only.
pub(super) trait Game: Clone {
    /// How far `advanced` searches.
    const ADVANCED_NODES: u64;
    /// How much the tree search favours moves that it knows little of.
    const EXPLORATION: f32;

    /// Below [`SEATS`].
    fn turn(&self) -> usize;

    /// The result, once no move can change it.
    fn ending(&self) -> Option<Scores>;

    /// A move that wins at once for the seat to move. One may be missed if the budget is spent.
    fn winning_move(&self, budget: &mut Budget) -> Option<(Move, Scores)>;

    /// The moves worth searching when none wins at once: likeliest first, and equals in a random order.
    fn choices(&self, breadth: Breadth, rng: &mut Rng) -> (Vec<Choice>, Omitted);

    fn play(&mut self, mv: Move);

    /// One quick sample of how the game may end.
    fn play_out(self, trail: &mut Trail, rng: &mut Rng, budget: &mut Budget) -> Scores;

    /// How well `seat` stands, without playing on.
    fn guess(&self, seat: usize) -> i32;

    fn format_move(&self, mv: Move) -> Option<String>;

    fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }
}

/// Counts a move and asks the caller at once whether to stop, since a plug-in's moves may take any time.
pub(super) fn must_stop(budget: &mut Budget) -> bool {
    budget.spend() || budget.poll()
}
