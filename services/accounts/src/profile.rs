//! What players change about their own accounts.

use tonic::Status;
use turnhall_proto::v1::{DeletePlayerRequest, UpdatePlayerRequest};
use turnhall_runtime::Reason;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::session_revoked;
use turnhall_store::sql;

use crate::changes::Changes;
use crate::guesses::Guesser;
use crate::names::Name;
use crate::players::{Account, REGISTERED};
use crate::revocations::Sessions;
use crate::{Accounts, REQUESTS, Request, keys};

impl Accounts {
    /// `is_limited` says whether rate limits are on.
    pub async fn update(&self, caller: &Caller, is_limited: bool, changes: UpdatePlayerRequest) -> Result<(), Status> {
        let id = own_id(caller, &changes.player_id)?;
        let request = Request::new(id, "update", changes.request_id)?;
        let name = changes.name.as_deref().map(Name::parse).transpose()?;
        let email = changes.email.as_deref().map(keys::check_email).transpose()?;

        let mut checked_hash = None;
        if email.is_some() || changes.password.is_some() {
            let account = self.account(id).await?.ok_or_else(session_revoked)?;
            if account.kind != REGISTERED {
                return Err(not_registered());
            }
            if !self.is_own_password(caller, is_limited, &changes.current_password, &account).await? {
                // A repeat of a change of password finds the new one in place.
                return match &request {
                    Some(Request { caller, key })
                        if REQUESTS.find(&self.parts.database, caller, key).await?.is_some() =>
                    {
                        Ok(())
                    }
                    _ => Err(wrong_password()),
                };
            }
            checked_hash = Some(account.password_hash);
        }
        let new_hash = match &changes.password {
            Some(password) => Some(self.passwords.hash(password).await?),
            None => None,
        };

        let Some(mut transaction) = self.begin_once(&request).await? else { return Ok(()) };
        let account = self.lock_caller(&mut transaction, caller).await?;
        if checked_hash.is_some_and(|hash| hash != account.password_hash) {
            return Err(wrong_password());
        }
        if let Some(name) = name {
            keys::set_name(&mut transaction, id, &name).await?;
        }
        if let Some(email) = email {
            keys::set_email(&mut transaction, id, email).await?;
        }
        if let Some(hash) = new_hash {
            transaction.execute(sql!("UPDATE players SET password_hash = $1 WHERE id = $2", hash, id)).await?;
            self.revoke(&mut transaction, id, Sessions::AllBut(&caller.identity()?.session_id)).await?;
        }
        let changed = Changes::record(&mut transaction, vec![id.to_owned()]).await?;
        transaction.commit().await?;
        self.changes.announce(changed);
        self.changes.announce_rename(id);
        Ok(())
    }

    pub async fn logout(&self, caller: &Caller, all_devices: bool) -> Result<(), Status> {
        let (identity, mut transaction) = (caller.identity()?, self.parts.database.begin().await?);
        self.lock_caller(&mut transaction, caller).await?;
        let sessions = if all_devices { Sessions::All } else { Sessions::Only(&identity.session_id) };
        self.revoke(&mut transaction, &identity.player_id, sessions).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn delete_own(
        &self,
        caller: &Caller,
        is_limited: bool,
        request: DeletePlayerRequest,
    ) -> Result<(), Status> {
        let id = own_id(caller, &request.player_id)?;
        let checked = self.account(id).await?.ok_or_else(session_revoked)?;
        if checked.kind == REGISTERED
            && !self.is_own_password(caller, is_limited, &request.current_password, &checked).await?
        {
            return Err(wrong_password());
        }
        let mut transaction = self.parts.database.begin().await?;
        if self.lock_caller(&mut transaction, caller).await?.password_hash != checked.password_hash {
            return Err(wrong_password());
        }
        self.delete(&mut transaction, id).await?;
        self.commit_removal(transaction).await?;
        self.changes.announce_rename(id);
        Ok(())
    }

    async fn is_own_password(
        &self,
        caller: &Caller,
        is_limited: bool,
        password: &str,
        account: &Account,
    ) -> Result<bool, Status> {
        let identity = caller.identity()?;
        let guesser = is_limited.then_some(Guesser::Session(&identity.session_id));
        self.guesses.allow(&identity.player_id, guesser, self.passwords.verify(password, &account.password_hash)).await
    }
}

fn own_id<'a>(caller: &'a Caller, player_id: &str) -> Result<&'a str, Status> {
    match caller.signed_in()? {
        own if player_id == "me" || player_id == own => Ok(own),
        _ => Err(Reason::NotYourAccount.because("You can change only your own account, which is `me`.")),
    }
}

fn wrong_password() -> Status {
    Reason::WrongPassword
        .because("To change the email or password, or to delete the account, send the right `currentPassword`.")
}

pub fn not_registered() -> Status {
    Reason::NotRegistered.because("This player has no password or email. A guest gets them with Register.")
}
