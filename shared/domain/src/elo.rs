//! Elo ratings.

use std::cmp::Ordering;
use std::time::Duration;

use skillratings::elo::{EloRating, expected_score};

/// A player's first games move the rating faster, so that it finds its level.
const PROVISIONAL_GAMES: i64 = 30;
const PROVISIONAL_K: f64 = 40.0;
const ESTABLISHED_K: f64 = 20.0;

/// Anyone can make new accounts and beat them. So games that players arrange against provisional opponents stop
/// counting once they have added this much to a rating within [`GAIN_PERIOD`].
pub const MOST_ARRANGED_GAIN: f64 = 100.0;
pub const GAIN_PERIOD: Duration = Duration::from_secs(24 * 60 * 60);

/// One player's rating in one pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The rating, unrounded.
    pub value: f64,
    /// The rated games that it rests on.
    pub games: u32,
}

/// Whether a rating that rests on so few games still moves fast.
pub fn is_provisional(games: i64) -> bool {
    games < PROVISIONAL_GAMES
}

impl Default for Rating {
    fn default() -> Self {
        Self { value: 1500.0, games: 0 }
    }
}

/// How a player finished a game. Only the order counts, and whoever left comes after all who stayed.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Finish {
    pub stayed: bool,
    pub score: f64,
}

impl Finish {
    /// 1 for finishing ahead of `other`, 0 for finishing behind, and otherwise 0.5.
    pub fn against(self, other: Self) -> f64 {
        match self.partial_cmp(&other) {
            Some(Ordering::Greater) => 1.0,
            Some(Ordering::Less) => 0.0,
            _ => 0.5,
        }
    }
}

/// A player's rating after scoring 1, 0.5 or 0 against each opponent. Pass all ratings as they were before the game.
///
/// It changes by the mean of what a game against each opponent alone would bring.
///
/// ```
/// use turnhall_domain::elo::{Rating, after_game};
///
/// assert_eq!(after_game(Rating::default(), &[(Rating::default(), 1.0)]), Rating { value: 1520.0, games: 1 });
/// ```
pub fn after_game(own: Rating, opponents: &[(Rating, f64)]) -> Rating {
    let k = if is_provisional(own.games.into()) { PROVISIONAL_K } else { ESTABLISHED_K };
    let surprise = |&(opponent, score): &(Rating, f64)| {
        score - expected_score(&EloRating { rating: own.value }, &EloRating { rating: opponent.value }).0
    };
    let mean = opponents.iter().map(surprise).sum::<f64>() / opponents.len().max(1) as f64;
    Rating { value: own.value + k * mean, games: own.games.saturating_add(1) }
}
