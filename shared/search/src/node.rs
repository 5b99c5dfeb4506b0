//! What the search asks of a game.

use turnhall_domain::rules::Outcome;

/// A position in the game tree.
pub(crate) trait Node: Sized {
    type Move: Clone;

    fn players(&self) -> usize;

    fn turn(&self) -> usize;

    fn outcome(&self) -> Option<Outcome>;

    /// The moves worth searching in an unfinished position, likeliest first.
    fn moves(&self) -> Vec<Self::Move>;

    /// The moves that must be played out before [`evaluate`](Self::evaluate) can be trusted, likeliest first.
    fn unsettling_moves(&self) -> Vec<Self::Move> {
        Vec::new()
    }

    fn after(&self, mv: &Self::Move) -> Self;

    /// A guess at how well `seat` stands in an unfinished position.
    fn evaluate(&self, seat: usize) -> i32;

    fn format_move(&self, mv: &Self::Move) -> String;
}
