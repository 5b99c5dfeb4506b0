//! Losses on time, long after the sample's outage, by players who did and did not move in time.

use turnhall_proto::v1::MakeMoveRequest;

use super::sample::on_the_clock;
use super::stage::{MS, Stage, call};
use super::{allowed, caught};
use crate::checker::property::{FLAGGED_IN_TIME, STALL_CHARGED};
use crate::history::{Fault, History, SECOND, Time};

const START: Time = 60 * SECOND;

/// Ann has 3 s, and is flagged after 5.
fn flagged(shown_after: Time, sent_after: Time, answer: &'static str) -> impl FnOnce(&mut History) {
    move |history| {
        let stage = Stage::new(history, START, ["ann", "bob"], on_the_clock("new")).created();
        stage.at(START + 5 * SECOND).forfeit(0, "timeout").watched_by("ann");
        history.watches.last_mut().unwrap().received[0].time = START + shown_after;
        let request =
            MakeMoveRequest { game_id: "new".into(), move_number: 1, r#move: "a1".into(), ..Default::default() };
        history.calls.push(call("ann", START + sent_after, request, Err(answer)));
    }
}

#[test]
fn a_move_that_was_sent_in_time_saves_its_player_whatever_became_of_it() {
    for answer in ["OVERLOADED", "NO_ANSWER", "UNAVAILABLE", "GAME_OVER"] {
        caught(FLAGGED_IN_TIME, "moved after 100 of 3000 ms", flagged(0, 100 * MS, answer));
    }
    allowed(flagged(0, 2900 * MS, "GAME_OVER"));
    allowed(flagged(0, 100 * MS, "STALE_MOVE"));
}

#[test]
fn a_players_time_runs_from_when_they_are_shown_their_turn() {
    caught(FLAGGED_IN_TIME, "moved after 100 of 3000 ms", flagged(4 * SECOND, 4100 * MS, "GAME_OVER"));
}

#[test]
fn a_fault_excuses_the_server_only_on_the_players_side() {
    let during = |on_players_side| {
        move |history: &mut History| {
            history.faults.push(Fault {
                from: START,
                until: START + 4 * SECOND,
                on_players_side,
                ..Default::default()
            });
            flagged(0, 100 * MS, "NO_ANSWER")(history);
        }
    };
    caught(FLAGGED_IN_TIME, "a player", during(false));
    allowed(during(true));
}

#[test]
fn a_bot_never_loses_on_time() {
    caught(FLAGGED_IN_TIME, "a timeout of a bot", |history| {
        let stage = Stage::new(history, START, ["ann", "easy"], on_the_clock("new")).created().plays("a1");
        stage.at(START + 5 * SECOND).forfeit(1, "timeout").watched_by("");
    });
}

#[test]
fn a_move_that_meets_a_stall_costs_what_its_player_took() {
    let leaving = |clock| {
        move |history: &mut History| {
            history.faults.push(Fault { from: START, until: START + 2 * SECOND, is_stall: true, ..Default::default() });
            let stage = Stage::new(history, START, ["ann", "bob"], on_the_clock("new")).created();
            stage.at(START + 2 * SECOND).play("a1", clock, None).forfeit(1, "resignation").watched_by("ann");
            let played = history.calls.iter_mut().rfind(|call| call.is::<MakeMoveRequest>()).unwrap();
            played.sent = START + 101 * MS;
        }
    };
    caught(STALL_CHARGED, "cost 2000 ms, and took 100", leaving(SECOND));
    allowed(leaving(2900 * MS));
}
