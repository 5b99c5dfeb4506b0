use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_runtime::ids;

use crate::{Database, StoreError, Transaction, row, sql};

/// Remembers what each `requestId` made, so that repeating the call makes nothing more. The table's columns are
/// `player_id TEXT, request_id TEXT, made_id TEXT, create_time BIGINT`, with the first two as its key.
#[derive(Clone, Copy)]
pub struct Requests {
    pub table: &'static str,
}

impl Requests {
    /// How long a request is remembered at the least.
    pub const MEMORY: Duration = Duration::from_secs(24 * 60 * 60);

    /// The id of what the request made, if it has been seen.
    pub async fn find(
        self,
        database: &Database,
        player_id: &str,
        request_id: &str,
    ) -> Result<Option<String>, StoreError> {
        let find = sql!("SELECT made_id FROM").then(self.table).then("WHERE player_id =").value(player_id);
        Ok(database.fetch_optional(find.then("AND request_id =").value(request_id)).await?.map(|(made_id,)| made_id))
    }

    /// Records that the request makes `made_id`, unless it has made something already. Returns whichever it made.
    pub async fn claim(
        self,
        transaction: &mut Transaction,
        player_id: &str,
        request_id: &str,
        made_id: &str,
        now: Moment,
    ) -> Result<String, StoreError> {
        let claim = sql!("INSERT INTO").then(self.table).then("(player_id, request_id, made_id, create_time)");
        // The update changes nothing, but makes `RETURNING` give the row that exists.
        let claim = claim.rows([row![player_id, request_id, made_id, now]]).then(
            "ON CONFLICT (player_id, request_id) DO UPDATE SET request_id = excluded.request_id RETURNING made_id",
        );
        Ok(transaction.fetch_optional(claim).await?.map_or_else(|| made_id.to_owned(), |(made_id,)| made_id))
    }

    /// Begins a write. Returns `None` if its request, given as a player and a request id, has been done already.
    pub async fn begin_once(
        self,
        database: &Database,
        request: Option<(&str, &str)>,
        now: Moment,
    ) -> Result<Option<Transaction>, StoreError> {
        let mut transaction = database.begin().await?;
        let Some((player_id, request_id)) = request else { return Ok(Some(transaction)) };
        let attempt = ids::new_id();
        let first = self.claim(&mut transaction, player_id, request_id, &attempt, now).await?;
        Ok((first == attempt).then_some(transaction))
    }

    pub async fn forget_old(self, database: &Database, now: Moment) -> Result<(), StoreError> {
        let old = sql!("create_time < $1", now - Self::MEMORY);
        database.purge(self.table, "player_id, request_id", old).await
    }
}
