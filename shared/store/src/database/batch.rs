//! A whole transaction in one round trip.

use super::connection::Connection;
use super::{Database, Dialect, Sql, epoch, postgres};
use crate::{StoreError, sql};

/// One in this many of PostgreSQL's connections may be kept for batches.
const CONNECTIONS_PER_KEPT: usize = 4;

/// Commits ahead of the ordinary writes that are waiting. Where the pool can spare a connection it keeps one, since
/// the pool tests a connection each time that it is taken.
pub struct BatchConnection {
    database: Database,
    kept: Option<Connection>,
}

impl BatchConnection {
    /// As many as can commit at once.
    pub(crate) fn all(database: &Database) -> Vec<Self> {
        (0..spare_connections(database).max(1)).map(|_| Self { database: database.clone(), kept: None }).collect()
    }

    pub fn database(&self) -> &Database {
        &self.database
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.kept.is_some()
    }

    pub(crate) fn release(&mut self) {
        self.kept = None;
    }

    /// Returns once all the statements are on disk. If one is refused, none has any effect.
    ///
    /// `first` takes its locks before the others. None may rely on what another writes, or write the same row.
    pub async fn commit(&mut self, first: Sql, others: impl IntoIterator<Item = Sql>) -> Result<(), StoreError> {
        let Self { database, kept } = self;
        let (others, guard) = (others.into_iter(), database.pin.as_ref().map(|pin| pin.guard(database.dialect)));
        let script = match database.dialect {
            Dialect::Sqlite => sqlite_script(first, others.chain(guard)),
            Dialect::Postgres => {
                // The guard's condition is evaluated exactly once, and last, so the settings for the commit are added
                // to it.
                let guard = guard.unwrap_or_else(|| sql!(epoch::FAIL_IF).then("FALSE"));
                postgres_statement(first, std::iter::once(postgres::or_ready_to_commit(guard)).chain(others))
            }
        };
        let mut connection = match kept.take().filter(|kept| kept.is_current() && !*database.health.outage.borrow()) {
            Some(connection) => connection,
            None => database.unless_down(Connection::from(&database.writers, database)).await?,
        };
        if let Err(error) = connection.execute_whole(script).await {
            drop(connection);
            if let StoreError::Refused(_) = error {
                epoch::check_pin(database).await?;
            }
            return Err(error);
        }
        *kept = Some(connection).filter(|_| spare_connections(database) > 0);
        Ok(())
    }
}

fn spare_connections(database: &Database) -> usize {
    database.writers.size as usize / CONNECTIONS_PER_KEPT
}

fn sqlite_script(first: Sql, others: impl Iterator<Item = Sql>) -> Sql {
    others.fold(sql!("BEGIN IMMEDIATE;").and(first), |script, other| script.then(";").and(other)).then("; COMMIT")
}

/// PostgreSQL runs the writes of a `WITH` after the main statement, from the last to the first.
fn postgres_statement(first: Sql, others: impl Iterator<Item = Sql>) -> Sql {
    let name = |index: usize| Sql::composed(format!("{} write{index} AS (", if index == 0 { "WITH" } else { "," }));
    others.enumerate().fold(sql!(""), |all, (index, other)| all.and(name(index)).and(other).then(")")).and(first)
}
