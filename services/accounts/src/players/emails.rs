//! Email addresses. Any number of players may *hold* one, and only verifying it makes it one player's.
//!
//! At a sign-in by email, the password picks the holder. All holders of an email hash their passwords with one salt, so
//! a sign-in costs one hash however many there are, and its timing does not reveal whether there are any.

use email_address::{EmailAddress, Options};
use turnhall_store::{Database, Sql, StoreError, Transaction, sql};
use unicode_normalization::UnicodeNormalization;

use super::keys::Key;
use crate::error::Error;

/// Its key is the address and then, unless 0.1.0 stored it, a zero byte and the player's id.
const HELD: &str = "email";
pub const VERIFIED: &str = "verified-email";
const LONGEST: usize = 254;
/// How many holders' salts to read. An email can have several if its first holders registered at the same moment.
const SAMPLED: usize = 4;
const MOST_ALIKE: usize = 1000;

/// An address in the form by which it is compared.
pub struct Email(String);

impl Email {
    pub fn new(text: &str) -> Self {
        Self(text.trim().to_lowercase().nfc().collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub async fn verified_by(&self, database: &Database) -> Result<Option<String>, StoreError> {
        self.verified().owner(database).await
    }

    pub async fn holder_ids(&self, database: &Database, limit: usize) -> Result<Vec<String>, StoreError> {
        let read =
            sql!("SELECT player_id FROM player_keys WHERE").and(self.held()).then("ORDER BY key LIMIT").value(limit);
        Ok(database.fetch(read).await?.into_iter().map(|(id,)| id).collect())
    }

    /// The hashes of the verified holder and of the earliest holders, which between them have every salt in use.
    pub async fn password_hashes(&self, database: &Database) -> Result<Vec<String>, StoreError> {
        let read =
            sql!("SELECT password_hash FROM player_keys JOIN players ON id = player_id WHERE password_hash <> '' AND");
        let verified = read.clone().and(sql!("player_keys.kind = $1 AND key = $2", VERIFIED, self.0.as_bytes()));
        let mut hashes: Vec<(String,)> = database.fetch(verified).await?;
        hashes.extend(
            database.fetch::<(String,)>(read.and(self.held()).then("ORDER BY key LIMIT").value(SAMPLED)).await?,
        );
        Ok(hashes.into_iter().map(|(hash,)| hash).collect())
    }

    /// The holders with this password hash. The verified holder comes first, and then the earliest.
    pub async fn holders_with(&self, database: &Database, password_hash: &str) -> Result<Vec<String>, StoreError> {
        let read = sql!("SELECT id FROM player_keys JOIN players ON id = player_id WHERE").and(self.held());
        let verified = self.verified_by(database).await?.unwrap_or_default();
        let order = sql!("AND password_hash = $1 ORDER BY id <> $2, key LIMIT $3", password_hash, verified, MOST_ALIKE);
        Ok(database.fetch(read.and(order)).await?.into_iter().map(|(id,)| id).collect())
    }

    /// Locks every holder's row, in the order of their ids.
    pub async fn lock_holders(&self, transaction: &mut Transaction) -> Result<(), StoreError> {
        let lock = sql!("SELECT id FROM players WHERE id IN (SELECT player_id FROM player_keys WHERE").and(self.held());
        transaction.fetch_locking::<(String,)>(lock.then(") ORDER BY id")).await.map(drop)
    }

    /// Gives the email to one holder, and removes it from the others. Their rows must be locked.
    pub async fn verify(&self, transaction: &mut Transaction, player_id: &str) -> Result<(), StoreError> {
        let others = sql!("FROM player_keys WHERE").and(self.held()).then("AND player_id <>").value(player_id);
        for start in ["UPDATE players SET email = '' WHERE id IN", "DELETE FROM mail_links WHERE player_id IN"] {
            transaction.execute(sql!(start).then("(SELECT player_id").and(others.clone()).then(")")).await?;
        }
        transaction.execute(others.after(&["DELETE"])).await?;
        transaction
            .execute(sql!("DELETE FROM player_keys WHERE kind = $1 AND key = $2", VERIFIED, self.0.as_bytes()))
            .await?;
        self.verified().claim(transaction, player_id).await.map(drop)
    }

    fn verified(&self) -> Key {
        Key { kind: VERIFIED, text: self.0.clone() }
    }

    fn held(&self) -> Sql {
        let (first, end) = (self.0.as_bytes(), [self.0.as_bytes(), &[1]].concat());
        sql!("player_keys.kind = $1 AND key >= $2 AND key < $3", HELD, first, end)
    }
}

/// Changes a player's address from `old` to one that has been [checked](check). An empty one removes it.
pub async fn set(transaction: &mut Transaction, player_id: &str, old: &str, new: &str) -> Result<(), StoreError> {
    let Email(key) = Email::new(new);
    if key != Email::new(old).0 {
        let release = "DELETE FROM player_keys WHERE player_id = $1 AND kind || '' IN ($2, $3)";
        transaction.execute(sql!(release, player_id, HELD, VERIFIED)).await?;
        if !key.is_empty() {
            Key { kind: HELD, text: format!("{key}\0{player_id}") }.claim(transaction, player_id).await?;
        }
    }
    // A link vouches only for the exact address that it went to.
    if old != new {
        super::forget_links(transaction, player_id).await?;
    }
    transaction.execute(sql!("UPDATE players SET email = $1 WHERE id = $2", new, player_id)).await.map(drop)
}

pub fn check(text: &str) -> Result<&str, Error> {
    let email = text.trim();
    let plain = Options::default().without_display_text().without_domain_literal();
    let well_formed = email.len() <= LONGEST
        && !email.contains(char::is_control)
        && EmailAddress::parse_with_options(email, plain).is_ok();
    if email.is_empty() || well_formed {
        Ok(email)
    } else {
        Err(Error::invalid_field("email", "must be an address such as ada@example.org"))
    }
}
