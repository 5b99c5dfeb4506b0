//! The RPCs that take the admin key, which has been checked by the time that they run.

use tonic::{Response, Status};
use turnhall_proto::v1::player_admin_service_server::PlayerAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::ids;
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Reply;
use turnhall_store::{Transaction, sql};

use crate::keys::Key;
use crate::players::{Account, REGISTERED};
use crate::profile::not_registered;
use crate::revocations::Sessions;
use crate::{Accounts, Request};

/// Stands for the admin where a request names its caller. No player has this id.
const ADMIN: &str = "admin";
/// Sorts after every byte of UTF-8.
const PAST_ANY_TEXT: u8 = 0xFF;

impl Accounts {
    /// Begins an admin's write to one player, unless it has been done already.
    async fn begin_on(
        &self,
        id: &str,
        rpc: &str,
        request_id: String,
    ) -> Result<Option<(Transaction, Account)>, Status> {
        let scope = format!("{rpc} {}", if ids::is_id(id) { id } else { "" });
        let Some(mut transaction) = self.begin_once(&Request::new(ADMIN, &scope, request_id)?).await? else {
            return Ok(None);
        };
        let account = Account::lock(&mut transaction, id).await?;
        Ok(Some((transaction, account)))
    }

    /// The players whose id, email or external id is `query`.
    async fn exact_matches(&self, query: &str) -> Result<Vec<String>, Status> {
        let mut ids = Vec::new();
        if ids::is_id(query) && self.account(query).await?.is_some() {
            ids.push(query.to_owned());
        }
        for key in [Key::email(query), Key::external(query)] {
            ids.extend(self.owner_of(&key).await?.filter(|owner| !ids.contains(owner)));
        }
        Ok(ids)
    }
}

#[tonic::async_trait]
impl PlayerAdminService for Accounts {
    async fn create_external_session(
        &self,
        request: tonic::Request<CreateExternalSessionRequest>,
    ) -> Reply<CreateExternalSessionResponse> {
        let (player, session) = self.external_session(request.into_inner()).await?;
        Ok(Response::new(CreateExternalSessionResponse { player: Some(player), session: Some(session) }))
    }

    async fn find_players(&self, request: tonic::Request<FindPlayersRequest>) -> Reply<FindPlayersResponse> {
        let FindPlayersRequest { query, page_size, page_token } = request.into_inner();
        let page = Page::new(page_size, &page_token)?;
        // An admin narrows a search rather than page far into it, so the token is simply a count.
        let skipped: u16 = page.after_or(0)?;
        let (skipped, prefix) = (usize::from(skipped), Key::name(&query));

        let mut ids = self.exact_matches(&query).await?;
        // A query with nothing to be seen in it would be the start of every name.
        if prefix.bytes().is_empty() && ids.is_empty() {
            return Err(invalid_field("query", "must be an id, an email, an external id or the start of a name"));
        }
        let named =
            "SELECT player_id FROM player_keys WHERE kind = 'name' AND key >= $1 AND key < $2 ORDER BY key LIMIT $3";
        let named = sql!(
            named,
            prefix.bytes(),
            [prefix.bytes(), &[PAST_ANY_TEXT]].concat(),
            skipped + page.limit() + ids.len()
        );
        let named: Vec<(String,)> = self.parts.database.fetch(named).await?;
        let exact = ids.clone();
        ids.extend(named.into_iter().map(|(id,)| id).filter(|id| !exact.contains(id)));
        ids.drain(..skipped.min(ids.len()));
        let next_page_token = page.close(&mut ids, |_| (skipped + page.size).to_string());

        let mut players = Vec::new();
        for id in ids {
            players.push(self.player(&id, None).await?);
        }
        Ok(Response::new(FindPlayersResponse { players, next_page_token }))
    }

    async fn ban_player(&self, request: tonic::Request<BanPlayerRequest>) -> Reply<BanPlayerResponse> {
        let BanPlayerRequest { player_id, request_id } = request.into_inner();
        if let Some((mut transaction, _)) = self.begin_on(&player_id, "ban", request_id).await? {
            self.ban(&mut transaction, &player_id).await?;
            self.commit_removal(transaction).await?;
        }
        Ok(Response::new(BanPlayerResponse { player: Some(self.player(&player_id, None).await?) }))
    }

    async fn unban_player(&self, request: tonic::Request<UnbanPlayerRequest>) -> Reply<UnbanPlayerResponse> {
        let UnbanPlayerRequest { player_id, request_id } = request.into_inner();
        if let Some((mut transaction, _)) = self.begin_on(&player_id, "unban", request_id).await? {
            self.unban(&mut transaction, &player_id).await?;
            transaction.commit().await?;
        }
        Ok(Response::new(UnbanPlayerResponse { player: Some(self.player(&player_id, None).await?) }))
    }

    async fn reset_password(&self, request: tonic::Request<ResetPasswordRequest>) -> Reply<ResetPasswordResponse> {
        let ResetPasswordRequest { player_id, password, request_id } = request.into_inner();
        let hash = self.passwords.hash(&password).await?;
        if let Some((mut transaction, account)) = self.begin_on(&player_id, "reset-password", request_id).await? {
            if account.kind != REGISTERED {
                return Err(not_registered());
            }
            transaction.execute(sql!("UPDATE players SET password_hash = $1 WHERE id = $2", hash, &player_id)).await?;
            self.revoke(&mut transaction, &player_id, Sessions::All).await?;
            transaction.commit().await?;
        }
        Ok(Response::new(ResetPasswordResponse { player: Some(self.player(&player_id, None).await?) }))
    }
}
