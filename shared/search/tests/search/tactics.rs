use std::collections::HashSet;

use turnhall_domain::bot_level::BotLevel::{self, Easy, Hard, Medium};
use turnhall_domain::rules::Position;

use crate::{search, start, think};

fn at(game: &str, text: &str) -> Position {
    start(game).game_type().position(text).unwrap()
}

fn after(game: &str, moves: &str) -> Position {
    let mut position = start(game);
    for mv in moves.split(' ') {
        position.play(mv).unwrap();
    }
    position
}

#[track_caller]
fn check(position: &Position, nodes: u64, good_moves: &str, win_in: Option<i32>) {
    for (level, seed) in [(Medium, 1), (Medium, 2), (Hard, 3), (Hard, 4)] {
        let answer = think(position, level, seed, nodes);
        assert!(good_moves.split(' ').any(|mv| mv == answer.best_move), "{level}: {answer:?}");
        assert_eq!(answer.win_in, win_in, "{level}: {answer:?}");
    }
}

#[test]
fn a_win_in_one_is_taken_even_when_stopped_at_once() {
    for nodes in [0, 20_000] {
        check(&at("tic-tac-toe", "oo./.../xx. x"), nodes, "c1", Some(1));
        check(&after("gomoku", "h8 a1 i8 a2 k8 a3 l8 a4"), nodes, "j8", Some(1));
        check(&at("chess", "6k1/5ppp/8/8/8/8/8/Rn2K3 w - - 0 1"), nodes, "a1a8", Some(1));
        check(&after("chess", "f3 e5 g4"), nodes, "d8h4", Some(1));
    }
}

#[test]
fn a_loss_in_one_is_blocked() {
    check(&at("tic-tac-toe", ".../.o./xx. o"), 20_000, "c1", None);
    check(&after("gomoku", "h8 g8 i8 a1 j8 a2 k8"), 20_000, "l8", None);
    check(&after("chess", "e4 e5 Bc4 Nc6 Qh5"), 50_000, "g7g6 d8e7 d8f6 g8h6 d7d5", None);
}

#[test]
fn an_open_three_is_stopped() {
    let position = after("gomoku", "h8 a1 i8 a15 j8");
    for level in [Medium, Hard] {
        assert!(["g8", "k8"].contains(&think(&position, level, 1, 20_000).best_move.as_str()), "{level}");
    }
}

#[test]
fn forced_results_are_counted_in_own_moves() {
    check(&at("chess", "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1"), 50_000, "a2a7 b1b7 a2g2", Some(2));
    check(&at("chess", "7k/R7/8/8/8/8/8/1R2K3 b - - 0 1"), 50_000, "h8g8", Some(-1));
    check(&after("gomoku", "h8 a1 i8 a15 j8 o1"), 50_000, "g8 k8", Some(2));
    check(&at("tic-tac-toe", "o../.xo/x.x o"), 50_000, "b1 c3", Some(-1));
}

#[test]
fn material_is_won_but_stalemate_avoided() {
    check(&at("chess", "q3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1"), 20_000, "d5c7", None);
    let greedy = at("chess", "7k/5K2/6n1/8/8/8/8/1Q6 w - - 0 1");
    for level in [Medium, Hard] {
        assert_ne!(think(&greedy, level, 1, 20_000).best_move, "b1g6");
    }
}

#[test]
fn a_finished_position_has_no_answer() {
    for position in [at("tic-tac-toe", "oo./.../xxx o"), at("chess", "4k3/8/8/8/8/8/8/4K3 w - - 0 1")] {
        for level in BotLevel::ALL {
            assert_eq!(search(&position, level, 0, u64::MAX), None);
        }
    }
}

#[test]
fn each_level_searches_to_its_depth() {
    let depths = BotLevel::ALL.map(|level| think(&start("tic-tac-toe"), level, 0, 100_000).depth);
    assert_eq!(depths, [0, 3, 9]);
}

#[test]
fn the_seed_alone_varies_the_play() {
    for game in ["tic-tac-toe", "gomoku", "chess"] {
        for level in [Easy, Hard] {
            let answer = |seed| think(&start(game), level, seed, 5000);
            assert_eq!(answer(1), answer(1));
            assert!((0..12).map(|seed| answer(seed).best_move).collect::<HashSet<_>>().len() > 1, "{game} {level}");
        }
    }
}
