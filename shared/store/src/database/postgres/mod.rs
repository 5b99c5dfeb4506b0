//! Reaches PostgreSQL: at the right one of its hosts, directly or through a pooler.
//!
//! Nothing here depends on a session's settings, because a pooler in transaction mode would lose them, and pass them on
//! to its other clients. A transaction sets what it needs as it begins.

mod overdue;
mod pooler;
mod url;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(super) use overdue::marked_as_timed;
use sqlx::ConnectOptions;
use tokio::sync::OnceCell;

use self::overdue::Overdue;
use self::pooler::Greeting;
use self::url::Target;
use super::Sql;
use super::session::Session;
use super::timeouts::CONNECT_TIMEOUT;
use crate::error::code_of;
use crate::{StoreError, sql};

/// A condition that is always false, and makes its transaction's commit wait for the disk. A stricter setting is kept.
const SYNC_COMMIT: &str = "CASE WHEN current_setting('synchronous_commit') = 'off' \
    THEN set_config('synchronous_commit', 'on', true) IS NULL ELSE FALSE END";

/// Extends a false condition, so that its transaction commits durably. From then on no replica cancels its statements.
pub(super) fn or_ready_to_commit(condition: Sql) -> Sql {
    condition.then("OR").then(overdue::FORBID_CANCEL).then("OR").then(SYNC_COMMIT)
}

/// Begins a transaction, in a script that gives no rows. The first timeout frees the locks of a replica that has frozen.
/// The second never interrupts a commit.
pub(super) fn begin() -> Sql {
    let begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '2s'; \
                 SET LOCAL statement_timeout = '5s'; SELECT 1 WHERE FALSE";
    or_ready_to_commit(sql!(begin))
}

/// Why there is no connection.
#[derive(Debug, thiserror::Error)]
pub(super) enum ConnectError {
    #[error("{0}")]
    Absent(String),
    /// The server does not know the user, the password or the database's name.
    #[error("{0}")]
    TurnedDown(String),
    /// A pooler is in the way that Turnhall cannot work through.
    #[error("{0}")]
    Unsafe(String),
}

impl From<sqlx::Error> for ConnectError {
    fn from(error: sqlx::Error) -> Self {
        /// PgBouncer gives all its errors one code.
        const POOLERS_WORDS: [&str; 3] = ["authentication failed", "no such database", "no such user"];
        let cause = error.to_string();
        match code_of(&error).as_deref() {
            Some(code) if code.starts_with("28") || code == "3D000" => Self::TurnedDown(cause),
            Some("08P01") if POOLERS_WORDS.iter().any(|words| cause.contains(words)) => Self::TurnedDown(cause),
            _ => Self::Absent(cause),
        }
    }
}

impl From<StoreError> for ConnectError {
    fn from(error: StoreError) -> Self {
        Self::Absent(error.to_string())
    }
}

/// Only an unsafe pooler is fatal at start-up. A wrong password is retried, since it may be about to be corrected.
impl From<ConnectError> for StoreError {
    fn from(error: ConnectError) -> Self {
        match error {
            ConnectError::Absent(cause) | ConnectError::TurnedDown(cause) => Self::Unreachable(cause),
            ConnectError::Unsafe(cause) => Self::Unfit(cause),
        }
    }
}

/// A primary, wherever it is now.
pub(super) struct Server {
    hosts: Vec<Host>,
    skips_read_only: bool,
    /// The host that worked last, which is tried first.
    current: AtomicUsize,
    generation: AtomicU64,
    overdue: Overdue,
}

struct Host {
    url: String,
    /// Set once it is known not to share one server connection between its clients unsafely.
    vetted: OnceCell<()>,
}

impl Server {
    pub fn at(url: &str) -> Result<Self, StoreError> {
        let Target { urls, skips_read_only } = Target::parse(url)?;
        let hosts = urls.into_iter().map(|url| Host { url, vetted: OnceCell::new() }).collect();
        Ok(Self { hosts, skips_read_only, current: 0.into(), generation: 0.into(), overdue: Overdue::default() })
    }

    /// A pool replaces the connections that it made under an earlier generation.
    pub fn generation(&self) -> u64 {
        self.generation.load(Relaxed)
    }

    pub fn retire_connections(&self) {
        self.generation.fetch_add(1, Relaxed);
    }

    pub async fn connect(&self) -> Result<Session, ConnectError> {
        Ok(self.find_host().await?.0)
    }

    /// For a long statement that cannot be in a transaction. It lifts the role's time limits, if the session is its own.
    pub async fn connect_without_limits(&self) -> Result<Session, ConnectError> {
        let (mut session, greeting) = self.find_host().await?;
        if !greeting.is_multiplexed {
            within_timeout(session.script(sql!("SET statement_timeout = 0; SET lock_timeout = 0"))).await?;
        }
        Ok(session)
    }

    async fn find_host(&self) -> Result<(Session, Greeting), ConnectError> {
        let (first, mut failures) = (self.current.load(Relaxed), Vec::new());
        for (index, host) in self.hosts.iter().enumerate().cycle().skip(first).take(self.hosts.len()) {
            match host.connect().await {
                Ok((session, greeting)) if greeting.is_read_only && self.skips_read_only => {
                    let _ = session.close().await;
                    failures.push((index, ConnectError::Absent("it is read-only".to_owned())));
                }
                Ok(found) => {
                    if self.current.swap(index, Relaxed) != index {
                        tracing::info!("PostgreSQL's primary is host {} of the URL", index + 1);
                        self.retire_connections();
                    }
                    return Ok(found);
                }
                Err(error @ ConnectError::Unsafe(_)) => return Err(error),
                Err(error) if self.hosts.len() == 1 => return Err(error),
                Err(error) => failures.push((index, error)),
            }
        }
        // Name hosts by number, since anyone can read why a process is not ready.
        failures.sort_by_key(|(index, _)| *index);
        let causes: Vec<_> = failures.iter().map(|(index, error)| format!("host {}: {error}", index + 1)).collect();
        let is_turned_down = failures.iter().all(|(_, error)| matches!(error, ConnectError::TurnedDown(_)));
        let causes = causes.join("; ");
        Err(if is_turned_down { ConnectError::TurnedDown(causes) } else { ConnectError::Absent(causes) })
    }
}

impl Host {
    async fn connect(&self) -> Result<(Session, Greeting), ConnectError> {
        let (mut session, greeting) = self.open().await?;
        if !greeting.is_multiplexed {
            self.vetted.get_or_try_init(|| self.vet(&mut session)).await?;
        }
        Ok((session, greeting))
    }

    async fn vet(&self, session: &mut Session) -> Result<(), ConnectError> {
        let (mut other, _) = self.open().await?;
        let verdict = pooler::check_apart([session, &mut other]).await;
        let _ = other.close().await;
        verdict
    }

    async fn open(&self) -> Result<(Session, Greeting), ConnectError> {
        within_timeout(async {
            // Read each time, so that a new certificate or password file needs no restart.
            let mut session = Session::Postgres(url::options(&self.url)?.connect().await?);
            let greeting = pooler::greet(&mut session).await?;
            Ok::<_, ConnectError>((session, greeting))
        })
        .await
    }
}

async fn within_timeout<T, E: Into<ConnectError>>(work: impl Future<Output = Result<T, E>>) -> Result<T, ConnectError> {
    let outcome = tokio::time::timeout(CONNECT_TIMEOUT, work).await;
    outcome.map_err(|_| ConnectError::Absent("it does not answer".to_owned()))?.map_err(Into::into)
}
