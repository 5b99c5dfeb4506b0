//! Stores whom each player has blocked. The engine and matchmaking enforce the blocks.

use std::collections::HashMap;
use std::sync::Arc;

use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::PlayerRestrictions;
use turnhall_proto::v1::Block;
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, sql};

use crate::changes::Changes;
use crate::error::Error;
use crate::players::{Account, Players, sanctions};
use crate::requests::{RequestKey, Requests};

const MOST_BLOCKS: i64 = 1000;

#[derive(Clone)]
pub struct Blocks {
    pub database: Database,
    pub clock: Clock,
    pub requests: Requests,
    pub players: Players,
    pub changes: Arc<Changes>,
}

impl Blocks {
    pub async fn block(&self, player_id: &str, other: &str, request: Option<RequestKey>) -> Result<(), Error> {
        if other == player_id || other == "me" {
            return Err(Error::invalid_field("playerId", "must be another player's"));
        }
        if !ids::is_id(other) || self.players.account(other).await?.is_none() {
            return Err(Error::PlayerNotFound(other.to_owned()));
        }
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        Account::lock(&mut transaction, player_id).await?;
        let insert =
            "INSERT INTO blocks (player_id, blocked_id, create_time) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        transaction.execute(sql!(insert, player_id, other, self.clock.now())).await?;
        let count =
            transaction.fetch_optional(sql!("SELECT COUNT(*) FROM blocks WHERE player_id = $1", player_id)).await?;
        if count.is_some_and(|(count,): (i64,)| count > MOST_BLOCKS) {
            return Err(Error::TooManyBlocks(MOST_BLOCKS));
        }
        transaction.commit().await?;
        self.changes.announce_restrictions(player_id);
        Ok(())
    }

    pub async fn unblock(&self, player_id: &str, other: &str, request: Option<RequestKey>) -> Result<(), Error> {
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        let other = if ids::is_id(other) { other } else { "" };
        let deleted = transaction
            .execute(sql!("DELETE FROM blocks WHERE player_id = $1 AND blocked_id = $2", player_id, other))
            .await?;
        transaction.commit().await?;
        if deleted > 0 {
            self.changes.announce_restrictions(player_id);
        }
        Ok(())
    }

    pub async fn list(&self, player_id: &str) -> Result<Vec<Block>, Error> {
        let read = "SELECT id, name, blocks.create_time FROM blocks JOIN players ON id = blocked_id \
                    WHERE player_id = $1 ORDER BY blocks.create_time DESC, id";
        let block =
            |(player_id, name, time)| Block { player_id, name, create_time: Some(wire::timestamp(Moment(time))) };
        Ok(self.database.fetch(sql!(read, player_id)).await?.into_iter().map(block).collect())
    }

    /// The blocks and mutes of each of these players. Those with none are left out.
    pub async fn restrictions(&self, ids: &[String]) -> Result<HashMap<String, PlayerRestrictions>, Error> {
        let read = sql!("SELECT player_id, blocked_id, CAST(NULL AS BIGINT) FROM blocks WHERE player_id IN").list(ids);
        let mutes =
            "UNION ALL SELECT player_id, reason, end_time FROM sanctions WHERE sanction = 'mute' AND player_id IN";
        let mut found = HashMap::<_, PlayerRestrictions>::new();
        for (id, text, mute_end) in
            self.database.fetch::<(String, String, Option<i64>)>(read.then(mutes).list(ids)).await?
        {
            let restrictions = found.entry(id).or_default();
            match mute_end {
                Some(end) => restrictions.mute = Some(sanctions::from_row((text, end))),
                None => restrictions.blocked_ids.push(text),
            }
        }
        found.values_mut().for_each(|restrictions| restrictions.blocked_ids.sort());
        Ok(found)
    }
}
