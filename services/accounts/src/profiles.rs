//! Showing a player, and changing or deleting an account.

use std::sync::Arc;

use turnhall_domain::metadata::Edit;
use turnhall_proto::v1::{Player, UpdatePlayerRequest};
use turnhall_runtime::auth::Identity;
use turnhall_store::{Database, Transaction};

use crate::changes::Changes;
use crate::credentials::{Guesser, Guesses, Passwords};
use crate::error::Error;
use crate::players::emails::{self, Email};
use crate::players::names::Name;
use crate::players::sanctions::Kind;
use crate::players::{self, Account, Players, REGISTERED, Viewer, keys};
use crate::ratings::Ratings;
use crate::removals::Removals;
use crate::requests::{RequestKey, Requests};
use crate::sessions::{Sessions, Which, lock_caller};

pub struct Profiles {
    pub database: Database,
    pub requests: Requests,
    pub players: Players,
    pub passwords: Arc<Passwords>,
    pub guesses: Arc<Guesses>,
    pub sessions: Arc<Sessions>,
    pub ratings: Ratings,
    pub removals: Arc<Removals>,
    pub changes: Arc<Changes>,
}

impl Profiles {
    /// A player as `viewer` may see them.
    pub async fn read(&self, id: &str, viewer: Viewer<'_>) -> Result<Player, Error> {
        self.read_all(&[id], viewer).await?.pop().ok_or_else(|| Error::PlayerNotFound(id.to_owned()))
    }

    /// Those who exist, each once and in order.
    pub async fn read_all(&self, ids: &[impl AsRef<str>], viewer: Viewer<'_>) -> Result<Vec<Player>, Error> {
        let ids = Vec::from_iter(ids.iter().map(AsRef::as_ref));
        let mut profiles = self.players.read_all(ids.iter().copied()).await?;
        let mut ratings = self.ratings.of_all(Vec::from_iter(profiles.keys().cloned())).await?;
        let shown = |id| {
            let player = profiles.remove(id)?.seen_by(viewer);
            Some(Player { ratings: ratings.remove(id).unwrap_or_default(), ..player })
        };
        Ok(ids.into_iter().filter_map(shown).collect())
    }

    /// Changes the caller's own account. `is_limited` says whether rate limits are on.
    pub async fn update(
        &self,
        caller: &Identity,
        is_limited: bool,
        changes: UpdatePlayerRequest,
        request: Option<RequestKey>,
    ) -> Result<(), Error> {
        let id = caller.player_id.as_str();
        let name = changes.name.as_deref().map(Name::parse).transpose()?;
        let email = changes.email.as_deref().map(emails::check).transpose()?;

        let (mut checked_hash, mut new_hash) = (None, None);
        if email.is_some() || changes.password.is_some() {
            let account = self.players.account(id).await?.ok_or(Error::SessionRevoked)?;
            if account.kind != REGISTERED {
                return Err(Error::NotRegistered);
            }
            if let Err(refusal) = self.confirm_owner(caller, is_limited, &changes.current_password, &account).await {
                // If this repeats a change of password, the old password no longer matches.
                return if self.requests.is_done(request).await? { Ok(()) } else { Err(refusal) };
            }
            // A new email means hashing the password again, with the salt that its holders share.
            let kept = (!account.password_hash.is_empty()).then_some(&changes.current_password);
            if let Some(password) = changes.password.as_ref().or(kept) {
                new_hash = Some(self.hash_for(email.unwrap_or(&account.email), password).await?);
            }
            checked_hash = Some(account.password_hash);
        }

        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        let account = lock_caller(&mut transaction, caller).await?;
        if checked_hash.is_some_and(|hash| hash != account.password_hash) {
            return Err(Error::WrongPassword);
        }
        if name.is_some() || !changes.metadata.is_empty() {
            Kind::check_not_muted(&mut transaction, id).await?;
        }
        if let Some(name) = name {
            keys::set_name(&mut transaction, id, &account.kind, &name).await?;
        }
        if let Some(email) = email {
            emails::set(&mut transaction, id, &account.email, email).await?;
        }
        if let Some(hash) = new_hash {
            players::set_password(&mut transaction, id, hash).await?;
        }
        if changes.password.is_some() {
            players::forget_links(&mut transaction, id).await?;
            self.sessions.revocations.revoke(&mut transaction, id, Which::AllBut(&caller.session_id)).await?;
        }
        players::edit_metadata(&mut transaction, id, Edit { own: changes.metadata, ..Edit::default() }).await?;
        self.commit(transaction, id).await
    }

