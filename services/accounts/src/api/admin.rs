//! The RPCs on players that take the admin key or a role, which has been checked by the time that they run.

use tonic::{Request, Response, Status};
use turnhall_domain::metadata::Edit;
use turnhall_proto::v1::player_admin_service_server::PlayerAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Actor;
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Reply;

use super::{Api, admin_key_of};
use crate::Accounts;
use crate::error::Error;
use crate::players::Viewer;
use crate::players::sanctions::Kind;
use crate::sessions::SignedIn;

impl Api {
    pub(super) async fn shown_to_admin(&self, id: &str) -> Result<Option<Player>, Status> {
        Ok(Some(self.accounts.profiles.read(id, Viewer::Admin).await?))
    }

    /// Imposes or lifts a sanction. For a deleted player who could come back, it applies to their latest account.
    pub(super) async fn sanction(
        &self,
        actor: &Actor,
        either: &str,
        kind: Kind,
        sanction: Option<Sanction>,
        request_id: &str,
    ) -> Result<Option<Player>, Status> {
        let Accounts { search, former, roles, sanctions, profiles, .. } = &self.accounts;
        let id = match search.resolve(either).await {
            Err(unknown @ Error::PlayerNotFound(_)) => {
                former.successor(either).await.map_err(Error::from)?.ok_or(unknown)?
            }
            found => found?,
        };
        roles.check_may_act_on(actor, &id).await?;
        let rpc = format!("{}{}", if sanction.is_some() { "" } else { "un" }, kind.name());
        sanctions.set(&id, kind, sanction, admin_key_of(&rpc, &id, request_id)?).await?;
        match profiles.read(&id, Viewer::Admin).await {
            Err(Error::PlayerNotFound(_)) => Ok(Some(sanctions.of_deleted(&id).await?)),
            player => Ok(Some(player?)),
        }
    }
}

#[tonic::async_trait]
impl PlayerAdminService for Api {
    async fn create_external_session(
        &self,
        request: Request<CreateExternalSessionRequest>,
    ) -> Reply<CreateExternalSessionResponse> {
        let SignedIn { player_id, session } = self.accounts.sign_in.external(request.into_inner()).await?;
        let player = self.shown_to_admin(&player_id).await?;
        Ok(Response::new(CreateExternalSessionResponse { player, session: Some(session) }))
    }

    async fn find_players(&self, request: Request<FindPlayersRequest>) -> Reply<FindPlayersResponse> {
        let FindPlayersRequest { query, page_size, page_token } = request.into_inner();
        let page = Page::new(page_size, &page_token)?;
        // An admin narrows a search rather than page far into it, so the token is simply a count.
        let skipped = usize::from(page.after_or(0_u16)?);
        let mut ids = self.accounts.search.find(&query, skipped, page.limit()).await?;
        let next_page_token = page.close(&mut ids, |_| (skipped + page.size).to_string());
        let players = self.accounts.profiles.read_all(&ids, Viewer::Admin).await?;
        Ok(Response::new(FindPlayersResponse { players, next_page_token }))
    }

    async fn get_any_player(&self, request: Request<GetAnyPlayerRequest>) -> Reply<GetAnyPlayerResponse> {
        let id = self.accounts.search.resolve(&request.get_ref().player_id).await?;
        Ok(Response::new(GetAnyPlayerResponse { player: self.shown_to_admin(&id).await? }))
    }

    async fn edit_player(&self, request: Request<EditPlayerRequest>) -> Reply<EditPlayerResponse> {
        let (actor, EditPlayerRequest { player_id, name, metadata, trusted_metadata, request_id }) = Actor::of(request);
        if !trusted_metadata.is_empty() && actor != Actor::AdminKey {
            return Err(Error::NeedsAdminKey.into());
        }
        let id = self.accounts.search.resolve(&player_id).await?;
        self.accounts.roles.check_may_act_on(&actor, &id).await?;
        let edit = Edit { own: metadata, trusted: trusted_metadata };
        self.accounts.profiles.edit(&id, name.as_deref(), edit, admin_key_of("edit", &id, &request_id)?).await?;
        Ok(Response::new(EditPlayerResponse { player: self.shown_to_admin(&id).await? }))
    }

    async fn ban_player(&self, request: Request<BanPlayerRequest>) -> Reply<BanPlayerResponse> {
        let (actor, BanPlayerRequest { player_id, reason, duration, request_id }) = Actor::of(request);
        let ban = self.accounts.sanctions.read(reason, duration)?;
        Ok(Response::new(BanPlayerResponse {
            player: self.sanction(&actor, &player_id, Kind::Ban, Some(ban), &request_id).await?,
        }))
    }

    async fn unban_player(&self, request: Request<UnbanPlayerRequest>) -> Reply<UnbanPlayerResponse> {
        let (actor, UnbanPlayerRequest { player_id, request_id }) = Actor::of(request);
        Ok(Response::new(UnbanPlayerResponse {
            player: self.sanction(&actor, &player_id, Kind::Ban, None, &request_id).await?,
        }))
    }

    async fn reset_password(&self, request: Request<ResetPasswordRequest>) -> Reply<ResetPasswordResponse> {
        let ResetPasswordRequest { player_id, password, request_id } = request.into_inner();
        let id = self.accounts.search.resolve(&player_id).await?;
        let key = admin_key_of("reset-password", &id, &request_id)?;
        self.accounts.profiles.reset_password(&id, &password, key).await?;
        Ok(Response::new(ResetPasswordResponse { player: self.shown_to_admin(&id).await? }))
    }
}
