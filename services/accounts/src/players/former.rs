//! Players who have given up an external id or a provider's identity, by deleting their account or by unlinking it.
//! Their sanctions and dodges, and others' blocks of them, pass to whoever comes back with that id.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use turnhall_runtime::{Clock, ids};
use turnhall_store::{Database, StoreError, Transaction, sql};

use super::keys::{self, Key};
use super::sanctions::Kind;
use crate::error::Error;

/// As long as a report is kept, since one may lead to a ban after the deletion. A sanction prolongs it.
const MEMORY: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// The tables whose rows pass on, each with the column that names the player.
const HELD_AGAINST: [(&str, &str); 3] = [("sanctions", "player_id"), ("blocks", "blocked_id"), ("dodges", "player_id")];

#[derive(Clone)]
pub struct FormerPlayers {
    pub database: Database,
    pub clock: Clock,
}

impl FormerPlayers {
    /// Call it before a deleted player's keys are erased.
    pub async fn remember_deleted(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        let identities: Vec<(String, Vec<u8>)> = transaction.fetch(keys::identities_of(id)).await?;
        for (kind, key) in &identities {
            self.remember(transaction, kind, key, id).await?;
        }
        if identities.is_empty() { release(transaction, id).await } else { Ok(()) }
    }

    pub async fn remember(
        &self,
        transaction: &mut Transaction,
        kind: &str,
        key: &[u8],
        id: &str,
    ) -> Result<(), StoreError> {
        let insert = "INSERT INTO former_keys (key, player_id, successor_id, delete_time) VALUES ($1, $2, $2, $3) \
                      ON CONFLICT (key, player_id) DO UPDATE SET delete_time = excluded.delete_time";
        transaction.execute(sql!(insert, hashed(kind, key), id, self.clock.now())).await.map(drop)
    }

    /// Call it as a player gets a key. Refuses it if a former holder is banned. Returns the players whose blocks have
    /// changed.
    pub async fn pass_on(&self, transaction: &mut Transaction, key: &Key, id: &str) -> Result<Vec<String>, Error> {
        let follow = "UPDATE former_keys SET successor_id = $1 WHERE key = $2 AND player_id <> $1 RETURNING player_id";
        let former: Vec<(String,)> = transaction.fetch(sql!(follow, id, hashed(key.kind, key.bytes()))).await?;
        let mut blockers = Vec::new();
        for (former_id,) in former {
            if let Some(ban) = Kind::Ban.read(transaction, &former_id).await? {
                return Err(Error::Banned(ban));
            }
            if let Some(mute) = Kind::Mute.read(transaction, &former_id).await? {
                Kind::Mute.write(transaction, id, Some(&mute)).await?;
            }
            let dodges = "INSERT INTO dodges (player_id, game_id, end_time) \
                          SELECT $1, game_id, end_time FROM dodges WHERE player_id = $2 ON CONFLICT DO NOTHING";
            transaction.execute(sql!(dodges, id, &former_id)).await?;
            let blocks = "INSERT INTO blocks (player_id, blocked_id, create_time) SELECT player_id, $1, create_time \
                          FROM blocks WHERE blocked_id = $2 AND player_id <> $1 ON CONFLICT DO NOTHING RETURNING player_id";
            blockers
                .extend(transaction.fetch(sql!(blocks, id, &former_id)).await?.into_iter().map(|(id,): (String,)| id));
            let is_gone = sql!("SELECT id FROM players WHERE id = $1 AND state = 'deleted'", &former_id);
            if transaction.fetch_optional::<(String,)>(is_gone).await?.is_some() {
                release(transaction, &former_id).await?;
            }
        }
        Ok(blockers)
    }

    /// The latest account of the deleted player who had this id or external id.
    pub async fn successor(&self, either: &str) -> Result<Option<String>, StoreError> {
        let read =
            "SELECT successor_id FROM former_keys WHERE player_id = $1 OR key = $2 ORDER BY successor_id DESC LIMIT 1";
        let (id, key) = (if ids::is_id(either) { either } else { "" }, hashed(keys::EXTERNAL_ID, either.as_bytes()));
        Ok(self.database.fetch_optional(sql!(read, id, key)).await?.map(|(id,)| id))
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        let old = "delete_time < $1 AND NOT EXISTS (SELECT 1 FROM sanctions WHERE sanctions.player_id = former_keys.player_id)";
        self.database.purge("former_keys", "key, player_id", sql!(old, self.clock.now() - MEMORY)).await
    }
}

async fn release(transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
    for (table, column) in HELD_AGAINST {
        transaction.execute(sql!("DELETE FROM").then(table).then("WHERE").then(column).then("=").value(id)).await?;
    }
    Ok(())
}

/// An unkeyed hash, since a ban must outlast any change of the server's keys.
fn hashed(kind: &str, key: &[u8]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::new().chain_update(kind).chain_update(" ").chain_update(key).finalize())
}
