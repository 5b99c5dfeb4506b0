//! Bursts, floods and stalls, on a paused clock.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};
use tonic_types::StatusExt;
use turnhall_runtime::Reason;
use turnhall_runtime::rpc::Port;

use super::{NARROW, NARROWEST, WIDE};
use crate::dispatch::Dispatcher;
use crate::guard::lane::{CALM, LONGEST_LINE, LONGEST_TURN, LONGEST_WAIT, MARGIN};
use crate::guard::strain::RELIEF;
use crate::testing::{call, dispatcher_of, nothing_for};

const MS: Duration = Duration::from_millis(1);
const MOVE: &str = "GameService/MakeMove";
const WATCH: &str = "GameService/WatchGame";
const CREATE: &str = "GameService/CreateGame";
const LIST: &str = "GameService/ListGames";
const LOGIN: &str = "AccountService/Login";

/// Why a call failed, if it did, and how long it took.
type Outcome = (Option<Reason>, Duration);

/// Services that share one worker, first come first served, which takes `cost` for each call. Those whose path has
/// `stalled` in it never answer.
fn server(cost: Duration, stalled: Option<&'static str>) -> Dispatcher {
    let worker = Arc::new(Semaphore::new(1));
    let services = Port::new(move |call| {
        let worker = worker.clone();
        async move {
            if stalled.is_some_and(|part| call.method.full_name().contains(part)) {
                std::future::pending::<()>().await;
            }
            let _busy = worker.acquire().await;
            sleep(cost).await;
            Ok(nothing_for(&call))
        }
    });
    dispatcher_of(services, "off")
}

fn start(server: &Dispatcher, method: &str, json: &str) -> JoinHandle<Outcome> {
    let (server, start) = (server.clone(), Instant::now());
    let call = call(&server, method, json);
    tokio::spawn(async move {
        let refusal = match call.rpc.streams() {
            true => server.stream(&call).await.err(),
            false => server.unary(&call, std::convert::identity).await.err(),
        };
        let reason = refusal.as_ref().and_then(Reason::of);
        assert!(reason != Some(Reason::Overloaded) || refusal.unwrap().get_details_retry_info().is_some());
        (reason, start.elapsed())
    })
}

fn burst(server: &Dispatcher, method: &str, calls: usize) -> Vec<JoinHandle<Outcome>> {
    (0..calls).map(|_| start(server, method, "{}")).collect()
}

async fn outcomes(calls: Vec<JoinHandle<Outcome>>) -> Vec<Outcome> {
    join_all(calls).await.into_iter().map(Result::unwrap).collect()
}

#[tokio::test(start_paused = true)]
async fn a_burst_that_can_be_served_in_time_is_served_whole() {
    let served = outcomes(burst(&server(MS, None), CREATE, NARROW + LONGEST_LINE)).await;
    assert!(served.iter().all(|(refusal, _)| refusal.is_none()));
}

#[tokio::test(start_paused = true)]
async fn a_line_that_overflows_is_refused_at_once_and_one_that_stands_when_its_time_is_up() {
    for (calls, refused_after) in [(NARROW + LONGEST_LINE + 1, Duration::ZERO), (1000, LONGEST_WAIT)] {
        let all = outcomes(burst(&server(20 * MS, None), CREATE, calls)).await;
        let refused: Vec<_> = all.into_iter().filter(|(refusal, _)| refusal.is_some()).collect();
        assert!(refused.len() > calls / 2);
        assert!(refused.iter().all(|&outcome| outcome == (Some(Reason::Overloaded), refused_after)));
    }
}

