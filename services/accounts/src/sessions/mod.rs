//! Sessions: short-lived access tokens, and refresh tokens that rotate.

mod refresh_token;
mod revocations;

use std::time::Duration;

pub use revocations::{Revocations, Which};
use turnhall_domain::time::Moment;
use turnhall_proto::v1::Session;
use turnhall_runtime::auth::{Identity, Secret, Signer};
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, StoreError, Transaction, sql};

pub use self::refresh_token::hash;
use crate::error::Error;
use crate::players::Account;

/// A guest has no other way back in, so this is long.
const REFRESH_TOKEN_TTL: Duration = Duration::from_secs(180 * 24 * 60 * 60);
/// An account without a password confirms a change by having signed in within this time.
const NEW_FOR: Duration = Duration::from_secs(10 * 60);

pub struct Sessions {
    pub database: Database,
    pub clock: Clock,
    pub revocations: Revocations,
    pub signer: Signer,
    /// Seals refresh tokens.
    pub refresh_key: Secret,
    pub access_token_ttl: Duration,
    /// How long a refresh token stays good after its successor's first use.
    pub refresh_grace: Duration,
}

/// A player, and the tokens that they have just been given.
#[derive(Debug)]
pub struct SignedIn {
    pub player_id: String,
    pub session: Session,
}

/// A stored refresh token, to be handed out once its transaction has committed.
struct Grant {
    player_id: String,
    session_id: String,
    refresh_token: String,
}

impl Sessions {
    /// Opens a session for a player, and commits the transaction.
    pub async fn open(&self, mut transaction: Transaction, player_id: &str) -> Result<SignedIn, Error> {
        let (id, now) = (ids::new_id(), self.clock.now());
        let insert = "INSERT INTO sessions (id, player_id, create_time, expire_time) VALUES ($1, $2, $3, $4)";
        transaction.execute(sql!(insert, &id, player_id, now, now + REFRESH_TOKEN_TTL)).await?;
        let grant = self.grant(&mut transaction, player_id.to_owned(), id, &[], now).await?;
        transaction.commit().await?;
        self.hand_out(grant)
    }

    pub async fn logout(&self, caller: &Identity, all_devices: bool) -> Result<(), Error> {
        let mut transaction = self.database.begin().await?;
        lock_caller(&mut transaction, caller).await?;
        let which = if all_devices { Which::All } else { Which::Only(&caller.session_id) };
        self.revocations.revoke(&mut transaction, &caller.player_id, which).await?;
        Ok(transaction.commit().await?)
    }

    /// A token may be used again until shortly after its successor is: a reply can be lost, and two tabs can refresh
    /// together. Any later use means that the token was stolen, so it revokes the session.
    pub async fn refresh(&self, refresh_token: &str) -> Result<SignedIn, Error> {
        let (hash, now) = (hash(refresh_token), self.clock.now());
        let read = "SELECT session_id, player_id, predecessor, retire_time FROM refresh_tokens JOIN sessions ON id = session_id \
                    WHERE hash = $1 AND refresh_tokens.expire_time > $2";
        let read = sql!(read, &*hash, now);
        let mut row = self.database.fetch_optional(read.clone()).await?;
        if row.is_none() && self.recover_lost_token(refresh_token).await? {
            row = self.database.fetch_optional(read).await?;
        }
        let (session_id, player_id, predecessor, retired): (String, String, Vec<u8>, Option<i64>) =
            row.ok_or(Error::UnknownRefreshToken)?;

        let mut transaction = self.database.begin().await?;
        lock_session(&mut transaction, &player_id, &session_id).await?;
        if retired.is_some_and(|time| Moment(time) <= now) {
            self.revocations.revoke(&mut transaction, &player_id, Which::Only(&session_id)).await?;
            transaction.commit().await?;
            return Err(Error::SessionRevoked);
        }
        transaction
            .execute(sql!("UPDATE sessions SET expire_time = $1 WHERE id = $2", now + REFRESH_TOKEN_TTL, &session_id))
            .await?;
        let retire = "UPDATE refresh_tokens SET retire_time = $1 WHERE hash = $2 AND retire_time IS NULL";
        transaction.execute(sql!(retire, now + self.refresh_grace, predecessor)).await?;
        let grant = self.grant(&mut transaction, player_id, session_id, &hash, now).await?;
        transaction.commit().await?;
        self.hand_out(grant)
    }

