use super::GameType;
use crate::sampling::InformationSet;

/// All that a mover knows.
#[derive(Clone)]
pub struct Observation {
    pub game_type: GameType,
    pub seat: usize,
    pub view: String,
    pub legal_moves: Vec<String>,
}

impl Observation {
    /// Absent if the rules cannot read the view.
    pub fn information_set(&self) -> Option<Box<dyn InformationSet>> {
        self.game_type.rules().information_set(&self.view, self.seat)
    }
}
