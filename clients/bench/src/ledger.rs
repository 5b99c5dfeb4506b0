//! The moves that the server acknowledged, to compare afterwards with what it stored.

use std::sync::Arc;

use parking_lot::Mutex;

/// Each game's id, and the moves that were acknowledged in it.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Vec<(String, String)>>>);

impl Ledger {
    pub fn open(&self, game_id: &str) -> usize {
        let mut games = self.0.lock();
        games.push((game_id.to_owned(), String::new()));
        games.len() - 1
    }

    pub fn add_move(&self, entry: usize, text: &str) {
        if let Some((_, moves)) = self.0.lock().get_mut(entry) {
            moves.extend([text, " "]);
        }
    }

    pub fn take(&self) -> Vec<(String, String)> {
        std::mem::take(&mut *self.0.lock())
    }
}
