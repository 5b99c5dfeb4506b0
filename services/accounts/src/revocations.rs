//! Revoking sessions, and listing them for the gateways.

use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{ListRevocationsResponse, Revocation};
use turnhall_runtime::wire;
use turnhall_store::{StoreError, Transaction, sql};

use crate::Accounts;

const PAGE: usize = 5000;
/// A revocation can commit this long after its time was taken, and a token be signed this long after it.
const OVERLAP: Duration = Duration::from_secs(15);

/// Some of one player's sessions.
pub enum Sessions<'a> {
    All,
    Only(&'a str),
    AllBut(&'a str),
}

impl Accounts {
    pub async fn revoke(
        &self,
        transaction: &mut Transaction,
        player_id: &str,
        sessions: Sessions<'_>,
    ) -> Result<(), StoreError> {
        let revoke = sql!(
            "UPDATE sessions SET revoke_time = $1 WHERE player_id = $2 AND revoke_time IS NULL",
            self.clock.now(),
            player_id
        );
        let revoke = match sessions {
            Sessions::All => revoke,
            Sessions::Only(id) => revoke.then("AND id =").value(id),
            Sessions::AllBut(id) => revoke.then("AND id <>").value(id),
        };
        transaction.execute(revoke).await.map(drop)
    }

    /// A cursor is a time, and within a run of pages the last session's id too.
    pub async fn revocations(&self, cursor: &str) -> Result<ListRevocationsResponse, StoreError> {
        let (now, lifetime) = (self.clock.now(), self.parts.access_token_ttl + OVERLAP);
        let position = cursor.split_once(' ').and_then(|(time, id)| Some((Moment(time.parse().ok()?), id)));
        let (after_time, after_id) = position.unwrap_or((now - lifetime, ""));
        let read = "SELECT id, revoke_time FROM sessions WHERE revoke_time IS NOT NULL AND (revoke_time, id) > ($1, $2) \
                    ORDER BY revoke_time, id LIMIT $3";
        let rows: Vec<(String, i64)> = self.parts.database.fetch(sql!(read, after_time, after_id, PAGE)).await?;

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
