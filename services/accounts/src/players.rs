//! Creating and reading players.

use std::collections::HashMap;

use tonic::Status;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::{Player, Session};
use turnhall_runtime::error::quoted;
use turnhall_runtime::{Reason, ids, wire};
use turnhall_store::sql;

use crate::Accounts;

impl Accounts {
    pub async fn new_guest(&self) -> Result<(Player, Session), Status> {
        let (id, now) = (ids::new_id(), self.clock.now());
        let name = format!("Guest {}", fastrand::u32(100_000..1_000_000));
        let mut transaction = self.parts.database.begin().await?;
        transaction
            .execute(sql!("INSERT INTO players (id, name, guest, create_time) VALUES ($1, $2, 1, $3)", &id, &name, now))
            .await?;
        let grant = self.open_session(&mut transaction, &id).await?;
        transaction.commit().await?;
        let player = Player { id, name, guest: true, ratings: Vec::new(), create_time: Some(wire::timestamp(now)) };
        Ok((player, self.sign(grant)?))
    }

    /// The names of those of the players who exist, by id.
    pub async fn names(&self, ids: &[String]) -> Result<HashMap<String, String>, Status> {
        Ok(self
            .parts
            .database
            .fetch(sql!("SELECT id, name FROM players WHERE id IN").list(ids))
            .await?
            .into_iter()
            .collect())
    }

    pub async fn player(&self, id: &str) -> Result<Player, Status> {
        let read = sql!("SELECT name, guest, create_time FROM players WHERE id = $1", id);
        let row = if ids::is_id(id) { self.parts.database.fetch_optional(read).await? } else { None };
        let (name, guest, create_time): (String, i64, i64) = row.ok_or_else(|| {
            Reason::PlayerNotFound.because(format!("There is no player {}. Check the id.", quoted(id)))
        })?;
        Ok(Player {
            id: id.to_owned(),
            name,
            guest: guest != 0,
            ratings: self.ratings_of(id).await?,
            create_time: Some(wire::timestamp(Moment(create_time))),
        })
    }
}
