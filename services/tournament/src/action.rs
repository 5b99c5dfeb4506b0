//! What a tournament does next: a pure function of its rows and the time.

use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_pairing::Round;
use turnhall_proto::v1::TournamentState;
use turnhall_runtime::wire;

use crate::event::Event;
use crate::settings::size;

pub enum Action {
    Wait(Moment),
    Start,
    /// These boards of the current round, by number, need another game.
    Replay(Vec<usize>),
    /// The round is over: these seeds are withdrawn for their absence, and the next round is due then.
    Close {
        absent: Vec<usize>,
        next_round_time: Moment,
    },
    Pair(Round),
    Finish(&'static str),
}

/// Call this off the async threads, since pairing a large field takes seconds.
pub fn next(event: &Event, now: Moment) -> Action {
    match event.header.state {
        TournamentState::Open => match event.header.settings.start_time.map_or(Moment::NEVER, wire::moment) {
            time if time <= now => Action::Start,
            time => Action::Wait(time),
        },
        TournamentState::Running => match event.header.next_round_time {
            Some(time) if time > now => Action::Wait(time),
            Some(_) => pair(event),
            None => during_round(event, now),
        },
        _ => Action::Wait(Moment::NEVER),
    }
}

fn during_round(event: &Event, now: Moment) -> Action {
    let open = event.boards(event.header.round).filter(|(_, board, _)| !event.format.is_closed(&event.play, board));
    let (busy, idle): (Vec<_>, Vec<_>) = open.partition(|(_, _, played)| played.is_being_played());
    if !idle.is_empty() {
        return Action::Replay(idle.into_iter().map(|(number, _, _)| number).collect());
    }
    if !busy.is_empty() {
        return Action::Wait(Moment::NEVER);
    }
    if is_complete(event) {
        return Action::Finish("completed");
    }
    let pause = event.header.settings.round_break.and_then(|pause| Duration::try_from(pause).ok()).unwrap_or_default();
    match absentees(event) {
        absent if absent.is_empty() && pause.is_zero() => pair(event),
        absent => Action::Close { absent, next_round_time: now + pause },
    }
}

fn pair(event: &Event) -> Action {
    let anyone_is_left = event.play.entrants.iter().any(|entrant| !entrant.withdrawn);
    match anyone_is_left.then(|| event.format.pair(&event.play)).flatten().filter(|round| !round.boards.is_empty()) {
        Some(round) => Action::Pair(round),
        None => Action::Finish("too-few-entrants"),
    }
}

fn is_complete(event: &Event) -> bool {
    event.play.rounds.len() >= event.format.round_count(&event.play)
}

/// Those who have missed too many games in a row. A bye neither adds to a run nor ends it.
fn absentees(event: &Event) -> Vec<usize> {
    let mut runs = vec![0; event.entrants.len()];
    for (_, board, played) in (1..=event.header.round).flat_map(|round| event.boards(round)) {
        let Some(outcome) = played.games.last().and_then(|game| game.outcome) else { continue };
        for (seed, absent) in board.seats.into_iter().zip(outcome.absentees()) {
            if let Some(run) = seed.and_then(|seed| runs.get_mut(seed)) {
                *run = if absent { *run + 1 } else { 0 };
            }
        }
    }
    let most = size(event.header.settings.max_missed_rounds);
    let entrants = event.play.entrants.iter().zip(runs).enumerate();
    entrants.filter(|(_, (entrant, run))| !entrant.withdrawn && *run >= most).map(|(seed, _)| seed).collect()
}
