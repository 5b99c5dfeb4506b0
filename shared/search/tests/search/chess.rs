//! The chess bot: its floor, tactics, endings, sense of history, book and levels.

use std::collections::HashSet;

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel::{self, Advanced, Hard, Medium, Novice, Number};
use turnhall_domain::game_type::Position;

use crate::{at, match_points, start, think};

const SEARCHING_LEVELS: [BotLevel; 6] = [Novice, Medium, Advanced, Hard, Number(400), Number(2000)];

fn set_up(fen: &str) -> Position {
    at("chess", fen)
}

fn played(position: &Position, moves: &str) -> Position {
    let mut next = position.clone();
    for mv in moves.split_whitespace() {
        next.play(mv).unwrap();
    }
    next
}

/// By the referee alone.
fn is_mate(position: &Position, mv: &str) -> bool {
    played(position, mv).outcome().is_some_and(|outcome| outcome.scores[position.turn()] == 1.0)
}

fn has_mate(position: &Position) -> bool {
    position.outcome().is_none() && position.legal_moves().iter().any(|mv| is_mate(position, mv))
}

/// Pieces strewn at random, in any way that the referee accepts.
fn strewn(rng: &mut Rng) -> Position {
    loop {
        let mut squares = ['1'; 64];
        let others: Vec<_> = (0..rng.u8(1..24)).map(|_| rng.choice(b"PPPNBRQpppnbrq").unwrap()).collect();
        for &piece in others.into_iter().chain(b"Kk") {
            squares[rng.usize(..64)] = char::from(piece);
        }
        let ranks: Vec<String> = squares.chunks(8).map(|rank| rank.iter().collect()).collect();
        let (side, clock) = (rng.choice(["w", "b"]).unwrap(), rng.choice([0, 0, 0, 97, 99, 100, 101, 149]).unwrap());
        match start("chess").game_type().position(&format!("{} {side} - - {clock} 90", ranks.join("/"))) {
            Ok(position) if position.outcome().is_none() => return position,
            _ => {}
        }
    }
}

#[test]
fn with_no_time_at_all_a_mate_in_one_is_taken_or_else_stopped() {
    let mut rng = Rng::with_seed(1);
    let (mut taken, mut stopped) = (0, 0);
    for seed in 0..500 {
        let position = strewn(&mut rng);
        let moves = position.legal_moves();
        let safe: Vec<_> = moves.iter().filter(|mv| !has_mate(&played(&position, mv))).collect();
        for level in SEARCHING_LEVELS {
            let answer = think(&position, level, seed, 0);
            if has_mate(&position) {
                assert!(is_mate(&position, &answer.best_move) && answer.win_in == Some(1), "{level} {position:?}");
                taken += 1;
            } else if (1..moves.len()).contains(&safe.len()) {
                assert!(safe.contains(&&answer.best_move), "{level} {position:?}");
                stopped += 1;
            }
        }
    }
    assert!(taken >= 20 && stopped >= 20, "only {taken} mates were taken and {stopped} stopped");
}

#[test]
fn the_floor_knows_the_special_moves() {
    for (fen, mate) in [
        ("6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f7f8n"),
        ("8/8/8/8/8/8/7R/k3K2R w K - 0 1", "e1g1"),
        ("3nrb2/3pk3/3p4/4PpP1/2B5/8/8/K7 w - f6 0 1", "g5f6"),
    ] {
        let position = set_up(fen);
        assert!(is_mate(&position, mate), "{fen}");
        for level in SEARCHING_LEVELS {
            assert!(is_mate(&position, &think(&position, level, 1, 0).best_move), "{level} {fen}");
        }
    }
}

#[test]
fn any_position_gets_a_legal_line() {
    let odd = [
        // The most moves that a position can have.
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
        // Captures without end.
        "k7/pp6/8/qqqqqq2/QQQQQQ2/8/6PP/7K w - - 0 1",
        // En passant beside a check that the double push cannot have given.
        "4k3/8/8/3pP3/4K2r/8/8/8 w - d6 0 1",
        "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 0 9999",
    ];
    let mut rng = Rng::with_seed(2);
    for position in odd.map(set_up).into_iter().chain((0..100).map(|_| strewn(&mut rng))) {
        for level in SEARCHING_LEVELS {
            assert!(position.legal_moves().contains(&think(&position, level, 1, 2000).best_move));
        }
    }
}

