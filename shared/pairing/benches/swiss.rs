//! Pairs every round of large Swiss events, and prints the slowest round of each.

use std::time::{Duration, Instant};

use fastrand::Rng;
use turnhall_pairing::{Entrant, Format, Played, Refusal, Rules, Tournament, format};

const ROUNDS: usize = 9;

/// The first mover's score, given how much higher they are rated.
type Outcome = fn(&mut Rng, i32) -> f64;

fn main() -> Result<(), Refusal> {
    let swiss = format("swiss")?;
    // The second is the hard case: whole score groups are due the same side.
    let outcomes: [(&str, Outcome); 2] = [("results by rating", by_rating), ("first mover always wins", |_, _| 1.0)];
    for players in [1_000, 10_000] {
        for (label, outcome) in outcomes {
            let (time, round) = slowest_round(swiss, players, outcome);
            println!("{players:>6} players, {label}: the slowest of {ROUNDS} rounds is round {round}, {time:.1?}");
        }
    }
    Ok(())
}

fn by_rating(rng: &mut Rng, lead: i32) -> f64 {
    let expected = 1.0 / (1.0 + 10_f64.powf(f64::from(-lead) / 400.0));
    if rng.f64() < 0.2 { 0.5 } else { f64::from(rng.f64() < expected) }
}

fn slowest_round(swiss: &dyn Format, players: i32, outcome: Outcome) -> (Duration, usize) {
    let mut rng = Rng::with_seed(1);
    let entrants = (0..players).map(|seed| Entrant { rating: 2500 - 1500 * seed / players, ..Entrant::default() });
    let rules = Rules { format: swiss.name().into(), rounds: ROUNDS, ..Rules::default() };
    let mut event = Tournament { rules, entrants: entrants.collect(), rounds: Vec::new() };
    let mut slowest = (Duration::ZERO, 0);
    loop {
        let start = Instant::now();
        let Some(mut round) = swiss.pair(&event) else { return slowest };
        slowest = slowest.max((start.elapsed(), event.rounds.len() + 1));
        for board in &mut round.boards {
            if let [Some(first), Some(second)] = board.seats {
                let score = outcome(&mut rng, event.entrants[first].rating - event.entrants[second].rating);
                board.games.push(Played { scores: [score, 1.0 - score], forfeit: false });
            }
        }
        event.rounds.push(round);
    }
}
