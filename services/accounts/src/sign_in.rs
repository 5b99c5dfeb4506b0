//! The ways to get a session: as a guest, by registering, with a password, or through the game's own sign-in.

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
use crate::players::keys::{self, Key};
use crate::players::names::Name;
use crate::players::{self, Account, BANNED, EXTERNAL, GUEST, Players, REGISTERED};
use crate::sessions::{Sessions, SignedIn, lock_caller};

const LONGEST_EXTERNAL_ID: usize = 256;

pub struct SignIn {
    pub database: Database,
    pub players: Players,
    pub passwords: Arc<Passwords>,
    pub guesses: Arc<Guesses>,
    pub sessions: Arc<Sessions>,
    pub changes: Arc<Changes>,
    pub feed: Arc<FeedWriter>,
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
        let (name, email) = (Name::parse(&request.name)?, keys::check_email(&request.email)?);
        let password_hash = self.passwords.hash(&request.password).await?;

        let mut transaction = self.database.begin().await?;
        let id = caller.map_or_else(ids::new_id, |caller| caller.player_id.clone());
        if let Some(caller) = caller {
            if lock_caller(&mut transaction, caller).await?.kind != GUEST {
                return Err(Error::AlreadyRegistered);
            }
        } else {
            self.create(&mut transaction, &id, GUEST).await?;
        }
        keys::set_name(&mut transaction, &id, REGISTERED, &name).await?;
        keys::set_email(&mut transaction, &id, email).await?;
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
        let key = match request.name.as_str() {
            "" => Key::email(&request.email),
            email if email.contains('@') => Key::email(email),
            name => Key::name(name),
        };
        // An unknown name takes the same steps as a known one, so that neither timing nor limits reveal which exist.
        let id = key.owner(&self.database).await?.unwrap_or_default();
        let hash = self.players.account(&id).await?.map(|account| account.password_hash).unwrap_or_default();
        let account = if id.is_empty() { format!("{:x?}", key.bytes()) } else { id.clone() };
        let check = self.passwords.verify(&request.password, &hash);
        if !self.guesses.allow(&account, address.map(Guesser::Address), check).await? {
            return Err(Error::WrongCredentials);
        }

        let mut transaction = self.database.begin().await?;
        match Account::lock(&mut transaction, &id).await {
            // It was deleted or changed while it was being checked.
            Err(Error::PlayerNotFound(_)) => Err(Error::WrongCredentials),
            Err(error) => Err(error),
            Ok(account) if account.password_hash != hash => Err(Error::WrongCredentials),
            Ok(account) if account.state == BANNED => Err(Error::Banned),
            Ok(_) => self.open_from(transaction, &id, address).await,
        }
    }

    pub async fn external(&self, request: CreateExternalSessionRequest) -> Result<SignedIn, Error> {
        if !(1..=LONGEST_EXTERNAL_ID).contains(&request.external_id.len()) {
            return Err(Error::invalid_field("externalId", format!("must have 1 to {LONGEST_EXTERNAL_ID} bytes")));
        }
        let key = Key::external(&request.external_id);
        let known = key.owner(&self.database).await?;

        let (new_id, mut transaction) = (ids::new_id(), self.database.begin().await?);
        let id = match known {
            Some(id) => id,
            None => key.claim(&mut transaction, &new_id).await?,
        };
        if id == new_id {
            self.create(&mut transaction, &id, EXTERNAL).await?;
            // A returning player's name is not looked at, so a bad one cannot keep them out.
            if let Some(name) = (!request.name.is_empty()).then(|| Name::parse(&request.name)).transpose()? {
                keys::set_name(&mut transaction, &id, EXTERNAL, &name).await?;
            }
        } else if Account::lock(&mut transaction, &id).await?.state == BANNED {
            return Err(Error::Banned);
        }
        let edit = Edit { trusted: request.trusted_metadata, ..Edit::default() };
        players::edit_metadata(&mut transaction, &id, edit).await?;
        self.open_from(transaction, &id, None).await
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
