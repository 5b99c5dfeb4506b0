//! The ways to get a session: as a guest, by registering, with a password, or through the game's own sign-in.

use tonic::Status;
use turnhall_proto::v1::{CreateExternalSessionRequest, LoginRequest, Player, RegisterRequest, Session};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{Reason, ids};
use turnhall_store::{Transaction, sql};

use crate::Accounts;
use crate::changes::Changes;
use crate::guesses::Guesser;
use crate::keys::{self, Key};
use crate::names::Name;
use crate::players::{Account, BANNED, EXTERNAL, GUEST, REGISTERED};
use crate::sessions::banned;

const LONGEST_EXTERNAL_ID: usize = 256;

impl Accounts {
    pub async fn new_guest(&self) -> Result<(Player, Session), Status> {
        let (id, mut transaction) = (ids::new_id(), self.parts.database.begin().await?);
        self.insert_player(&mut transaction, &id, GUEST).await?;
        self.sign_in(transaction, &id).await
    }

    pub async fn register(
        &self,
        caller: &Caller,
        address: Option<&str>,
        request: RegisterRequest,
    ) -> Result<(Player, Session), Status> {
        let (name, email) = (Name::parse(&request.name)?, keys::check_email(&request.email)?);
        let password_hash = self.passwords.hash(&request.password).await?;

        let mut transaction = self.parts.database.begin().await?;
        let id = caller.player_id().map_or_else(ids::new_id, str::to_owned);
        if caller.player_id().is_none() {
            self.insert_player(&mut transaction, &id, GUEST).await?;
        } else if self.lock_caller(&mut transaction, caller).await?.kind != GUEST {
            return Err(
                Reason::AlreadyRegistered.because("You have an account already. To make another, send no token.")
            );
        }
        keys::set_name(&mut transaction, &id, &name).await?;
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
        let signed_in = self.sign_in_from(transaction, &id, address).await?;
        self.changes.announce(changed);
        self.changes.announce_rename(&id);
        Ok(signed_in)
    }

    pub async fn login(&self, address: Option<&str>, request: LoginRequest) -> Result<(Player, Session), Status> {
        let wrong = || Reason::WrongCredentials.because("The name, email or password is wrong.");
        let key = match request.name.as_str() {
            "" => Key::email(&request.email),
            email if email.contains('@') => Key::email(email),
            name => Key::name(name),
        };
        // An unknown name takes every step that a known one does.
        let id = self.owner_of(&key).await?.unwrap_or_default();
        let hash = self.account(&id).await?.map(|account| account.password_hash).unwrap_or_default();
        let account = if id.is_empty() { format!("{:x?}", key.bytes()) } else { id.clone() };
        let check = self.passwords.verify(&request.password, &hash);
        if !self.guesses.allow(&account, address.map(Guesser::Address), check).await? {
            return Err(wrong());
        }

        let mut transaction = self.parts.database.begin().await?;
        match Account::lock(&mut transaction, &id).await {
            // It was deleted or changed while it was being checked.
            Err(status) if Reason::of(&status) == Some(Reason::PlayerNotFound) => Err(wrong()),
            Err(status) => Err(status),
            Ok(account) if account.password_hash != hash => Err(wrong()),
            Ok(account) if account.state == BANNED => Err(banned()),
            Ok(_) => self.sign_in_from(transaction, &id, address).await,
        }
    }

    pub async fn external_session(&self, request: CreateExternalSessionRequest) -> Result<(Player, Session), Status> {
        if !(1..=LONGEST_EXTERNAL_ID).contains(&request.external_id.len()) {
            return Err(invalid_field("externalId", format!("must have 1 to {LONGEST_EXTERNAL_ID} bytes")));
        }
        let key = Key::external(&request.external_id);
        let known = self.owner_of(&key).await?;

        let (new_id, mut transaction) = (ids::new_id(), self.parts.database.begin().await?);
        let id = match known {
            Some(id) => id,
            None => key.claim(&mut transaction, &new_id).await?,
        };
        if id == new_id {
            self.insert_player(&mut transaction, &id, EXTERNAL).await?;
            // A returning player's name is not looked at, so a bad one cannot keep them out.
            if let Some(name) = (!request.name.is_empty()).then(|| Name::parse(&request.name)).transpose()? {
                // The game's user cannot choose again, so a name that is taken is no reason to keep them out.
                let named = keys::set_name(&mut transaction, &id, &name).await;
                named.or_else(
                    |status| if Reason::of(&status) == Some(Reason::NameTaken) { Ok(()) } else { Err(status) },
                )?;
            }
        } else if Account::lock(&mut transaction, &id).await?.state == BANNED {
            return Err(banned());
        }
        self.sign_in(transaction, &id).await
    }

    /// After a password has been given.
    async fn sign_in_from(
        &self,
        mut transaction: Transaction,
        id: &str,
        address: Option<&str>,
    ) -> Result<(Player, Session), Status> {
        if let Some(address) = address {
            self.guesses.trust(&mut transaction, id, address).await?;
        }
        self.sign_in(transaction, id).await
    }

    async fn sign_in(&self, mut transaction: Transaction, id: &str) -> Result<(Player, Session), Status> {
        let grant = self.open_session(&mut transaction, id).await?;
        transaction.commit().await?;
        self.hand_out(grant).await
    }
}
