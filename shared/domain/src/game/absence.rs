//! Players who have gone. Who is present is not in the log, so the caller says; only the forfeit is an event.

use super::{Event, Game, NO_SHOW, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

impl Game {
    /// When a seat is forfeited if its player, last seen at `last_seen`, does not come back.
    pub fn absence_deadline(&self, seat: usize, last_seen: Moment, uptime: &Uptime) -> Option<Moment> {
        let hold = self.setup.timing.away.filter(|_| self.phase() == Phase::Active)?;
        self.seats.get(seat).filter(|seat| !seat.out)?.occupant.player()?;
        // The hold starts again when play does, and after an outage.
        let excused =
            uptime.outages.last().filter(|outage| outage.end > self.create_time).map(|outage| outage.excused_until());
        Some(last_seen.max(self.phase_time).max(excused.unwrap_or_default()) + hold)
    }

    /// The seat whose hold ends first, and when. Of two that end together, it is the mover's.
    pub fn first_absence(&self, last_seen: impl Fn(&str) -> Moment, uptime: &Uptime) -> Option<(usize, Moment)> {
        let deadline =
            |seat: usize| self.absence_deadline(seat, last_seen(self.seats.get(seat)?.occupant.player()?), uptime);
        self.seats_from_mover().filter_map(|seat| Some((seat, deadline(seat)?))).min_by_key(|&(_, deadline)| deadline)
    }

    /// The forfeit of a player whose hold has ended, if there is one.
    pub fn absence(
        &self,
        last_seen: impl Fn(&str) -> Moment,
        uptime: &Uptime,
        now: Moment,
    ) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let ended =
            self.first_absence(&last_seen, uptime).filter(|&(_, deadline)| deadline <= now.min(uptime.known_until));
        let is_gone = |seat: usize| {
            let player = self.seats[seat].occupant.player();
            player
                .and_then(|player| self.absence_deadline(seat, last_seen(player), uptime))
                .is_some_and(|end| end <= now)
        };
        let event = |(seat, _)| match self.setup.timing.first_move.is_some() && self.is_opening() {
            true if self.is_in_tournament() => match self.plies().is_empty() && (0..self.seats.len()).all(is_gone) {
                true => Event::abort(now, NO_SHOW),
                false => self.walkover(seat, now),
            },
            true => Event::abort(now, "no-first-move"),
            false => self.forfeit_by_default(seat, "abandonment", now),
        };
        ended.map(|ended| self.step(event(ended))).transpose()
    }
}
