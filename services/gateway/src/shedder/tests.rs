//! Bursts, floods and stalls, on a paused clock.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};
use tonic_types::StatusExt;
use turnhall_runtime::Reason;
use turnhall_runtime::rpc::{Answer, Port};

use super::lane::{LONGEST_LINE, Lane, STALL};
use super::loads::{Caller, Loads, WINDOW};
use super::narrowing::{GREATEST_FACTOR, MOST_PAUSE_STEPS, Narrowing, PAUSE_STEP, SLOW_MOVE, VIGILANCE, WIDENING};
use super::throttle::{BYTES_A_CORE, SMALL_REQUEST, Throttle};
use super::{LIGHT_LOAD, LONGEST_WAIT, Refusal};
use crate::dispatch::{Call, Dispatcher};
use crate::holder::Holder;
use crate::routing::{USUAL_WIDTH, WIDE};
use crate::testing::{address, call, dispatcher_of, nothing_for};

const MS: Duration = Duration::from_millis(1);
const MOVE: &str = "GameService/MakeMove";
const WATCH: &str = "GameService/WatchGame";
const CREATE: &str = "GameService/CreateGame";
const LIST: &str = "GameService/ListGames";
const EXPORT: &str = "GameService/ExportGame";
const LOGIN: &str = "AccountService/Login";

/// How a call was refused, if it was, and how long it took.
type Outcome = (Option<Refusal>, Duration);

/// Services that share one worker, first come first served, which takes `cost` for each call. Those whose path has
/// `stalled` in it never answer. An export is 64 KiB.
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
            let is_export = call.method.full_name().ends_with(EXPORT);
            Ok(if is_export { Answer::Reply(vec![0; 64 << 10].into()) } else { nothing_for(&call) })
        }
    });
    dispatcher_of(services, "off")
}

/// Someone who has not called before.
fn newcomer() -> Holder {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    Holder::address(Ipv4Addr::from_bits(NEXT.fetch_add(1, Relaxed)).into())
}

fn start(server: &Dispatcher, method: &str, address: Holder) -> JoinHandle<Outcome> {
    let (server, start) = (server.clone(), Instant::now());
    let call = Call { address, ..call(&server, method, "{}") };
    tokio::spawn(async move {
        let failure = match call.rpc.streams() {
            true => server.stream(&call).await.err(),
            false => server.unary(&call, std::convert::identity).await.err(),
        };
        let refusal = failure.filter(|status| Reason::of(status) != Some(Reason::DeadlineExceeded)).map(|status| {
            assert!(Reason::of(&status) == Some(Reason::Overloaded) && status.get_details_retry_info().is_some());
            Refusal::ALL.into_iter().find(|refusal| refusal.status().message() == status.message()).unwrap()
        });
        (refusal, start.elapsed())
    })
}

/// One call from each of so many light callers.
fn crowd(server: &Dispatcher, method: &str, calls: u32) -> Vec<JoinHandle<Outcome>> {
    (0..calls).map(|_| start(server, method, newcomer())).collect()
}

/// So many calls from one caller.
fn burst(server: &Dispatcher, method: &str, calls: u32) -> Vec<JoinHandle<Outcome>> {
    (0..calls).map(|_| start(server, method, address())).collect()
}

async fn outcomes(calls: Vec<JoinHandle<Outcome>>) -> Vec<Outcome> {
    join_all(calls).await.into_iter().map(Result::unwrap).collect()
}

async fn are_served(calls: Vec<JoinHandle<Outcome>>) -> bool {
    outcomes(calls).await.iter().all(|(refusal, _)| refusal.is_none())
}

/// For 4 s one caller offers ten times what a server that takes 1 ms a call can do. Every 20 ms a light caller makes
/// an `ordinary` call. Returns the outcomes of the flood, and of the ordinary calls.
async fn flood(server: &Dispatcher, flooded: &str, ordinary: &str) -> [Vec<Outcome>; 2] {
    let (mut greedy, mut others) = (Vec::new(), Vec::new());
    for tick in 0..4000 {
        greedy.extend(burst(server, flooded, 10));
        others.extend(crowd(server, ordinary, u32::from(tick % 20 == 0)));
        sleep(MS).await;
    }
    [outcomes(greedy).await, outcomes(others).await]
}

#[tokio::test(start_paused = true)]
async fn a_burst_that_can_be_served_in_time_is_served_whole() {
    assert!(are_served(crowd(&server(MS, None), CREATE, USUAL_WIDTH + LONGEST_LINE)).await);
    assert!(are_served(burst(&server(MS, None), CREATE, 250)).await);
}

