use crate::*;

#[test]
fn the_second_cycle_swaps_the_sides() {
    let mut league = event("round-robin", 4);
    league.rules.cycles = 2;
    for expected in ["AD BC", "DC AB", "BD CA", "DA CB", "CD BA", "DB AC"] {
        assert_eq!(next_round(&league), expected);
        play_round(&mut league, |_| DRAW);
    }
    assert_eq!(format_of(&league).pair(&league), None);
}

#[test]
fn the_first_cycle_of_two_has_its_last_two_rounds_swapped() {
    let schedule = |entrants, cycles| {
        let mut league = event("round-robin", entrants);
        league.rules = Rules { cycles, swaps_last_rounds: true, ..league.rules };
        let mut rounds = Vec::new();
        while format_of(&league).pair(&league).is_some() {
            rounds.push(next_round(&league));
            play_round(&mut league, |_| DRAW);
        }
        rounds
    };
    assert_eq!(schedule(4, 2), ["AD BC", "BD CA", "DC AB", "DA CB", "CD BA", "DB AC"]);
    assert_eq!(schedule(4, 1), ["AD BC", "DC AB", "BD CA"]);
    assert_eq!(schedule(2, 2), ["AB", "BA"]);
}

#[test]
fn nobody_has_one_side_three_times_running_in_a_double_round_robin() {
    for entrants in 2..=100 {
        let mut league = event("round-robin", entrants);
        league.rules = Rules { cycles: 2, swaps_last_rounds: true, ..league.rules };
        while play_round(&mut league, |_| DRAW) {}
        let mut sides = vec![String::new(); entrants];
        for board in boards(&league) {
            if let [Some(first), Some(second)] = board.seats {
                sides[first].push('w');
                sides[second].push('b');
            }
        }
        assert_eq!(sides.iter().find(|it| it.contains("www") || it.contains("bbb")), None, "{entrants} entrants");
    }
}

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn rounds_equal_the_berger_tables_of_the_outside_data() {
    let table = outside_data("berger.tsv");
    for row in rows(&table) {
        let [size, round] = [row[0], row[1]].map(|cell| cell.parse::<usize>().unwrap());
        for entrants in [size, size - 1] {
            let mut league = event("round-robin", entrants);
            while play_round(&mut league, |_| DRAW) {}
            let paired = league.rounds[round - 1].boards.iter().map(|board| seated(board).map(|seed| seed + 1));
            let expected = (row[2].split(' '))
                .map(|pair| pair.split('-').map(|number| number.parse().unwrap()).filter(|&number| number <= entrants));
            let expected: Vec<Vec<usize>> = expected.map(Vec::from_iter).collect();
            assert_eq!(paired.map(Vec::from_iter).collect::<Vec<_>>(), expected, "{entrants} entrants, round {round}");
        }
    }
}

#[test]
fn a_withdrawn_entrant_keeps_their_results_and_forfeits_the_rest() {
    let mut league = after(event("round-robin", 4), &["A>D B=C"]);
    league.entrants[0].withdrawn = true;
    while play_round(&mut league, |_| DRAW) {}
    let points: Vec<_> = by_seed(&league).iter().map(|standing| standing.points).collect();
    assert_eq!(points, [1.0, 2.0, 2.0, 1.0]);
}
