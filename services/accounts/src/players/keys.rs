//! What no two players may share: a name, a verified email, an external id or a provider's identity.

use turnhall_proto::v1::Identity;
use turnhall_store::{Database, Sql, StoreError, Transaction, sql};

use super::EXTERNAL;
use super::names::{self, Name};
use crate::error::Error;

pub const NAME: &str = "name";
/// The kind of key for a name that need not be unique. It ends with a zero byte and the player's id, and is only for
/// search.
pub const SHARED_NAME: &str = "shared-name";
const LOOK: &str = "look";
pub const EXTERNAL_ID: &str = "external";
/// Its key is an issuer, a zero byte and the subject there.
pub const IDENTITY: &str = "identity";

/// A row of `player_keys`, without its player.
pub struct Key {
    pub(super) kind: &'static str,
    pub(super) text: String,
}

impl Key {
    pub fn name(name: &str) -> Self {
        Self { kind: NAME, text: names::reading(name) }
    }

    pub fn identity(issuer: &str, subject: &str) -> Self {
        Self { kind: IDENTITY, text: format!("{issuer}\0{subject}") }
    }

    pub fn external(id: &str) -> Self {
        Self { kind: EXTERNAL_ID, text: id.to_owned() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// Gives the key to a player unless it has an owner. Returns the owner either way.
    pub async fn claim(&self, transaction: &mut Transaction, player_id: &str) -> Result<String, StoreError> {
        // The update changes nothing, but makes `RETURNING` give the row that exists.
        let claim = "INSERT INTO player_keys (kind, key, player_id) VALUES ($1, $2, $3) \
                     ON CONFLICT (kind, key) DO UPDATE SET kind = excluded.kind RETURNING player_id";
        Ok(transaction
            .fetch_optional(sql!(claim, self.kind, self.bytes(), player_id))
            .await?
            .map(|(owner,)| owner)
            .unwrap_or_default())
    }

    pub async fn owner(&self, database: &Database) -> Result<Option<String>, StoreError> {
        let read = sql!("SELECT player_id FROM player_keys WHERE kind = $1 AND key = $2", self.kind, self.bytes());
        Ok(database.fetch_optional(read).await?.map(|(owner,)| owner))
    }
}

/// Makes `keys` the player's only ones of these kinds, and returns false if one has another owner. The transaction
/// must then be dropped.
async fn replace(
    transaction: &mut Transaction,
    player_id: &str,
    kinds: &[&str],
    keys: &[Key],
) -> Result<bool, StoreError> {
    let release = |kind: &str| sql!("DELETE FROM player_keys WHERE player_id = $1 AND kind = $2", player_id, kind);
    // The old keys are released last, or two players who each want the other's would deadlock.
    for key in keys {
        if key.claim(transaction, player_id).await? != player_id {
            return Ok(false);
        }
    }
    for &kind in kinds {
        let kept = keys.iter().find(|key| key.kind == kind).map(Key::bytes).unwrap_or_default();
        transaction.execute(release(kind).then("AND key <>").value(kept)).await?;
    }
    Ok(true)
}

/// Fails if the name is taken, and the transaction must then be dropped. An external player's name need not be unique.
pub async fn set_name(transaction: &mut Transaction, player_id: &str, kind: &str, name: &Name) -> Result<(), Error> {
    let key = Key::name(name.as_str());
    let keys = match kind {
        EXTERNAL => vec![Key { kind: SHARED_NAME, text: format!("{}\0{player_id}", key.text) }],
        _ => vec![key, Key { kind: LOOK, text: names::look(name.as_str()) }],
    };
    if !replace(transaction, player_id, &[NAME, LOOK, SHARED_NAME], &keys).await? {
        return Err(Error::NameTaken(name.as_str().to_owned()));
    }
    transaction.execute(sql!("UPDATE players SET name = $1 WHERE id = $2", name.as_str(), player_id)).await?;
    Ok(())
}

/// The query for a player's external id and providers' identities.
pub fn identities_of(player_id: &str) -> Sql {
    // The `||` keeps SQLite from looking through every key of those kinds.
    let read = "SELECT kind, key FROM player_keys WHERE player_id = $1 AND kind || '' IN ($2, $3)";
    sql!(read, player_id, EXTERNAL_ID, IDENTITY)
}

/// Reads a row of [`identities_of`].
pub fn identity((kind, key): (String, Vec<u8>)) -> Identity {
    let text = String::from_utf8_lossy(&key);
    let (issuer, subject) = text.split_once('\0').filter(|_| kind == IDENTITY).unwrap_or(("", &text));
    Identity { issuer: issuer.to_owned(), subject: subject.to_owned() }
}

pub async fn release_identities(transaction: &mut Transaction, player_id: &str) -> Result<(), StoreError> {
    let release = sql!("DELETE FROM player_keys WHERE player_id = $1 AND kind || '' = $2", player_id, IDENTITY);
    transaction.execute(release).await.map(drop)
}
