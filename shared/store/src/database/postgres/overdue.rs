//! Stops the statements that have been given up, and tells a slow connection from a dead one.
//!
//! PostgreSQL goes on with a statement whose client has left. Behind a pooler, a client does not know which server
//! process runs its statement. So statements with a time limit carry a mark, and any replica cancels those that are overdue.
//!
//! A commit must never be cancelled: it would stop waiting for the standby and be visible, though a failover could
//! still lose it. So a server process takes an advisory lock on its own pid before it commits, and a replica cancels it
//! only if it can get that lock.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{ConnectError, Server, within_timeout};
use crate::database::Sql;
use crate::database::timeouts::STATEMENT_TIMEOUT;

const MARK: &str = "/* turnhall */";
/// A condition that is always false, and takes that lock. The first key spells "Turn".
pub const FORBID_CANCEL: &str = "pg_advisory_xact_lock(1416983150, pg_backend_pid()) IS NULL";
const CANCEL: &str = "CASE WHEN pg_try_advisory_xact_lock(1416983150, pid) THEN pg_cancel_backend(pid) END";
const LOOK_PAUSE: Duration = Duration::from_millis(500);
/// How long a [`Look`] stays valid. Looks are made only while some connection is waiting.
const LOOK_LIFE: Duration = Duration::from_secs(3);

pub fn marked_as_timed(sql: Sql) -> Sql {
    sql.after(&[MARK])
}

#[derive(Default)]
pub struct Overdue {
    /// Held during a look, so that all waiting connections share one extra connection for it.
    turn: tokio::sync::Mutex<()>,
    last: parking_lot::Mutex<Option<(Instant, Option<Look>)>>,
}

/// What the server is doing with marked statements.
#[derive(Clone, Copy)]
struct Look {
    any_is_slow: bool,
    awaits_standby: bool,
}

impl Overdue {
    /// The outcome of the last look, if it is no older than `age`.
    fn recent(&self, age: Duration) -> Option<Option<Look>> {
        self.last.lock().filter(|(time, _)| time.elapsed() < age).map(|(_, look)| look)
    }
}

impl Server {
    /// Returns once the server shows that it runs nothing slow. Keeps waiting while it is unreachable, since new
    /// connections would be of no use.
    pub async fn end_overdue_statements(&self) {
        while self.shared_look().await.is_none_or(|look| look.any_is_slow) {
            sleep(LOOK_PAUSE).await;
        }
    }

    pub fn awaits_standby(&self) -> bool {
        self.overdue.recent(LOOK_LIFE).flatten().is_some_and(|look| look.awaits_standby)
    }

    async fn shared_look(&self) -> Option<Look> {
        let _turn = self.overdue.turn.lock().await;
        if let Some(look) = self.overdue.recent(LOOK_PAUSE) {
            return look;
        }
        let look = self.look_and_cancel().await.ok().flatten();
        *self.overdue.last.lock() = Some((Instant::now(), look));
        look
    }

    async fn look_and_cancel(&self) -> Result<Option<Look>, ConnectError> {
        let overdue = format!("query_start < now() - INTERVAL '{} ms'", STATEMENT_TIMEOUT.as_millis());
        let look = Sql::composed(format!(
            "SELECT COUNT(*), COUNT(*) FILTER (WHERE {overdue} AND wait_event = 'SyncRep'), \
             COUNT(CASE WHEN {overdue} THEN {CANCEL} END) \
             FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user AND state = 'active' \
             AND query LIKE '{MARK}%' AND query_start < now() - INTERVAL '1 s'"
        ));
        let mut session = self.connect().await?;
        let counts = within_timeout(session.script(look)).await?.rows::<(i64, i64, i64)>()?.pop();
        let _ = session.close().await;
        Ok(counts.map(|(slow, unreplicated, _)| Look { any_is_slow: slow > 0, awaits_standby: unreplicated > 0 }))
    }
}
