//! One open connection to either database, with no time limits and no pool.

use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::postgres::{PgArguments, PgQueryResult, PgRow};
use sqlx::{AnyConnection, Connection, Either, Executor, FromRow, PgConnection};

use super::{Dialect, Sql};
use crate::StoreError;

const MOST_PARAMETERS_KEPT: usize = 40;

/// What a row can be read as: a tuple of `i64`, `f64`, `String` and `Vec<u8>`.
pub trait Row: for<'r> FromRow<'r, AnyRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, AnyRow> + Send + Unpin> Row for T {}

/// The driver's `AnyConnection` cannot be told to leave out a start-up parameter that PgBouncer refuses.
pub(super) enum Session {
    Sqlite(AnyConnection),
    Postgres(PgConnection),
}

/// How a statement is sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Protocol {
    /// Prepared once, and kept.
    Prepared,
    /// Only for use in a transaction. Outside one, a pooler may send the text and the values to different servers.
    Unprepared,
    /// One or more statements without parameters, in one round trip.
    Script,
}

#[derive(Default)]
pub(super) struct Output {
    rows: Vec<AnyRow>,
    pub changed: u64,
}

impl Output {
    pub fn rows<T: Row>(self) -> Result<Vec<T>, StoreError> {
        Ok(self.rows.iter().map(T::from_row).collect::<Result<_, _>>()?)
    }
}

/// Rows, and after each statement the number that it changed.
type Results<'a> = BoxStream<'a, Result<Either<u64, AnyRow>, sqlx::Error>>;

impl Session {
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres(_) => Dialect::Postgres,
        }
    }

    pub async fn run(&mut self, sql: Sql, protocol: Protocol) -> Result<Output, sqlx::Error> {
        let (mut results, mut output) = (self.send(sql, protocol)?, Output::default());
        while let Some(result) = results.try_next().await? {
            match result {
                Either::Left(changed) => output.changed += changed,
                Either::Right(row) => output.rows.push(row),
            }
        }
        Ok(output)
    }

    pub async fn script(&mut self, script: Sql) -> Result<Output, sqlx::Error> {
        self.run(script, Protocol::Script).await
    }

    /// For more rows than fit in memory.
    pub fn stream(&mut self, sql: Sql) -> Result<BoxStream<'_, Result<AnyRow, sqlx::Error>>, sqlx::Error> {
        let results = self.send(sql, Protocol::Unprepared)?;
        Ok(results.try_filter_map(|result| std::future::ready(Ok(result.right()))).boxed())
    }

    fn send(&mut self, sql: Sql, protocol: Protocol) -> Result<Results<'_>, sqlx::Error> {
        let is_kept = protocol == Protocol::Prepared;
        Ok(match self {
            Self::Sqlite(connection) => {
                // A long list seldom has the same length again, and its prepared statement is large.
                let is_kept = is_kept && sql.parameters() <= MOST_PARAMETERS_KEPT;
                let (text, arguments) = sql.suited_to(Dialect::Sqlite).into_parts::<AnyArguments>()?;
                let results = match protocol {
                    Protocol::Script => connection.fetch_many(sqlx::raw_sql(text)),
                    _ => connection.fetch_many(sqlx::query_with(text, arguments).persistent(is_kept)),
                };
                results.map_ok(|result| result.map_left(|done| done.rows_affected())).boxed()
            }
            Self::Postgres(connection) => {
                let (text, arguments) = sql.into_parts::<PgArguments>()?;
                let results = match protocol {
                    Protocol::Script => connection.fetch_many(sqlx::raw_sql(text)),
                    _ => connection.fetch_many(sqlx::query_with(text, arguments).persistent(is_kept)),
                };
                let convert = |result: Result<Either<PgQueryResult, PgRow>, sqlx::Error>| match result? {
                    Either::Left(done) => Ok(Either::Left(done.rows_affected())),
                    Either::Right(row) => AnyRow::try_from(&row).map(Either::Right),
                };
                results.map(convert).boxed()
            }
        })
    }

    /// Returns once the database has finished all that it was sent, or with the error of such a statement.
    pub async fn ping(&mut self) -> Result<(), sqlx::Error> {
        match self {
            Self::Sqlite(connection) => connection.ping().await,
            Self::Postgres(connection) => connection.ping().await,
        }
    }

    /// Rolls back a transaction that is still open.
    pub async fn close(self) -> Result<(), sqlx::Error> {
        match self {
            Self::Sqlite(connection) => connection.close().await,
            Self::Postgres(connection) => connection.close().await,
        }
    }
}

impl Sql {
    /// For long work on a connection of its own: with no time limit, and not kept as a prepared statement.
    pub(super) async fn run_on(self, session: &mut Session) -> Result<(), StoreError> {
        Ok(session.run(self, Protocol::Unprepared).await.map(drop)?)
    }

    /// Like [`Self::run_on`].
    pub(super) async fn fetch_on<T: Row>(self, session: &mut Session) -> Result<Vec<T>, StoreError> {
        session.run(self, Protocol::Unprepared).await?.rows()
    }
}
