//! Which imports there is time for. The rest are refused at once.
//!
//! An import may take half of the room that is left, counting its player's other imports with it. So the largest are
//! refused first, and a small one finds room beside large ones.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::MOST_GAMES;
use crate::error::Error;

// Work is counted in bytes of a file.
const WORK_OF_A_GAME: usize = 500;
/// The bytes of a typical game, by which a file's games are guessed.
const TYPICAL_GAME: usize = 800;
/// Each import has a thread, so none counts as less than this.
const LEAST_WORK: usize = 128 << 10;
const MOST_WORK: usize = (4 << 20) + MOST_GAMES * WORK_OF_A_GAME;
/// One of the largest imports fits, and smaller ones beside it.
const ROOM: usize = 2 * MOST_WORK;

/// The work of each player's running imports.
#[derive(Clone, Default)]
pub struct Admission(Arc<Mutex<HashMap<String, usize>>>);

/// One import's part of the room, until it is dropped.
pub struct Reservation {
    admission: Admission,
    player: String,
    work: usize,
}

impl Admission {
    /// For a file whose games have yet to be counted. Counting is costly, so it is refused by a guess at them.
    pub fn reserve(&self, player: &str, bytes: usize) -> Result<Reservation, Error> {
        let mut reservation = Reservation { admission: self.clone(), player: player.to_owned(), work: 0 };
        reservation.resize(bytes, bytes / TYPICAL_GAME)?;
        Ok(reservation)
    }
}

impl Reservation {
    pub fn resize(&mut self, bytes: usize, games: usize) -> Result<(), Error> {
        let work = (bytes + games * WORK_OF_A_GAME).clamp(LEAST_WORK, MOST_WORK);
        let mut running = self.admission.0.lock();
        let left = ROOM.saturating_sub(running.values().sum::<usize>() - self.work);
        let own = running.get(&self.player).map_or(0, |own| own - self.work) + work;
        if work > self.work && own > left / 2 {
            return Err(Error::TooManyImports);
        }
        running.insert(self.player.clone(), own);
        self.work = work;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut running = self.admission.0.lock();
        if let Some(others) = running.remove(&self.player).map(|own| own - self.work).filter(|&others| others > 0) {
            running.insert(std::mem::take(&mut self.player), others);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_imports_and_the_busiest_player_are_refused_first() {
        let admission = Admission::default();
        let largest = |player: &str| {
            let mut reservation = admission.reserve(player, 4 << 20)?;
            reservation.resize(4 << 20, MOST_GAMES).map(|()| reservation)
        };
        let first = largest("ann").unwrap();
        assert!(largest("ann").is_err());
        assert!(admission.reserve("ann", 100).is_err());
        assert!(admission.reserve("bob", 4 << 20).is_err());
        let small: Vec<_> =
            (0..30).map(|player| admission.reserve(&format!("pupil {player}"), 50_000).unwrap()).collect();

        drop((first, small));
        drop(largest("bob").unwrap());
        assert!(admission.0.lock().is_empty());
    }
}
