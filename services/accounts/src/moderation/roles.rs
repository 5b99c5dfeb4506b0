//! Who is a moderator or an admin.

use turnhall_runtime::auth::{Actor, Role};
use turnhall_store::{Database, StoreError, sql};

use crate::changes::Changes;
use crate::error::Error;
use crate::players::{Account, GUEST};
use crate::requests::{RequestKey, Requests};

const MOST_LISTED: usize = 1000;

#[derive(Clone)]
pub struct Roles {
    pub database: Database,
    pub requests: Requests,
    pub changes: std::sync::Arc<Changes>,
}

impl Roles {
    /// The caller's role, or empty if their session has been revoked, as by a ban or a deletion.
    pub async fn of_caller(&self, player_id: &str, session_id: &str) -> Result<String, StoreError> {
        let read = "SELECT role FROM roles JOIN sessions ON sessions.player_id = roles.player_id \
                    WHERE roles.player_id = $1 AND id = $2 AND revoke_time IS NULL";
        Ok(self
            .database
            .fetch_optional(sql!(read, player_id, session_id))
            .await?
            .map(|(role,)| role)
            .unwrap_or_default())
    }

    pub async fn of(&self, id: &str) -> Result<String, StoreError> {
        let role = self.database.fetch_optional(sql!("SELECT role FROM roles WHERE player_id = $1", id)).await?;
        Ok(role.map(|(role,)| role).unwrap_or_default())
    }

    /// Refuses a moderator who acts on other staff. Otherwise one could lock out all the rest.
    pub async fn check_may_act_on(&self, actor: &Actor, id: &str) -> Result<(), Error> {
        if actor.moderator().is_some() && !self.of(id).await?.is_empty() { Err(Error::StaffProtected) } else { Ok(()) }
    }

    pub async fn set(&self, id: &str, role: &str, request: Option<RequestKey>) -> Result<(), Error> {
        if !role.is_empty() && Role::named(role).is_none() {
            return Err(Error::invalid_field("role", "must be moderator, admin or empty"));
        }
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        if Account::lock(&mut transaction, id).await?.kind == GUEST && !role.is_empty() {
            return Err(Error::NotRegistered);
        }
        transaction.execute(sql!("DELETE FROM roles WHERE player_id = $1", id)).await?;
        if !role.is_empty() {
            transaction.execute(sql!("INSERT INTO roles (player_id, role) VALUES ($1, $2)", id, role)).await?;
        }
        let changed = Changes::record(&mut transaction, vec![id.to_owned()]).await?;
        transaction.commit().await?;
        self.changes.announce(changed);
        Ok(())
    }

    pub async fn staff(&self) -> Result<Vec<String>, Error> {
        let read = sql!("SELECT player_id FROM roles ORDER BY player_id LIMIT $1", MOST_LISTED);
        Ok(self.database.fetch(read).await?.into_iter().map(|(id,)| id).collect())
    }
}
