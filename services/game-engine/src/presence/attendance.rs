use std::time::Duration;

use turnhall_domain::clocks;
use turnhall_domain::game::{Game, Occupant, Uptime};
use turnhall_domain::time::Moment;
use turnhall_proto::v1;
use turnhall_runtime::wire;

use super::leases::Record;

/// After leases are lost, every replica has rewritten its own within this time.
pub const RECOVERY: Duration = Duration::from_secs(3);

/// Who is at one game, as far as anyone can tell.
pub struct Attendance {
    pub(super) record: Record,
    /// Before this, the lease store was down and leases could not be renewed.
    pub(super) trusted_from: Moment,
}

impl Attendance {
    /// When the player's away timeout began to run, or `now` if they are present.
    pub fn held_from(&self, player: &str, now: Moment) -> Moment {
        let seen = self.leased_until(player).map_or(self.record.since + RECOVERY, |until| until.min(now));
        seen.max(self.trusted_from)
    }

    /// Whether the player is known never to have connected. False just after leases were lost, when nobody can tell.
    pub fn never_came(&self, player: &str, now: Moment) -> bool {
        self.leased_until(player).is_none() && self.held_from(player, now) <= now
    }

    pub fn is_present(&self, player: &str, now: Moment) -> bool {
        self.leased_until(player).is_some_and(|until| until > now)
    }

    pub fn shown(&self, game: &Game, uptime: &Uptime, now: Moment) -> v1::Presence {
        let seat = |(index, occupant): (usize, &Occupant)| match occupant.player() {
            Some(player) if !self.is_present(player, now) => {
                let forfeit_time = clocks::absence_deadline(game, index, |_| self.held_from(player, now), uptime);
                v1::SeatPresence { present: false, forfeit_time: forfeit_time.map(wire::timestamp) }
            }
            _ => v1::SeatPresence {
                present: matches!(occupant, Occupant::Player(_) | Occupant::Bot(_)),
                forfeit_time: None,
            },
        };
        let spectators = self.record.leases.iter().filter(|lease| lease.player.is_empty() && lease.until > now);
        v1::Presence {
            seats: game.seats().iter().map(|seat| &seat.occupant).enumerate().map(seat).collect(),
            spectators: wire::count(spectators.map(|lease| u64::from(lease.streams)).sum::<u64>()),
        }
    }

    fn leased_until(&self, player: &str) -> Option<Moment> {
        self.record.leases.iter().filter(|lease| lease.player == player).map(|lease| lease.until).max()
    }
}
