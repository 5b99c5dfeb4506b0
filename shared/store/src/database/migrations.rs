use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, Connection, SqlStr};

use crate::StoreError;

/// One service's schema. Steps are only ever added at the end: a step that has run is never changed.
pub struct Migrations {
    /// The service's own bookkeeping table.
    pub table: &'static str,
    pub steps: &'static [&'static str],
}

impl Migrations {
    /// Applies the missing steps, each in a transaction. On PostgreSQL a lock lets replicas start together.
    pub(super) async fn run(&self, pool: &AnyPool) -> Result<(), StoreError> {
        let step = |(version, sql): (i64, &&'static str)| {
            Migration::new(version, self.table.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
        };
        let mut migrator = Migrator::with_migrations((1..).zip(self.steps).map(step).collect());
        // A release runs beside the next one, whose steps it does not know.
        migrator.set_ignore_missing(true).dangerous_set_table_name(self.table);

        // Out of the pool, so that the lock goes with the connection however this ends.
        let mut connection = pool.acquire().await.map_err(|error| StoreError::Unreachable(error.to_string()))?.detach();
        let outcome = migrator.run_direct(None, &mut connection, false).await;
        let _ = connection.close().await;
        outcome.map_err(|error| match error {
            sqlx::migrate::MigrateError::Execute(cause) | sqlx::migrate::MigrateError::ExecuteMigration(cause, _) => {
                cause.into()
            }
            other => StoreError::Refused(format!("{}: {other}", self.table)),
        })
    }
}
