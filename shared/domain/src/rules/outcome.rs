/// How a game ended.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// In seat order, from 0 to 1: 1 for a win, 0.5 for a draw, 0 for a loss. [`GeneralRules`](super::GeneralRules) may
    /// give any in between. Ratings use only their order, and bots play for the highest.
    pub scores: Vec<f64>,
    /// A kebab-case word, such as `checkmate` or `board-full`.
    pub reason: String,
    /// The game's own tally for each seat, if it has one. Nothing rates it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<f64>,
}

impl Outcome {
    /// Any `scores`, in seat order.
    pub fn new(scores: Vec<f64>, reason: impl Into<String>) -> Self {
        Self { scores, reason: reason.into(), points: Vec::new() }
    }

    /// `seat` wins and the rest of the `players` lose.
    pub fn win(players: usize, seat: usize, reason: impl Into<String>) -> Self {
        Self::new((0..players).map(|player| if player == seat { 1.0 } else { 0.0 }).collect(), reason)
    }

    /// All of the `players` draw.
    pub fn draw(players: usize, reason: impl Into<String>) -> Self {
        Self::new(vec![0.5; players], reason)
    }

    /// The same, with the game's own tally.
    #[must_use]
    pub fn with_points(self, points: Vec<f64>) -> Self {
        Self { points, ..self }
    }
}
