//! Deleted players who could come back through another sign-in. Their mutes and bans come back with them.

use std::time::Duration;

use turnhall_runtime::auth::Secret;
use turnhall_runtime::{Clock, ids};
use turnhall_store::{Database, StoreError, Transaction, sql};

use super::keys::{self, Key};
use super::sanctions::Kind;
use crate::error::Error;

/// As long as a report is kept, since one may lead to a ban after the deletion. A sanction prolongs it.
const MEMORY: Duration = Duration::from_secs(90 * 24 * 60 * 60);

#[derive(Clone)]
pub struct FormerPlayers {
    pub database: Database,
    pub clock: Clock,
    /// Keeps the ids themselves out of the table.
    pub key: Secret,
}

impl FormerPlayers {
    /// Call it before the player's keys are erased.
    pub async fn remember(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        let identities: Vec<(String, Vec<u8>)> = transaction.fetch(keys::identities_of(id)).await?;
        if identities.is_empty() {
            transaction.execute(sql!("DELETE FROM sanctions WHERE player_id = $1", id)).await?;
        }
        for (kind, key) in identities {
            let insert = "INSERT INTO former_keys (key, player_id, successor_id, delete_time) VALUES ($1, $2, $2, $3)";
            transaction.execute(sql!(insert, self.hashed(&kind, &key), id, self.clock.now())).await?;
        }
        Ok(())
    }

    /// Call it as a player gets a key. Refuses it if a former holder is banned, and passes a mute on.
    pub async fn pass_on(&self, transaction: &mut Transaction, key: &Key, id: &str) -> Result<(), Error> {
        let follow = "UPDATE former_keys SET successor_id = $1 WHERE key = $2 RETURNING player_id";
        let former: Vec<(String,)> = transaction.fetch(sql!(follow, id, self.hashed(key.kind, key.bytes()))).await?;
        for (former_id,) in former {
            if let Some(ban) = Kind::Ban.read(transaction, &former_id).await? {
                return Err(Error::Banned(ban));
            }
            if let Some(mute) = Kind::Mute.read(transaction, &former_id).await? {
                Kind::Mute.write(transaction, &former_id, None).await?;
                Kind::Mute.write(transaction, id, Some(&mute)).await?;
            }
        }
        Ok(())
    }

    /// The latest account of the deleted player who had this id or external id.
    pub async fn successor(&self, either: &str) -> Result<Option<String>, StoreError> {
        let read =
            "SELECT successor_id FROM former_keys WHERE player_id = $1 OR key = $2 ORDER BY successor_id DESC LIMIT 1";
        let (id, key) =
            (if ids::is_id(either) { either } else { "" }, self.hashed(keys::EXTERNAL_ID, either.as_bytes()));
        Ok(self.database.fetch_optional(sql!(read, id, key)).await?.map(|(id,)| id))
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        let old = "delete_time < $1 AND NOT EXISTS (SELECT 1 FROM sanctions WHERE sanctions.player_id = former_keys.player_id)";
        self.database.purge("former_keys", "key, player_id", sql!(old, self.clock.now() - MEMORY)).await
    }

    fn hashed(&self, kind: &str, key: &[u8]) -> String {
        self.key.derive(&format!("{kind} {}", String::from_utf8_lossy(key))).expose().to_owned()
    }
}
