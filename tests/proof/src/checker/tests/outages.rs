//! Losses and clocks around the sample's full outage, on both sides of what is fair.

use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{Game, Heartbeat, WatchGameRequest, WatchGameResponse};

use super::sample::{FROM, UNTIL, named, on_the_clock, probe, with_a_hold};
use super::stage::{MS, Stage, lasting, stamp, watch};
use super::{allowed, caught};
use crate::checker::property::OUTAGE_CHARGED;
use crate::history::{Fault, History, SECOND, Time};

fn lost(game: Game, time: Time, reason: &str) -> impl FnOnce(&mut History) {
    move |history| probe(history, game).at(time).forfeit(0, reason).watched_by("")
}

#[test]
fn a_clock_stands_still_until_players_have_reconnected() {
    for too_soon in [FROM + 2 * SECOND, UNTIL, UNTIL + 2 * SECOND, UNTIL + 11_500 * MS] {
        caught(OUTAGE_CHARGED, "ended it by timeout", lost(on_the_clock("new"), too_soon, "timeout"));
    }
    allowed(lost(on_the_clock("new"), UNTIL + 12 * SECOND, "timeout"));
}

#[test]
fn so_does_the_time_for_a_first_move() {
    let aborted = |time| {
        let game = Game { first_move_timeout: lasting(3 * SECOND), ..named("new") };
        move |history: &mut History| probe(history, game).at(time).abort("no-first-move").watched_by("")
    };
    caught(OUTAGE_CHARGED, "ended it by no-first-move", aborted(UNTIL + 5 * SECOND));
    allowed(aborted(UNTIL + 12 * SECOND));
}

#[test]
fn a_hold_starts_again_once_players_have_reconnected() {
    for too_soon in [FROM + 2 * SECOND, UNTIL + SECOND, UNTIL + 12_500 * MS] {
        caught(OUTAGE_CHARGED, "ended it by abandonment", lost(with_a_hold("new"), too_soon, "abandonment"));
    }
    allowed(lost(with_a_hold("new"), UNTIL + 13 * SECOND, "abandonment"));
}

#[test]
fn a_hold_is_kept_for_one_who_was_watching_and_not_for_one_who_had_long_gone() {
    let old_game = |watcher| {
        move |history: &mut History| {
            let stage = Stage::new(history, SECOND, ["ann", "bob"], with_a_hold("new")).created();
            stage.plays("a1").at(UNTIL + SECOND).forfeit(1, "abandonment").watched_by("");
            let request = WatchGameRequest { game_id: "new".into(), after_sequence: Some(2), ..Default::default() };
            let beat =
                WatchGameResponse { update: Some(Update::Heartbeat(Heartbeat {})), server_time: stamp(FROM - SECOND) };
            history.watches.push(watch(watcher, 2 * SECOND, request, vec![(FROM - SECOND, beat)]));
        }
    };
    caught(OUTAGE_CHARGED, "ended it by abandonment", old_game("bob"));
    allowed(old_game("ann"));
}

#[test]
fn a_hold_runs_only_for_the_mover_from_the_start_of_the_turn_and_not_in_a_timed_first_move() {
    let away = |game: Game, seat, after: Time| {
        move |history: &mut History| {
            let stage = Stage::new(history, SECOND, ["ann", "bob"], game).created().at(10 * SECOND).plays("a1");
            stage.at(10 * SECOND + after).forfeit(seat, "abandonment").watched_by("");
        }
    };
    allowed(away(with_a_hold("new"), 1, 3 * SECOND));
    caught(OUTAGE_CHARGED, "ended it by abandonment", away(with_a_hold("new"), 1, 2 * SECOND));
    caught(OUTAGE_CHARGED, "ended it by abandonment", away(with_a_hold("new"), 0, 3 * SECOND));
    let timed = Game { first_move_timeout: lasting(9 * SECOND), ..with_a_hold("new") };
    caught(OUTAGE_CHARGED, "ended it by abandonment", away(timed, 1, 3 * SECOND));
}

#[test]
fn time_that_ran_out_before_the_outage_stays_lost() {
    allowed(|history| {
        let stage = Stage::new(history, FROM - 4 * SECOND, ["ann", "bob"], on_the_clock("new")).created();
        stage.at(UNTIL).forfeit(0, "timeout").watched_by("");
    });
}

#[test]
fn a_partial_failure_may_be_charged_to_an_idle_player_but_no_flag_falls_early() {
    let later = |after: Time| {
        move |history: &mut History| {
            history.faults.push(Fault {
                what: "a pause".into(),
                from: 61 * SECOND,
                until: 66 * SECOND,
                ..Default::default()
            });
            let stage = Stage::new(history, 60 * SECOND, ["ann", "bob"], on_the_clock("new")).created();
            stage.at(60 * SECOND + after).forfeit(0, "timeout").watched_by("");
        }
    };
    allowed(later(3 * SECOND));
    caught(OUTAGE_CHARGED, "ended it by timeout", later(2 * SECOND));
}

#[test]
fn a_move_after_an_outage_is_not_charged_for_it() {
    let leaving = |clock| {
        move |history: &mut History| {
            let stage = probe(history, on_the_clock("new")).at(UNTIL + SECOND).play("a1", clock, None);
            stage.forfeit(0, "resignation").watched_by("");
        }
    };
    caught(OUTAGE_CHARGED, "left 1000 ms on a clock that was owed 2000 ms", leaving(SECOND));
    allowed(leaving(2 * SECOND));
}
