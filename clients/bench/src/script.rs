//! The moves to play, chosen beforehand so that choosing them is no part of the load.

use std::sync::Arc;

use fastrand::Rng;
use turnhall_domain::game_type::GameType;

const SCRIPTS: usize = 4;
/// Each script is the longest of so many random games, which makes every game of tic-tac-toe nine moves.
const TRIES: usize = 12;
/// A plugged-in game may have no end.
const MOST_MOVES: usize = 1000;

/// A few legal games of one type, the same in every run.
#[derive(Clone)]
pub struct Scripts(Arc<Vec<Vec<String>>>);

impl Scripts {
    pub fn new(game_type: &GameType) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut longest = |_| (0..TRIES).map(|_| random_game(game_type, &mut rng)).max_by_key(Vec::len);
        Self(Arc::new((0..SCRIPTS).filter_map(&mut longest).collect()))
    }

    /// The same games in another notation.
    pub fn respelled(&self, spell: impl Fn(&str) -> String) -> Self {
        Self(Arc::new(self.0.iter().map(|moves| moves.iter().map(|text| spell(text)).collect()).collect()))
    }

    /// They repeat, so there is one for every number.
    pub fn get(&self, number: usize) -> &[String] {
        &self.0[number % SCRIPTS]
    }
}

fn random_game(game_type: &GameType, rng: &mut Rng) -> Vec<String> {
    let mut position = game_type.start();
    let next = || {
        let text = rng.choice(position.legal_moves()).filter(|_| position.outcome().is_none())?;
        position.play(&text).ok().map(|played| played.text)
    };
    std::iter::from_fn(next).take(MOST_MOVES).collect()
}

#[cfg(test)]
mod tests {
    use turnhall_domain::registry::Registry;

    use super::*;

    #[test]
    fn every_game_of_tic_tac_toe_has_nine_moves() {
        let scripts = Scripts::new(&Registry::standard().resolve("tic-tac-toe").unwrap());
        assert!((0..=SCRIPTS).all(|number| scripts.get(number).len() == 9));
    }
}
