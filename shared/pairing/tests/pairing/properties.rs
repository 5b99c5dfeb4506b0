use std::collections::{HashMap, HashSet};

use turnhall_pairing::{FORMATS, standings};

use crate::*;

fn check_next_round(event: &Tournament) {
    let format = format_of(event);
    let Some(round) = format.pair(event) else { return };
    assert_eq!(format.pair(event).as_ref(), Some(&round));
    assert!(event.rounds.len() < format.round_count(event));

    let mut seen = HashSet::new();
    for board in &round.boards {
        for entrant in seated(board) {
            assert!(seen.insert(entrant), "{entrant} is seated twice");
            if event.entrants[entrant].withdrawn {
                assert!(format.is_closed(event, board));
                assert_ne!(format.winner(event, board), Some(entrant));
            }
        }
    }
    let due: Vec<_> = match event.rounds.last() {
        Some(last) if format.name() == "knockout" => {
            let winners: Vec<_> = last.boards.iter().filter_map(|board| format.winner(event, board)).collect();
            assert!(seen.iter().all(|entrant| winners.contains(entrant)));
            winners
        }
        _ => (0..event.entrants.len()).collect(),
    };
    assert!(due.iter().all(|entrant| seen.contains(entrant) || event.entrants[*entrant].withdrawn));
}

fn check_standings(event: &Tournament) {
    let table = standings(event);
    assert!(by_seed(event).iter().map(|standing| standing.entrant).eq(0..event.entrants.len()));
    assert_eq!(table[0].rank, 1);
    for (index, pair) in table.windows(2).enumerate() {
        let (above, below) = (&pair[0], &pair[1]);
        assert!(below.rank == above.rank || below.rank == index + 2);
        if event.rules.format != "knockout" {
            let (high, low) = ((above.points, &above.tie_breaks), (below.points, &below.tie_breaks));
            assert!(if above.rank == below.rank { high == low } else { high > low }, "{above:?} {below:?}");
        }
    }
}

#[test]
fn every_format_runs_to_its_end() {
    for format in FORMATS {
        for entrants in 2..=64 {
            assert_eq!(format.check(&event(format.name(), entrants).rules, entrants), Ok(()));
            for seed in 0..3 {
                let mut event = random_event(format.name(), entrants, seed, check_next_round);
                check_standings(&event);
                event.rounds.last_mut().unwrap().boards.iter_mut().step_by(2).for_each(|board| board.games.clear());
                check_standings(&event);
            }
        }
    }
}

#[test]
fn in_a_round_robin_all_meet_once_a_cycle() {
    for entrants in 2..=64 {
        let league = random_event("round-robin", entrants, 0, |_| {});
        let mut first_movers = HashMap::<_, HashSet<_>>::new();
        for board in boards(&league) {
            if let [Some(first), Some(second)] = board.seats {
                assert!(first_movers.entry((first.min(second), first.max(second))).or_default().insert(first));
            }
        }
        assert_eq!(first_movers.len(), entrants * (entrants - 1) / 2);
        assert!(first_movers.values().all(|movers| movers.len() == league.rules.cycles));
    }
}