#[test]
fn hard_finds_combinations() {
    for (idea, fen, best_move, win_in) in [
        ("back rank", "3r2k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1", "e2e8", Some(2)),
        ("zugzwang", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6", Some(2)),
        ("smothered mate", "1q2r2k/pp4pp/8/6N1/2Q5/8/8/6K1 w - - 0 1", "g5f7", Some(4)),
        ("slowest loss", "7k/R7/8/8/8/8/8/1R2K3 b - - 0 1", "h8g8", Some(-1)),
        ("fork", "q3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1", "d5c7", None),
        ("underpromotion", "8/2q1P1k1/8/8/8/8/P7/K7 w - - 0 1", "e7e8n", None),
        ("skewer", "R7/P4k2/8/8/8/8/r7/6K1 w - - 0 1", "a8h8", None),
        ("zugzwang after a sacrifice", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6", Some(2)),
        ("breakthrough", "7k/ppp5/8/PPP5/8/8/8/7K w - - 0 1", "b5b6", None),
        ("perpetual check", "6k1/6p1/8/7Q/8/8/qr6/6K1 w - - 0 1", "h5e8", None),
    ] {
        for seed in 0..2 {
            let answer = think(&set_up(fen), Hard, seed, 50_000);
            assert_eq!((answer.best_move.as_str(), answer.win_in), (best_move, win_in), "{idea}: {answer:?}");
        }
    }
}

#[test]
fn a_piece_is_not_taken_into_stalemate() {
    for level in [Medium, Advanced, Hard] {
        assert_ne!(think(&set_up("7k/5K2/6n1/8/8/8/8/1Q6 w - - 0 1"), level, 1, 20_000).best_move, "b1g6", "{level}");
    }
}

#[test]
fn a_queen_or_a_rook_mates_before_a_draw_can_be_claimed() {
    for fen in ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1"] {
        for (level, seed) in SEARCHING_LEVELS.into_iter().flat_map(|level| [(level, 1), (level, 2)]) {
            let mut position = set_up(fen);
            while position.outcome().is_none() {
                assert_eq!(position.claimable_draw(), None, "{level} from {fen}");
                let mover = [level, Hard][position.turn()];
                position.play(&think(&position, mover, seed, 5000).best_move).unwrap();
            }
            assert_eq!(position.outcome().unwrap().scores, [1.0, 0.0], "{level} from {fen}");
        }
    }
}

#[test]
fn a_third_repetition_is_sought_when_behind() {
    let behind = set_up("kq6/8/8/8/8/8/6PP/6NK w - - 0 1");
    assert!(think(&behind, Hard, 1, 10_000).evaluation < -200);
    for level in [Medium, Advanced, Hard] {
        let answer = think(&played(&behind, &"Nh3 Ka7 Ng1 Ka8 ".repeat(2)), level, 1, 10_000);
        assert_eq!((answer.best_move.as_str(), answer.evaluation), ("g1h3", 0), "{level}");
    }
}

#[test]
fn a_third_repetition_is_shunned_when_ahead() {
    let ahead = set_up("6k1/8/5K2/8/8/8/8/R7 w - - 0 1");
    for level in [Medium, Advanced, Hard] {
        assert_eq!(think(&ahead, level, 1, 10_000).best_move, "a1h1", "{level}");
        let answer = think(&played(&ahead, &"Rh1 Kf8 Ra1 Kg8 ".repeat(2)), level, 1, 10_000);
        assert!(answer.best_move != "a1h1" && answer.evaluation > 300, "{level}: {answer:?}");
    }
}

#[test]
fn the_move_count_rules_are_seen_coming() {
    for level in [Medium, Advanced, Hard] {
        for clock in [99, 149] {
            let answer = think(&set_up(&format!("7k/8/8/8/8/8/P7/KQ6 w - - {clock} 90")), level, 1, 10_000);
            assert!(answer.best_move.starts_with("a2"), "{level} at {clock}: {answer:?}");
        }
        let mate_in_two = |clock| think(&set_up(&format!("6k1/8/5K2/8/8/8/8/R7 w - - {clock} 90")), level, 1, 10_000);
        assert_eq!(mate_in_two(97).win_in, Some(2), "{level}");
        assert_eq!(mate_in_two(98).evaluation, 0, "{level}");
    }
}

#[test]
fn every_line_of_the_book_is_legal_and_is_found() {
    let book = include_str!("../../src/chess/book.txt");
    assert!(book.lines().count() >= 100);
    for entry in book.lines() {
        let (fen, choices) = entry.split_once(" | ").unwrap();
        let position = set_up(fen);
        for choice in choices.split(" | ") {
            played(&position, choice.splitn(3, ' ').last().unwrap());
        }
        assert_eq!(think(&position, Hard, 1, 1000).nodes, 0, "{fen}");
    }
}

#[test]
fn only_the_higher_levels_use_the_book() {
    let from_book = SEARCHING_LEVELS.map(|level| think(&start("chess"), level, 1, 1000).nodes == 0);
    assert_eq!(from_book, [false, false, true, true, false, true]);
}

#[test]
fn the_lower_levels_stop_by_themselves() {
    let position = played(&start("chess"), "a3 h6 h3 a6");
    assert!(think(&position, Novice, 1, u64::MAX).depth <= 2);
    assert_eq!(think(&position, Medium, 1, u64::MAX).depth, 3);
    assert_eq!(think(&position, Advanced, 1, u64::MAX), think(&position, Advanced, 1, 10_000));
}

#[test]
fn the_seed_varies_play_beyond_the_book() {
    for level in SEARCHING_LEVELS {
        let opening = |seed| {
            let step = |position: Position, _| played(&position, &think(&position, level, seed, 3000).best_move);
            (0..6).fold(played(&start("chess"), "a3 h6 h3 a6"), step).text()
        };
        assert_eq!(opening(1), opening(1));
        assert!((0..6).map(opening).collect::<HashSet<_>>().len() > 2, "{level}");
    }
}

#[test]
fn each_level_beats_the_one_beneath() {
    for pair in BotLevel::NAMED.windows(2) {
        let points = match_points(&start("chess"), pair, 4, 20_000);
        assert!(points >= 3.0, "{pair:?}: {points} of 4");
    }
}
