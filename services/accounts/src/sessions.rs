//! Sessions: short-lived access tokens, and refresh tokens that rotate.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::{Player, Session};
use turnhall_runtime::auth::{Caller, Identity};
use turnhall_runtime::error::session_revoked;
use turnhall_runtime::{Reason, ids, wire};
use turnhall_store::{StoreError, Transaction, sql};

use crate::Accounts;
use crate::players::{Account, BANNED};
use crate::refresh_token::{self, hash};
use crate::revocations::Sessions;

/// A guest has no other way back in, so this is long.
const REFRESH_TOKEN_TTL: Duration = Duration::from_secs(180 * 24 * 60 * 60);

/// A stored refresh token, to be handed out once its transaction has committed.
pub struct Grant {
    player_id: String,
    session_id: String,
    refresh_token: String,
}

impl Accounts {
    pub async fn open_session(&self, transaction: &mut Transaction, player_id: &str) -> Result<Grant, Status> {
        let (id, now) = (ids::new_id(), self.clock.now());
        let insert = "INSERT INTO sessions (id, player_id, create_time, expire_time) VALUES ($1, $2, $3, $4)";
        transaction.execute(sql!(insert, &id, player_id, now, now + REFRESH_TOKEN_TTL)).await?;
        self.grant(transaction, player_id.to_owned(), id, &[], now).await
    }

    /// Locks the caller's account. Gateways hear of a revocation a moment late, so this checks the session itself.
    pub async fn lock_caller(&self, transaction: &mut Transaction, caller: &Caller) -> Result<Account, Status> {
        let identity = caller.identity()?;
        lock_session(transaction, &identity.player_id, &identity.session_id).await
    }

    /// A token may be used again until shortly after its successor is: a reply can be lost, and two tabs can refresh
    /// together. Later than that, two parties have the token, and one of them is a thief.
    pub async fn refresh(&self, refresh_token: &str) -> Result<(Player, Session), Status> {
        let (hash, now) = (hash(refresh_token), self.clock.now());
        let read = "SELECT session_id, player_id, predecessor, retire_time FROM refresh_tokens JOIN sessions ON id = session_id \
                    WHERE hash = $1 AND refresh_tokens.expire_time > $2";
        let read = sql!(read, &*hash, now);
        let mut row = self.parts.database.fetch_optional(read.clone()).await?;
        if row.is_none() && self.take_back(refresh_token).await? {
            row = self.parts.database.fetch_optional(read).await?;
        }
        let (session_id, player_id, predecessor, retired): (String, String, Vec<u8>, Option<i64>) =
            row.ok_or_else(|| {
                Reason::TokenInvalid.because("This refresh token is unknown or has expired. Sign in again.")
            })?;

        let mut transaction = self.parts.database.begin().await?;
        lock_session(&mut transaction, &player_id, &session_id).await?;
        if retired.is_some_and(|time| Moment(time) <= now) {
            self.revoke(&mut transaction, &player_id, Sessions::Only(&session_id)).await?;
            transaction.commit().await?;
            return Err(session_revoked());
        }
        transaction
            .execute(sql!("UPDATE sessions SET expire_time = $1 WHERE id = $2", now + REFRESH_TOKEN_TTL, &session_id))
            .await?;
        let retire = "UPDATE refresh_tokens SET retire_time = $1 WHERE hash = $2 AND retire_time IS NULL";
        transaction.execute(sql!(retire, now + self.parts.refresh_grace, predecessor)).await?;
        let grant = self.grant(&mut transaction, player_id, session_id, &hash, now).await?;
        transaction.commit().await?;
        self.hand_out(grant).await
    }

    /// Stores a token that a restore has lost: one that is newer than all that its session has. The session's next
    /// refresh ends that for the others. Returns whether it is one of this server's at all.
    async fn take_back(&self, token: &str) -> Result<bool, StoreError> {
        let Some((session_id, issued)) = refresh_token::origin(&self.parts.refresh_key, token) else {
            return Ok(false);
        };
        let insert = "INSERT INTO refresh_tokens (hash, session_id, predecessor, expire_time) \
                      SELECT $1, id, $2, $3 FROM sessions WHERE id = $4 AND expire_time < $3 ON CONFLICT DO NOTHING";
        let insert = sql!(insert, hash(token), Vec::new(), issued + REFRESH_TOKEN_TTL, session_id);
        self.parts.database.execute(insert).await.map(|_| true)
    }

    async fn grant(
        &self,
        transaction: &mut Transaction,
        player_id: String,
        session_id: String,
        predecessor: &[u8],
        now: Moment,
    ) -> Result<Grant, Status> {
        let refresh_token = refresh_token::issue(&self.parts.refresh_key, &session_id, now)?;
        let insert = "INSERT INTO refresh_tokens (hash, session_id, predecessor, expire_time) VALUES ($1, $2, $3, $4)";
        transaction
            .execute(sql!(insert, hash(&refresh_token), &session_id, predecessor, now + REFRESH_TOKEN_TTL))
            .await?;
        transaction.execute(sql!("UPDATE players SET sign_in_time = $1 WHERE id = $2", now, &player_id)).await?;
        Ok(Grant { player_id, session_id, refresh_token })
    }

    pub async fn hand_out(
        &self,
        Grant { player_id, session_id, refresh_token }: Grant,
    ) -> Result<(Player, Session), Status> {
        // A JWT counts in seconds.
        let expire_time = Moment((self.clock.now() + self.parts.access_token_ttl).0.saturating_add(999) / 1000 * 1000);
        let player = self.player(&player_id, Some(&player_id)).await?;
        let access_token = self.parts.signer.sign(Identity { player_id, session_id, expire_time })?;
        Ok((player, Session { access_token, refresh_token, expire_time: Some(wire::timestamp(expire_time)) }))
    }

    pub async fn forget_expired_sessions(&self) -> Result<(), StoreError> {
        let expired = sql!("expire_time <= $1", self.clock.now());
        self.parts.database.purge("refresh_tokens", "hash", expired.clone()).await?;
        self.parts.database.purge("sessions", "id", expired).await
    }
}

async fn lock_session(transaction: &mut Transaction, player_id: &str, session_id: &str) -> Result<Account, Status> {
    let account = match Account::lock(transaction, player_id).await {
        Ok(account) if account.state == BANNED => return Err(banned()),
        Err(status) if Reason::of(&status) == Some(Reason::PlayerNotFound) => return Err(session_revoked()),
        account => account?,
    };
    let live = sql!("SELECT id FROM sessions WHERE id = $1 AND revoke_time IS NULL", session_id);
    transaction.fetch_optional::<(String,)>(live).await?.map(|_| account).ok_or_else(session_revoked)
}

pub fn banned() -> Status {
    Reason::PlayerBanned.because("This player has been banned. Ask the server's operator.")
}
