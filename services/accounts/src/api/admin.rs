//! The RPCs that take the admin key, which has been checked by the time that they run.

use tonic::{Request, Response, Status};
use turnhall_proto::v1::player_admin_service_server::PlayerAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::ids;
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Reply;

use super::{Api, request_key};
use crate::requests::RequestKey;

/// Stands for the admin where a request names its caller. No player has this id.
const ADMIN: &str = "admin";

#[tonic::async_trait]
impl PlayerAdminService for Api {
    async fn create_external_session(
        &self,
        request: Request<CreateExternalSessionRequest>,
    ) -> Reply<CreateExternalSessionResponse> {
        let (player, session) = self.signed_in(self.accounts.sign_in.external(request.into_inner()).await?).await?;
        Ok(Response::new(CreateExternalSessionResponse { player, session }))
    }

    async fn find_players(&self, request: Request<FindPlayersRequest>) -> Reply<FindPlayersResponse> {
        let FindPlayersRequest { query, page_size, page_token } = request.into_inner();
        let page = Page::new(page_size, &page_token)?;
        // An admin narrows a search rather than page far into it, so the token is simply a count.
        let skipped = usize::from(page.after_or(0_u16)?);
        let mut ids = self.accounts.players.search(&query, skipped, page.limit()).await?;
        let next_page_token = page.close(&mut ids, |_| (skipped + page.size).to_string());

        let mut players = Vec::new();
        for id in ids {
            players.push(self.accounts.profiles.read(&id, None).await?);
        }
        Ok(Response::new(FindPlayersResponse { players, next_page_token }))
    }

    async fn ban_player(&self, request: Request<BanPlayerRequest>) -> Reply<BanPlayerResponse> {
        let BanPlayerRequest { player_id, request_id } = request.into_inner();
        self.accounts.removals.ban(&player_id, key_of("ban", &player_id, &request_id)?).await?;
        Ok(Response::new(BanPlayerResponse { player: Some(self.accounts.profiles.read(&player_id, None).await?) }))
    }

    async fn unban_player(&self, request: Request<UnbanPlayerRequest>) -> Reply<UnbanPlayerResponse> {
        let UnbanPlayerRequest { player_id, request_id } = request.into_inner();
        self.accounts.removals.unban(&player_id, key_of("unban", &player_id, &request_id)?).await?;
        Ok(Response::new(UnbanPlayerResponse { player: Some(self.accounts.profiles.read(&player_id, None).await?) }))
    }

    async fn reset_password(&self, request: Request<ResetPasswordRequest>) -> Reply<ResetPasswordResponse> {
        let ResetPasswordRequest { player_id, password, request_id } = request.into_inner();
        let key = key_of("reset-password", &player_id, &request_id)?;
        self.accounts.profiles.reset_password(&player_id, &password, key).await?;
        Ok(Response::new(ResetPasswordResponse { player: Some(self.accounts.profiles.read(&player_id, None).await?) }))
    }
}

/// An admin's request ids are kept apart for each RPC and each player.
fn key_of(rpc: &str, player_id: &str, request_id: &str) -> Result<Option<RequestKey>, Status> {
    request_key(ADMIN, &format!("{rpc} {}", if ids::is_id(player_id) { player_id } else { "" }), request_id)
}
