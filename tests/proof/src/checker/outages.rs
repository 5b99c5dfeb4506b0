//! A full outage, and the time to reconnect after it, is on nobody's clock and ends nobody's hold on a seat.
//!
//! Here a loss is fair if the time ran out outside full outages; `own_time` judges those of players who tried to move.
//! A seat's hold runs only in its own turn, and not during a timed first move.

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::{Game, WatchGameRequest};

use super::Report;
use super::case::{GameFile, instant, length, move_of};
use super::counts::{CLOCKS_AT_STAKE, DEFAULTS, HOLDS_AT_STAKE};
use super::property::OUTAGE_CHARGED;
use super::turns::{Turn, turns};
use crate::history::{Fault, FinalGame, History, SECOND, Time};

/// The time to reconnect follows an outage of over 2 s.
const SHORTEST: Time = SECOND * 5 / 2;
const RECONNECTION: Time = 10 * SECOND;
/// For how far the server's idea of the time may be from this machine's.
const SLACK: Time = SECOND / 4;

pub fn judged(history: &History) -> impl Iterator<Item = &Fault> {
    history.faults.iter().filter(|fault| fault.full_outage && fault.until - fault.from >= SHORTEST)
}

struct Judge<'a> {
    file: &'a GameFile<'a>,
    game: &'a Game,
    /// Those that the game met, in order.
    outages: Vec<&'a Fault>,
}

pub fn check(file: &GameFile, FinalGame { game, log }: &FinalGame, report: &mut Report) {
    let mut outages: Vec<_> = judged(file.history).filter(|outage| outage.until > instant(game.create_time)).collect();
    outages.sort_by_key(|outage| outage.from);
    let judge = Judge { file, game, outages };
    for turn in turns(game, log) {
        judge.count_stakes(&turn, report);
        if let Some(fault) = judge.overcharge(&turn).or_else(|| judge.unfair_end(&turn, report)) {
            let (id, sequence, time) = (&game.id, turn.last.sequence, file.history.at(instant(turn.last.time)));
            report.violate(OUTAGE_CHARGED, format!("game {id}: event {sequence}, at {time}, {fault}"));
        }
    }
}

/// How much of the time from `start` to `end` lay outside these outages and the reconnections after them.
fn chargeable(outages: &[&Fault], start: Time, end: Time) -> Time {
    let (mut charged, mut at) = (0, start);
    for outage in outages {
        charged += (outage.from.min(end) - at).max(0);
        at = at.max(outage.until + RECONNECTION);
    }
    charged + (end - at).max(0)
}

impl Judge<'_> {
    /// A move leaves its player no less time than the chargeable part of the turn accounts for.
    fn overcharge(&self, turn: &Turn) -> Option<String> {
        let (made, end) = (move_of(turn.last).filter(|_| turn.is_on_clock)?, instant(turn.last.time));
        // A move is timed by its arrival. One that came as an outage began is charged before anyone can know of it.
        let outages: Vec<_> = self.outages.iter().copied().filter(|outage| outage.until < end).collect();
        let increment = length(self.game.time_control?.increment);
        let owed = turn.allowed? + increment - chargeable(&outages, turn.start, end);
        let left = length(made.clock);
        (left + SLACK < owed).then(|| format!("left {} ms on a clock that was owed {} ms", left / 1000, owed / 1000))
    }

    fn unfair_end(&self, turn: &Turn, report: &mut Report) -> Option<String> {
        let (reason, end) = (turn.last.result.as_ref()?.reason.as_str(), instant(turn.last.time));
        let charged = chargeable(&self.outages, turn.start, end);
        let by_clock = turn.allowed.is_some_and(|allowed| charged + SLACK >= allowed);
        let by_absence = self.hold_could_end(turn, end);
        let is_fair = match reason {
            "timeout" => by_clock,
            "abandonment" => by_absence,
            "no-first-move" | "no-show" => by_clock || by_absence,
            _ => return None,
        };
        report.count(DEFAULTS);
        let at = |time| self.file.history.at(time);
        let met = self.outages.iter().filter(|outage| outage.from < end);
        let met: Vec<_> = met.map(|outage| format!("{} to {}", at(outage.from), at(outage.until))).collect();
        (!is_fair).then(|| {
            let (start, hold) = (at(turn.start), length(self.game.away_timeout) / 1000);
            let limits = format!("{} ms to move and a hold of {hold} ms", turn.allowed.unwrap_or(0) / 1000);
            format!("ended it by {reason} in a turn from {start} with {limits}; full outages: {met:?}")
        })
    }

    /// A hold that had not ended when an outage began starts again after the reconnection.
    fn hold_could_end(&self, turn: &Turn, end: Time) -> bool {
        let is_timed_first_move = turn.allowed.is_some() && !turn.is_on_clock;
        let is_anothers = matches!(&turn.last.kind, Some(Kind::Forfeit(forfeit)) if forfeit.seat != turn.mover);
        if is_timed_first_move || is_anothers {
            return false;
        }
        let hold = length(self.game.away_timeout);
        let protects = |outage: &&Fault| {
            self.last_present(turn, outage.from) + hold > outage.from + SLACK
                && (outage.from..outage.until + RECONNECTION + hold - SLACK).contains(&end)
        };
        hold > 0 && end + SLACK >= turn.start + hold && !self.outages.iter().any(protects)
    }

    /// The last moment before `time` from which the mover's seat was surely still held.
    fn last_present(&self, turn: &Turn, time: Time) -> Time {
        let own = self.file.watches.iter().filter(|watch| watch.call.player_id == self.file.player_in(turn.mover));
        let messages = own.flat_map(|watch| watch.messages::<WatchGameRequest>()).filter(|(came, _)| *came < time);
        messages.map(|(_, message)| instant(message.server_time)).fold(turn.start, Time::max)
    }

    /// Counts the clocks and holds that an outage would have run out, had it been charged.
    fn count_stakes(&self, turn: &Turn, report: &mut Report) {
        let (end, hold) = (instant(turn.last.time), length(self.game.away_timeout));
        let never_came_back = turn.last.result.as_ref().is_some_and(|result| result.reason == "abandonment");
        for (index, outage) in self.outages.iter().enumerate() {
            let is_at_stake = |start: Time, allowed: Time| {
                let by = |time| chargeable(&self.outages[..index], start, time);
                outage.from < end && by(outage.from) + SLACK < allowed && allowed <= by(outage.until)
            };
            report.count_if(CLOCKS_AT_STAKE, turn.allowed.is_some_and(|allowed| is_at_stake(turn.start, allowed)));
            let is_held = is_at_stake(self.last_present(turn, outage.from), hold);
            report.count_if(HOLDS_AT_STAKE, never_came_back && is_held);
        }
    }
}
