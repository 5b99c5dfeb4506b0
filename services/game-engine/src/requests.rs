//! Makes a write that has a `requestId` happen once, however often it is sent.

use turnhall_runtime::{Clock, ids};
use turnhall_store::{Database, Requests, StoreError, Transaction};

pub const REQUESTS: Requests = Requests { table: "game_requests" };

/// Begins an admin's write. Returns `None` for a retry, which must not run again and undo later changes.
pub async fn begin_once(
    database: &Database,
    clock: &Clock,
    action: &str,
    request_id: Option<String>,
) -> Result<Option<Transaction>, StoreError> {
    let caller = format!("{} {action}", ids::ADMIN);
    REQUESTS.begin_once(database, request_id.as_deref().map(|id| (&*caller, id)), clock.now()).await
}
