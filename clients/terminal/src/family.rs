//! Which games are drawn and explained alike.

/// The families of game that have a picture. Any other is shown as its position's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Chess,
    Grid,
    Hearts,
}

impl Family {
    pub fn of(game_type: &str) -> Option<Self> {
        match game_type {
            "chess" => Some(Self::Chess),
            "hearts" => Some(Self::Hearts),
            "tic-tac-toe" | "gomoku" => Some(Self::Grid),
            _ => game_type.starts_with("mnk-").then_some(Self::Grid),
        }
    }
}
