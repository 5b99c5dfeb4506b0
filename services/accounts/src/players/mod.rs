//! Players' own rows: creating, locking, reading and erasing them.

pub mod emails;
mod former;
pub mod keys;
pub mod names;
pub mod sanctions;
mod search;

use std::collections::HashMap;

use turnhall_domain::metadata::{Edit, Metadata};
use turnhall_domain::time::Moment;
use turnhall_proto::v1::{FeedPlayer, Player};
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, StoreError, Transaction, row, sql};

pub use self::former::FormerPlayers;
pub use self::search::Search;
use crate::error::Error;

pub const GUEST: &str = "guest";
pub const REGISTERED: &str = "registered";
pub const EXTERNAL: &str = "external";

pub const ACTIVE: &str = "active";
pub const BANNED: &str = "banned";
pub const DELETED: &str = "deleted";

/// The fields that decide what may be done with an account.
pub struct Account {
    pub kind: String,
    pub state: String,
    pub password_hash: String,
    pub email: String,
}

/// The external id of a row of `players`. The `||` keeps SQLite from looking through every external id.
const EXTERNAL_ID: &str = "(SELECT key FROM player_keys WHERE player_id = players.id AND kind || '' = 'external')";
/// Follows the columns of `players` in a read of profiles.
const STANDING: &str = ", (SELECT COUNT(*) FROM player_keys WHERE player_id = players.id AND kind || '' = 'verified-email'), \
    role, mute.reason, mute.end_time, ban.reason, ban.end_time FROM players LEFT JOIN roles ON roles.player_id = id \
    LEFT JOIN sanctions AS mute ON mute.player_id = id AND mute.sanction = 'mute' \
    LEFT JOIN sanctions AS ban ON ban.player_id = id AND ban.sanction = 'ban'";
const READ_ACCOUNT: &str = "SELECT kind, state, password_hash, email FROM players WHERE id = $1 AND state <> 'deleted'";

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

    pub async fn unless_banned(self, transaction: &mut Transaction, id: &str) -> Result<Self, Error> {
        match self.state == BANNED {
            true => Err(Error::Banned(sanctions::Kind::Ban.read(transaction, id).await?.unwrap_or_default())),
            false => Ok(self),
        }
    }

    fn from_row((kind, state, password_hash, email): (String, String, String, String)) -> Self {
        Self { kind, state, password_hash, email }
    }
}

/// Who a player is shown to.
#[derive(Clone, Copy)]
pub enum Viewer<'a> {
    Player(Option<&'a str>),
    Admin,
}

/// A player without their ratings, and with fields that are not for everyone.
pub struct Profile(Player);

