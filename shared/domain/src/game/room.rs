//! Who may see a game, and taking and leaving its seats.

use super::{Action, Command, Event, EventKind, Game, Occupant, Phase, Refusal, Step};
use crate::time::Moment;

/// Why a room closed that nobody joined.
pub const EXPIRED: &str = "expired";
/// Why a game ended that is about to be deleted.
pub const DELETED: &str = "deleted";

impl Game {
    /// A private game is for its creator, those who are seated or invited, and those who have its code.
    pub fn admit(&self, player: Option<&str>, invite_code: &str) -> Result<(), Refusal> {
        let mut members = self.members().chain(self.setup.creator.as_deref()).chain(self.bot_only_owner());
        let admitted = self.setup.invite_code.as_deref().is_none_or(|code| code == invite_code)
            || members.any(|member| Some(member) == player);
        if admitted { Ok(()) } else { Err(Refusal::Private) }
    }

    /// Those who are seated or invited.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.seats.iter().filter_map(|seat| seat.occupant.member())
    }

    /// Whether an invited member must not hear of the game, because they have blocked its creator.
    pub fn is_hidden_from(&self, member: &str) -> bool {
        self.setup.blocked_by.iter().any(|blocker| blocker == member) && !self.has_player(member)
    }

    /// Whether anyone at all could take a seat now.
    pub fn is_in_lobby(&self) -> bool {
        self.phase() == Phase::Waiting
            && self.setup.invite_code.is_none()
            && self.seat_held_by(&Occupant::Open).is_some()
    }

    /// Whether `player` would join this room as a friend of those who wait in it, and not as a stranger from the lobby.
    pub fn awaits_as_friend(&self, player: &str) -> bool {
        self.phase() == Phase::Waiting && (self.setup.invite_code.is_some() || self.invitation_of(player).is_some())
    }

    /// Takes a banned or deleted player out of the game, one seat or offer at a time.
    pub fn remove_player(&self, player: &str, now: Moment) -> Result<Option<Step>, Refusal> {
        let action = match self.offers().first().filter(|_| self.ending.is_some()) {
            Some(rematch) => Action::Answer { offer: rematch.id, accept: false, rematch_id: String::new() },
            None => Action::Leave { abort_only: false },
        };
        match self.decide(&Command { player: player.to_owned(), request_id: None, action }, now) {
            Err(Refusal::NotSeated | Refusal::GameOver(_)) => Ok(None),
            decided => decided,
        }
    }

    /// Ends a game that `player` may delete, unless it is over. After that nobody can join it or move in it.
    pub fn end_for_deletion(&self, player: &str, now: Moment) -> Result<Option<Step>, Refusal> {
        let is_alone = self.seats.iter().filter_map(|seat| seat.occupant.player()).all(|seated| seated == player);
        let is_own = self.setup.creator.as_deref() == Some(player);
        if !(is_own && is_alone && (self.setup.imported.is_some() || self.setup.is_practice())) {
            return Err(Refusal::CannotDelete);
        }
        let end = || self.step(Event::abort(self.not_before_last_event(now), DELETED));
        self.ending.is_none().then(end).transpose()
    }

    pub(super) fn join(
        &self,
        player: &str,
        wanted: Option<usize>,
        invite_code: &str,
        away: &[String],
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
        let is_last = self.seats.iter().filter(|seat| !seat.occupant.is_taken()).count() == 1;
        let is_away = |&seat: &usize| is_last && away.iter().any(|absent| self.is_seated(absent, seat));
        let away = (0..self.seats.len()).filter(is_away).collect();
        let event = Event::new(now, EventKind::Joined { seat, player: player.to_owned(), away });
        Ok(Some(if is_last { self.setup.starting(event, self.game_type())? } else { event }))
    }

    pub(super) fn leave(&self, player: &str, now: Moment) -> Result<Event, Refusal> {
        if self.is_empty_room() && self.setup.creator.as_deref() == Some(player) {
            return Ok(Event::abort(now, "aborted"));
        }
        if self.bot_only_owner() == Some(player) {
            self.require(&[Phase::Active, Phase::Paused])?;
            return Ok(Event::abort(now, "aborted"));
        }
        let invited = self.invitation_of(player);
        let seat = invited.map_or_else(|| self.seat_of(player), Ok)?;
        self.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
        Ok(match self.phase() {
            // The seat was meant for one person, so it is not thrown open to strangers.
            _ if invited.is_some() => Event { declined_seat: invited, ..Event::abort(now, "declined") },
            Phase::Waiting => Event::new(now, EventKind::Left { seat }),
            _ if self.is_in_tournament() => self.walkover(seat, now),
            _ if self.can_abort() => self.abort_by(seat, "aborted", now),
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
