//! Muting and banning players, and lifting both when their time is up.

use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::v1::{Player, Sanction};
use turnhall_runtime::{Clock, wire};
use turnhall_store::{Database, Transaction, sql};

use crate::changes::Changes;
use crate::error::Error;
use crate::players::sanctions::{self, Kind};
use crate::players::{Account, DELETED, names};
use crate::removals::Removals;
use crate::requests::{RequestKey, Requests};

/// The reason is sent in error headers, which have little room.
const LONGEST_REASON: usize = 200;
const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);
const LIFTED_AT_ONCE: usize = 100;

pub struct Sanctions {
    pub database: Database,
    pub clock: Clock,
    pub requests: Requests,
    pub removals: Arc<Removals>,
    pub changes: Arc<Changes>,
}

impl Sanctions {
    /// Reads a request for a sanction that begins now.
    pub fn read(&self, reason: String, duration: Option<prost_types::Duration>) -> Result<Sanction, Error> {
        Error::check_line("reason", &reason, LONGEST_REASON)?;
        let end = |duration| match Duration::try_from(duration) {
            Ok(duration) if !duration.is_zero() && duration <= LONGEST => {
                Ok(wire::timestamp(self.clock.now() + duration))
            }
            _ => Err(Error::invalid_field(
                "duration",
                "must be above zero and within 100 years. Leave it out for no end",
            )),
        };
        Ok(Sanction { reason, end_time: duration.map(end).transpose()? })
    }

    /// Imposes or replaces a sanction, or lifts it if `it` is `None`. The player may have been deleted.
    pub async fn set(
        &self,
        id: &str,
        kind: Kind,
        it: Option<Sanction>,
        request: Option<RequestKey>,
    ) -> Result<(), Error> {
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        let is_deleted = lock(&mut transaction, id).await?;
        self.commit(transaction, id, is_deleted, kind, it).await
    }

    /// All that staff can be shown of a deleted player.
    pub async fn of_deleted(&self, id: &str) -> Result<Player, Error> {
        let read = sql!("SELECT sanction, reason, end_time FROM sanctions WHERE player_id = $1", id);
        let rows: Vec<(String, String, i64)> = self.database.fetch(read).await?;
        let of = |kind: Kind| {
            rows.iter().find(|row| row.0 == kind.name()).map(|row| sanctions::from_row((row.1.clone(), row.2)))
        };
        let (id, name, ban) = (id.to_owned(), names::DELETED.to_owned(), of(Kind::Ban));
        Ok(Player { id, name, banned: ban.is_some(), ban, mute: of(Kind::Mute), ..Default::default() })
    }

    pub async fn lift_ended(self: Arc<Self>) -> Result<(), Error> {
        let ended = sql!("SELECT player_id, sanction FROM sanctions WHERE end_time <= $1", self.clock.now());
        for (id, name) in
            self.database.fetch::<(String, String)>(ended.clone().then("LIMIT").value(LIFTED_AT_ONCE)).await?
        {
            let mut transaction = self.database.begin().await?;
            let is_deleted = lock(&mut transaction, &id).await?;
            // Asked again under the lock, since it may just have been prolonged.
            let still = ended.clone().and(sql!("AND player_id = $1 AND sanction = $2", &id, &name));
            if transaction.fetch_optional::<(String, String)>(still).await?.is_some() {
                let kind = if name == Kind::Ban.name() { Kind::Ban } else { Kind::Mute };
                self.commit(transaction, &id, is_deleted, kind, None).await?;
            }
        }
        Ok(())
    }

    async fn commit(
        &self,
        mut transaction: Transaction,
        id: &str,
        is_deleted: bool,
        kind: Kind,
        it: Option<Sanction>,
    ) -> Result<(), Error> {
        kind.write(&mut transaction, id, it.as_ref()).await?;
        let changed = Changes::record(&mut transaction, vec![id.to_owned()]).await?;
        match (kind, it) {
            (Kind::Ban, Some(_)) if !is_deleted => self.removals.ban(transaction, id).await?,
            (Kind::Ban, None) if !is_deleted => self.removals.unban(transaction, id).await?,
            _ => transaction.commit().await?,
        }
        self.changes.announce(changed);
        self.changes.announce_restrictions(id);
        Ok(())
    }
}

/// Returns whether the player has been deleted.
async fn lock(transaction: &mut Transaction, id: &str) -> Result<bool, Error> {
    let state = Account::lock_all(transaction, [id.to_owned()].iter()).await?.remove(id);
    state.map(|state| state == DELETED).ok_or_else(|| Error::PlayerNotFound(id.to_owned()))
}
