//! Grids for three or four players.

use std::collections::HashSet;

use turnhall_domain::bot_level::BotLevel::{self, Advanced, Easy, Hard, Medium, Novice};
use turnhall_domain::game_type::Position;
use turnhall_search::Searcher;

use crate::{after, match_points, play_out, start, think};

const ABOVE_EASY: [BotLevel; 4] = [Novice, Medium, Advanced, Hard];

/// Checks every level with the grid's windows, and from the rules alone.
#[track_caller]
fn check_floor(position: &Position, only_move: &str, win_in: Option<i32>) {
    let mut searcher = Searcher::with_table_size(1 << 20);
    for (level, nodes) in ABOVE_EASY.into_iter().flat_map(|level| [(level, 0), (level, 3000)]) {
        let by_rules = searcher.search_by_rules(position, level, nodes, &mut |searched| searched >= nodes).unwrap();
        for answer in [think(position, level, nodes, nodes), by_rules] {
            assert_eq!((answer.best_move.as_str(), answer.win_in), (only_move, win_in), "{level} {nodes}");
            // Trying every reply to every move would take 390,000 on the largest board.
            assert!(answer.nodes < nodes + 4000, "{level}: {answer:?}");
        }
    }
}

#[test]
fn a_win_in_one_is_taken_even_when_stopped_at_once() {
    check_floor(&after("mnk-25x25-3-4p", "a1 y25 m1 m25 a2 y24 m2 m24"), "a3", Some(1));
}

#[test]
fn the_next_player_is_blocked_even_when_stopped_at_once() {
    check_floor(&after("mnk-7x7-4-3p", "g7 a1 d7 g4 a2 e2 c5 a3 f6"), "a4", None);
    check_floor(&after("mnk-25x25-4-4p", "a1 y25 m1 m25 c1 y24 m3 m23 e1 y23 m5 m21"), "y22", None);
}

#[test]
fn the_next_player_is_the_next_who_has_not_withdrawn() {
    let mut position = after("mnk-7x7-4-4p", "g7 g1 a1 d7 c5 g2 a2 e2 f5 g3 a3 b7");
    assert!(position.withdraw(1));
    check_floor(&position, "a4", None);
}

#[test]
fn a_later_player_is_blocked_when_it_takes_two_to_do_it() {
    let position = after("mnk-9x9-4-3p", "a9 i9 d1 a5 i5 e1 c7 g7 f1");
    for level in [Medium, Advanced, Hard] {
        assert!(["c1", "g1"].contains(&think(&position, level, 0, 5000).best_move.as_str()), "{level}");
    }
}

#[test]
fn a_win_is_forced_only_by_more_threats_than_the_others_can_block() {
    let crossing = after("mnk-9x9-4-3p", "c5 a1 i1 d5 a9 i9 e3 b8 h8 e4 g1 i3");
    let answer = think(&crossing, Hard, 0, 1_000_000);
    assert_eq!((answer.best_move.as_str(), answer.win_in), ("e5", Some(2)));
    assert_eq!(think(&after("mnk-9x9-4-3p", "c5 a1 i1 d5 a9 i9"), Hard, 0, 20_000).win_in, None);
}

/// The most that `seat` can score against all the others together.
fn assured(position: &Position, seat: usize) -> f64 {
    if let Some(outcome) = position.outcome() {
        return outcome.scores[seat];
    }
    let scores = position.legal_moves().into_iter().map(|mv| {
        let mut next = position.clone();
        next.play(&mv).unwrap();
        assured(&next, seat)
    });
    scores.reduce(if position.turn() == seat { f64::max } else { f64::min }).unwrap()
}

#[test]
fn every_win_that_is_called_forced_holds_against_all_play() {
    let (mut rng, mut searcher, mut long_wins) = (fastrand::Rng::with_seed(1), Searcher::with_table_size(1 << 20), 0);
    for seed in 0..300 {
        let mut position = start("mnk-4x4-3-3p");
        while position.legal_moves().len() > 7 {
            position.play(&rng.choice(position.legal_moves()).unwrap()).unwrap();
        }
        let answers = [
            searcher.search(&position, Hard, seed, &mut |_| false),
            searcher.search_by_rules(&position, Hard, seed, &mut |_| false),
        ];
        for answer in answers.into_iter().flatten().filter(|answer| answer.win_in.is_some_and(|moves| moves != 1)) {
            let mut next = position.clone();
            next.play(&answer.best_move).unwrap();
            assert_eq!(assured(&next, position.turn()), 1.0, "{position:?} {answer:?}");
            long_wins += 1;
        }
    }
    assert!(long_wins > 0);
}

#[test]
fn a_level_outscores_two_of_the_one_beneath() {
    // Two players as good as `advanced` block every line, so a draw is all that `hard` can get.
    for (pair, least) in BotLevel::NAMED.windows(2).zip([8.0, 8.0, 8.0, 6.0]) {
        let total = match_points(&start("mnk-9x9-4-3p"), pair, 12, 40_000);
        assert!(total >= least, "{pair:?}: {total} of 12");
    }
}

#[test]
fn a_game_goes_on_without_a_withdrawn_seat() {
    let mut position = start("mnk-9x9-4-3p");
    assert!(position.withdraw(0));
    assert_eq!(play_out(position, &[Hard, Easy, Hard], 1, 2000), [0.0, 0.0, 1.0]);
}

#[test]
fn the_largest_board_is_played_to_the_end() {
    assert_eq!(play_out(start("mnk-25x25-5-4p"), &[Easy, Medium, Easy, Easy], 1, 5000), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(play_out(start("mnk-25x25-25-4p"), &ABOVE_EASY, 1, 20), [0.5; 4]);
}

#[test]
fn the_seed_alone_varies_the_play() {
    for level in ABOVE_EASY {
        let answer = |seed| think(&start("mnk-10x10-4-4p"), level, seed, 5000);
        assert_eq!(answer(1), answer(1));
        assert!((0..8).map(|seed| answer(seed).best_move).collect::<HashSet<_>>().len() > 1, "{level}");
    }
}
