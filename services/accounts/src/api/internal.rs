//! The RPCs that other services call.

use tonic::{Request, Response};
use turnhall_proto::internal::v1::internal_account_service_server::InternalAccountService;
use turnhall_proto::internal::v1::*;
use turnhall_runtime::rpc::Reply;
use turnhall_runtime::wire;

use super::{Api, check_count};
use crate::error::Error;

#[tonic::async_trait]
impl InternalAccountService for Api {
    async fn get_rating(&self, request: Request<GetRatingRequest>) -> Reply<GetRatingResponse> {
        let GetRatingRequest { player_id, rating_pool } = request.into_inner();
        let rating = self.accounts.ratings.in_pool(&player_id, &rating_pool).await?;
        let (dodge_count, time) = self.accounts.dodges.of(&player_id).await.map_err(Error::from)?;
        Ok(Response::new(GetRatingResponse { rating, dodge_count, dodge_time: Some(wire::timestamp(time)) }))
    }

    async fn get_role(&self, request: Request<GetRoleRequest>) -> Reply<GetRoleResponse> {
        let GetRoleRequest { player_id, session_id } = request.into_inner();
        let roles = &self.accounts.roles;
        let role = if session_id.is_empty() {
            roles.of(&player_id).await
        } else {
            roles.of_caller(&player_id, &session_id).await
        };
        Ok(Response::new(GetRoleResponse { role: role.map_err(Error::from)? }))
    }

    async fn record_actions(&self, request: Request<RecordActionsRequest>) -> Reply<RecordActionsResponse> {
        self.accounts.audit.record(&request.get_ref().entries).await?;
        Ok(Response::new(RecordActionsResponse {}))
    }

    async fn get_restrictions(&self, request: Request<GetRestrictionsRequest>) -> Reply<GetRestrictionsResponse> {
        let restrictions = self.accounts.blocks.restrictions(&request.get_ref().player_ids).await?;
        Ok(Response::new(GetRestrictionsResponse { restrictions }))
    }

    async fn record_dodges(&self, request: Request<RecordDodgesRequest>) -> Reply<RecordDodgesResponse> {
        self.accounts.dodges.record(&request.get_ref().dodges).await.map_err(Error::from)?;
        Ok(Response::new(RecordDodgesResponse {}))
    }

    async fn get_names(&self, request: Request<GetNamesRequest>) -> Reply<GetNamesResponse> {
        let names = self.accounts.players.names(&request.get_ref().player_ids).await?;
        Ok(Response::new(GetNamesResponse { names }))
    }

    async fn resolve_players(&self, request: Request<ResolvePlayersRequest>) -> Reply<ResolvePlayersResponse> {
        let ResolvePlayersRequest { players, to_play } = request.into_inner();
        check_count("seats", &players)?;
        let player_ids = self.accounts.search.resolve_all(&players, to_play).await?;
        Ok(Response::new(ResolvePlayersResponse { player_ids }))
    }

    async fn get_external_ids(&self, request: Request<GetExternalIdsRequest>) -> Reply<GetExternalIdsResponse> {
        let external_ids = self.accounts.players.external_ids(&request.get_ref().player_ids).await?;
        Ok(Response::new(GetExternalIdsResponse { external_ids }))
    }

    async fn get_rating_changes(&self, request: Request<GetRatingChangesRequest>) -> Reply<GetRatingChangesResponse> {
        let changes = self.accounts.ratings.changed_by(&request.get_ref().game_id).await?;
        Ok(Response::new(GetRatingChangesResponse { changes }))
    }

    async fn append_events(&self, request: Request<AppendEventsRequest>) -> Reply<AppendEventsResponse> {
        self.accounts.feed_writer.add(request.into_inner().events).await.map_err(Error::from)?;
        Ok(Response::new(AppendEventsResponse {}))
    }

    async fn describe_seats(&self, request: Request<DescribeSeatsRequest>) -> Reply<DescribeSeatsResponse> {
        let descriptions = self.accounts.ratings.describe(&request.get_ref().seats).await?;
        Ok(Response::new(DescribeSeatsResponse { descriptions }))
    }

    async fn notify(&self, request: Request<NotifyRequest>) -> Reply<NotifyResponse> {
        self.accounts.notices.store(&request.get_ref().notices).await?;
        Ok(Response::new(NotifyResponse {}))
    }

    async fn list_revocations(&self, request: Request<ListRevocationsRequest>) -> Reply<ListRevocationsResponse> {
        Ok(Response::new(self.accounts.revocations.list(&request.get_ref().cursor).await?))
    }

    async fn record_results(&self, request: Request<RecordResultsRequest>) -> Reply<RecordResultsResponse> {
        self.accounts.results.record(&request.get_ref().results).await?;
        Ok(Response::new(RecordResultsResponse {}))
    }
}
