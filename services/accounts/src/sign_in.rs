//! The ways to get a session: as a guest, by registering, with a password, or through another sign-in.

use std::sync::Arc;

use turnhall_domain::metadata::Edit;
use turnhall_proto::v1::{CreateExternalSessionRequest, LoginRequest, RegisterRequest};
use turnhall_runtime::auth::Identity;
use turnhall_runtime::ids;
use turnhall_store::{Database, Transaction, sql};

use crate::changes::Changes;
use crate::credentials::{Guesser, Guesses, Passwords};
use crate::error::Error;
use crate::feed::{FeedWriter, events};
use crate::players::emails::{self, Email};
use crate::players::keys::{self, Key};
use crate::players::names::Name;
use crate::players::sanctions::Kind;
use crate::players::{self, Account, EXTERNAL, FormerPlayers, GUEST, Players, REGISTERED};
use crate::sessions::{Sessions, SignedIn, lock_caller};

const LONGEST_EXTERNAL_ID: usize = 256;

pub struct SignIn {
    pub database: Database,
    pub players: Players,
    pub former: FormerPlayers,
    pub passwords: Arc<Passwords>,
    pub guesses: Arc<Guesses>,
    pub sessions: Arc<Sessions>,
    pub changes: Arc<Changes>,
    pub feed: Arc<FeedWriter>,
}

/// The owner of a key, whose row the transaction has locked.
struct Found {
    transaction: Transaction,
    id: String,
    is_new: bool,
    /// The players who had blocked the key's former owner, and so now block this one.
    blockers: Vec<String>,
}

impl SignIn {
    pub async fn new_guest(&self) -> Result<SignedIn, Error> {
        let (id, mut transaction) = (ids::new_id(), self.database.begin().await?);
        self.create(&mut transaction, &id, GUEST).await?;
        self.open_from(transaction, &id, None).await
    }

    /// A `caller` must be a guest, who keeps their id.
    pub async fn register(
        &self,
        caller: Option<&Identity>,
        address: Option<&str>,
        request: RegisterRequest,
    ) -> Result<SignedIn, Error> {
        let (name, email) = (Name::parse(&request.name)?, emails::check(&request.email)?);
        let hashes = Email::new(email).password_hashes(&self.database).await?;
        let password_hash = self.passwords.hash(&request.password, &hashes).await?;

        let mut transaction = self.database.begin().await?;
        let id = caller.map_or_else(ids::new_id, |caller| caller.player_id.clone());
        if let Some(caller) = caller {
            if lock_caller(&mut transaction, caller).await?.kind != GUEST {
                return Err(Error::AlreadyRegistered);
            }
            Kind::check_not_muted(&mut transaction, &id).await?;
        } else {
            self.create(&mut transaction, &id, GUEST).await?;
        }
        keys::set_name(&mut transaction, &id, REGISTERED, &name).await?;
        emails::set(&mut transaction, &id, "", email).await?;
        transaction
            .execute(sql!(
                "UPDATE players SET kind = $1, password_hash = $2 WHERE id = $3",
                REGISTERED,
                password_hash,
                &id
            ))
            .await?;
        let changed = Changes::record(&mut transaction, vec![id.clone()]).await?;
        let signed_in = self.open_from(transaction, &id, address).await?;
        self.changes.announce(changed);
        self.changes.announce_to_engines(&id);
        Ok(signed_in)
    }

    pub async fn login(&self, address: Option<&str>, request: LoginRequest) -> Result<SignedIn, Error> {
        let (id, hash) = match request.name.as_str() {
            "" => self.by_email(&request.email, &request.password, address).await?,
            email if email.contains('@') => self.by_email(email, &request.password, address).await?,
            name => self.by_name(name, &request.password, address).await?,
        }
        .ok_or(Error::WrongCredentials)?;

        let mut transaction = self.database.begin().await?;
        match Account::lock(&mut transaction, &id).await {
            // It was deleted or changed while it was being checked.
            Err(Error::PlayerNotFound(_)) => Err(Error::WrongCredentials),
            Err(error) => Err(error),
            Ok(account) if account.password_hash != hash => Err(Error::WrongCredentials),
            Ok(account) => {
                account.unless_banned(&mut transaction, &id).await?;
                self.open_from(transaction, &id, address).await
            }
        }
    }

    /// The player's id and their password's hash, if the password is right. An unknown name takes the same steps as a
    /// known one, so that neither timing nor limits reveal which exist.
    async fn by_name(
        &self,
        name: &str,
        password: &str,
        address: Option<&str>,
    ) -> Result<Option<(String, String)>, Error> {
        let key = Key::name(name);
        let id = key.owner(&self.database).await?.unwrap_or_default();
        let hash = self.players.account(&id).await?.map(|account| account.password_hash).unwrap_or_default();
        let account = if id.is_empty() { format!("{:x?}", key.bytes()) } else { id.clone() };
        let check = self.passwords.verify(password, &hash);
        Ok(self.guesses.allow(&account, address.map(Guesser::Address), check).await?.then_some((id, hash)))
    }

