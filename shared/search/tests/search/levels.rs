//! What holds for every game: the order of the levels, their variety, and finished positions.

use std::collections::HashSet;

use turnhall_domain::bot_level::BotLevel::{self, Medium};

use crate::{at, match_points, search, start, think};

#[test]
fn each_level_beats_the_one_beneath_at_gomoku() {
    for pair in BotLevel::NAMED.windows(2) {
        let points = match_points(&start("gomoku"), pair, 10, 30_000);
        assert!(points >= 7.0, "{pair:?}: {points} of 10");
    }
}

#[test]
fn medium_searches_three_plies() {
    for game in ["tic-tac-toe", "gomoku", "chess", "mnk-7x7-4-3p"] {
        assert_eq!(think(&start(game), Medium, 0, u64::MAX).depth, 3, "{game}");
    }
}

#[test]
fn the_seed_alone_varies_the_play() {
    for game in ["tic-tac-toe", "gomoku", "chess"] {
        for level in BotLevel::NAMED {
            let opening = |seed| {
                let mut position = start(game);
                for _ in 0..4 {
                    position.play(&think(&position, level, seed, 3000).best_move).unwrap();
                }
                position.text()
            };
            assert_eq!(opening(1), opening(1));
            assert!((0..8).map(opening).collect::<HashSet<_>>().len() > 2, "{game} {level}");
        }
    }
}

#[test]
fn a_finished_position_has_no_answer() {
    for position in [at("tic-tac-toe", "oo./.../xxx o"), at("chess", "4k3/8/8/8/8/8/8/4K3 w - - 0 1")] {
        for level in BotLevel::NAMED {
            assert_eq!(search(&position, level, 0, u64::MAX), None);
        }
    }
}
