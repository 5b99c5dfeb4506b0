use std::collections::HashSet;

use turnhall_domain::bot_level::BotLevel::{Easy, Hard, Medium};
use turnhall_domain::rules::Position;

use crate::{play_out, search, start, think};

/// Tries every move against the bot, and the bot's answers under several seeds.
fn check_never_loses(position: &Position, bot: usize, seen: &mut HashSet<String>) {
    if !seen.insert(position.text()) {
        return;
    }
    if let Some(outcome) = position.outcome() {
        return assert!(outcome.scores[bot] > 0.0, "lost in {position:?}");
    }
    // With nothing to stop it, the search returns only because it has solved the position.
    let answers = (0..8).map(|seed| search(position, Hard, seed, u64::MAX).unwrap().best_move);
    for mv in if position.turn() == bot { answers.collect() } else { position.legal_moves() } {
        let mut next = position.clone();
        next.play(&mv).unwrap();
        check_never_loses(&next, bot, seen);
    }
}

#[test]
fn hard_never_loses_at_tic_tac_toe() {
    for bot in [0, 1] {
        check_never_loses(&start("tic-tac-toe"), bot, &mut HashSet::new());
    }
}

#[test]
fn hard_solves_small_boards() {
    assert_eq!(think(&start("tic-tac-toe"), Hard, 0, 100_000).evaluation, 0);
    assert!(think(&start("mnk-4x3-3"), Hard, 0, 100_000).win_in.is_some_and(|moves| moves > 0));
}

#[test]
fn searching_beats_random_play_from_either_seat() {
    for game in ["gomoku", "mnk-7x6-4", "chess"] {
        assert_eq!(play_out(start(game), &[Medium, Easy], 1, 20_000), [1.0, 0.0], "{game}");
        assert_eq!(play_out(start(game), &[Easy, Hard], 2, 5000), [0.0, 1.0], "{game}");
    }
}

#[test]
fn the_largest_board_is_played_to_the_end_with_no_time_at_all() {
    assert_eq!(play_out(start("mnk-25x25-25"), &[Hard, Medium], 1, 0), [0.5, 0.5]);
}
