use std::collections::HashSet;

use crate::*;

#[test]
fn the_top_half_meets_the_bottom_half_on_alternate_sides() {
    assert_eq!(next_round(&event("swiss", 9)), "AE FB CG HD I");
}

#[test]
fn like_scores_meet() {
    assert_eq!(next_round(&after(event("swiss", 8), &["A>E F<B C>G H<D"])), "DA BC EH GF");
}

#[test]
fn the_only_round_without_a_rematch_is_found() {
    assert_eq!(next_round(&after(event("swiss", 4), &["A>B C>D", "C<A B>D"])), "DA BC");
}

#[test]
fn an_unavoidable_rematch_is_single_and_flagged() {
    let open = after(event("swiss", 6), &["A=D B=E C=F", "E=A F=B D=C", "A=F B=D C=E"]);
    let round = format_of(&open).pair(&open).unwrap();
    let rematches = round.boards.iter().filter(|board| seated(board).filter(|&seed| seed < 3).count() == 1);
    assert_eq!((round.has_rematch, round.boards.len(), rematches.count()), (true, 3, 1));
}

#[test]
fn the_bye_skips_those_who_have_had_one() {
    assert!(next_round(&after(event("swiss", 3), &["A>B C", "C<A B"])).ends_with(" A"));
}

#[test]
fn the_bye_skips_one_who_won_by_forfeit() {
    // D is the lowest of those who have had no bye, and B the next.
    let open = after(event("swiss", 5), &["A>C D+B E", "E=A B>D C"]);
    assert!(next_round(&open).ends_with(" B"), "{}", next_round(&open));
}

#[test]
fn a_forfeited_pairing_is_no_meeting_and_gives_no_side() {
    let mut open = after(event("swiss", 2), &["A+B", "A+B"]);
    open.rules.rounds = 3;
    assert_eq!((next_round(&open), format_of(&open).pair(&open).unwrap().has_rematch), ("AB".into(), false));
}

#[test]
fn the_bye_leaves_the_rest_pairable() {
    // C is last, but A and B have met.
    let mut open = after(event("swiss", 4), &["A=B C<D"]);
    open.entrants[3].withdrawn = true;
    assert_eq!(next_round(&open), "CA B");
}

#[test]
fn a_late_entrant_waits_for_their_round_and_may_get_half_a_point() {
    let mut open = after(event("swiss", 4), &["A>C D<B"]);
    open.entrants.push(Entrant { first_round: 2, ..Entrant::default() });
    assert_eq!(next_round(&open), "BA CD");
    play_round(&mut open, |_| DRAW);
    assert!(next_round(&open).contains('E'));
    assert_eq!(by_seed(&open)[4].points, 0.0);
    open.rules.half_point_bye = true;
    assert_eq!(by_seed(&open)[4].points, 0.5);
}

#[test]
fn the_event_ends_when_one_player_is_left() {
    let mut open = after(event("swiss", 3), &["A>B C"]);
    open.entrants[..2].iter_mut().for_each(|entrant| entrant.withdrawn = true);
    assert_eq!(format_of(&open).pair(&open), None);
}

/// What the rules ask of the next round, worked out apart from the pairing code.
struct History {
    met: HashSet<[usize; 2]>,
    /// 1 for each game as first mover and -1 for each as second.
    sides: Vec<Vec<i32>>,
    /// By a bye or by forfeit.
    won_unplayed: Vec<bool>,
}

impl History {
    fn of(open: &Tournament) -> Self {
        let (mut met, mut sides, mut won_unplayed) =
            (HashSet::new(), vec![Vec::new(); open.entrants.len()], vec![false; open.entrants.len()]);
        for board in boards(open) {
            let [Some(first), Some(second)] = board.seats else {
                won_unplayed[seated(board).next().unwrap()] = true;
                continue;
            };
            if board.games[0].forfeit {
                won_unplayed[first] |= board.games[0].scores[0] == 1.0;
                won_unplayed[second] |= board.games[0].scores[1] == 1.0;
            } else {
                met.extend([[first, second], [second, first]]);
                sides[first].push(1);
                sides[second].push(-1);
            }
        }
        Self { met, sides, won_unplayed }
    }

    fn is_new(&self, players: [usize; 2]) -> bool {
        !self.met.contains(&players)
    }

    fn is_faultless(&self, [first, second]: [usize; 2]) -> bool {
        let may_take = |sides: &[i32], side| !sides.ends_with(&[side, side]) && side * sides.iter().sum::<i32>() < 2;
        self.is_new([first, second]) && may_take(&self.sides[first], 1) && may_take(&self.sides[second], -1)
    }
}