#[tokio::test(start_paused = true)]
async fn at_ten_times_the_capacity_sign_ins_are_refused_at_once_games_go_on_and_the_end_brings_recovery() {
    let (server, cost) = (server(10 * MS, None), 10 * MS);
    let (mut sign_ins, mut games) = (Vec::new(), Vec::new());
    for tick in 0..800 {
        sign_ins.extend(burst(&server, LOGIN, 10));
        if tick % 10 == 0 {
            games.extend([start(&server, MOVE, "{}"), start(&server, WATCH, r#"{"afterSequence": 0}"#)]);
        }
        sleep(cost).await;
    }
    let narrow_lane = cost * NARROW as u32;
    assert!(outcomes(games).await.iter().all(|&(refusal, took)| refusal.is_none() && took < 2 * narrow_lane));
    let last_three_seconds = &outcomes(sign_ins).await[5000..];
    let (served, refused): (Vec<&Outcome>, Vec<_>) = last_three_seconds.iter().partition(|(why, _)| why.is_none());
    assert!((230..=250).contains(&served.len()), "all that the games leave is used, and {} was", served.len());
    assert!(served.iter().all(|(_, took)| *took < 3 * narrow_lane));
    assert!(refused.iter().all(|&&outcome| outcome == (Some(Reason::Overloaded), Duration::ZERO)));

    sleep(RELIEF).await;
    assert!(outcomes(burst(&server, LOGIN, 400)).await.iter().all(|(refusal, _)| refusal.is_none()));
}

#[tokio::test(start_paused = true)]
async fn a_service_too_slow_to_answer_within_a_turn_gets_no_growing_queue() {
    let (server, cost) = (server(100 * MS, None), 100 * MS);
    let mut sign_ins = Vec::new();
    for _ in 0..300 {
        sign_ins.extend(burst(&server, LOGIN, 10));
        sleep(cost).await;
    }
    let all = outcomes(sign_ins).await;
    assert!(all.iter().all(|(refusal, _)| matches!(refusal, None | Some(Reason::Overloaded))));
    let most_ahead = (NARROW + 2 * NARROW / MARGIN + 1) as u32;
    assert!(all[1000..].iter().all(|(_, took)| *took <= most_ahead * cost));
}

#[tokio::test(start_paused = true)]
async fn for_a_while_after_slow_moves_but_not_after_one_fewer_other_calls_get_ahead_of_the_next() {
    let server = server(10 * MS, None);
    let move_behind_listings = async || {
        let listings = burst(&server, LIST, NARROW);
        let (_, took) = start(&server, MOVE, "{}").await.unwrap();
        outcomes(listings).await;
        took
    };
    let took = [move_behind_listings().await, move_behind_listings().await, move_behind_listings().await];
    assert_eq!(took, [NARROW, NARROW, NARROWEST].map(|ahead| (ahead as u32 + 1) * 10 * MS));
    sleep(RELIEF).await;
    assert_eq!(move_behind_listings().await, 330 * MS);
}

#[tokio::test(start_paused = true)]
async fn slow_moves_hold_back_calls_that_were_already_in_line() {
    let server = server(10 * MS, None);
    let _line = burst(&server, LIST, 400);
    outcomes(burst(&server, MOVE, 2)).await;
    start(&server, MOVE, "{}").await.unwrap();
    let (_, took) = start(&server, MOVE, "{}").await.unwrap();
    assert!(took <= 2 * NARROWEST as u32 * 10 * MS, "{took:?}");
}

#[tokio::test(start_paused = true)]
async fn a_flood_cuts_the_line_of_another_call_only_while_moves_are_slow() {
    for moves_are_slow in [false, true] {
        let server = server(10 * MS, None);
        let flood = burst(&server, LOGIN, 2 * LONGEST_LINE);
        outcomes(burst(&server, MOVE, if moves_are_slow { 2 } else { 0 })).await;
        let listings = outcomes(burst(&server, LIST, 100)).await;
        assert_eq!(listings.iter().any(|(refusal, _)| refusal.is_some()), moves_are_slow);
        outcomes(flood).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_new_watchers_does_not_keep_out_one_who_resumes() {
    let server = server(10 * MS, None);
    let _flood = burst(&server, WATCH, 2 * LONGEST_LINE);
    let (new, resumed) = (start(&server, WATCH, "{}"), start(&server, WATCH, r#"{"afterSequence": 7}"#));
    assert_eq!((new.await.unwrap().0, resumed.await.unwrap().0), (Some(Reason::Overloaded), None));
}

#[tokio::test(start_paused = true)]
async fn no_game_starts_while_moves_are_refused() {
    let server = server(MS, None);
    let flood = burst(&server, MOVE, WIDE + LONGEST_LINE + 1);
    let others = [CREATE, "MatchmakingService/JoinQueue", "GameService/Resign"].map(|rpc| start(&server, rpc, "{}"));
    let refusals: Vec<_> = outcomes(others.into()).await.into_iter().map(|(refusal, _)| refusal).collect();
    assert_eq!(refusals, [Some(Reason::Overloaded), Some(Reason::Overloaded), None]);
    outcomes(flood).await;
    sleep(CALM).await;
    assert_eq!(start(&server, CREATE, "{}").await.unwrap().0, None);
}

#[tokio::test(start_paused = true)]
async fn a_stalled_service_delays_no_call_to_another() {
    for (stalled, flooded, other) in [("Account", LOGIN, MOVE), ("Account", LOGIN, LIST), ("Game", MOVE, LOGIN)] {
        let server = server(MS, Some(stalled));
        let _flood = burst(&server, flooded, WIDE + LONGEST_LINE + 1);
        assert_eq!(start(&server, other, "{}").await.unwrap(), (None, MS), "{other}");
    }
}

#[tokio::test(start_paused = true)]
async fn calls_that_are_stuck_at_one_replica_soon_let_others_by() {
    let stuck = Arc::new(Semaphore::new(NARROW));
    let services = Port::new(move |call| {
        let is_stuck = stuck.try_acquire().map(|permit| permit.forget()).is_ok();
        async move { if is_stuck { std::future::pending().await } else { Ok(nothing_for(&call)) } }
    });
    let server = dispatcher_of(services, "off");
    let stuck = burst(&server, LIST, NARROW);
    assert_eq!(start(&server, LIST, "{}").await.unwrap(), (None, LONGEST_TURN));
    assert!(outcomes(stuck).await.iter().all(|(refusal, _)| *refusal == Some(Reason::DeadlineExceeded)));
}

#[tokio::test(start_paused = true)]
async fn callers_who_give_up_leave_their_turns_and_their_places() {
    let server = server(MS, None);
    let impatient = burst(&server, LIST, NARROW + LONGEST_LINE);
    sleep(MS).await;
    impatient.iter().for_each(JoinHandle::abort);
    join_all(impatient).await;
    let served = outcomes(burst(&server, LIST, NARROW + LONGEST_LINE)).await;
    assert!(served.iter().all(|(refusal, _)| refusal.is_none()));
}
