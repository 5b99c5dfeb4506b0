//! Pairs the slowest round of large Swiss events.

#![allow(clippy::unwrap_used, missing_docs)]

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use fastrand::Rng;
use turnhall_pairing::{Entrant, Format, Played, Rules, Tournament, format};

const ROUNDS: usize = 9;

/// The first mover's score, given how much higher they are rated.
type Outcome = fn(&mut Rng, i32) -> f64;

fn swiss(criterion: &mut Criterion) {
    let swiss = format("swiss").unwrap();
    let mut group = criterion.benchmark_group("swiss");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    // The second is the hard case: whole score groups are due the same side.
    let outcomes: [(&str, Outcome); 2] = [("results by rating", by_rating), ("first mover always wins", |_, _| 1.0)];
    for players in [1_000, 10_000] {
        for (label, outcome) in outcomes {
            let event = before_its_slowest_round(swiss, players, outcome);
            group.bench_function(format!("{players} players, {label}"), |timer| timer.iter(|| swiss.pair(&event)));
        }
    }
}

criterion_group!(pairing, swiss);
criterion_main!(pairing);

fn by_rating(rng: &mut Rng, lead: i32) -> f64 {
    let expected = 1.0 / (1.0 + 10_f64.powf(f64::from(-lead) / 400.0));
    if rng.f64() < 0.2 { 0.5 } else { f64::from(rng.f64() < expected) }
}

fn before_its_slowest_round(swiss: &dyn Format, players: i32, outcome: Outcome) -> Tournament {
    let mut rng = Rng::with_seed(1);
    let entrants = (0..players).map(|seed| Entrant { rating: 2500 - 1500 * seed / players, ..Entrant::default() });
    let rules = Rules { format: swiss.name().into(), rounds: ROUNDS, ..Rules::default() };
    let mut event = Tournament { rules, entrants: entrants.collect(), rounds: Vec::new() };
    let mut slowest = (Duration::ZERO, 0);
    loop {
        let start = Instant::now();
        let Some(mut round) = swiss.pair(&event) else {
            event.rounds.truncate(slowest.1);
            return event;
        };
        slowest = slowest.max((start.elapsed(), event.rounds.len()));
        for board in &mut round.boards {
            if let [Some(first), Some(second)] = board.seats {
                let score = outcome(&mut rng, event.entrants[first].rating - event.entrants[second].rating);
                board.games.push(Played { scores: [score, 1.0 - score], forfeit: false });
            }
        }
        event.rounds.push(round);
    }
}
