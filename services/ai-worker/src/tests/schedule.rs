//! Scheduling on a made-up clock, with searches that would go on for ever. Times are milliseconds.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::intake;
use crate::schedule::Kind::{self, BotOnly, Hint, Turn};
use crate::schedule::{Claim, Schedule, WAITING_HINTS_FOR_EACH_THREAD};

fn claim(kind: Kind, owner: usize, deadline: Instant) -> Claim {
    Claim { kind, owner: owner.to_string(), deadline, is_counted: false }
}

/// Runs searches, each given as its arrival, kind and deadline, and returns when each started and ended.
fn run(threads: usize, searches: &[(u64, Kind, u64)]) -> Vec<(u64, u64)> {
    run_beside_crowd(threads, searches, &[])
}

/// The crowd's searches have one owner, and each of the others an owner of its own. The crowd's spans come last.
fn run_beside_crowd(threads: usize, others: &[(u64, Kind, u64)], crowd: &[(u64, Kind, u64)]) -> Vec<(u64, u64)> {
    let searches = [others, crowd].concat();
    let origin = Instant::now();
    let at = |time| origin + Duration::from_millis(time);
    let mut schedule = Schedule::new(threads);
    let (mut running, mut spans) = (vec![None::<usize>; threads], vec![(0, u64::MAX); searches.len()]);
    for now in 0..=searches.iter().map(|search| search.2).max().unwrap() {
        for (index, &(_, kind, deadline)) in searches.iter().enumerate().filter(|(_, search)| search.0 == now) {
            assert_eq!(schedule.add(claim(kind, index.min(others.len()), at(deadline)), index).1, None);
        }
        for (thread, search) in running.iter_mut().enumerate() {
            while schedule.stop_times()[thread].is_none_or(|stop| stop <= at(now)) {
                search.inspect(|&ended| spans[ended].1 = now);
                *search = schedule.start_next(thread, at(now));
                let Some(started) = *search else { break };
                spans[started].0 = now;
            }
        }
        while schedule.next_deadline().is_some_and(|deadline| deadline <= at(now)) {
            spans[schedule.take_overdue(at(now)).unwrap()] = (now, now);
        }
    }
    spans
}

#[test]
fn searches_with_a_thread_each_take_all_their_time() {
    assert_eq!(run(2, &[(0, Turn, 900), (100, Hint, 400), (400, Turn, 500)]), [(0, 900), (100, 400), (400, 500)]);
}

#[test]
fn searches_that_come_together_get_equal_shares() {
    assert_eq!(run(1, &[(0, Turn, 800); 4]), [(0, 200), (200, 400), (400, 600), (600, 800)]);
    assert_eq!(run(2, &[(0, Hint, 800); 4]), [(0, 400), (0, 400), (400, 800), (400, 800)]);
}

#[test]
fn a_running_search_makes_room_for_an_earlier_deadline() {
    assert_eq!(run(1, &[(0, Turn, 900), (500, Turn, 540)]), [(0, 500), (500, 540)]);
    assert_eq!(run(1, &[(0, Turn, 900), (20, Turn, 900), (30, Turn, 100)]), [(0, 50), (100, 900), (50, 100)]);
}

#[test]
fn only_as_many_searches_are_shortened_as_are_needed_and_the_oldest_first() {
    assert_eq!(run(2, &[(10, Turn, 910), (0, Turn, 900), (100, Turn, 1000)]), [(10, 910), (0, 500), (500, 1000)]);
}

#[test]
fn a_game_and_a_hint_share_a_thread() {
    assert_eq!(run(1, &[(0, Turn, 900), (10, Hint, 900)]), [(0, 450), (450, 900)]);
}

#[test]
fn people_go_before_a_bot_only_game_even_one_that_is_running() {
    assert_eq!(run(1, &[(0, BotOnly, 500), (0, Turn, 400)]), [(400, 500), (0, 400)]);
    assert_eq!(run(2, &[(0, Turn, 900), (10, BotOnly, 900), (20, Hint, 900)]), [(0, 900), (10, 20), (20, 900)]);
}

#[test]
fn a_bot_only_game_behind_a_person_is_answered_at_its_deadline_and_costs_them_nothing() {
    assert_eq!(run(1, &[(0, Hint, 900), (10, BotOnly, 100)]), [(0, 900), (100, 100)]);
}

