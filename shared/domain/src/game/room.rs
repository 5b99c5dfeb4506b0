//! Who may see a game, and taking and leaving its seats.

use super::{Event, EventKind, Game, Occupant, Phase, Refusal};
use crate::time::Moment;

impl Game {
    /// A private game is for its creator, those who are seated or invited, and those who have its code.
    pub fn admit(&self, player: Option<&str>, invite_code: &str) -> Result<(), Refusal> {
        let mut members = self.members().chain(self.setup.creator.as_deref());
        let admitted = self.setup.invite_code.as_deref().is_none_or(|code| code == invite_code)
            || members.any(|member| Some(member) == player);
        if admitted { Ok(()) } else { Err(Refusal::Private) }
    }

    /// Those who are seated or invited.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.seats.iter().filter_map(|seat| seat.occupant.member())
    }

    /// Whether anyone at all could take a seat now.
    pub fn is_in_lobby(&self) -> bool {
        self.phase() == Phase::Waiting
            && self.setup.invite_code.is_none()
            && self.seat_held_by(&Occupant::Open).is_some()
    }

    pub(super) fn join(
        &self,
        player: &str,
        wanted: Option<usize>,
        invite_code: &str,
        now: Moment,
    ) -> Result<Option<Event>, Refusal> {
        if self.has_player(player) {
            return Ok(None);
        }
        self.admit(Some(player), invite_code)?;
        self.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
        let seat = match (self.invitation_of(player), self.seat_held_by(&Occupant::Open), wanted) {
            (Some(invited), _, _) => invited,
            (None, None, _) => return Err(Refusal::Full),
            (None, Some(open), None) => open,
            (None, _, Some(wanted)) if self.seats.get(wanted).is_some_and(|seat| seat.occupant == Occupant::Open) => {
                wanted
            }
            (None, _, Some(_)) => return Err(Refusal::SeatTaken),
        };
        Ok(Some(Event::new(now, EventKind::Joined { seat, player: player.to_owned() })))
    }

    pub(super) fn leave(&self, player: &str, now: Moment) -> Result<Event, Refusal> {
        if self.is_empty_room() && self.setup.creator.as_deref() == Some(player) {
            return Ok(Event::abort(now, "aborted"));
        }
        let invited = self.invitation_of(player);
        let seat = invited.map_or_else(|| self.seat_of(player), Ok)?;
        self.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
        Ok(match self.phase() {
            // The seat was meant for one person, so it is not thrown open to strangers.
            _ if invited.is_some() => Event::abort(now, "declined"),
            Phase::Waiting => Event::new(now, EventKind::Left { seat }),
            _ if self.is_in_tournament() => self.walkover(seat, now),
            _ if self.is_opening() => Event::abort(now, "aborted"),
            _ => self.forfeit(seat, "abandonment", now),
        })
    }

    pub(super) fn is_empty_room(&self) -> bool {
        self.phase() == Phase::Waiting && self.seats.iter().all(|seat| seat.occupant.player().is_none())
    }

    fn invitation_of(&self, player: &str) -> Option<usize> {
        self.seat_held_by(&Occupant::Invited(player.to_owned()))
    }

    fn seat_held_by(&self, occupant: &Occupant) -> Option<usize> {
        self.seats.iter().position(|seat| seat.occupant == *occupant)
    }
}
