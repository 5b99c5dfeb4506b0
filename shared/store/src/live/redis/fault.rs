//! What can be wrong with Redis, in an operator's words.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

const UNREACHABLE: &str = "cannot be reached";
const READ_ONLY: &str = "is read-only";
const NO_CHANNELS: &str = "forbids pub/sub or its channels";
const FORBIDS: &str = "forbids a command or a key that Turnhall needs";
const LACKS: &str = "lacks a command that Turnhall needs; use Redis 6.2 or later, or Valkey";

/// Words of an error, in lower case, and what they mean. Inside a script, an error loses its code.
const REFUSALS: [(&str, &str); 12] = [
    ("maxmemory", "is out of memory"),
    ("read only", READ_ONLY),
    ("misconf", "refuses writes because it cannot save to its disk"),
    ("noreplicas", "refuses writes because it has too few replicas"),
    ("max number of clients", "has too many clients"),
    ("noperm", FORBIDS),
    ("acl failure", FORBIDS),
    ("user executing the script", FORBIDS),
    ("no permissions", FORBIDS),
    ("unknown command", LACKS),
    ("unknown redis command", LACKS),
    ("unknown valkey command", LACKS),
];
const PUB_SUB_WORDS: [&str; 3] = ["channel", "publish", "subscribe"];

/// How long the refusal of a command that is not probed counts as a fault.
const REFUSAL_LIFETIME: Duration = Duration::from_secs(10);

#[derive(Clone, PartialEq)]
pub struct Fault {
    /// Follows "Redis". Anyone may read it.
    pub summary: &'static str,
    /// The error itself, for the log.
    pub detail: String,
}

impl Fault {
    pub fn of(error: &impl Display) -> Self {
        Self::refusal(error).unwrap_or_else(|| Self { summary: UNREACHABLE, detail: error.to_string() })
    }

    /// The fault, if the error means that Redis answers but will not do the work.
    pub fn refusal(error: &impl Display) -> Option<Self> {
        let detail = error.to_string();
        let words = detail.to_lowercase();
        let &(_, summary) = REFUSALS.iter().find(|(sign, _)| words.contains(sign))?;
        let is_of_pub_sub = matches!(summary, FORBIDS | LACKS) && PUB_SUB_WORDS.iter().any(|it| words.contains(it));
        Some(Self { summary: if is_of_pub_sub { NO_CHANNELS } else { summary }, detail })
    }

    /// A read-only server has been demoted, and its name may lead to the new master by now.
    pub fn needs_a_new_connection(&self) -> bool {
        matches!(self.summary, UNREACHABLE | READ_ONLY)
    }

    pub fn stops_bots(&self) -> bool {
        self.summary != NO_CHANNELS
    }

    /// A key for logging each cause once. For a refusal it is the summary, since the detail varies with the command.
    pub fn cause(&self) -> &str {
        if self.summary == UNREACHABLE { &self.detail } else { self.summary }
    }
}

/// The latest refusal of any command on one link. It shows what the probe does not try, such as a gap in an ACL.
#[derive(Clone, Default)]
pub struct Refusals(Arc<Mutex<Option<(Fault, Instant)>>>);

impl Refusals {
    pub fn note(&self, error: &impl Display) {
        if let Some(fault) = Fault::refusal(error) {
            *self.0.lock() = Some((fault, Instant::now()));
        }
    }

    pub fn recent(&self) -> Option<Fault> {
        self.0.lock().clone().filter(|(_, time)| time.elapsed() < REFUSAL_LIFETIME).map(|(fault, _)| fault)
    }

    pub fn forget(&self) {
        *self.0.lock() = None;
    }
}