impl Profile {
    pub fn seen_by(&self, viewer: Viewer) -> Player {
        let mut player = self.0.clone();
        if !matches!(viewer, Viewer::Player(Some(id)) if id == player.id) {
            (player.email, player.email_verified) = Default::default();
            if !matches!(viewer, Viewer::Admin) {
                (player.role, player.mute, player.ban) = Default::default();
            }
        }
        if !matches!(viewer, Viewer::Admin) {
            player.external_id.clear();
        }
        player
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

    /// Those of the players who exist, by id.
    pub async fn read_all(&self, ids: impl Iterator<Item = &str>) -> Result<HashMap<String, Profile>, Error> {
        type Row = (
            String,
            String,
            String,
            String,
            String,
            i64,
            i64,
            String,
            Option<Vec<u8>>,
            i64,
            Option<String>,
            Option<String>,
            Option<i64>,
            Option<String>,
            Option<i64>,
        );
        let Some(ids) = self.database.rows(ids.filter(|id| ids::is_id(id)).map(|id| row![id])) else {
            return Ok(HashMap::new());
        };
        let read = sql!("SELECT id, name, kind, state, email, create_time, sign_in_time, metadata,").then(EXTERNAL_ID);
        let read =
            read.then(STANDING).then("WHERE state <> 'deleted' AND id IN (SELECT column1 FROM").and(ids).then(")");
        let profile = |row: Row| {
            let (mute, ban) = (row.11.zip(row.12), row.13.zip(row.14));
            let (id, name, kind, state, email, create_time, sign_in_time, metadata, external_id, verified, role, ..) =
                row;
            let metadata = read_metadata(&metadata)?;
            let player = Player {
                id: id.clone(),
                name,
                guest: kind == GUEST,
                ratings: Vec::new(),
                create_time: Some(wire::timestamp(Moment(create_time))),
                last_sign_in_time: Some(wire::timestamp(Moment(sign_in_time))),
                email,
                email_verified: verified > 0,
                role: role.unwrap_or_default(),
                mute: mute.map(sanctions::from_row),
                ban: (state == BANNED).then(|| ban.map(sanctions::from_row).unwrap_or_default()),
                banned: state == BANNED,
                metadata: metadata.own(),
                trusted_metadata: metadata.trusted(),
                external_id: read_external_id(external_id),
            };
            Ok((id, Profile(player)))
        };
        self.database.fetch(read).await?.into_iter().map(profile).collect()
    }

    /// Players as the feed shows them. It reads fewer columns than [`Self::read_all`], since the feed calls it often.
    pub async fn in_events(&self, ids: impl Iterator<Item = &str>) -> Result<HashMap<String, FeedPlayer>, Error> {
        let Some(ids) = self.database.rows(ids.filter(|id| ids::is_id(id)).map(|id| row![id])) else {
            return Ok(HashMap::new());
        };
        let read = sql!("SELECT id, name, metadata,").then(EXTERNAL_ID);
        let read = read.then("FROM players WHERE state <> 'deleted' AND id IN (SELECT column1 FROM").and(ids).then(")");
        let player = |(id, name, metadata, external_id): (String, String, String, Option<Vec<u8>>)| {
            let (both, external_id) = (read_metadata(&metadata)?, read_external_id(external_id));
            Ok((
                id.clone(),
                FeedPlayer { id, external_id, name, metadata: both.own(), trusted_metadata: both.trusted() },
            ))
        };
        self.database.fetch(read).await?.into_iter().map(player).collect()
    }

    /// The external ids of those of the players who have one, by id.
    pub async fn external_ids(&self, ids: &[String]) -> Result<HashMap<String, String>, Error> {
        let players = self.in_events(ids.iter().map(String::as_str)).await?.into_iter();
        Ok(players.map(|(id, player)| (id, player.external_id)).filter(|(_, it)| !it.is_empty()).collect())
    }

    /// The names of those of the players who exist, by id.
    pub async fn names(&self, ids: &[String]) -> Result<HashMap<String, String>, Error> {
        let read = sql!("SELECT id, name FROM players WHERE state <> 'deleted' AND id IN").list(ids);
        Ok(self.database.fetch(read).await?.into_iter().collect())
    }
}

pub async fn set_password(transaction: &mut Transaction, id: &str, hash: String) -> Result<(), StoreError> {
    transaction.execute(sql!("UPDATE players SET password_hash = $1 WHERE id = $2", hash, id)).await.map(drop)
}

/// Voids the links that have been mailed to a player.
pub async fn forget_links(transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
    transaction.execute(sql!("DELETE FROM mail_links WHERE player_id = $1", id)).await.map(drop)
}

/// Changes the metadata of a player whose row is locked.
pub async fn edit_metadata(transaction: &mut Transaction, id: &str, edit: Edit) -> Result<(), Error> {
    if edit.is_empty() {
        return Ok(());
    }
    let stored = transaction.fetch_optional(sql!("SELECT metadata FROM players WHERE id = $1", id)).await?;
    let (stored,): (String,) = stored.unwrap_or_default();
    let json = serde_json::to_string(&read_metadata(&stored)?.edited(edit)?).map_err(Error::internal)?;
    transaction.execute(sql!("UPDATE players SET metadata = $1 WHERE id = $2", json, id)).await?;
    Ok(())
}

fn read_metadata(stored: &str) -> Result<Metadata, Error> {
    if stored.is_empty() { Ok(Metadata::default()) } else { serde_json::from_str(stored).map_err(Error::internal) }
}

fn read_external_id(key: Option<Vec<u8>>) -> String {
    String::from_utf8_lossy(&key.unwrap_or_default()).into_owned()
}

/// Removes everything personal from a player's row, and frees their name, email and external id. Returns that id.
pub async fn erase(transaction: &mut Transaction, id: &str) -> Result<String, StoreError> {
    let read = sql!("SELECT").then(EXTERNAL_ID).then("FROM players WHERE id =").value(id);
    let (external_id,) = transaction.fetch_optional(read).await?.unwrap_or_default();
    let blank = "UPDATE players SET name = $1, email = '', password_hash = '', metadata = '', create_time = 0, \
                 sign_in_time = 0 WHERE id = $2";
    transaction.execute(sql!(blank, names::DELETED, id)).await?;
    for table in ["player_keys", "roles", "blocks", "mail_links"] {
        transaction.execute(sql!("DELETE FROM").then(table).then("WHERE player_id =").value(id)).await?;
    }
    Ok(read_external_id(external_id))
}
