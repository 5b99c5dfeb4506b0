//! One player's rating and statistics in one pool.

use turnhall_proto::v1::Rating;

const FIRST_RATING: f64 = 1500.0;
const PROVISIONAL_GAMES: usize = 30;
/// The limit is for a day, which is longer than any run.
pub const MOST_ARRANGED_GAIN: f64 = 100.0;

#[derive(Clone)]
pub struct Tally<'a> {
    pub pool: &'a str,
    /// The games that stand, oldest first.
    games: Vec<Counted<'a>>,
    /// The rating before it is rounded.
    pub exact: f64,
    /// From self-arranged games against provisional players. A refund does not lower it.
    pub arranged_gain: f64,
    pub has_reached_limit: bool,
}

#[derive(Clone, Copy)]
struct Counted<'a> {
    game_id: &'a str,
    score: f64,
    gain: f64,
}

impl<'a> Tally<'a> {
    pub fn new(pool: &'a str) -> Self {
        Self { pool, games: Vec::new(), exact: FIRST_RATING, arranged_gain: 0.0, has_reached_limit: false }
    }

    pub fn rating(&self) -> i32 {
        self.exact.round() as i32
    }

    pub fn is_provisional(&self) -> bool {
        self.games.len() < PROVISIONAL_GAMES
    }

    pub fn after(&self, game_id: &'a str, score: f64, opponent: f64, is_limited: bool) -> Self {
        let k = if self.is_provisional() { 40.0 } else { 20.0 };
        let exact = self.exact + k * (score - 1.0 / (1.0 + 10f64.powf((opponent - self.exact) / 400.0)));
        let gain = exact - self.exact;
        let games = [&self.games[..], &[Counted { game_id, score, gain }]].concat();
        let arranged_gain = self.arranged_gain + if is_limited { gain } else { 0.0 };
        let has_reached_limit = self.has_reached_limit || arranged_gain >= MOST_ARRANGED_GAIN;
        Self { pool: self.pool, games, exact, arranged_gain, has_reached_limit }
    }

    /// Returns the game's score, unless it does not stand.
    pub fn take_back(&mut self, game_id: &str) -> Option<f64> {
        let Counted { score, gain, .. } = self.games.remove(self.games.iter().position(|it| it.game_id == game_id)?);
        self.exact = if self.games.is_empty() { FIRST_RATING } else { self.exact - gain };
        Some(score)
    }

    /// What the server should show, which is nothing if no game stands.
    pub fn shown(&self) -> Option<Rating> {
        let (rating_pool, rating, provisional) = (self.pool.to_owned(), self.rating(), self.is_provisional());
        let mut shown = Rating { rating_pool, rating, provisional, ..Default::default() };
        for &Counted { score, .. } in &self.games {
            if score > 0.5 {
                (shown.wins, shown.streak) = (shown.wins + 1, shown.streak.max(0) + 1);
            } else if score < 0.5 {
                (shown.losses, shown.streak) = (shown.losses + 1, shown.streak.min(0) - 1);
            } else {
                (shown.draws, shown.streak) = (shown.draws + 1, 0);
            }
            shown.games += 1;
            shown.best_streak = shown.best_streak.max(shown.streak);
        }
        (shown.games > 0).then_some(shown)
    }
}
