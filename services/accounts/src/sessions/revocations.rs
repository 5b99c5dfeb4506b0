//! Revoking sessions, and listing them for the gateways.

use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{ListRevocationsResponse, Revocation};
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, StoreError, Transaction, sql};

use crate::error::Error;

const PAGE: usize = 5000;
/// Allows for a revocation that commits after its timestamp, and for a token that is signed just after it.
const OVERLAP: Duration = Duration::from_secs(15);

/// Some of one player's sessions.
pub enum Which<'a> {
    All,
    Only(&'a str),
    AllBut(&'a str),
}

#[derive(Clone)]
pub struct Revocations {
    pub database: Database,
    pub clock: Clock,
    pub access_token_ttl: Duration,
}

impl Revocations {
    pub async fn revoke(
        &self,
        transaction: &mut Transaction,
        player_id: &str,
        which: Which<'_>,
    ) -> Result<(), StoreError> {
        let revoke = sql!(
            "UPDATE sessions SET revoke_time = $1 WHERE player_id = $2 AND revoke_time IS NULL",
            self.clock.now(),
            player_id
        );
        let revoke = match which {
            Which::All => revoke,
            Which::Only(id) => revoke.then("AND id =").value(id),
            Which::AllBut(id) => revoke.then("AND id <>").value(id),
        };
        transaction.execute(revoke).await.map(drop)
    }

    /// Revokes all of a player's access tokens, but not their refresh tokens, which move to new sessions.
    pub async fn revoke_access(&self, transaction: &mut Transaction, player_id: &str) -> Result<(), StoreError> {
        let standing = sql!("SELECT id FROM sessions WHERE player_id = $1 AND revoke_time IS NULL", player_id);
        for (old,) in transaction.fetch::<(String,)>(standing).await? {
            let new = ids::new_id();
            let copy = "INSERT INTO sessions (id, player_id, create_time, expire_time) \
                        SELECT $1, player_id, create_time, expire_time FROM sessions WHERE id = $2";
            transaction.execute(sql!(copy, &new, &old)).await?;
            transaction
                .execute(sql!("UPDATE refresh_tokens SET session_id = $1 WHERE session_id = $2", &new, &old))
                .await?;
            self.revoke(transaction, player_id, Which::Only(&old)).await?;
        }
        Ok(())
    }

    /// A cursor is a time, and within a run of pages the last session's id too.
    pub async fn list(&self, cursor: &str) -> Result<ListRevocationsResponse, Error> {
        let (now, lifetime) = (self.clock.now(), self.access_token_ttl + OVERLAP);
        let position = cursor.split_once(' ').and_then(|(time, id)| Some((Moment(time.parse().ok()?), id)));
        let (after_time, after_id) = position.unwrap_or((now - lifetime, ""));
        let read = "SELECT id, revoke_time FROM sessions WHERE revoke_time IS NOT NULL AND (revoke_time, id) > ($1, $2) \
                    ORDER BY revoke_time, id LIMIT $3";
        let rows: Vec<(String, i64)> = self.database.fetch(sql!(read, after_time, after_id, PAGE)).await?;

        let cursor = match rows.last().filter(|_| rows.len() == PAGE) {
            Some((id, time)) => format!("{time} {id}"),
            None => format!("{} ", (now - OVERLAP).0),
        };
        let revocation =
            |(session_id, time)| Revocation { session_id, forget_time: Some(wire::timestamp(Moment(time) + lifetime)) };
        Ok(ListRevocationsResponse {
            more: rows.len() == PAGE,
            revocations: rows.into_iter().map(revocation).collect(),
            cursor,
        })
    }
}
