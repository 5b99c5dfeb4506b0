//! Players who have disconnected. A mover's seat is held for the away timeout, their *hold*, and is then forfeited.
//! Presence is not in the log, so the caller supplies it; only the forfeit is an event.

use super::uptime::excused;
use super::{Game, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

impl Game {
    /// When an absent mover forfeits unless they come back. Only movers have a deadline, since nobody waits for the
    /// others.
    pub fn absence_deadline(&self, seat: usize, last_seen: impl Fn(&str) -> Moment, uptime: &Uptime) -> Option<Moment> {
        // No hold runs before a first move, which has its own timeout, however short the hold is.
        let is_expected = self.phase() == Phase::Active && self.first_move_timeout(seat).is_none();
        let hold = self.setup.timing.away.filter(|_| is_expected)?;
        // The hold starts again with each turn, after a pause and after a long outage. A short one only lengthens it.
        let turn_start = self.turn_of(seat)?.timer.since;
        let held_from =
            last_seen(self.person_in(seat)?).max(if self.is_idle(seat) { self.phase_time } else { turn_start });
        let long = self.outages_after(held_from, uptime).filter(|outage| outage.is_long()).last();
        let held_from = long.map_or(held_from, |outage| outage.excused_until());
        Some(held_from + hold + excused(self.outages_after(held_from, uptime), held_from, held_from + hold).0)
    }

    /// The first of those deadlines, and whose it is.
    pub fn next_absence(&self, last_seen: impl Fn(&str) -> Moment, uptime: &Uptime) -> Option<(Moment, usize)> {
        self.movers().filter_map(|seat| Some((self.absence_deadline(seat, &last_seen, uptime)?, seat))).min()
    }

    /// Whether a mover's hold may have begun before their turn, and so may be over already.
    pub fn has_idle_mover(&self) -> bool {
        self.movers().any(|seat| self.is_idle(seat))
    }

    /// The forfeit of a mover whose hold has ended.
    pub fn absence(
        &self,
        last_seen: impl Fn(&str) -> Moment,
        uptime: &Uptime,
        now: Moment,
    ) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let ended =
            self.next_absence(last_seen, uptime).filter(|&(deadline, _)| deadline <= now.min(uptime.known_until));
        ended.map(|(_, seat)| self.step(self.forfeit(seat, "abandonment", now))).transpose()
    }

    /// Whether the seat's last move was made for it on a timeout. Such a move does not restart the hold, or a player
    /// could stay away for ever.
    fn is_idle(&self, seat: usize) -> bool {
        self.game_type().is_general() && self.last_ply_of(seat).is_some_and(|ply| ply.timed_out)
    }
}
