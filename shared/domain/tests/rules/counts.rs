//! Move generation against counts that others have made.

use std::collections::{BTreeMap, HashMap};

use turnhall_domain::game_type::{Position, perft};

use crate::{game, outside_data, played};

#[test]
fn well_known_perft_counts() {
    for (name, from, depth, expected) in [
        ("chess", "", 0, 1),
        ("chess", "", 4, 197_281),
        ("chess", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 3, 97_862),
        ("chess", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("chess", "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62_379),
        ("chess", "R6k/8/6K1/8/8/8/8/8 b - -", 2, 0),
        ("tic-tac-toe", "", 9, 127_872),
        ("gomoku", "", 2, 225 * 224),
    ] {
        assert_eq!(perft(&played(name, from, ""), depth), expected, "{name} {from}");
    }
}

fn check_perft_suite(largest_count: u64) {
    let suite = outside_data("perft.epd");
    let mut checked = 0;
    for line in suite.lines() {
        let (fen, counts) = line.split_once(";D").unwrap();
        let position = game("chess").position(fen).unwrap_or_else(|error| panic!("{fen}: {error}"));
        for (depth, count) in counts.split(";D").map(|field| field.trim().split_once(' ').unwrap()) {
            let count: u64 = count.parse().unwrap();
            if count <= largest_count {
                assert_eq!(perft(&position, depth.parse().unwrap()), count, "{fen} at depth {depth}");
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn small_perft_counts_match_the_outside_data() {
    check_perft_suite(50_000);
}

#[test]
#[ignore = "slow, and needs TURNHALL_TEST_DATA"]
fn slow_perft_counts_match_the_outside_data() {
    check_perft_suite(20_000_000);
}

/// The games from here that the first player wins, that the second wins and that are drawn.
fn tally(position: &Position, seen: &mut HashMap<String, [u64; 3]>) -> [u64; 3] {
    if let Some(&known) = seen.get(&position.text()) {
        return known;
    }
    let mut games = [0; 3];
    if let Some(outcome) = position.outcome() {
        games[outcome.scores.iter().position(|&score| score == 1.0).unwrap_or(2)] = 1;
    }
    for mv in position.legal_moves() {
        let mut next = position.clone();
        next.play(&mv).unwrap();
        games.iter_mut().zip(tally(&next, seen)).for_each(|(total, more)| *total += more);
    }
    seen.insert(position.text(), games);
    games
}

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn tic_tac_toe_counts_match_the_outside_data() {
    let table = outside_data("tictactoe_counts.tsv");
    let rows = table.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    let expected: BTreeMap<String, u64> = rows.map(|(name, value)| (name.into(), value.parse().unwrap())).collect();

    let (rules, mut seen) = (game("tic-tac-toe"), HashMap::new());
    let [first, second, draws] = tally(&rules.start(), &mut seen);
    let terminal = seen.keys().filter(|text| rules.position(text).unwrap().outcome().is_some()).count();
    let totals = [
        ("positions", seen.len() as u64),
        ("games", first + second + draws),
        ("first_player_wins", first),
        ("second_player_wins", second),
        ("draws", draws),
        ("terminal_positions", terminal as u64),
    ];
    let perfts = (1..=9).map(|depth| (format!("perft_{depth}"), perft(&rules.start(), depth)));
    let found = totals.into_iter().map(|(name, value)| (name.into(), value)).chain(perfts);
    assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
}

#[test]
fn exactly_the_reachable_tic_tac_toe_positions_are_accepted() {
    let (rules, mut reachable) = (game("tic-tac-toe"), HashMap::new());
    tally(&rules.start(), &mut reachable);
    assert_eq!(reachable.len(), 5478);
    for board in 0..3_usize.pow(9) {
        let cells: String = (0..9).map(|cell| ['.', 'x', 'o'][board / 3_usize.pow(cell) % 3]).collect();
        for side in ['x', 'o'] {
            let text = format!("{}/{}/{} {side}", &cells[..3], &cells[3..6], &cells[6..]);
            assert_eq!(rules.position(&text).is_ok(), reachable.contains_key(&text), "{text}");
        }
    }
}