    /// Changes any player's name and metadata, for an admin.
    pub async fn edit(
        &self,
        id: &str,
        name: Option<&str>,
        edit: Edit,
        request: Option<RequestKey>,
    ) -> Result<(), Error> {
        let name = name.map(Name::parse).transpose()?;
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        let account = Account::lock(&mut transaction, id).await?;
        if let Some(name) = name {
            keys::set_name(&mut transaction, id, &account.kind, &name).await?;
        }
        players::edit_metadata(&mut transaction, id, edit).await?;
        self.commit(transaction, id).await
    }

    async fn commit(&self, mut transaction: Transaction, id: &str) -> Result<(), Error> {
        let changed = Changes::record(&mut transaction, vec![id.to_owned()]).await?;
        transaction.commit().await?;
        self.changes.announce(changed);
        self.changes.announce_to_engines(id);
        Ok(())
    }

    /// Sets a password for an admin, and signs the player out everywhere.
    pub async fn reset_password(&self, id: &str, password: &str, request: Option<RequestKey>) -> Result<(), Error> {
        let hash = self.hash_new_password(id, password).await?;
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        if Account::lock(&mut transaction, id).await?.kind != REGISTERED {
            return Err(Error::NotRegistered);
        }
        self.replace_password(&mut transaction, id, hash).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn hash_new_password(&self, id: &str, password: &str) -> Result<String, Error> {
        self.hash_for(&self.players.account(id).await?.map(|it| it.email).unwrap_or_default(), password).await
    }

    /// Sets the password of a player whose row is locked, and revokes their sessions, mailed links and linked
    /// identities.
    pub async fn replace_password(&self, transaction: &mut Transaction, id: &str, hash: String) -> Result<(), Error> {
        players::set_password(transaction, id, hash).await?;
        players::forget_links(transaction, id).await?;
        // Whoever had the old password may have linked an identity of their own.
        keys::release_identities(transaction, id).await?;
        Ok(self.sessions.revocations.revoke(transaction, id, Which::All).await?)
    }

    async fn hash_for(&self, email: &str, password: &str) -> Result<String, Error> {
        self.passwords.hash(password, &Email::new(email).password_hashes(&self.database).await?).await
    }

    /// Deletes the caller's own account.
    pub async fn delete(&self, caller: &Identity, is_limited: bool, password: &str) -> Result<(), Error> {
        let id = caller.player_id.as_str();
        let checked = self.players.account(id).await?.ok_or(Error::SessionRevoked)?;
        self.confirm_owner(caller, is_limited, password, &checked).await?;
        let mut transaction = self.database.begin().await?;
        if lock_caller(&mut transaction, caller).await?.password_hash != checked.password_hash {
            return Err(Error::WrongPassword);
        }
        Ok(self.removals.delete(transaction, id).await?)
    }

    /// Requires the password or a recent sign-in, so that a stolen session alone cannot take over or delete an account.
    pub async fn confirm_owner(
        &self,
        caller: &Identity,
        is_limited: bool,
        password: &str,
        account: &Account,
    ) -> Result<(), Error> {
        if account.password_hash.is_empty() {
            let is_confirmed = account.kind != REGISTERED || self.sessions.is_new(caller).await?;
            return is_confirmed.then_some(()).ok_or(Error::SignInTooOld);
        }
        let guesser = is_limited.then_some(Guesser::Session(&caller.session_id));
        let check = self.passwords.verify(password, &account.password_hash);
        self.guesses.allow(&caller.player_id, guesser, check).await?.then_some(()).ok_or(Error::WrongPassword)
    }
}
