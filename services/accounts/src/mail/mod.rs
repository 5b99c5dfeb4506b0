//! Links by mail, which verify an address or set a new password. Each works once, for an hour.

mod smtp;

use std::sync::Arc;
use std::time::Duration;

pub use smtp::Smtp;
use turnhall_domain::time::Moment;
use turnhall_runtime::auth::{Identity, random_text};
use turnhall_runtime::{Clock, Lifecycle};
use turnhall_store::{Database, Sql, StoreError, sql};

use crate::changes::Changes;
use crate::error::Error;
use crate::players::emails::{self, Email};
use crate::players::{Account, Viewer};
use crate::profiles::Profiles;
use crate::requests::{RequestKey, Requests};
use crate::sessions::{Sessions, SignedIn, hash, lock_caller};

const LIFETIME: Duration = Duration::from_secs(60 * 60);
/// For each account and purpose. If someone else uses up the limit, the owner still has the links that were sent.
const MOST_LIVE_LINKS: i64 = 5;
/// The purposes of links. Each is also the path of the page that its link opens.
const VERIFY: &str = "verify-email";
const RESET: &str = "reset-password";

pub struct Mail {
    pub database: Database,
    pub clock: Clock,
    pub requests: Requests,
    pub profiles: Arc<Profiles>,
    pub sessions: Arc<Sessions>,
    pub changes: Arc<Changes>,
    pub smtp: Option<Smtp>,
    /// Without a slash at its end.
    pub public_url: String,
}

impl Mail {
    pub async fn send_verification(&self, id: &str) -> Result<(), Error> {
        let (smtp, site) = (self.smtp.as_ref().ok_or(Error::MailOff)?, &self.public_url);
        let player = self.profiles.read(id, Viewer::Player(Some(id))).await?;
        if player.email.is_empty() {
            return Err(Error::invalid_field("email", "must be set first, with UpdatePlayer"));
        }
        if player.email_verified {
            return Ok(());
        }
        // It may go to a stranger, so it has none of the player's own text.
        let text = |link: &str| {
            format!(
                "To confirm that this address is yours at {site}, open this link within an hour:\n\n{link}\n\n\
                 If you did not ask for this, ignore it.\n"
            )
        };
        self.send_link(smtp, id, &player.email, VERIFY, "Confirm your email address", text).await
    }

    /// Only the account's own session can use the link. Otherwise an email's owner could be tricked into verifying it
    /// for someone else's account.
    pub async fn verify(&self, caller: &Identity, token: &str, request: Option<RequestKey>) -> Result<(), Error> {
        let id = caller.player_id.as_str();
        let email = Email::new(&self.profiles.read(id, Viewer::Player(Some(id))).await?.email);
        let Some(mut transaction) = self.requests.begin_once(request).await? else { return Ok(()) };
        email.lock_holders(&mut transaction).await?;
        let is_same = Email::new(&lock_caller(&mut transaction, caller).await?.email).as_str() == email.as_str();
        let take = sql!("DELETE FROM mail_links WHERE").and(self.live(token, VERIFY)).then("AND player_id =").value(id);
        if !is_same || transaction.execute(take).await? == 0 {
            return Err(Error::InvalidLink);
        }
        email.verify(&mut transaction, id).await?;
        let changed = Changes::record(&mut transaction, vec![id.to_owned()]).await?;
        transaction.commit().await?;
        self.changes.announce(changed);
        Ok(())
    }

    /// Replies before the email is looked up, so that neither the reply nor its timing reveals whether the email is
    /// known.
    pub async fn send_reset(self: &Arc<Self>, email: &str, lifecycle: &Lifecycle) -> Result<(), Error> {
        let smtp = self.smtp.clone().ok_or(Error::MailOff)?;
        if emails::check(email)?.is_empty() {
            return Err(Error::invalid_field("email", "must not be empty"));
        }
        smtp.probe().await?;
        let (mail, email) = (self.clone(), Email::new(email));
        lifecycle.spawn(async move {
            if let Err(Error::Store(error)) = mail.send_reset_link(&smtp, &email).await {
                tracing::warn!("a link to reset a password was not sent: {error}");
            }
        });
        Ok(())
    }

    pub async fn recover(&self, token: &str, password: &str) -> Result<SignedIn, Error> {
        let read = sql!("SELECT player_id FROM mail_links WHERE").and(self.live(token, RESET));
        let (id,): (String,) = self.database.fetch_optional(read.clone()).await?.ok_or(Error::InvalidLink)?;
        let password_hash = self.profiles.hash_new_password(&id, password).await?;
        let mut transaction = self.database.begin().await?;
        Account::lock(&mut transaction, &id).await?.unless_banned(&mut transaction, &id).await?;
        // Asked again under the lock, since it may just have been used.
        transaction.fetch_optional::<(String,)>(read).await?.ok_or(Error::InvalidLink)?;
        self.profiles.replace_password(&mut transaction, &id, password_hash).await?;
        self.sessions.open(transaction, &id).await
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        self.database.purge("mail_links", "hash", sql!("expire_time <= $1", self.clock.now())).await
    }

    async fn send_reset_link(&self, smtp: &Smtp, email: &Email) -> Result<(), Error> {
        let Some(id) = email.verified_by(&self.database).await? else { return Ok(()) };
        let (player, site) = (self.profiles.read(&id, Viewer::Player(Some(&id))).await?, &self.public_url);
        let text = |link: &str| {
            format!(
                "To set a new password for {} at {site}, open this link within an hour:\n\n{link}\n\n\
                 If you did not ask for this, ignore it. Your password stays as it is.\n",
                player.name
            )
        };
        // It may have changed since it was looked up.
        if player.email_verified {
            self.send_link(smtp, &id, &player.email, RESET, "Set a new password", text).await
        } else {
            Ok(())
        }
    }

    async fn send_link(
        &self,
        smtp: &Smtp,
        id: &str,
        to: &str,
        purpose: &str,
        subject: &str,
        text: impl FnOnce(&str) -> String,
    ) -> Result<(), Error> {
        let (token, now) = (random_text().map_err(Error::internal)?, self.clock.now());
        let mut transaction = self.database.begin().await?;
        if Account::lock(&mut transaction, id).await?.email != to {
            return Err(Error::MailFailed("the address has just changed"));
        }
        let live = "SELECT COUNT(*), COALESCE(MIN(expire_time), 0) FROM mail_links \
                    WHERE player_id = $1 AND purpose = $2 AND expire_time > $3";
        let (count, first_end): (i64, i64) =
            transaction.fetch_optional(sql!(live, id, purpose, now)).await?.unwrap_or_default();
        if count >= MOST_LIVE_LINKS {
            return Err(Error::TooManyMails { wait: Moment(first_end).since(now) });
        }
        let insert = "INSERT INTO mail_links (hash, purpose, player_id, expire_time) VALUES ($1, $2, $3, $4)";
        transaction.execute(sql!(insert, hash(&token), purpose, id, now + LIFETIME)).await?;
        transaction.commit().await?;
        // A browser sends nothing after the `#` to any server, so the token stays out of logs.
        let sent = smtp.send(to, subject, text(&format!("{}/{purpose}#{token}", self.public_url))).await;
        if sent.is_err() {
            self.database.execute(sql!("DELETE FROM mail_links WHERE hash = $1", hash(&token))).await?;
        }
        sent
    }

    fn live(&self, token: &str, purpose: &str) -> Sql {
        sql!("hash = $1 AND purpose = $2 AND expire_time > $3", hash(token.trim()), purpose, self.clock.now())
    }
}
