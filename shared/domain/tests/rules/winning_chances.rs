//! Who could still mate in chess, which decides whether a forfeit is a loss or a draw.

use std::collections::HashSet;

use fastrand::Rng;
use turnhall_domain::game_type::Position;

use crate::{game, played};

/// `W` if White can win and `B` if Black can, with `-` for a side that cannot.
fn chances(position: &Position) -> String {
    [(0, 'W'), (1, 'B')].map(|(seat, letter)| if position.can_win(seat) { letter } else { '-' }).iter().collect()
}

#[test]
fn a_side_that_no_series_of_moves_lets_mate_cannot_win() {
    for (fen, expected) in [
        // The only move takes the last piece. Against the rook there is another.
        ("8/8/8/8/8/5k2/8/6qK w - -", "--"),
        ("8/8/8/8/8/5k2/P7/6qK w - -", "W-"),
        ("8/8/8/8/8/5k2/8/6rK w - -", "-B"),
        // Every move stalemates.
        ("7k/6pP/6P1/8/8/8/8/K7 b - -", "--"),
        // Locked pawns, then with a gap, a spare move, a capture and a capture en passant.
        ("8/3k4/8/p1p1p1p1/P1P1P1P1/8/3K4/8 w - -", "--"),
        ("8/3k4/8/p1p1p3/P1P1P3/8/3K4/8 w - -", "WB"),
        ("8/p2k4/8/p1p1p1p1/P1P1P1P1/8/P2K2P1/8 w - -", "--"),
        ("8/3k4/8/p1p1p1p1/P1P1P1P1/8/1P1K4/8 w - -", "WB"),
        ("4k3/8/8/p1p1p3/P1P1Pp1p/1B3P1P/8/4K3 b - e3", "WB"),
        ("4k3/8/8/p1p1p3/P1P1Pp1p/1B3P1P/8/4K3 b - -", "--"),
        // Bishops that can never meet a pawn, then one that can, and a knight.
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - -", "--"),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/3BK3 w - -", "WB"),
        ("8/3k4/8/p1p1p1p1/P1P1P1P1/8/3K4/7N w - -", "WB"),
        // The 75-move rule comes first, unless there is a mate or a pawn move in time.
        ("7k/8/6K1/8/8/8/8/R7 b - - 149 120", "--"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 149 120", "W-"),
        ("7k/8/8/8/8/8/P7/K7 w - - 149 120", "W-"),
    ] {
        assert_eq!(chances(&played("chess", fen, "")), expected, "{fen}");
    }
}

/// A wall of locked pawns, with now and then a gap or a pawn a step short, and a few pieces anywhere.
fn cramped_position(rng: &mut Rng) -> Option<Position> {
    let mut board = [['1'; 8]; 8];
    let mut rank = rng.usize(2..=4);
    for file in (rng.usize(..2)..8).step_by(rng.usize(1..=2)) {
        rank = if rng.u8(..4) == 0 { rng.usize(1..=5) } else { rank };
        board[rank][file] = 'p';
        board[(rank + 1 + usize::from(rng.u8(..8) == 0)).min(6)][file] = 'P';
    }
    let extras: Vec<_> =
        (0..rng.usize(..4)).filter_map(|_| rng.choice(['B', 'b', 'B', 'b', 'P', 'p', 'N', 'r', 'Q'])).collect();
    for piece in extras {
        board[rng.usize(..8)][rng.usize(..8)] = piece;
    }
    board[rng.usize(..3)][rng.usize(..8)] = 'k';
    board[rng.usize(5..8)][rng.usize(..8)] = 'K';
    let pieces = board.map(String::from_iter).join("/");
    game("chess").position(&format!("{pieces} {} - -", if rng.bool() { 'w' } else { 'b' })).ok()
}

fn winner(position: &Position) -> Option<usize> {
    position.outcome()?.scores.iter().position(|&score| score == 1.0)
}

/// The positions of a game of random moves.
fn random_game(start: Position, rng: &mut Rng) -> Vec<Position> {
    let next = |position: &Position| {
        let mut next = position.clone();
        next.play(&rng.choice(position.legal_moves()).filter(|_| position.outcome().is_none())?).unwrap();
        Some(next)
    };
    std::iter::successors(Some(start), next).collect()
}

#[test]
fn whoever_mates_in_a_random_game_could_win_all_along() {
    let mut rng = Rng::with_seed(19);
    let (mut mates, mut hopeless) = (0, HashSet::new());
    for number in 0..1500 {
        let start = if number % 50 == 0 { Some(game("chess").start()) } else { cramped_position(&mut rng) };
        let Some(start) = start else { continue };
        let positions = random_game(start, &mut rng);
        if let Some(seat) = winner(positions.last().unwrap()) {
            mates += 1;
            let (early, late) = positions.split_at(positions.len().min(20));
            for position in early.iter().chain(late.iter().rev().step_by(10)) {
                assert!(position.can_win(seat), "{position:?}");
            }
        } else if positions[0].outcome().is_none() && chances(&positions[0]) == "--" {
            hopeless.insert(positions[0].text());
        }
    }
    assert!(mates > 50 && hopeless.len() > 50, "{mates} mates and {} dead positions", hopeless.len());
}

/// The variable names `tests/test-vector.txt` of the D3-Chess project, whose licence keeps it out of this one.
#[test]
#[ignore = "needs TURNHALL_TEST_D3_CHESS"]
fn no_winnable_position_of_d3_chess_is_called_drawn() {
    let positions = std::fs::read_to_string(std::env::var("TURNHALL_TEST_D3_CHESS").unwrap()).unwrap();
    let (mut unwinnable, mut proved, mut refused) = (0, 0, 0);
    for line in positions.lines().filter(|line| !line.starts_with('#')) {
        let (expected, fen) = line.split_at(2);
        // Some are composed with more pieces than a game can have.
        let Ok(position) = game("chess").position(fen) else {
            refused += 1;
            continue;
        };
        for (seat, mark) in expected.chars().enumerate() {
            let can_win = position.can_win(seat);
            assert!(can_win || mark == '-', "{line}");
            unwinnable += usize::from(mark == '-');
            proved += usize::from(!can_win);
        }
    }
    assert!(proved * 10 > unwinnable * 9 && refused < 50, "{proved} of {unwinnable} proved, {refused} refused");
}
