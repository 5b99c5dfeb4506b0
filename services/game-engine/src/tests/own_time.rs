//! A clock charges only the player's own time, whatever the gateways, the bots' queue and the wall clock do.

use std::time::Duration;

use futures_util::FutureExt;
use tonic::Request;
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::make_bot_move_request::Action;
use turnhall_proto::internal::v1::{BotJob, MakeBotMoveRequest, PulseRequest};
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::{CreateGameRequest, Game, MakeMoveRequest, SeatRequest, TimeControl};
use turnhall_runtime::rpc::Arrival;
use turnhall_runtime::{Clock, wire};
use turnhall_store::sql;
use turnhall_testkit::{Stores, from_player, on_both_back_ends};

use super::rig::{GATEWAY, Replica, SEARCH_TIME, THINK_TIME, gateway};

const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

on_both_back_ends!(
    a_move_that_waits_keeps_its_flag_waiting_and_neither_player_is_charged,
    trouble_is_one_outage_however_often_it_is_reported_and_makes_no_event,
    a_pause_does_not_charge_the_short_outage_before_it,
    a_move_that_is_refused_after_waiting_is_excused_from_its_arrival,
    a_bot_that_waits_longer_than_its_clock_is_charged_its_search,
    a_bot_that_is_stopped_in_its_search_is_charged_only_its_thinking_time,
    a_pulse_an_outage_and_a_game_that_are_dated_tomorrow_heal,
);

fn millis_left(game: &Game) -> Vec<u128> {
    game.clock.as_ref().unwrap().remaining.iter().map(|&left| Duration::try_from(left).unwrap().as_millis()).collect()
}

/// Lets `length` pass, and reports it as trouble.
async fn stall(replica: &Replica, length: Duration) {
    let trouble_time = Some(wire::timestamp(replica.clock.now()));
    replica.clock.advance(length);
    replica.pulse_with(PulseRequest { trouble_time, ..gateway(GATEWAY) }).await;
}

async fn outages(replica: &Replica) -> Vec<(i64,)> {
    replica.database.fetch(sql!("SELECT end_time - start_time FROM outages ORDER BY end_time")).await.unwrap()
}

