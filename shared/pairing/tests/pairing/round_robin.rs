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
