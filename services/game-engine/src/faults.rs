//! Failures that belong to one game, and so must not hold up the others.

use std::error::Error;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use tonic::Status;
use turnhall_runtime::error::internal;

/// The source of such a failure's status, whose code alone would not tell it from the database's.
#[derive(Debug)]
struct OneGame;

impl fmt::Display for OneGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a fault in one game's log or rules")
    }
}

impl Error for OneGame {}

/// Marks a failure as one game's own.
pub fn of_one_game(mut status: Status) -> Status {
    status.set_source(Arc::new(OneGame));
    status
}

pub fn is_of_one_game(status: &Status) -> bool {
    status.source().is_some_and(|source| source.is::<OneGame>())
}

/// Turns a panic in work that runs a game's rules into a failure of that game.
pub async fn contained<T>(work: impl Future<Output = Result<T, Status>>) -> Result<T, Status> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.unwrap_or_else(|_| Err(of_one_game(internal("work on a game panicked"))))
}
