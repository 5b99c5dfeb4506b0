//! Signing in through OpenID providers. An identity is linked to an account only at its owner's request, and never by a
//! matching email.

mod openid;

use std::sync::Arc;
use std::time::Duration;

use openid::Flow;
pub use openid::Provider;
use turnhall_proto::v1::{self, FinishProviderSignInRequest, StartProviderSignInRequest, StartProviderSignInResponse};
use turnhall_runtime::Clock;
use turnhall_runtime::auth::{Identity, random_text};
use turnhall_store::{Database, StoreError, sql};

use crate::error::Error;
use crate::players::keys::{self, Key};
use crate::players::{EXTERNAL, FormerPlayers, Players};
use crate::profiles::Profiles;
use crate::requests::{RequestKey, Requests};
use crate::sessions::{SignedIn, hash, lock_caller};
use crate::sign_in::SignIn;

const LIFETIME: Duration = Duration::from_secs(10 * 60);
const LONGEST_REDIRECT_URI: usize = 2000;

pub struct Providers {
    pub database: Database,
    pub clock: Clock,
    pub requests: Requests,
    pub players: Players,
    pub former: FormerPlayers,
    pub profiles: Arc<Profiles>,
    pub sign_in: Arc<SignIn>,
    pub all: Vec<Provider>,
    /// Without a slash at its end.
    pub public_url: String,
}

impl Providers {
    pub async fn identities_of(&self, player_id: &str) -> Result<Vec<v1::Identity>, Error> {
        Ok(self.database.fetch(keys::identities_of(player_id)).await?.into_iter().map(keys::identity).collect())
    }

    pub async fn list(&self, player_id: Option<&str>) -> Result<Vec<v1::Provider>, Error> {
        let identities = match player_id.filter(|_| !self.all.is_empty()) {
            Some(id) => self.identities_of(id).await?,
            None => Vec::new(),
        };
        let is_linked = |provider: &Provider| identities.iter().any(|identity| identity.issuer == provider.issuer());
        Ok(self.all.iter().map(|it| v1::Provider { name: it.name.clone(), linked: is_linked(it) }).collect())
    }

    /// `linker` is the caller, if they ask for a link. `is_limited` says whether rate limits are on.
    pub async fn start(
        &self,
        request: StartProviderSignInRequest,
        linker: Option<&Identity>,
        is_limited: bool,
    ) -> Result<StartProviderSignInResponse, Error> {
        let provider = self.named(&request.provider)?;
        Error::check_line("redirectUri", &request.redirect_uri, LONGEST_REDIRECT_URI)?;
        if let Some(caller) = linker {
            let account = self.players.account(&caller.player_id).await?.ok_or(Error::SessionRevoked)?;
            if account.kind == EXTERNAL {
                return Err(Error::NotRegistered);
            }
            self.profiles.confirm_owner(caller, is_limited, &request.current_password, &account).await?;
        }
        // Each provider has its own redirect URI, so that one cannot pass its reply off as another's.
        let usual = || format!("{}/sign-in/{}", self.public_url, provider.name);
        let redirect_uri = if request.redirect_uri.is_empty() { usual() } else { request.redirect_uri };
        let random = || random_text().map_err(Error::internal);
        let (state, flow) = (random()?, Flow { nonce: random()?, verifier: random()?, redirect_uri });
        let key = flow_key(provider, &state, &flow.verifier);
        let url = provider.authorization_url(&flow, state).await?;
        let insert = "INSERT INTO provider_sign_ins (hash, nonce, redirect_uri, player_id, expire_time) VALUES ($1, $2, $3, $4, $5)";
        let linker = linker.map_or("", |caller| &caller.player_id);
        self.database
            .execute(sql!(insert, key, flow.nonce, flow.redirect_uri, linker, self.clock.now() + LIFETIME))
            .await?;
        Ok(StartProviderSignInResponse { url, verifier: flow.verifier })
    }

    pub async fn finish(
        &self,
        request: FinishProviderSignInRequest,
        caller: Option<&Identity>,
    ) -> Result<SignedIn, Error> {
        let FinishProviderSignInRequest { provider, state, code, verifier, .. } = request;
        let provider = self.named(&provider)?;
        let take = "DELETE FROM provider_sign_ins WHERE hash = $1 AND expire_time > $2 AND player_id IN ('', $3) \
                    RETURNING nonce, redirect_uri, player_id";
        let take =
            sql!(take, flow_key(provider, &state, &verifier), self.clock.now(), caller.map_or("", |it| &it.player_id));
        let mut transaction = self.database.begin().await?;
        let taken: Option<(String, String, String)> = transaction.fetch_optional(take).await?;
        transaction.commit().await?;
        let (nonce, redirect_uri, linker) = taken.filter(|_| !code.is_empty()).ok_or(Error::InvalidSignIn)?;
        let identity =
            Key::identity(provider.issuer(), &provider.subject(&Flow { nonce, verifier, redirect_uri }, &code).await?);
        match caller.filter(|_| !linker.is_empty()) {
            Some(caller) => {
                self.sign_in.link(caller, &identity).await?.ok_or_else(|| Error::IdentityTaken(provider.name.clone()))
            }
            None => self.sign_in.with_identity(&identity).await,
        }
    }

    pub async fn unlink(&self, caller: &Identity, name: &str, request: Option<RequestKey>) -> Result<(), Error> {
        let issuer = self.named(name)?.issuer();
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        let has_password = !lock_caller(&mut transaction, caller).await?.password_hash.is_empty();
        let identities =
            transaction.fetch(keys::identities_of(&caller.player_id)).await?.into_iter().map(keys::identity);
        let (gone, left): (Vec<_>, Vec<_>) = identities.partition(|identity| identity.issuer == issuer);
        let still_works =
            |identity: &v1::Identity| self.all.iter().any(|provider| provider.issuer() == identity.issuer);
        if !gone.is_empty() && !has_password && !left.iter().any(still_works) {
            return Err(Error::LastSignIn);
        }
        for identity in gone {
            let key = Key::identity(issuer, &identity.subject);
            self.former.remember(&mut transaction, keys::IDENTITY, key.bytes(), &caller.player_id).await?;
            transaction
                .execute(sql!("DELETE FROM player_keys WHERE kind = $1 AND key = $2", keys::IDENTITY, key.bytes()))
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        self.database.purge("provider_sign_ins", "hash", sql!("expire_time <= $1", self.clock.now())).await
    }

    fn named(&self, name: &str) -> Result<&Provider, Error> {
        let found = self.all.iter().find(|provider| provider.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::invalid_field("provider", "must be one that GetSignInMethods lists"))
    }
}

fn flow_key(provider: &Provider, state: &str, verifier: &str) -> Vec<u8> {
    hash(&format!("{} {state} {verifier}", provider.name))
}
