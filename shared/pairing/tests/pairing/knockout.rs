use crate::*;

#[test]
fn byes_go_to_the_top_seeds() {
    assert_eq!(next_round(&event("knockout", 6)), "A DE B CF");
}

#[test]
fn top_seeds_meet_last() {
    for entrants in 2..=64_usize {
        let mut cup = event("knockout", entrants);
        while play_round(&mut cup, favourite_wins) {}
        for (from_end, round) in cup.rounds.iter().rev().enumerate() {
            let mut left: Vec<_> = round.boards.iter().flat_map(seated).collect();
            left.sort();
            assert_eq!(left, Vec::from_iter(0..entrants.min(2 << from_end)));
        }
    }
}

#[test]
fn a_match_that_stays_drawn_goes_to_the_higher_seed() {
    let mut cup = after(event("knockout", 2), &["B=A"]);
    cup.rules.replays = 2;
    let (knockout, mut board) = (format_of(&cup), cup.rounds[0].boards[0].clone());
    for _ in 0..2 {
        assert_eq!((knockout.is_closed(&cup, &board), knockout.winner(&cup, &board)), (false, None));
        board.games.push(DRAW);
    }
    assert_eq!((knockout.is_closed(&cup, &board), knockout.winner(&cup, &board)), (true, Some(0)));

    board.games = vec![DRAW, WIN];
    assert_eq!((knockout.is_closed(&cup, &board), knockout.winner(&cup, &board)), (true, Some(1)));
}

#[test]
fn the_first_move_goes_to_whoever_has_had_it_less() {
    assert_eq!(next_round(&after(event("knockout", 4), &["A>D B<C"])), "CA");
}

#[test]
fn a_winner_who_withdraws_forfeits_the_next_match() {
    let mut cup = after(event("knockout", 4), &["A>D B>C"]);
    cup.entrants[0].withdrawn = true;
    assert!(play_round(&mut cup, |_| panic!("nothing is left to play")));
    assert_eq!(ranks(&cup), [2, 1, 3, 3]);
}

#[test]
fn both_absent_in_a_semi_final_gives_the_other_winner_the_title() {
    let mut cup = event("knockout", 4);
    while play_round(&mut cup, |players| if players.contains(&0) { BOTH_ABSENT } else { WIN }) {}
    assert_eq!(ranks(&cup), [2, 1, 2, 2]);
}

#[test]
fn both_absent_in_the_final_share_first_place() {
    let mut cup = after(event("knockout", 4), &["A>D B>C"]);
    while play_round(&mut cup, |_| BOTH_ABSENT) {}
    assert_eq!(ranks(&cup), [1, 1, 3, 3]);
}

#[test]
fn an_event_ends_when_nobody_turns_up() {
    let mut cup = event("knockout", 4);
    while play_round(&mut cup, |_| BOTH_ABSENT) {}
    assert_eq!((cup.rounds.len(), ranks(&cup)), (1, vec![1; 4]));
}

#[test]
fn the_losing_finalist_is_second_whatever_the_points() {
    let mut cup = after(event("knockout", 3), &["A B=C", "A<B"]);
    cup.rules.replays = 2;
    cup.rounds[0].boards[1].games = vec![DRAW, DRAW, WIN];
    let table: Vec<_> = by_seed(&cup).iter().map(|standing| (standing.rank, standing.points)).collect();
    assert_eq!(table, [(2, 0.0), (1, 3.0), (3, 1.0)]);
}

#[test]
fn those_still_playing_rank_above_those_who_are_out() {
    assert_eq!(ranks(&after(event("knockout", 4), &["A<D B?C"])), [4, 2, 2, 1]);
}

#[test]
fn the_standings_say_how_far_each_got_and_how_many_games_they_played() {
    let table = |cup: &Tournament| -> Vec<_> {
        let row = |it: &turnhall_pairing::Standing| it.progress.map(|far| (far.round, far.is_out, it.games_played));
        by_seed(cup).iter().filter_map(row).collect()
    };
    let cup = event("knockout", 3);
    assert_eq!(table(&cup), [(0, false, 0); 3]);
    let cup = after(cup, &["A B>C"]);
    assert_eq!(table(&cup), [(1, false, 0), (1, false, 1), (0, true, 1)]);
    assert_eq!(table(&after(cup, &["A-B"])), [(1, true, 0), (2, false, 1), (0, true, 1)]);
}
