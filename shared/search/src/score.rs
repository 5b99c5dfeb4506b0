//! The scale of scores, which are from the view of the side to move.

/// The score of a win, less one for each ply that it takes: quick wins and slow losses score best.
pub(crate) const WIN: i32 = 100_000;
/// Guesses stay within this, so that none passes for a win or a loss.
pub(crate) const GUESS_LIMIT: i32 = WIN / 2;

#[inline]
pub(crate) fn is_decided(score: i32) -> bool {
    score.abs() > GUESS_LIMIT
}

/// A score found `ply` plies below the root, as the table keeps it: with a win counted from that position.
#[inline]
pub(crate) fn stored(score: i32, ply: i32) -> i32 {
    if is_decided(score) { score + score.signum() * ply } else { score }
}

/// The reverse of [`stored`].
#[inline]
pub(crate) fn recalled(score: i32, ply: i32) -> i32 {
    stored(score, -ply)
}

/// A root score as [`Answer::win_in`](crate::Answer::win_in), where two sides take turns.
pub(crate) fn win_in(score: i32) -> Option<i32> {
    is_decided(score).then(|| score.signum() * ((WIN - score.abs() + 1) / 2))
}
