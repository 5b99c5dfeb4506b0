//! Whatever anyone was told of a game is what the final log has in that place, and was not out of date.

use prost::Message;
use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{Game, GameEvent, MakeMoveResponse, WatchGameRequest};

use super::Report;
use super::case::{GameFile, move_of, summary};
use super::counts::{SHOWN, STREAMED};
use super::property::{EVENT_LOST, MOVE_LOST, STALE_ANSWER};
use crate::history::{Call, Time};

/// When each sequence of a game reached some client.
pub struct Seen(Vec<(Time, i32)>);

impl Seen {
    /// The latest sequence that anyone knew of before this time.
    pub fn before(&self, time: Time) -> i32 {
        self.0.iter().filter(|(when, _)| *when < time).map(|(_, sequence)| *sequence).max().unwrap_or(0)
    }
}

pub fn check(game: &GameFile, report: &mut Report) -> Seen {
    // Every reply about a game has the game as its first field.
    let in_reply = |call: &Call| MakeMoveResponse::decode(call.response.as_deref()?).ok()?.game;
    let mut shown: Vec<_> = game.calls.iter().filter_map(|&call| Some((call, call.ended, in_reply(call)?))).collect();
    let mut seen = Seen(Vec::new());
    for watch in &game.watches {
        for (time, message) in watch.messages::<WatchGameRequest>() {
            match message.update {
                Some(Update::Game(snapshot)) => shown.push((&watch.call, time, snapshot)),
                Some(Update::Event(event)) => {
                    seen.0.push((time, event.sequence));
                    report.count(STREAMED);
                    if let Some((property, difference)) = compare_event(game, &event) {
                        report.violate(property, format!("{} {difference}", game.witness(&watch.call, time)));
                    }
                }
                _ => {}
            }
        }
    }
    seen.0.extend(shown.iter().map(|(_, time, snapshot)| (*time, snapshot.sequence)));

    for (call, time, snapshot) in shown {
        report.count(SHOWN);
        if let Some((property, difference)) = compare_snapshot(game, &snapshot) {
            report.violate(property, format!("{} {difference}", game.witness(call, time)));
        }
        let (sequence, known) = (snapshot.sequence, seen.before(call.sent));
        if sequence < known {
            let witness = game.witness(call, time);
            report.violate(STALE_ANSWER, format!("{witness} gave sequence {sequence}, when {known} had been seen"));
        }
    }
    if let Some((property, difference)) = game.read.and_then(|read| compare_snapshot(game, &read.game)) {
        report.violate(property, format!("game {}: at the end, ListGames {difference}", game.id));
    }
    seen
}

fn compare_event(game: &GameFile, event: &GameEvent) -> Option<(&'static str, String)> {
    let logged = game.event(event.sequence);
    let property = if move_of(event).is_some() { MOVE_LOST } else { EVENT_LOST };
    (logged.map(as_stored) != Some(as_stored(event))).then(|| {
        let (sequence, streamed, logged) = (event.sequence, summary(Some(event)), summary(logged));
        (property, format!("streamed {streamed} as event {sequence}, where the final log has {logged}"))
    })
}

/// Names and ratings are not in the log. They are looked up for each reader, and may be late or missing.
fn as_stored(event: &GameEvent) -> GameEvent {
    let mut event = event.clone();
    match &mut event.kind {
        Some(Kind::Created(game)) => {
            game.seats.iter_mut().for_each(|seat| (seat.name, seat.rating) = Default::default())
        }
        Some(Kind::Joined(change)) => (change.name, change.rating) = Default::default(),
        _ => {}
    }
    event
}

fn compare_snapshot(game: &GameFile, snapshot: &Game) -> Option<(&'static str, String)> {
    let (sequence, standing) = (snapshot.sequence, game.standing(snapshot.sequence));
    let moves: Vec<_> = standing.iter().map(|made| made.r#move.as_str()).collect();
    // The details have the times, which tell a move from the same one played again.
    let same_details = snapshot.last_move.as_ref() == standing.last().copied()
        && (snapshot.history.is_empty() || snapshot.history.iter().eq(standing));
    if snapshot.moves != moves || !same_details {
        let (shown, logged, but) = (snapshot.moves.join(" "), moves.join(" "), "made at other times");
        let logged = if shown == logged { format!("them {but}") } else { format!("[{logged}]") };
        return Some((MOVE_LOST, format!("showed [{shown}] at sequence {sequence}, where the final log has {logged}")));
    }
    let shown = (snapshot.state(), &snapshot.position, snapshot.turn, &snapshot.result, &snapshot.offers);
    let logged = game.event(sequence).map(|it| (it.state(), &it.position, it.turn, &it.result, &it.offers));
    (logged != Some(shown))
        .then(|| (EVENT_LOST, format!("showed {shown:?} at sequence {sequence}, where the final log has {logged:?}")))
}
