use turnhall_pairing::TieBreak::*;

use crate::*;

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn a_real_round_robin_of_the_outside_data_is_reproduced() {
    let games = outside_data("uzchess_cup_2025_round_robin.games.tsv");
    let expected = outside_data("uzchess_cup_2025_round_robin.expected.tsv");
    let expected = rows(&expected);
    let seat = |player| expected.iter().position(|row| row[0] == player);
    let mut league = event("round-robin", expected.len());
    league.rules.tie_breaks = vec![Buchholz, CutBuchholz, SonnebornBerger, Wins];
    league.rounds = vec![Round::default(); expected.len() - 1];
    for game in rows(&games) {
        let result = match game[3] {
            "1-0" => WIN,
            "0-1" => LOSS,
            _ => DRAW,
        };
        let board = Board { seats: [seat(game[1]), seat(game[2])], games: vec![result] };
        league.rounds[game[0].parse::<usize>().unwrap() - 1].boards.push(board);
    }
    for (standing, row) in by_seed(&league).into_iter().zip(&expected) {
        assert_eq!([vec![standing.points], standing.tie_breaks].concat(), numbers(&row[1..]), "player {}", row[0]);
    }
    // The file is not ranked. The three leaders are level but for Sonneborn-Berger.
    assert_eq!(ranks(&league), [2, 3, 1, 4, 5, 6, 7, 8, 9, 10]);
}

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn a_real_swiss_of_the_outside_data_is_reproduced() {
    let report = outside_data("lichess_swiss_2020_06.trf");
    let expected = outside_data("lichess_swiss_2020_06.expected.tsv");
    let expected = rows(&expected);
    let mut open = event("swiss", expected.len());
    open.rules.tie_breaks = vec![Buchholz, CutBuchholz, SonnebornBerger];
    open.rules.half_point_bye = true;
    open.rounds = vec![Round::default(); 10];
    for (player, line) in report.lines().filter(|line| line.starts_with("001")).enumerate() {
        for (index, round) in open.rounds.iter_mut().enumerate() {
            let cell: Vec<_> = line[89 + 10 * index..][..10].split_whitespace().collect();
            match cell[..] {
                ["H"] => open.entrants[player].first_round = 1,
                ["U"] => round.boards.push(Board { seats: [Some(player), None], games: Vec::new() }),
                [opponent, "w", result] => round.boards.push(Board {
                    seats: [Some(player), Some(opponent.parse::<usize>().unwrap() - 1)],
                    games: vec![[LOSS, DRAW, WIN]["0=1".find(result).unwrap()]],
                }),
                _ => {}
            }
        }
    }
    for (standing, row) in by_seed(&open).into_iter().zip(&expected) {
        let ours = [vec![standing.rank as f64, standing.points], standing.tie_breaks].concat();
        assert_eq!(ours, numbers(&row[1..]), "player {}", row[0]);
    }
}
