//! Grids for two: tactics, proofs against a plain search of every line of play, and the book.

use std::collections::HashMap;

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel::{self, Advanced, Easy, Hard, Medium};
use turnhall_domain::game_type::Position;

use crate::{after, at, play_out, start, think};

#[test]
fn a_win_in_one_is_taken_and_a_loss_in_one_stopped_even_when_stopped_at_once() {
    for (position, only_move, win_in) in [
        (at("tic-tac-toe", "oo./.../xx. x"), "c1", Some(1)),
        (after("gomoku", "h8 a1 i8 a2 k8 a3 l8 a4"), "j8", Some(1)),
        (after("mnk-25x25-3", "a1 y25 a2 y24"), "a3", Some(1)),
        (at("tic-tac-toe", ".../.o./xx. o"), "c1", None),
        (after("gomoku", "h8 g8 i8 a1 j8 a2 k8"), "l8", None),
    ] {
        for (&level, nodes) in BotLevel::NAMED[1..].iter().flat_map(|level| [(level, 0), (level, 5000)]) {
            let answer = think(&position, level, nodes, nodes);
            assert_eq!((answer.best_move.as_str(), answer.win_in), (only_move, win_in), "{level}: {position:?}");
        }
    }
}

#[test]
fn an_open_three_is_stopped_or_made_into_an_open_four() {
    for (moves, win_in) in [("h8 a1 i8 a15 j8", None), ("h8 a1 i8 a15 j8 o1", Some(2))] {
        for level in [Medium, Advanced, Hard] {
            let answer = think(&after("gomoku", moves), level, 1, 20_000);
            assert!(["g8", "k8"].contains(&answer.best_move.as_str()), "{level}: {answer:?}");
            assert_eq!(answer.win_in.filter(|&moves| moves > 0), win_in, "{level}: {answer:?}");
        }
    }
}

/// Positions from games between weak players, in which a little search claims a win some way off.
#[test]
fn a_claimed_win_by_threats_is_won_in_time_against_a_deeper_search() {
    let mut longest = 0;
    for seed in 0..12 {
        let (mut position, mut rng) = (start("gomoku"), Rng::with_seed(seed));
        let moves = loop {
            match think(&position, Hard, seed, 10_000).win_in {
                Some(moves) if moves > 0 => break moves,
                _ => position.play(&think(&position, Medium, rng.u64(..), u64::MAX).best_move).unwrap(),
            };
        };
        longest = longest.max(moves);
        let attacker = position.turn();
        assert_eq!(play_out(position, &[Hard, Hard], seed, 100_000)[attacker], 1.0, "seed {seed}");
    }
    assert!(longest >= 7, "the longest win took {longest} moves");
}

/// The plies to the end under best play: positive if the mover wins, negative if it loses, and 0 for a draw.
fn solve(position: &Position, known: &mut HashMap<String, i32>) -> i32 {
    if let Some(&plies) = known.get(&position.text()) {
        return plies;
    }
    let moves = position.legal_moves();
    let best = moves.iter().map(|mv| solve_move(position, mv, known)).max_by_key(|&plies| (plies.signum(), -plies));
    known.insert(position.text(), best.unwrap());
    best.unwrap()
}

fn solve_move(position: &Position, mv: &str, known: &mut HashMap<String, i32>) -> i32 {
    let mut next = position.clone();
    next.play(mv).unwrap();
    if let Some(outcome) = next.outcome() {
        return i32::from(outcome.scores[position.turn()] == 1.0);
    }
    let plies = -solve(&next, known);
    plies + plies.signum()
}

#[test]
fn hard_plays_every_tic_tac_toe_position_perfectly_with_no_search() {
    let mut known = HashMap::new();
    solve(&start("tic-tac-toe"), &mut known);
    assert_eq!(known.len(), 4520, "the positions that are not finished");
    for (seed, (text, plies)) in (0..).zip(known.clone()) {
        let position = at("tic-tac-toe", &text);
        let answer = think(&position, Hard, seed, 0);
        assert_eq!(solve_move(&position, &answer.best_move, &mut known), plies, "{text}");
        assert_eq!(answer.win_in.unwrap_or(0), (plies + plies.signum()) / 2, "{text}");
    }
}

#[test]
fn hard_solves_endgames_as_a_plain_search_does() {
    let (mut rng, mut results) = (Rng::with_seed(1), [0; 3]);
    for (game, marks) in [("mnk-4x3-3", 4), ("mnk-4x4-4", 8), ("mnk-5x4-4", 12), ("mnk-5x5-4", 17), ("mnk-7x3-4", 13)] {
        for _ in 0..25 {
            let (mut position, mut known) = (start(game), HashMap::new());
            for _ in 0..marks {
                rng.choice(position.legal_moves()).map(|mv| position.play(&mv));
            }
            if position.outcome().is_none() {
                // With nothing to stop it, the search returns only because it has solved the position.
                let (answer, value) = (think(&position, Hard, rng.u64(..), u64::MAX), solve(&position, &mut known));
                let kept = solve_move(&position, &answer.best_move, &mut known);
                assert_eq!([kept, answer.win_in.unwrap_or(0)].map(i32::signum), [value.signum(); 2], "{position:?}");
                results[(value.signum() + 1) as usize] += 1;
            }
        }
    }
    assert!(results.iter().all(|&count| count >= 3), "losses, draws and wins: {results:?}");
}

#[test]
fn small_boards_end_as_they_are_known_to() {
    for (game, first) in [("mnk-4x3-3", 1.0), ("mnk-4x4-4", 0.5), ("mnk-5x5-4", 0.5), ("mnk-6x5-4", 1.0)] {
        assert_eq!(play_out(start(game), &[Hard, Hard], 1, 200_000)[0], first, "{game}");
    }
}

#[test]
fn the_book_answers_a_position_however_it_is_turned() {
    for game in ["gomoku", "mnk-6x5-4"] {
        let mut seen = Vec::new();
        for seed in 0..40 {
            let mut position = start(game);
            for _ in 0..2 {
                let answer = think(&position, Hard, seed, 0);
                assert!(answer.nodes == 0 && answer.line.len() > 1, "{answer:?} in {position:?}");
                position.play(&answer.best_move).unwrap();
            }
            seen.push(position.text());
        }
        seen.sort();
        seen.dedup();
        assert!(seen.len() > 3, "{seen:?}");
    }
}

#[test]
fn odd_boards_are_played_to_the_end_with_no_time_at_all() {
    assert_eq!(play_out(start("mnk-25x25-25"), &[Hard, Medium], 1, 0), [0.5, 0.5]);
    for game in ["mnk-25x3-4", "mnk-3x25-9", "mnk-5x5-2", "mnk-12x12-7"] {
        for level in BotLevel::NAMED {
            assert_eq!(play_out(start(game), &[level, Easy], 1, 0).iter().sum::<f64>(), 1.0, "{game} {level}");
        }
    }
}
