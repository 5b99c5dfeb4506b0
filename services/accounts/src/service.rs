//! The public and internal RPCs.

use tonic::{Request, Response};
use turnhall_proto::internal::v1::internal_account_service_server::InternalAccountService;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::account_service_server::AccountService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::Reply;

use crate::Accounts;

#[tonic::async_trait]
impl AccountService for Accounts {
    async fn create_guest(&self, _: Request<CreateGuestRequest>) -> Reply<CreateGuestResponse> {
        let (player, session) = self.new_guest().await?;
        Ok(Response::new(CreateGuestResponse { player: Some(player), session: Some(session) }))
    }

    async fn refresh_session(&self, request: Request<RefreshSessionRequest>) -> Reply<RefreshSessionResponse> {
        let grant = self.rotate(&request.get_ref().refresh_token).await?;
        let player = self.player(&grant.player_id).await?;
        Ok(Response::new(RefreshSessionResponse { player: Some(player), session: Some(self.sign(grant)?) }))
    }

    async fn get_player(&self, request: Request<GetPlayerRequest>) -> Reply<GetPlayerResponse> {
        let (caller, request) = Caller::of(request);
        Ok(Response::new(GetPlayerResponse { player: Some(self.player(caller.resolve(&request.player_id)?).await?) }))
    }
}

#[tonic::async_trait]
impl InternalAccountService for Accounts {
    async fn get_rating(&self, request: Request<GetRatingRequest>) -> Reply<GetRatingResponse> {
        let request = request.into_inner();
        Ok(Response::new(GetRatingResponse { rating: self.rating_in(&request.player_id, &request.rating_pool).await? }))
    }

    async fn get_names(&self, request: Request<GetNamesRequest>) -> Reply<GetNamesResponse> {
        Ok(Response::new(GetNamesResponse { names: self.names(&request.get_ref().player_ids).await? }))
    }

    async fn record_results(&self, request: Request<RecordResultsRequest>) -> Reply<RecordResultsResponse> {
        self.record(&request.get_ref().results).await?;
        Ok(Response::new(RecordResultsResponse {}))
    }
}
