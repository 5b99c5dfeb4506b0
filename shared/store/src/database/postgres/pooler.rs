//! Keeps Turnhall away from a pooler that would mix its prepared statements up with those of other clients.
//!
//! The driver numbers each connection's statements from 1. That is safe if a connection has a server session to itself,
//! or if the pooler gives the statements names of its own. Poolers do not say what they are, so this tests them.

use super::{ConnectError, within_timeout};
use crate::database::session::{Protocol, Session};
use crate::error::code_of;
use crate::sql;

/// The second column counts the statement itself, if the server knows it by the driver's name for it.
const GREETING: &str = "SELECT current_setting('transaction_read_only'), \
    (SELECT COUNT(*) FROM pg_prepared_statements WHERE name LIKE 'sqlx%' AND statement = current_query())";
const DUPLICATE_PREPARED_STATEMENT: &str = "42P05";
/// The order in which two connections ask for their pid. Repeats detect a pooler that rotates its server sessions, and
/// switches detect one that reuses them.
const TURNS: [usize; 10] = [0, 0, 1, 1, 0, 1, 1, 0, 0, 1];

const SHARES_STATEMENTS: &str = "the connection pooler in front of PostgreSQL lets its clients use each other's prepared \
    statements, which is unsafe. PgBouncer in transaction mode must be 1.21 or later, with max_prepared_statements above 0. \
    In session mode any version will do, with server_reset_query = DISCARD ALL";
const HAS_NO_TRANSACTIONS: &str =
    "PgBouncer is in statement mode, which allows no transactions. Set its pool_mode to transaction or session";

/// What a new connection has found.
pub struct Greeting {
    pub is_read_only: bool,
    /// Whether a pooler renames its statements, and so may move it between server sessions.
    pub is_multiplexed: bool,
}

/// Every connection's first prepared statement. If its name is taken, the server session has been another client's.
pub async fn greet(session: &mut Session) -> Result<Greeting, ConnectError> {
    match session.script(sql!("BEGIN ISOLATION LEVEL READ COMMITTED")).await {
        Err(error) if error.to_string().contains("statement pooling") => {
            return Err(ConnectError::Unsafe(HAS_NO_TRANSACTIONS.to_owned()));
        }
        begun => _ = begun?,
    }
    let answer = session.run(sql!(GREETING), Protocol::Prepared).await;
    let ended = session.script(sql!("ROLLBACK")).await;
    let answer = match answer {
        Err(error) if code_of(&error).as_deref() == Some(DUPLICATE_PREPARED_STATEMENT) => {
            return Err(ConnectError::Unsafe(SHARES_STATEMENTS.to_owned()));
        }
        answer => answer?.rows::<(String, i64)>()?,
    };
    ended?;
    Ok(Greeting {
        is_read_only: answer.iter().any(|(read_only, _)| read_only == "on"),
        is_multiplexed: answer.iter().all(|&(_, own_names)| own_names == 0),
    })
}

/// Fails unless each of two connections keeps to a server process of its own.
pub async fn check_apart(sessions: [&mut Session; 2]) -> Result<(), ConnectError> {
    let mut seen = [None; 2];
    for turn in TURNS {
        let answer = within_timeout(sessions[turn].script(sql!("SELECT CAST(pg_backend_pid() AS BIGINT)"))).await?;
        let process = answer.rows::<(i64,)>()?.pop();
        if *seen[turn].get_or_insert(process) != process || seen[0] == seen[1] {
            return Err(ConnectError::Unsafe(SHARES_STATEMENTS.to_owned()));
        }
    }
    Ok(())
}