    async fn by_email(
        &self,
        text: &str,
        password: &str,
        address: Option<&str>,
    ) -> Result<Option<(String, String)>, Error> {
        let email = Email::new(text);
        let holders = async {
            let mut found = Vec::new();
            for hash in self.passwords.candidates(password, &email.password_hashes(&self.database).await?).await? {
                found.extend(email.holders_with(&self.database, &hash).await?.into_iter().map(|id| (id, hash.clone())));
            }
            Ok(found)
        };
        self.guesses.choose(&format!("email {}", email.as_str()), address, holders).await
    }

    pub async fn external(&self, request: CreateExternalSessionRequest) -> Result<SignedIn, Error> {
        if !(1..=LONGEST_EXTERNAL_ID).contains(&request.external_id.len()) {
            return Err(Error::invalid_field("externalId", format!("must have 1 to {LONGEST_EXTERNAL_ID} bytes")));
        }
        let key = Key::external(&request.external_id);
        // Admin calls accept a player id or an external id, so this one would make them act on the wrong player.
        let is_a_players_id =
            ids::is_id(&request.external_id) && self.players.account(&request.external_id).await?.is_some();
        if is_a_players_id && key.owner(&self.database).await?.is_none() {
            return Err(Error::invalid_field("externalId", "must not be the id of a player on this server"));
        }
        let Found { mut transaction, id, is_new, blockers } = self.find_or_create(&key, EXTERNAL).await?;
        // A returning player's name is not looked at, so a bad one cannot keep them out.
        if is_new && !request.name.is_empty() {
            keys::set_name(&mut transaction, &id, EXTERNAL, &Name::parse(&request.name)?).await?;
        }
        let edit = Edit { trusted: request.trusted_metadata, ..Edit::default() };
        players::edit_metadata(&mut transaction, &id, edit).await?;
        self.open_with_key(transaction, &id, blockers).await
    }

    /// Signs in whoever has an identity at a provider, or else a new player.
    pub async fn with_identity(&self, identity: &Key) -> Result<SignedIn, Error> {
        let Found { transaction, id, blockers, .. } = self.find_or_create(identity, REGISTERED).await?;
        self.open_with_key(transaction, &id, blockers).await
    }

    /// Links an identity to the caller. Returns `None` if it is another player's, unless the caller is a guest, who is
    /// then signed in as that player.
    pub async fn link(&self, caller: &Identity, identity: &Key) -> Result<Option<SignedIn>, Error> {
        let (id, mut transaction) = (caller.player_id.as_str(), self.database.begin().await?);
        let is_guest = lock_caller(&mut transaction, caller).await?.kind == GUEST;
        if identity.claim(&mut transaction, id).await? != id {
            drop(transaction);
            return if is_guest { self.with_identity(identity).await.map(Some) } else { Ok(None) };
        }
        let blockers = self.former.pass_on(&mut transaction, identity, id).await?;
        // Only a generated name has no key.
        let promote = "UPDATE players SET kind = $1, name = CASE WHEN NOT EXISTS \
                       (SELECT 1 FROM player_keys WHERE player_id = $2 AND player_keys.kind || '' = 'name') \
                       THEN REPLACE(name, 'Guest', 'Player') ELSE name END WHERE id = $2";
        transaction.execute(sql!(promote, REGISTERED, id)).await?;
        let changed = Changes::record(&mut transaction, vec![id.to_owned()]).await?;
        let signed_in = self.open_with_key(transaction, id, blockers).await?;
        self.changes.announce(changed);
        self.changes.announce_to_engines(id);
        self.changes.announce_restrictions(id);
        Ok(Some(signed_in))
    }

    async fn find_or_create(&self, key: &Key, kind: &str) -> Result<Found, Error> {
        let known = key.owner(&self.database).await?;
        let (new_id, mut transaction) = (ids::new_id(), self.database.begin().await?);
        let id = match known {
            Some(id) => id,
            None => key.claim(&mut transaction, &new_id).await?,
        };
        let (is_new, mut blockers) = (id == new_id, Vec::new());
        if is_new {
            self.create(&mut transaction, &id, kind).await?;
            blockers = self.former.pass_on(&mut transaction, key, &id).await?;
        } else {
            Account::lock(&mut transaction, &id).await?.unless_banned(&mut transaction, &id).await?;
        }
        Ok(Found { transaction, id, is_new, blockers })
    }

    async fn open_with_key(
        &self,
        transaction: Transaction,
        id: &str,
        blockers: Vec<String>,
    ) -> Result<SignedIn, Error> {
        let signed_in = self.open_from(transaction, id, None).await?;
        blockers.iter().for_each(|blocker| self.changes.announce_restrictions(blocker));
        Ok(signed_in)
    }

    async fn create(&self, transaction: &mut Transaction, id: &str, kind: &str) -> Result<(), Error> {
        self.players.insert(transaction, id, kind).await?;
        Ok(self.feed.add_later(transaction, events::player_created(id, self.players.clock.now())).await?)
    }

    /// Opens a session. The `address` of a player who gave their password is remembered as a known one.
    async fn open_from(
        &self,
        mut transaction: Transaction,
        id: &str,
        address: Option<&str>,
    ) -> Result<SignedIn, Error> {
        if let Some(address) = address {
            self.guesses.trust(&mut transaction, id, address).await?;
        }
        self.sessions.open(transaction, id).await.inspect(|_| self.feed.wake())
    }
}