#[tokio::test(start_paused = true)]
async fn light_callers_are_refused_at_once_past_the_end_of_the_line_and_in_it_when_their_time_is_up() {
    let all = outcomes(crowd(&server(20 * MS, None), CREATE, USUAL_WIDTH + LONGEST_LINE + 1)).await;
    assert_eq!(all[all.len() - 2..], [(Some(Refusal::Server), LONGEST_WAIT), (Some(Refusal::Server), Duration::ZERO)]);
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_any_call_is_refused_quickly_from_its_start_while_others_moves_go_on() {
    for flooded in [MOVE, LOGIN, WATCH, EXPORT] {
        let server = server(MS, None);
        let [greedy, moves] = flood(&server, flooded, MOVE).await;
        assert!(moves.iter().all(|(refusal, _)| refusal.is_none()), "{flooded}");
        // The first second's are behind the calls that were let in before the lanes narrowed.
        let slowest = moves[50..].iter().map(|&(_, took)| took).max().unwrap();
        assert!(slowest < 3 * SLOW_MOVE, "{flooded}: {slowest:?}");

        let (served, refused): (Vec<Outcome>, Vec<_>) = greedy.iter().partition(|(refusal, _)| refusal.is_none());
        assert!(served.len() > 3600, "all that the moves leave is used, and {} was", served.len());
        assert!(refused.iter().all(|&(refusal, _)| refusal == Some(Refusal::HeavyCaller)), "{flooded}");
        assert!(refused.iter().filter(|(_, took)| *took > 100 * MS).count() < refused.len() / 100, "{flooded}");

        sleep(4 * WIDENING).await;
        assert!(are_served(burst(&server, LOGIN, 100)).await, "{flooded}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_flood_keeps_out_nobody_else_who_makes_the_same_call() {
    for method in [WATCH, LOGIN] {
        let [_, others] = flood(&server(MS, None), method, method).await;
        assert!(others.iter().all(|&(refusal, took)| refusal.is_none() && took < 2 * USUAL_WIDTH * MS), "{method}");
    }
}

#[tokio::test(start_paused = true)]
async fn of_two_heavy_callers_the_heavier_is_refused() {
    let (server, modest) = (server(MS, None), newcomer());
    let (mut heavier, mut lighter) = (Vec::new(), Vec::new());
    for _ in 0..200 {
        heavier.extend(burst(&server, LIST, 50));
        lighter.push(start(&server, LIST, modest.clone()));
        sleep(10 * MS).await;
    }
    assert_eq!((are_served(heavier).await, are_served(lighter).await), (false, true));
}

#[tokio::test(start_paused = true)]
async fn large_replies_count_by_their_size() {
    for (method, are_all_served) in [(LIST, true), (EXPORT, false)] {
        let server = server(4 * MS, None);
        for _ in 0..100 {
            assert!(are_served(burst(&server, method, 1)).await);
        }
        assert_eq!(are_served(burst(&server, method, 48)).await, are_all_served, "{method}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_service_too_slow_to_answer_within_a_second_gets_no_growing_queue() {
    let (server, cost) = (server(100 * MS, None), 100 * MS);
    let mut sign_ins = Vec::new();
    for _ in 0..300 {
        sign_ins.extend(crowd(&server, LOGIN, 10));
        sleep(cost).await;
    }
    let longest = LONGEST_WAIT / 2 + (USUAL_WIDTH + 2) * cost;
    assert!(outcomes(sign_ins).await[1500..].iter().all(|(_, took)| *took <= longest));
}

#[tokio::test(start_paused = true)]
async fn a_slow_move_narrows_only_heavy_callers_lanes_and_only_for_a_while() {
    let server = server(10 * MS, None);
    let move_behind = async |listings| {
        let (_, took) = start(&server, MOVE, newcomer()).await.unwrap();
        outcomes(listings).await;
        took.div_duration_f64(10 * MS).round() as u32 - 1
    };
    let after_growing_heavy = || burst(&server, LIST, LIGHT_LOAD as u32 + USUAL_WIDTH);
    assert_eq!(move_behind(after_growing_heavy()).await, LIGHT_LOAD as u32 + USUAL_WIDTH);
    let paused = burst(&server, LIST, USUAL_WIDTH);
    sleep(PAUSE_STEP.mul_f64(MOST_PAUSE_STEPS) + MS).await;
    // At three times a light load, each takes about ten of the lane's places.
    assert_eq!(move_behind(paused).await, 3);
    assert_eq!(move_behind(crowd(&server, LIST, USUAL_WIDTH)).await, USUAL_WIDTH);
    sleep(WIDENING.mul_f64(GREATEST_FACTOR.log2())).await;
    assert_eq!(move_behind(after_growing_heavy()).await, LIGHT_LOAD as u32 + USUAL_WIDTH);
}

#[tokio::test(start_paused = true)]
async fn a_heavy_callers_slow_move_counts_only_while_light_callers_move() {
    let narrowing = Narrowing::default();
    let places_after = async |time, is_light| {
        let start = Instant::now();
        sleep(time).await;
        narrowing.note_move(start, is_light);
        narrowing.places(true, 8.0)
    };
    assert_eq!(places_after(4 * SLOW_MOVE, false).await, 1);
    assert_eq!(places_after(MS, true).await, 1);
    assert_eq!(places_after(4 * SLOW_MOVE, false).await, 4);
    sleep(VIGILANCE).await;
    assert_eq!(places_after(4 * SLOW_MOVE, false).await, 1);
}

#[tokio::test(start_paused = true)]
async fn calls_are_narrowed_by_their_callers_load_and_moves_furthest() {
    let (narrowing, start) = (Narrowing::default(), Instant::now());
    sleep(100 * SLOW_MOVE).await;
    narrowing.note_move(start, true);
    let places = |is_move| [2.0, 4.0, 8.0, 100.0].map(|heaviness| narrowing.places(is_move, heaviness));
    assert_eq!((places(true), places(false)), ([4, 16, 64, 64], [4, 16, 16, 16]));
}

#[tokio::test(start_paused = true)]
async fn a_stalled_service_delays_no_call_to_another() {
    for (stalled, flooded, other) in [("Account", LOGIN, MOVE), ("Account", LOGIN, LIST), ("Game", MOVE, LOGIN)] {
        let server = server(MS, Some(stalled));
        let _flood = crowd(&server, flooded, WIDE + LONGEST_LINE + 1);
        assert_eq!(start(&server, other, newcomer()).await.unwrap(), (None, MS), "{other}");
    }
}

#[tokio::test(start_paused = true)]
async fn calls_that_are_stuck_at_one_replica_soon_let_others_by() {
    let stuck = Arc::new(Semaphore::new(USUAL_WIDTH as usize));
    let services = Port::new(move |call| {
        let is_stuck = stuck.try_acquire().map(|permit| permit.forget()).is_ok();
        async move { if is_stuck { std::future::pending().await } else { Ok(nothing_for(&call)) } }
    });
    let server = dispatcher_of(services, "off");
    let _stuck = crowd(&server, LIST, USUAL_WIDTH);
    assert_eq!(start(&server, LIST, newcomer()).await.unwrap(), (None, STALL));
}

#[tokio::test(start_paused = true)]
async fn callers_who_give_up_leave_their_places() {
    let server = server(MS, None);
    let impatient = crowd(&server, LIST, USUAL_WIDTH + LONGEST_LINE);
    sleep(MS).await;
    impatient.iter().for_each(JoinHandle::abort);
    join_all(impatient).await;
    assert!(are_served(crowd(&server, LIST, USUAL_WIDTH + LONGEST_LINE)).await);
}

#[tokio::test(start_paused = true)]
async fn a_load_fades_in_a_second_and_guests_share_that_of_their_address() {
    let loads = Loads::default();
    let guest = |number: u32| Caller { holder: Holder::Player(number.to_string().into()), address: Some(address()) };
    assert_eq!(loads.add(&guest(1), 1280), 1300.0);
    assert_eq!(loads.add(&guest(2), 0), 20.0);
    sleep(WINDOW + WINDOW / 2).await;
    assert_eq!(loads.add(&guest(1), 0), 650.0);
    sleep(2 * WINDOW).await;
    assert_eq!(loads.add(&guest(1), 0), 0.0);
}

#[tokio::test(start_paused = true)]
async fn heavy_calls_pause_only_while_moves_are_slow_or_bots_are_short_and_the_heaviest_longest() {
    let narrowing = Narrowing::default();
    let steps =
        |is_short| [1.1, 2.0, 50.0].map(|it| narrowing.pause(it, is_short).div_duration_f64(PAUSE_STEP).round());
    assert_eq!((steps(false), steps(true)), ([0.0; 3], [0.0, 3.0, 5.0]));
    let start = Instant::now();
    sleep(3 * SLOW_MOVE).await;
    narrowing.note_move(start, true);
    assert_eq!(steps(false), [0.0, 2.0, 2.0]);
    sleep(2 * WIDENING).await;
    assert_eq!(steps(false), [0.0; 3]);
}

#[tokio::test(start_paused = true)]
async fn calls_that_pause_fill_the_line() {
    let lane = Lane::new(WIDE);
    let mut pauses: Vec<_> = (0..LONGEST_LINE).map(|_| Box::pin(lane.pause(PAUSE_STEP))).collect();
    for pause in &mut pauses {
        assert!(futures_util::poll!(pause).is_pending());
    }
    assert!(!lane.has_room(1, LONGEST_WAIT));
    join_all(pauses).await;
    assert!(!lane.has_a_line());
}

#[tokio::test(start_paused = true)]
async fn large_requests_pass_one_after_another_and_small_ones_at_once() {
    let (throttle, start, large) = (Throttle::new(2), Instant::now(), BYTES_A_CORE as usize / 10);
    let wait = async |bytes| {
        throttle.pass(bytes, bytes).await;
        start.elapsed().as_millis()
    };
    assert_eq!(join_all([large, large, SMALL_REQUEST, large].map(wait)).await, [0, 50, 0, 100]);
}

#[tokio::test(start_paused = true)]
async fn a_look_at_the_line_adds_to_a_load_only_if_it_ends_in_a_refusal() {
    let (loads, caller) = (Loads::default(), Caller { holder: newcomer(), address: Some(address()) });
    for verdict in [Ok(()), Err(()), Ok(())] {
        assert_eq!(loads.judge(&caller, |_| verdict), verdict);
    }
    assert_eq!(loads.add(&caller, 0), 1.0 + 1.0 / 64.0);
}
