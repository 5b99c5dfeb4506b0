//! When players could play. Time in which they could not is on nobody's clock.

use std::sync::Arc;
use std::time::Duration;

use crate::time::Moment;

/// After an outage of over [`LONG`], players get this long to reconnect.
pub(crate) const RECONNECT_TIME: Duration = Duration::from_secs(10);
/// An outage is *long* past this, when clients begin to give up on their connections.
const LONG: Duration = Duration::from_secs(2);

/// A time in which the server may have kept a player from moving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outage {
    pub start: Moment,
    pub end: Moment,
}

/// What is known about when players could play.
#[derive(Clone, Debug, Default)]
pub struct Uptime {
    /// A mover's deadline after this cannot be enforced yet, since an outage or a move may still be unreported.
    pub known_until: Moment,
    /// Oldest first. They do not overlap.
    pub outages: Arc<[Outage]>,
}

impl Outage {
    /// When the excused time ends. After a long outage players get time to reconnect; after a short one, its length
    /// again.
    pub fn excused_until(self) -> Moment {
        self.end + if self.is_long() { RECONNECT_TIME } else { self.end.since(self.start) }
    }

    pub(crate) fn is_long(self) -> bool {
        self.end.since(self.start) > LONG
    }
}

impl Uptime {
    /// The outages that excuse some time after `moment`.
    pub(crate) fn after(&self, moment: Moment) -> impl Iterator<Item = Outage> {
        let recent = self.outages.partition_point(|outage| outage.end + RECONNECT_TIME <= moment);
        self.outages[recent..].iter().copied().filter(move |outage| outage.excused_until() > moment)
    }
}

/// The time from `since` on that is excused by the `outages` that began before the (extended) `deadline`, and its end.
pub(crate) fn excused(outages: impl Iterator<Item = Outage>, since: Moment, deadline: Moment) -> (Duration, Moment) {
    let (mut credit, mut until) = (Duration::ZERO, since);
    for outage in outages {
        // An outage does not undo a deadline that had passed before it began.
        if outage.start >= deadline + credit {
            break;
        }
        credit += outage.excused_until().since(until.max(outage.start));
        until = until.max(outage.excused_until());
    }
    (credit, until)
}
