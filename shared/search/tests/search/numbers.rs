//! Levels that are numbers.

use turnhall_domain::bot_level::BotLevel::{Easy, Number};
use turnhall_domain::game_type::Position;

use crate::{after, at, match_points, start, think};

/// How often in a hundred a level finds a move.
fn finds(position: &Position, number: u16, wanted: &[&str]) -> usize {
    (0..100).filter(|&seed| wanted.contains(&&*think(position, Number(number), seed, u64::MAX).best_move)).count()
}

#[test]
fn a_higher_number_beats_a_lower_one_and_the_lowest_beats_random_moves() {
    for game in ["chess", "gomoku"] {
        for pair in [Easy, Number(400), Number(1200), Number(2000)].windows(2) {
            let points = match_points(&start(game), pair, 6, u64::MAX);
            assert!(points >= 4.5, "{game} {pair:?}: {points} of 6");
        }
    }
}

#[test]
fn a_number_stops_by_its_own_count_and_a_higher_one_counts_further() {
    for game in ["chess", "gomoku", "mnk-7x7-4-3p"] {
        let position = after(game, if game == "chess" { "a3 h6 h3 a6" } else { "d4 e5" });
        let nodes = [1400, 1800, 2200].map(|number| think(&position, Number(number), 1, u64::MAX).nodes);
        assert!(nodes[0] < nodes[1] && nodes[1] < nodes[2] && nodes[2] < 100_000, "{game}: {nodes:?}");
    }
}

#[test]
fn a_weak_number_plays_the_same_with_no_time_at_all() {
    for position in [after("chess", "a3 h6 h3 a6"), after("gomoku", "d4 e5")] {
        for (number, seed) in [400, 1200, 1600, 2000].into_iter().zip(0..) {
            assert_eq!(think(&position, Number(number), seed, 0), think(&position, Number(number), seed, u64::MAX));
        }
    }
}

#[test]
fn a_weak_level_overlooks_what_is_deep_more_often_than_what_is_shallow() {
    let hanging_queen = at("chess", "4k3/2q4p/8/3N4/8/8/7P/4K3 w - - 0 1");
    let fork = at("chess", "q3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1");
    let found = [finds(&hanging_queen, 1200, &["d5c7"]), finds(&fork, 1200, &["d5c7"]), finds(&fork, 2400, &["d5c7"])];
    assert!(found[0] >= 95 && (5..80).contains(&found[1]) && found[2] >= 90, "{found:?}");

    let (four, three) = (after("gomoku", "h8 g8 i8 a1 j8 a3 k8"), after("gomoku", "h8 h9 i8 i9 j8"));
    let parries = ["f8", "g8", "k8", "l8"];
    let found = [finds(&four, 800, &["l8"]), finds(&three, 800, &parries), finds(&three, 2400, &parries)];
    assert!(found[0] == 100 && (20..95).contains(&found[1]) && found[2] >= 90, "{found:?}");
}
