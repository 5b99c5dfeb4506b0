//! Players who have gone. Who is present is not in the log, so the caller says; only the forfeit is an event.

use super::uptime::excused;
use super::{Game, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

impl Game {
    /// When the mover forfeits unless they come back. Nobody waits for the other players, so they may be away.
    pub fn absence_deadline(&self, last_seen: impl FnOnce(&str) -> Moment, uptime: &Uptime) -> Option<Moment> {
        // The time for a first move is the time to show up, however short the hold.
        let is_expected = self.phase() == Phase::Active && self.first_move_timeout().is_none();
        let hold = self.setup.timing.away.filter(|_| is_expected)?;
        let last_seen = last_seen(self.mover()?);
        // The hold starts again with each turn, after a pause and after a long outage. A short one only lengthens it.
        let held_from = last_seen.max(self.timer.since);
        let long = self.outages_after(held_from, uptime).filter(|outage| outage.is_long()).last();
        let held_from = long.map_or(held_from, |outage| outage.excused_until());
        Some(held_from + hold + excused(self.outages_after(held_from, uptime), held_from, held_from + hold).0)
    }

    /// The mover's forfeit, if their hold has ended.
    pub fn absence(
        &self,
        last_seen: impl FnOnce(&str) -> Moment,
        uptime: &Uptime,
        now: Moment,
    ) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let ended =
            self.absence_deadline(last_seen, uptime).filter(|&deadline| deadline <= now.min(uptime.known_until));
        ended.map(|_| self.step(self.forfeit(self.position.turn(), "abandonment", now))).transpose()
    }
}
