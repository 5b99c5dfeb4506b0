//! What no two players may share: a name, an email, an external id.

use email_address::{EmailAddress, Options};
use turnhall_store::{Database, StoreError, Transaction, sql};
use unicode_normalization::UnicodeNormalization;

use super::EXTERNAL;
use super::names::{self, Name};
use crate::error::Error;

pub const NAME: &str = "name";
/// The kind of a name that others may have too. Its key ends with a zero byte and the player's id, and only finds them.
pub const SHARED_NAME: &str = "shared-name";
const LOOK: &str = "look";
const LONGEST_EMAIL: usize = 254;

/// A row of `player_keys`, without its player.
pub struct Key {
    kind: &'static str,
    text: String,
}

impl Key {
    pub fn name(name: &str) -> Self {
        Self { kind: NAME, text: names::reading(name) }
    }

    pub fn email(email: &str) -> Self {
        Self { kind: "email", text: email.trim().to_lowercase().nfc().collect() }
    }

    pub fn external(id: &str) -> Self {
        Self { kind: "external", text: id.to_owned() }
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

/// An external player's name is the game's own business, and need not be unique. After a refusal, drop the transaction.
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

/// `email` has been [checked](check_email). An empty one removes the player's.
pub async fn set_email(transaction: &mut Transaction, player_id: &str, email: &str) -> Result<(), Error> {
    let key = (!email.is_empty()).then(|| Key::email(email));
    if !replace(transaction, player_id, &["email"], key.as_slice()).await? {
        return Err(Error::EmailTaken);
    }
    transaction.execute(sql!("UPDATE players SET email = $1 WHERE id = $2", email, player_id)).await?;
    Ok(())
}

pub fn check_email(text: &str) -> Result<&str, Error> {
    let email = text.trim();
    let plain = Options::default().without_display_text().without_domain_literal();
    let well_formed = email.len() <= LONGEST_EMAIL
        && !email.contains(char::is_control)
        && EmailAddress::parse_with_options(email, plain).is_ok();
    if email.is_empty() || well_formed {
        Ok(email)
    } else {
        Err(Error::invalid_field("email", "must be an address such as ada@example.org"))
    }
}
