//! Every kind of fault.

use std::fmt;

use turnhall_testkit::ROLES;

/// A role's name, which is empty for the server that runs alone.
pub type Role = &'static str;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Kill(Role),
    Pause(Role),
    RollingRestart(Role),
    WrongClock(Role),
    /// Every replica of a role, or with no role every process, is stopped briefly again and again.
    ShortStops(Role),
    /// Of the wall clock on the database's host, and back.
    ClockJump,
    /// On a table that moves need, as an index that is being built takes.
    TableLock,
    Network(Link, Trouble),
    Redis(RedisFault),
    Postgres(PostgresFault),
    GreedyClient,
    FullDisk,
    /// No game can be played, for longer than some movers have.
    Outage(Cause),
}

/// The connections that lead to something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Gateways,
    Services,
    Postgres,
    Redis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Cut,
    Delayed,
    /// For good, with no word to either end. New connections work.
    SilentlyDropped,
    /// Nothing passes, and at the end all that was sent arrives.
    Partitioned,
    /// Closed after a request has been carried out, and before its reply. For PostgreSQL the request is a commit.
    ReplyLost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RedisFault {
    Killed,
    Paused,
    Wiped,
    FailedOver,
    /// A failover while the old master lives, and takes writes.
    SwitchedOver,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PostgresFault {
    Crashed,
    Restarted,
    FailedOver,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// Every replica of a role, or with no role every process.
    Killed(Role),
    Paused(Role),
    PostgresDown,
}

impl Kind {
    pub fn all(cluster: bool) -> Vec<Self> {
        use Trouble::{Cut, Delayed, Partitioned, ReplyLost, SilentlyDropped};
        let network =
            |link| [Cut, Delayed, SilentlyDropped, Partitioned, ReplyLost].map(|how| Self::Network(link, how));
        let process = |role| [Self::Kill(role), Self::Pause(role), Self::RollingRestart(role)];
        let outage = |role| [Cause::Killed(role), Cause::Paused(role)].map(Self::Outage);

        let mut kinds = [&network(Link::Gateways)[..], &outage(""), &[Self::FullDisk, Self::GreedyClient]].concat();
        kinds.extend([Self::ShortStops(""), Self::ClockJump]);
        if !cluster {
            kinds.extend(process(""));
            return kinds;
        }
        use RedisFault::{FailedOver, Killed, Paused, SwitchedOver, Wiped};
        kinds.extend(ROLES.into_iter().flat_map(process).chain(ROLES.map(Self::WrongClock)));
        kinds.extend([Link::Services, Link::Postgres, Link::Redis].into_iter().flat_map(network));
        kinds.extend([Killed, Paused, Wiped, FailedOver, SwitchedOver].map(Self::Redis));
        kinds.extend([PostgresFault::Crashed, PostgresFault::Restarted, PostgresFault::FailedOver].map(Self::Postgres));
        kinds.extend(["gateway", "game-engine"].into_iter().flat_map(outage));
        kinds.push(Self::Outage(Cause::PostgresDown));
        kinds.extend([Self::ShortStops("gateway"), Self::ShortStops("game-engine"), Self::TableLock]);
        kinds
    }

    pub fn is_outage(self) -> bool {
        matches!(self, Self::Outage(_))
    }

    /// A process that starts during a clock jump takes the wrong time, which the checker could not compare with its own.
    pub fn can_overlap(self, other: Self) -> bool {
        let may_start_a_process = |kind| {
            matches!(kind, Self::Kill(_) | Self::RollingRestart(_) | Self::WrongClock(_) | Self::FullDisk)
                || matches!(kind, Self::Outage(Cause::Killed(_)) | Self::ClockJump)
        };
        !(self == Self::ClockJump && may_start_a_process(other)
            || other == Self::ClockJump && may_start_a_process(self))
    }

    pub fn is_stall(self) -> bool {
        matches!(self, Self::ShortStops(_) | Self::ClockJump | Self::TableLock)
    }

    /// The server cannot tell this from a player's own trouble.
    pub fn is_on_players_side(self) -> bool {
        matches!(self, Self::Network(Link::Gateways, _))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let or = |role: Role, otherwise| if role.is_empty() { otherwise } else { role };
        let text = match *self {
            Self::Kill(role) => format!("kill -9: {}", or(role, "server")),
            Self::Pause(role) => format!("pause: {}", or(role, "server")),
            Self::RollingRestart(role) => format!("restart: {}", or(role, "server")),
            Self::WrongClock(role) => format!("wrong clock: {role}"),
            Self::Network(link, trouble) => format!("connections to {}: {}", words(link), words(trouble)),
            Self::Redis(fault) => format!("redis: {}", words(fault)),
            Self::Postgres(fault) => format!("postgres: {}", words(fault)),
            Self::ShortStops(role) => format!("clocks: short stops of every {}", or(role, "process")),
            Self::ClockJump => "clocks: jump of the wall clock".to_owned(),
            Self::TableLock => "clocks: table lock".to_owned(),
            Self::GreedyClient => "greedy client".to_owned(),
            Self::FullDisk => "full disk".to_owned(),
            Self::Outage(Cause::Killed(role)) => format!("outage: every {} killed", or(role, "process")),
            Self::Outage(Cause::Paused(role)) => format!("outage: every {} paused", or(role, "process")),
            Self::Outage(cause) => format!("outage: {}", words(cause)),
        };
        formatter.pad(&text)
    }
}

/// `ReplyLost` as "reply lost".
fn words(variant: impl fmt::Debug) -> String {
    let spaced = |letter: char| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase());
    format!("{variant:?}").chars().flat_map(spaced).skip(1).collect()
}
