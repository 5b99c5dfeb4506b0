//! Players' own rows: creating, locking, reading, finding and erasing them.

pub mod keys;
pub mod names;

use std::collections::HashMap;

use turnhall_domain::time::Moment;
use turnhall_proto::v1::Player;
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, StoreError, Transaction, row, sql};

use self::keys::Key;
use crate::error::Error;

pub const GUEST: &str = "guest";
pub const REGISTERED: &str = "registered";
pub const EXTERNAL: &str = "external";

pub const ACTIVE: &str = "active";
pub const BANNED: &str = "banned";
pub const DELETED: &str = "deleted";

/// What decides what may be done with an account.
pub struct Account {
    pub kind: String,
    pub state: String,
    pub password_hash: String,
}

/// Sorts after every byte of UTF-8.
const PAST_ANY_TEXT: u8 = 0xFF;
const READ_ACCOUNT: &str = "SELECT kind, state, password_hash FROM players WHERE id = $1 AND state <> 'deleted'";

impl Account {
    /// Locks a player's row. Every write to what a player owns does this first, so those writes cannot deadlock.
    pub async fn lock(transaction: &mut Transaction, id: &str) -> Result<Self, Error> {
        let row = if ids::is_id(id) { transaction.fetch_locking(sql!(READ_ACCOUNT, id)).await?.pop() } else { None };
        row.map(Self::from_row).ok_or_else(|| Error::PlayerNotFound(id.to_owned()))
    }

    /// Locks many, in the order of their ids. Returns the state of each that exists.
    pub async fn lock_all(
        transaction: &mut Transaction,
        ids: impl Iterator<Item = &String>,
    ) -> Result<HashMap<String, String>, StoreError> {
        let read =
            sql!("SELECT id, state FROM players WHERE id IN").list(ids.collect::<std::collections::BTreeSet<_>>());
        Ok(transaction.fetch_locking(read.then("ORDER BY id")).await?.into_iter().collect())
    }

    fn from_row((kind, state, password_hash): (String, String, String)) -> Self {
        Self { kind, state, password_hash }
    }
}

#[derive(Clone)]
pub struct Players {
    pub database: Database,
    pub clock: Clock,
}

impl Players {
    pub async fn account(&self, id: &str) -> Result<Option<Account>, StoreError> {
        Ok(self.database.fetch_optional(sql!(READ_ACCOUNT, id)).await?.map(Account::from_row))
    }

    /// Creates a player with a generated name, which need not be unique.
    pub async fn insert(&self, transaction: &mut Transaction, id: &str, kind: &str) -> Result<(), StoreError> {
        let name = format!("{} {}", names::GENERATED[usize::from(kind != GUEST)], fastrand::u32(100_000..1_000_000));
        let now = self.clock.now();
        let insert =
            sql!("INSERT INTO players (id, name, kind, state, email, password_hash, create_time, sign_in_time)");
        transaction.execute(insert.rows([row![id, name, kind, ACTIVE, "", "", now, now]])).await.map(drop)
    }

    /// A player as `viewer` may see them, without their ratings.
    pub async fn read(&self, id: &str, viewer: Option<&str>) -> Result<Player, Error> {
        let read = "SELECT name, kind, state, email, create_time, sign_in_time FROM players WHERE id = $1 AND state <> 'deleted'";
        let row = if ids::is_id(id) { self.database.fetch_optional(sql!(read, id)).await? } else { None };
        let (name, kind, state, email, create_time, sign_in_time): (String, String, String, String, i64, i64) =
            row.ok_or_else(|| Error::PlayerNotFound(id.to_owned()))?;
        Ok(Player {
            id: id.to_owned(),
            name,
            guest: kind == GUEST,
            ratings: Vec::new(),
            create_time: Some(wire::timestamp(Moment(create_time))),
            last_sign_in_time: Some(wire::timestamp(Moment(sign_in_time))),
            email: if viewer == Some(id) { email } else { String::new() },
            banned: state == BANNED,
        })
    }

    /// The names of those of the players who exist, by id.
    pub async fn names(&self, ids: &[String]) -> Result<HashMap<String, String>, Error> {
        let read = sql!("SELECT id, name FROM players WHERE state <> 'deleted' AND id IN").list(ids);
        Ok(self.database.fetch(read).await?.into_iter().collect())
    }

    /// Finds the players whose id, email or external id is `query`, and then those whose name starts with it.
    /// Returns the ids of at most `limit`, after the first `skipped`.
    pub async fn search(&self, query: &str, skipped: usize, limit: usize) -> Result<Vec<String>, Error> {
        let (exact, prefix) = (self.exact_matches(query).await?, Key::name(query));
        // A query with no visible characters would match every name.
        if prefix.bytes().is_empty() && exact.is_empty() {
            return Err(Error::invalid_field(
                "query",
                "must be an id, an email, an external id or the start of a name",
            ));
        }
        let named =
            "SELECT player_id FROM player_keys WHERE kind = 'name' AND key >= $1 AND key < $2 ORDER BY key LIMIT $3";
        let past_prefix = [prefix.bytes(), &[PAST_ANY_TEXT]].concat();
        let named: Vec<(String,)> =
            self.database.fetch(sql!(named, prefix.bytes(), past_prefix, skipped + limit + exact.len())).await?;
        let named = named.into_iter().map(|(id,)| id).filter(|id| !exact.contains(id));
        Ok(exact.iter().cloned().chain(named).skip(skipped).take(limit).collect())
    }

    async fn exact_matches(&self, query: &str) -> Result<Vec<String>, StoreError> {
        let mut ids = Vec::new();
        if ids::is_id(query) && self.account(query).await?.is_some() {
            ids.push(query.to_owned());
        }
        for key in [Key::email(query), Key::external(query)] {
            let owner = key.owner(&self.database).await?;
            ids.extend(owner.filter(|owner| !ids.contains(owner)));
        }
        Ok(ids)
    }
}

pub async fn set_password(transaction: &mut Transaction, id: &str, hash: String) -> Result<(), StoreError> {
    transaction.execute(sql!("UPDATE players SET password_hash = $1 WHERE id = $2", hash, id)).await.map(drop)
}

/// Removes everything personal from a player's row, and frees their name, email and external id.
pub async fn erase(transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
    let blank =
        "UPDATE players SET name = $1, email = '', password_hash = '', create_time = 0, sign_in_time = 0 WHERE id = $2";
    transaction.execute(sql!(blank, names::DELETED, id)).await?;
    transaction.execute(sql!("DELETE FROM player_keys WHERE player_id = $1", id)).await.map(drop)
}