#[test]
fn an_owner_of_many_searches_shortens_only_their_own() {
    for (threads, kind) in [(1, Turn), (2, Turn), (1, Hint), (2, Hint), (1, BotOnly)] {
        let burst = vec![(0, kind, 900); 16];
        let stream: Vec<_> = (0..30).map(|number| (number * 60, kind, number * 60 + 900)).collect();
        for (crowd, own) in [(&burst, Turn), (&burst, Hint), (&stream, Turn), (&stream, Hint)] {
            let spans = run_beside_crowd(threads, &[(300, own, 1200)], crowd);
            assert_eq!(spans[0], (300, 1200), "{own:?} beside {kind:?} on {threads}");
            assert!(spans[1..].iter().zip(crowd).all(|((_, end), (.., deadline))| end <= deadline));
        }
    }
}

#[test]
fn an_owner_of_many_searches_has_every_thread_that_nobody_else_wants() {
    assert_eq!(run_beside_crowd(2, &[], &[(0, Turn, 800); 4]), [(0, 400), (0, 400), (400, 800), (400, 800)]);
    assert_eq!(run_beside_crowd(2, &[(0, Turn, 900)], &[(0, Turn, 900); 3])[1..], [(0, 300), (300, 600), (600, 900)]);
}

#[test]
fn the_owner_of_one_bot_only_game_goes_before_the_owner_of_many() {
    assert_eq!(run_beside_crowd(1, &[(100, BotOnly, 1000)], &[(0, BotOnly, 900); 8])[0], (100, 1000));
}

#[test]
fn under_any_load_every_search_ends_by_its_deadline_and_every_persons_gets_some_time() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let search = |_| {
            let arrival = rng.u64(..1000);
            (arrival, [Turn, Turn, Hint, BotOnly][rng.usize(..4)], arrival + [100, 300, 900][rng.usize(..3)])
        };
        let searches: Vec<_> = (0..30).map(search).collect();
        for (&(_, kind, deadline), (start, end)) in searches.iter().zip(run(1 + seed as usize % 3, &searches)) {
            assert!(end <= deadline && (kind == BotOnly || start < end), "seed {seed}: {start}..{end} by {deadline}");
        }
    }
}

#[test]
fn a_cancelled_search_gives_up_its_thread_or_its_claim_on_one() {
    let (mut schedule, now) = (Schedule::new(1), Instant::now());
    let deadline = now + Duration::from_secs(2);
    let [running, waiting] = [(); 2].map(|()| schedule.add(claim(Turn, 0, deadline), ()).0);
    schedule.start_next(0, now);
    assert_eq!(schedule.stop_times(), [Some(now + Duration::from_secs(1))]);
    schedule.cancel(waiting);
    assert_eq!(schedule.stop_times(), [Some(deadline)]);
    schedule.cancel(running);
    assert_eq!((schedule.stop_times(), schedule.start_next(0, now)), (vec![None], None));
}

#[test]
fn hints_are_bounded_and_games_are_not_refused_for_them() {
    let (mut schedule, now) = (Schedule::new(2), Instant::now());
    let admitted = (0..1000).filter(|&owner| schedule.add(claim(Hint, owner, now), ()).1.is_none()).count();
    assert!(admitted == 2 * WAITING_HINTS_FOR_EACH_THREAD && schedule.add(claim(Turn, 0, now), ()).1.is_none());
}

#[test]
fn a_busier_worker_looks_at_the_queue_less_often_and_holds_a_bounded_number_of_jobs() {
    let intake = |held| {
        let busy = intake::busy(held, NonZeroUsize::new(2).unwrap())?;
        Some((busy.pause.as_millis(), busy.room.map_or(0, NonZeroUsize::get)))
    };
    assert_eq!([1, 2, 4, 500, 512].map(intake), [None, Some((5, 2)), Some((10, 4)), Some((20, 12)), Some((20, 0))]);
}

#[test]
fn a_counted_search_is_neither_cut_short_nor_skipped_unless_its_owner_is_heavy() {
    let origin = Instant::now();
    let at = |time| origin + Duration::from_millis(time);
    let counted = |kind, owner| Claim { is_counted: true, ..claim(kind, owner, at(50)) };

    let mut schedule = Schedule::new(1);
    (0..10).for_each(|owner| _ = schedule.add(counted(Turn, owner), owner));
    assert_eq!((schedule.next_deadline(), schedule.take_overdue(at(900))), (None, None));
    assert_eq!((schedule.start_next(0, at(900)), schedule.stop_times()), (Some(0), vec![Some(at(1100))]));

    for (kind, searches) in [(Turn, 3), (BotOnly, 2)] {
        let mut schedule = Schedule::new(1);
        (0..searches).for_each(|search| _ = schedule.add(counted(kind, 0), search));
        assert_eq!(schedule.start_next(0, at(0)), Some(0));
        assert!(schedule.stop_times()[0] <= Some(at(25)));
        assert_eq!(schedule.take_overdue(at(50)), Some(1));
    }
}