fn is_pairable(players: &[usize], allows: impl Fn([usize; 2]) -> bool) -> bool {
    let pairs = players.iter().flat_map(|&one| players.iter().map(move |&other| (one, other)));
    let edges: Vec<_> = pairs.map(|(one, other)| i32::from(allows([one, other]) || allows([other, one]))).collect();
    integer_blossom::max_weight_matching(&edges, players.len()).iter().all(Option::is_some)
}

/// A round may have a fault only if every round would.
fn check_next_round(open: &Tournament) {
    let Some(round) = format_of(open).pair(open) else { return };
    let (history, standings) = (History::of(open), by_seed(open));
    let mut field: Vec<_> = round.boards.iter().flat_map(seated).collect();
    field.sort_by(|&one, &other| standings[one].points.total_cmp(&standings[other].points).then(other.cmp(&one)));
    let pairs: Vec<_> = round.boards.iter().filter_map(|board| Some([board.seats[0]?, board.seats[1]?])).collect();
    let bye = round.boards.iter().find(|board| board.seats[1].is_none()).and_then(|board| board.seats[0]);
    assert_eq!(round.has_rematch, !pairs.iter().all(|&pair| history.is_new(pair)));

    let mut byes: Vec<_> = field.iter().filter(|&&player| !history.won_unplayed[player]).map(|&p| Some(p)).collect();
    let had_half_point = |player: usize| open.rules.half_point_bye && open.entrants[player].first_round > 0;
    byes.sort_by_key(|bye| bye.is_some_and(had_half_point));
    if bye.is_none() {
        byes = vec![None];
    }
    assert!(byes.is_empty() || byes.contains(&bye), "a bye after an unplayed win in {open:?}");
    let lowest_bye = |allows: &dyn Fn([usize; 2]) -> bool| {
        let rest = |bye: Option<usize>| field.iter().copied().filter(|&player| Some(player) != bye).collect::<Vec<_>>();
        byes.iter().copied().find(|&bye| is_pairable(&rest(bye), allows))
    };
    if let Some(expected) = lowest_bye(&|pair| history.is_faultless(pair)) {
        assert!(pairs.iter().all(|&pair| history.is_faultless(pair)), "a needless fault in {open:?}");
        assert_eq!(bye, expected, "{open:?}");
    } else if round.has_rematch {
        assert_eq!(lowest_bye(&|pair| history.is_new(pair)), None, "a needless rematch in {open:?}");
    }
}

#[test]
fn rematches_sides_and_byes_are_right_wherever_a_pairing_allows() {
    for entrants in 2..=64 {
        for seed in 0..4 {
            random_event("swiss", entrants, seed, check_next_round);
        }
    }
}

#[test]
fn the_same_holds_with_as_many_rounds_as_the_field_allows() {
    let mut rng = Rng::with_seed(1);
    for entrants in 4..=33_usize {
        let mut open = event("swiss", entrants);
        open.rules.rounds = entrants.next_multiple_of(2) - 1;
        while play_round(&mut open, |_| [WIN, WIN, DRAW, LOSS][rng.usize(..4)]) {
            check_next_round(&open);
        }
        assert_eq!(open.rounds.len(), open.rules.rounds);
    }
}

#[test]
fn a_field_paired_in_windows_has_no_faults() {
    let mut rng = Rng::with_seed(1);
    for (entrants, rounds, first_mover_wins) in [(129, 40, false), (1001, 9, false), (1000, 9, true)] {
        let mut open = event("swiss", entrants);
        open.rules.rounds = rounds;
        for index in 0..rounds {
            let history = History::of(&open);
            assert!(play_round(&mut open, |players| {
                assert!(history.is_faultless(players), "{entrants} entrants, round {index}");
                if first_mover_wins { WIN } else { any_result(&mut rng) }
            }));
            let boards = &open.rounds[index].boards;
            assert_eq!(boards.iter().flat_map(seated).collect::<HashSet<_>>().len(), entrants);
            // After enough rounds, everyone has had a bye or has won by forfeit.
            let mut byes = boards.iter().filter(|board| board.seats[1].is_none()).flat_map(seated);
            assert!(byes.all(|player| !history.won_unplayed[player]) || !history.won_unplayed.contains(&false));
        }
    }
}

#[test]
fn a_field_paired_in_windows_keeps_to_score_groups() {
    let (mut open, mut rng) = (event("swiss", 1000), Rng::with_seed(2));
    for round in 0..9 {
        let (standings, mut floats) = (by_seed(&open), 0);
        play_round(&mut open, |[first, second]| {
            floats += usize::from(standings[first].points != standings[second].points);
            [WIN, DRAW, LOSS][rng.usize(..3)]
        });
        assert!(floats <= 2 * round, "{floats} floats between {} score groups", 2 * round + 1);
    }
}
