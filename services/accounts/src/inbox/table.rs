//! What the readers and the writer of `notifications` share.

use turnhall_store::{Sql, StoreError, Transaction, sql};

/// The most notifications kept for each player. As many again are kept about invitations.
pub const MOST_KEPT: i64 = 200;
/// Selects players, each with the sequence of their newest notification. The caller appends a list of ids.
pub const NEWEST: &str =
    "SELECT id, (SELECT COALESCE(MAX(sequence), 0) FROM notifications WHERE player_id = id) FROM players WHERE id IN";

/// Selects from a player's notifications. The table may also hold old ones that are about to be deleted.
pub fn select(columns: &'static str, player_id: &str) -> Sql {
    let rest = "FROM notifications WHERE player_id = $1 AND (inviter_id <> '' OR sequence > COALESCE(( \
                SELECT sequence FROM notifications WHERE player_id = $1 AND inviter_id = '' \
                ORDER BY sequence DESC LIMIT 1 OFFSET $2), 0))";
    sql!(rest, player_id, MOST_KEPT).after(&["SELECT", columns])
}

pub async fn delete_all(transaction: &mut Transaction, player_id: &str) -> Result<(), StoreError> {
    transaction.execute(sql!("DELETE FROM notifications WHERE player_id = $1", player_id)).await.map(drop)
}