async fn a_move_that_waits_keeps_its_flag_waiting_and_neither_player_is_charged(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_timed(10, 0).await;
    one.clock.advance(9 * SECOND);
    let arrival = one.clock.now();
    one.clock.advance(8 * SECOND);
    other.pulse_with(PulseRequest { oldest_move_time: Some(wire::timestamp(arrival)), ..gateway(GATEWAY) }).await;
    other.sweep_without_pulse().await;
    one.sweep_without_pulse().await;
    assert!(one.resign(&id, "ann").await.is_err() && !one.has_ended(&id).await, "her own later call flags nobody");

    let request = MakeMoveRequest { game_id: id.clone(), move_number: 1, r#move: "h8".into(), ..Default::default() };
    let mut request = from_player("ann", request);
    request.extensions_mut().insert(Arrival(arrival));
    one.public().make_move(request).await.unwrap();
    let game = one.make_move(&id, "bob", 2, "h9").await.unwrap();
    assert_eq!((millis_left(&game), game.sequence), (vec![1000 + 5000, 10_000 + 5000], 4));
}

async fn trouble_is_one_outage_however_often_it_is_reported_and_makes_no_event(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_timed(10, 0).await;
    one.clock.advance(SECOND);
    for replica in [&one, &other, &one] {
        stall(replica, SECOND / 2).await;
    }
    one.clock.advance(SECOND * 3 / 2 + SECOND);
    let game = one.make_move(&id, "ann", 1, "h8").await.unwrap();
    assert_eq!((millis_left(&game), game.sequence), (vec![8000 + 5000, 10_000], 3));
    assert_eq!(outages(&one).await, [(1500,)]);
}

async fn a_move_that_is_refused_after_waiting_is_excused_from_its_arrival(stores: Stores) {
    let [one] = Replica::unlinked(&stores).await;
    let id = one.start_timed(10, 0).await;
    one.clock.advance(9 * SECOND);
    let arrival = Some(wire::timestamp(one.clock.now()));
    one.clock.advance(5 * SECOND);
    one.pulse_with(PulseRequest { oldest_move_time: arrival, ..gateway(GATEWAY) }).await;
    one.pulse_with(PulseRequest { trouble_time: arrival, ..gateway(GATEWAY) }).await;
    one.sweep().await;
    assert_eq!(millis_left(&one.make_move(&id, "ann", 1, "h8").await.unwrap()), [1000 + 5000, 10_000]);
}

/// Not in `on_both_back_ends!`, whose tests have several threads.
#[tokio::test(flavor = "current_thread")]
async fn a_cancelled_command_keeps_its_game_locked_until_its_append_is_settled() {
    for stores in [Stores::embedded(), Stores::cluster()] {
        let [one] = Replica::unlinked(&stores).await;
        let id = one.start_game("gomoku").await;
        // The committer shares this thread, so it cannot run before the next `await`.
        assert!(one.make_move(&id, "ann", 1, "h8").now_or_never().is_none());
        assert!(one.is_locked(&id));
        assert_eq!(one.make_move(&id, "bob", 2, "h9").await.unwrap().moves, ["h8", "h9"]);
        assert!(!one.is_locked(&id));
    }
}

async fn a_pause_does_not_charge_the_short_outage_before_it(stores: Stores) {
    let [one] = Replica::unlinked(&stores).await;
    let id = one.start_timed(10, 0).await;
    stall(&one, SECOND).await;
    one.clock.advance(3 * SECOND);
    for player in ["ann", "bob"] {
        one.offer(&id, player, "pause").await;
    }
    assert_eq!(millis_left(&one.game(&id).await), [8000, 10_000]);
}

#[tokio::test]
async fn flags_wait_for_every_gateway_but_not_for_one_that_has_left_or_died() {
    let stores = Stores::cluster();
    let [one] = Replica::unlinked(&stores).await;
    let id = one.start_timed(1, 0).await;
    one.pulse_with(gateway("leaves")).await;
    one.clock.advance(2 * SECOND);
    one.sweep().await;
    assert!(!one.has_ended(&id).await);
    one.pulse_with(PulseRequest { last: true, ..gateway("leaves") }).await;
    one.sweep().await;
    assert!(one.has_ended(&id).await && outages(&one).await.is_empty());

    let id = one.start_timed(1, 0).await;
    one.pulse_with(gateway("dies")).await;
    let trouble_time = Some(wire::timestamp(one.clock.now()));
    // Its players get the four seconds of its silence, and ten to reconnect.
    for (seconds, has_ended) in [(2, false), (2, false), (10, false), (1, true)] {
        one.clock.advance(seconds * SECOND);
        one.sweep().await;
        assert_eq!(one.has_ended(&id).await, has_ended);
    }
    one.pulse_with(PulseRequest { trouble_time, ..gateway("dies") }).await;
    assert_eq!(outages(&one).await, [(4000,)], "its return adds nothing");
}

async fn start_with_a_bot_to_move(replica: &Replica, clock: Duration) -> String {
    let request = CreateGameRequest {
        game_type: "tic-tac-toe".into(),
        seats: vec![
            SeatRequest { bot: "easy".into(), ..Default::default() },
            SeatRequest { player_id: "me".into(), ..Default::default() },
        ],
        time_control: Some(TimeControl { initial: Some(wire::duration(clock)), ..Default::default() }),
        first_move_timeout: Some(wire::duration(Duration::ZERO)),
        ..Default::default()
    };
    replica.public().create_game(from_player("ann", request)).await.unwrap().into_inner().game.unwrap().id
}

async fn a_bot_that_is_stopped_in_its_search_is_charged_only_its_thinking_time(stores: Stores) {
    let [one] = Replica::unlinked(&stores).await;
    let id = start_with_a_bot_to_move(&one, 600 * SECOND).await;
    let BotJob { game_id, sequence, epoch, .. } = one.jobs().await.remove(0);
    one.clock.advance(6 * SECOND);
    let (action, search_time) = (Some(Action::Move("b2".into())), Some(wire::duration(6 * SECOND)));
    let answer = MakeBotMoveRequest { game_id, sequence, epoch, action, search_time };
    assert!(one.internal().make_bot_move(Request::new(answer)).await.unwrap().into_inner().played);
    assert_eq!(millis_left(&one.game(&id).await), [600_000 - THINK_TIME.as_millis(), 600_000]);
}

async fn a_bot_that_waits_longer_than_its_clock_is_charged_its_search(stores: Stores) {
    let [one] = Replica::unlinked(&stores).await;
    let id = start_with_a_bot_to_move(&one, 10 * SECOND).await;
    let job = one.jobs().await.remove(0);
    stall(&one, 5 * SECOND).await;
    one.clock.advance(600 * SECOND);
    one.sweep().await;
    assert!(one.answer(&job, "b2").await.unwrap());
    assert_eq!(millis_left(&one.game(&id).await), [10_000 - SEARCH_TIME.as_millis(), 10_000]);
}

async fn a_pulse_an_outage_and_a_game_that_are_dated_tomorrow_heal(stores: Stores) {
    let [wrong] = Replica::unlinked(&stores).await;
    let (today, old) = (Clock::manual(), wrong.start_timed(10, 0).await);
    stall(&wrong, DAY).await;
    wrong.sweep().await;
    assert_eq!(wrong.game(&old).await.sequence, 3, "it is credited until tomorrow");

    let right = Replica::new(wrong.database.clone(), wrong.live.clone(), &today).await;
    // In a cluster it first waits to see whether another engine keeps that time.
    if right.database.is_shared() {
        today.advance(3 * SECOND);
    }
    let new = right.start_timed(10, 0).await;
    right.sweep().await;
    for (seconds, has_ended) in [(9, false), (1, true)] {
        today.advance(seconds * SECOND);
        right.sweep().await;
        assert_eq!([right.has_ended(&old).await, right.has_ended(&new).await], [has_ended; 2]);
    }
}

#[tokio::test]
async fn an_engine_whose_clock_is_behind_a_living_ones_sets_nothing_back() {
    let (stores, yesterday) = (Stores::cluster(), Clock::manual());
    let [right] = Replica::unlinked(&stores).await;
    right.clock.advance(DAY);
    let id = right.start_timed(10, 0).await;
    right.pulse().await;
    let wrong = Replica::new(right.database.clone(), right.live.clone(), &yesterday).await;
    for _ in 0..4 {
        [&right.clock, &yesterday].iter().for_each(|clock| clock.advance(2 * SECOND));
        right.sweep().await;
        assert!(wrong.internal().pulse(Request::new(gateway(GATEWAY))).await.is_err());
        assert_eq!(wrong.game(&id).await.sequence, 2);
    }
}
