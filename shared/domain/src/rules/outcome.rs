/// How a game ended.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// In seat order: 1 for a win, 0.5 for a draw, 0 for a loss.
    pub scores: Vec<f64>,
    /// A kebab-case word, such as `checkmate` or `board-full`.
    pub reason: String,
}

impl Outcome {
    /// Any `scores`, in seat order.
    pub fn new(scores: Vec<f64>, reason: impl Into<String>) -> Self {
        Self { scores, reason: reason.into() }
    }

    /// `seat` wins and the rest of the `players` lose.
    pub fn win(players: usize, seat: usize, reason: impl Into<String>) -> Self {
        let scores = (0..players).map(|player| if player == seat { 1.0 } else { 0.0 }).collect();
        Self { scores, reason: reason.into() }
    }

    /// All of the `players` draw.
    pub fn draw(players: usize, reason: impl Into<String>) -> Self {
        Self { scores: vec![0.5; players], reason: reason.into() }
    }
}
