//! Creating, locking and reading players.

use std::collections::HashMap;

use tonic::Status;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::Player;
use turnhall_runtime::error::quoted;
use turnhall_runtime::{Reason, ids, wire};
use turnhall_store::{StoreError, Transaction, row, sql};

use crate::{Accounts, names};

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

const READ_ACCOUNT: &str = "SELECT kind, state, password_hash FROM players WHERE id = $1 AND state <> 'deleted'";

impl Account {
    /// Locks a player's row. Every write to what a player owns does this first, so those writes cannot deadlock.
    pub async fn lock(transaction: &mut Transaction, id: &str) -> Result<Self, Status> {
        let row = if ids::is_id(id) { transaction.fetch_locking(sql!(READ_ACCOUNT, id)).await?.pop() } else { None };
        row.map(Self::from_row).ok_or_else(|| not_found(id))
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

impl Accounts {
    pub async fn account(&self, id: &str) -> Result<Option<Account>, StoreError> {
        Ok(self.parts.database.fetch_optional(sql!(READ_ACCOUNT, id)).await?.map(Account::from_row))
    }

    /// Creates a player with a generated name, which need not be unique.
    pub async fn insert_player(&self, transaction: &mut Transaction, id: &str, kind: &str) -> Result<(), StoreError> {
        let name = format!("{} {}", names::GENERATED[usize::from(kind != GUEST)], fastrand::u32(100_000..1_000_000));
        let now = self.clock.now();
        let insert =
            sql!("INSERT INTO players (id, name, kind, state, email, password_hash, create_time, sign_in_time)");
        transaction.execute(insert.rows([row![id, name, kind, ACTIVE, "", "", now, now]])).await.map(drop)
    }

    /// A player as `viewer` may see them.
    pub async fn player(&self, id: &str, viewer: Option<&str>) -> Result<Player, Status> {
        let read = "SELECT name, kind, state, email, create_time, sign_in_time FROM players WHERE id = $1 AND state <> 'deleted'";
        let row = if ids::is_id(id) { self.parts.database.fetch_optional(sql!(read, id)).await? } else { None };
        let (name, kind, state, email, create_time, sign_in_time): (String, String, String, String, i64, i64) =
            row.ok_or_else(|| not_found(id))?;
        Ok(Player {
            id: id.to_owned(),
            name,
            guest: kind == GUEST,
            ratings: self.ratings_of(id).await?,
            create_time: Some(wire::timestamp(Moment(create_time))),
            last_sign_in_time: Some(wire::timestamp(Moment(sign_in_time))),
            email: if viewer == Some(id) { email } else { String::new() },
            banned: state == BANNED,
        })
    }

    /// The names of those of the players who exist, by id.
    pub async fn names(&self, ids: &[String]) -> Result<HashMap<String, String>, Status> {
        let read = sql!("SELECT id, name FROM players WHERE state <> 'deleted' AND id IN").list(ids);
        Ok(self.parts.database.fetch(read).await?.into_iter().collect())
    }
}

pub fn not_found(id: &str) -> Status {
    Reason::PlayerNotFound.because(format!("There is no player {}. Check the id.", quoted(id)))
}
