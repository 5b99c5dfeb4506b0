//! The formats, standings and export, through the crate's public interface.

// Clippy's exemption for tests does not reach their helpers.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod absolute_criteria;
mod bad_input;
mod export;
mod knockout;
mod properties;
mod real_events;
mod round_robin;
mod standings;
mod swiss;

use fastrand::Rng;
use turnhall_pairing::{Board, Entrant, Format, Played, Round, Rules, Tournament, format};

const WIN: Played = Played { scores: [1.0, 0.0], forfeit: false };
const DRAW: Played = Played { scores: [0.5, 0.5], forfeit: false };
const LOSS: Played = Played { scores: [0.0, 1.0], forfeit: false };
const BOTH_ABSENT: Played = Played { scores: [0.0, 0.0], forfeit: true };

fn event(format: &str, entrants: usize) -> Tournament {
    let rounds = (entrants.next_multiple_of(2).saturating_sub(1)).min(9);
    Tournament {
        rules: Rules { format: format.into(), rounds, cycles: 1, ..Rules::default() },
        entrants: (0..entrants).map(|seed| Entrant { rating: 2400 - seed as i32, ..Entrant::default() }).collect(),
        rounds: Vec::new(),
    }
}

fn format_of(event: &Tournament) -> &'static dyn Format {
    format(&event.rules.format).unwrap()
}

/// Adds rounds written as `A>B C=D E<F G`, where A is the top seed and a lone letter is a bye.
/// `A+B` and `A-B` are forfeits that A wins and loses, and `A?B` has no result yet.
fn after(mut event: Tournament, rounds: &[&str]) -> Tournament {
    let board = |text: &str| {
        let seat = |index| text.as_bytes().get(index).map(|letter: &u8| usize::from(letter - b'A'));
        let games = match text.chars().nth(1) {
            Some('>') => vec![WIN],
            Some('=') => vec![DRAW],
            Some('<') => vec![LOSS],
            Some('+') => vec![Played { forfeit: true, ..WIN }],
            Some('-') => vec![Played { forfeit: true, ..LOSS }],
            _ => Vec::new(),
        };
        Board { seats: [seat(0), seat(2)], games }
    };
    let round = |text: &&str| Round { boards: text.split(' ').map(board).collect(), has_rematch: false };
    event.rounds.extend(rounds.iter().map(round));
    event
}

/// The next round as `AB CD E`, first movers first.
fn next_round(event: &Tournament) -> String {
    let letters = |board: &Board| seated(board).map(|seed| char::from(b'A' + seed as u8)).collect();
    format_of(event).pair(event).unwrap().boards.iter().map(letters).collect::<Vec<String>>().join(" ")
}

fn seated(board: &Board) -> impl Iterator<Item = usize> {
    board.seats.into_iter().flatten()
}

fn boards(event: &Tournament) -> impl Iterator<Item = &Board> {
    event.rounds.iter().flat_map(|round| &round.boards)
}

/// Pairs a round and plays it out. False when the event is over.
fn play_round(event: &mut Tournament, mut result: impl FnMut([usize; 2]) -> Played) -> bool {
    let Some(mut round) = format_of(event).pair(event) else { return false };
    for board in &mut round.boards {
        while !format_of(event).is_closed(event, board) {
            board.games.push(result(board.seats.map(Option::unwrap)));
        }
    }
    event.rounds.push(round);
    true
}

fn favourite_wins([first, second]: [usize; 2]) -> Played {
    if first < second { WIN } else { LOSS }
}

fn any_result(rng: &mut Rng) -> Played {
    match rng.u8(..20) {
        0 => BOTH_ABSENT,
        1 => Played { forfeit: true, ..WIN },
        2 => Played { forfeit: true, ..LOSS },
        _ => [WIN, DRAW, LOSS][rng.usize(..3)],
    }
}

/// A whole event with random rules, results, withdrawals and late entries. `inspect` sees it before each pairing.
fn random_event(format: &str, entrants: usize, seed: u64, mut inspect: impl FnMut(&Tournament)) -> Tournament {
    let mut rng = Rng::with_seed(seed << 16 | entrants as u64);
    let mut event = event(format, entrants);
    event.rules =
        Rules { cycles: rng.usize(1..=2), replays: rng.usize(..3), half_point_bye: rng.bool(), ..event.rules };
    event.rules.swaps_last_rounds = seed.is_multiple_of(2);
    loop {
        inspect(&event);
        if !play_round(&mut event, |_| any_result(&mut rng)) {
            return event;
        }
        if rng.u8(..4) == 0 {
            event.entrants[rng.usize(..entrants)].withdrawn = true;
        }
        if format_of(&event).allows_late_entry() && rng.u8(..4) == 0 {
            event.entrants.push(Entrant { rating: 1500, first_round: event.rounds.len(), withdrawn: false });
        }
    }
}

/// Each entrant's rank, by seed.
fn ranks(event: &Tournament) -> Vec<usize> {
    by_seed(event).iter().map(|standing| standing.rank).collect()
}

fn by_seed(event: &Tournament) -> Vec<turnhall_pairing::Standing> {
    let mut standings = turnhall_pairing::standings(event);
    standings.sort_by_key(|standing| standing.entrant);
    standings
}

fn outside_data(file: &str) -> String {
    let folder = std::env::var_os("TURNHALL_TEST_DATA").unwrap_or_else(|| panic!("set TURNHALL_TEST_DATA for {file}"));
    std::fs::read_to_string(std::path::Path::new(&folder).join("tournaments").join(file)).unwrap()
}

/// The cells of a tab-separated table, without its heading.
fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect()).collect()
}

fn numbers(cells: &[&str]) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}