    /// Stores a token that was lost when the database was restored, provided that it is newer than every token that
    /// its session has. Returns whether this server issued the token.
    async fn recover_lost_token(&self, token: &str) -> Result<bool, StoreError> {
        let Some((session_id, issued)) = refresh_token::origin(&self.refresh_key, token) else {
            return Ok(false);
        };
        let insert = "INSERT INTO refresh_tokens (hash, session_id, predecessor, expire_time) \
                      SELECT $1, id, $2, $3 FROM sessions WHERE id = $4 AND expire_time < $3 ON CONFLICT DO NOTHING";
        let insert = sql!(insert, hash(token), Vec::new(), issued + REFRESH_TOKEN_TTL, session_id);
        self.database.execute(insert).await.map(|_| true)
    }

    async fn grant(
        &self,
        transaction: &mut Transaction,
        player_id: String,
        session_id: String,
        predecessor: &[u8],
        now: Moment,
    ) -> Result<Grant, Error> {
        let refresh_token = refresh_token::issue(&self.refresh_key, &session_id, now)?;
        let insert = "INSERT INTO refresh_tokens (hash, session_id, predecessor, expire_time) VALUES ($1, $2, $3, $4)";
        transaction
            .execute(sql!(insert, hash(&refresh_token), &session_id, predecessor, now + REFRESH_TOKEN_TTL))
            .await?;
        transaction.execute(sql!("UPDATE players SET sign_in_time = $1 WHERE id = $2", now, &player_id)).await?;
        Ok(Grant { player_id, session_id, refresh_token })
    }

    fn hand_out(&self, Grant { player_id, session_id, refresh_token }: Grant) -> Result<SignedIn, Error> {
        // A JWT counts in seconds.
        let expire_time = Moment((self.clock.now() + self.access_token_ttl).0.saturating_add(999) / 1000 * 1000);
        let identity = Identity { player_id: player_id.clone(), session_id, expire_time };
        let access_token = self.signer.sign(identity).map_err(|_| Error::internal("an access token was not signed"))?;
        let session = Session { access_token, refresh_token, expire_time: Some(wire::timestamp(expire_time)) };
        Ok(SignedIn { player_id, session })
    }

    /// Whether the caller has only just signed in. A refresh does not count.
    pub async fn is_new(&self, caller: &Identity) -> Result<bool, StoreError> {
        let read = "SELECT id FROM sessions WHERE id = $1 AND create_time >= $2";
        let read = sql!(read, &caller.session_id, self.clock.now() - NEW_FOR);
        Ok(self.database.fetch_optional::<(String,)>(read).await?.is_some())
    }

    /// When the player's latest sessions began.
    pub async fn start_times(&self, player_id: &str) -> Result<Vec<prost_types::Timestamp>, Error> {
        let read = sql!(
            "SELECT create_time FROM sessions WHERE player_id = $1 ORDER BY create_time DESC LIMIT 10000",
            player_id
        );
        Ok(self.database.fetch(read).await?.into_iter().map(|(time,)| wire::timestamp(Moment(time))).collect())
    }

    pub async fn forget_expired(&self) -> Result<(), StoreError> {
        let expired = sql!("expire_time <= $1", self.clock.now());
        self.database.purge("refresh_tokens", "hash", expired.clone()).await?;
        self.database.purge("sessions", "id", expired).await
    }
}

/// Locks the caller's account. Gateways hear of a revocation a moment late, so this also checks the caller's session.
pub async fn lock_caller(transaction: &mut Transaction, caller: &Identity) -> Result<Account, Error> {
    lock_session(transaction, &caller.player_id, &caller.session_id).await
}

async fn lock_session(transaction: &mut Transaction, player_id: &str, session_id: &str) -> Result<Account, Error> {
    let account = match Account::lock(transaction, player_id).await {
        Err(Error::PlayerNotFound(_)) => return Err(Error::SessionRevoked),
        account => account?.unless_banned(transaction, player_id).await,
    };
    let unrevoked = sql!("SELECT id FROM sessions WHERE id = $1 AND revoke_time IS NULL", session_id);
    let stands = transaction.fetch_optional::<(String,)>(unrevoked).await?.is_some();
    match account {
        Err(Error::Banned(ban)) if stands => Err(Error::Suspended(ban)),
        Ok(_) if !stands => Err(Error::SessionRevoked),
        account => account,
    }
}
