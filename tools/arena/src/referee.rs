//! Plays one game to its end.

use std::time::Instant;

use turnhall_domain::record;
use turnhall_domain::rules::Outcome;

use crate::Result;
use crate::adjudication::Adjudication;
use crate::game::Game;
use crate::jobs::Conditions;
use crate::player::Spec;
use crate::turn::Turn;

pub struct Played {
    pub game: Game,
    /// In seat order.
    names: Vec<String>,
    /// The moves after the opening.
    pub turns: Vec<Turn>,
    pub outcome: Outcome,
    /// The seat that crashed, hung or played illegally, and how.
    pub forfeit: Option<(usize, String)>,
}

impl Played {
    pub fn summary(&self) -> String {
        let scores: Vec<_> = self.names.iter().zip(&self.outcome.scores).map(|(a, b)| format!("{a} {b}")).collect();
        let reason = match &self.forfeit {
            Some((seat, cause)) => format!("FORFEIT by {}: {cause}", self.names[*seat]),
            None => self.outcome.reason.clone(),
        };
        format!("{} after {} moves ({reason})", scores.join(", "), self.game.moves.len())
    }

    pub fn saved(&self) -> String {
        let (names, result) = (self.names.clone(), Some(self.outcome.clone()));
        record::write(&record::Record { names, result, ..self.game.record() })
    }
}

/// Fails only if a player cannot be started, which says nothing about its play.
pub fn play(
    opening: &Game,
    seats: &[&Spec],
    conditions: &Conditions,
    adjudication: &Adjudication,
    seed: u64,
) -> Result<Played> {
    let mut players = seats.iter().map(|spec| spec.start(opening, conditions)).collect::<Result<Vec<_>>>()?;
    let (mut game, mut turns, mut rng) = (opening.clone(), Vec::new(), fastrand::Rng::with_seed(seed));
    let (outcome, forfeit) = loop {
        if let Some(outcome) = game.outcome().or_else(|| adjudication.verdict(&turns, seats.len())) {
            break (outcome, None);
        }
        let (seat, began) = (game.position.turn(), Instant::now());
        let reply = players[seat].reply(&game, rng.u64(..));
        let time = began.elapsed();
        match reply.and_then(|reply| game.play(&reply.text).map(|()| reply)) {
            Ok(reply) => turns.push(Turn { seat, time, reply }),
            Err(cause) => {
                let scores = (0..seats.len()).map(|other| f64::from(other != seat)).collect();
                break (Outcome::new(scores, "forfeit"), Some((seat, cause.to_string())));
            }
        }
    };
    Ok(Played { game, names: seats.iter().map(ToString::to_string).collect(), turns, outcome, forfeit })
}
