//! The public and internal RPCs.

use std::sync::Arc;

use tonic::{Request, Response};
use turnhall_proto::internal::v1::internal_account_service_server::InternalAccountService;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::account_service_server::AccountService;
use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::*;
use turnhall_runtime::Context;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::{CLIENT_ADDRESS, Replies, Reply, with_heartbeats};

use crate::Accounts;

pub struct Service(pub Arc<Accounts>, pub Context);

/// The caller's address, unless rate limits are off.
fn address<T>(request: &Request<T>) -> Option<String> {
    Some(request.metadata().get(CLIENT_ADDRESS)?.to_str().ok()?.to_owned())
}

#[tonic::async_trait]
impl AccountService for Service {
    async fn create_guest(&self, _: Request<CreateGuestRequest>) -> Reply<CreateGuestResponse> {
        let (player, session) = self.0.new_guest().await?;
        Ok(Response::new(CreateGuestResponse { player: Some(player), session: Some(session) }))
    }

    async fn register(&self, request: Request<RegisterRequest>) -> Reply<RegisterResponse> {
        let (address, (caller, request)) = (address(&request), Caller::of(request));
        let (player, session) = self.0.register(&caller, address.as_deref(), request).await?;
        Ok(Response::new(RegisterResponse { player: Some(player), session: Some(session) }))
    }

    async fn login(&self, request: Request<LoginRequest>) -> Reply<LoginResponse> {
        let (player, session) = self.0.login(address(&request).as_deref(), request.into_inner()).await?;
        Ok(Response::new(LoginResponse { player: Some(player), session: Some(session) }))
    }

    async fn refresh_session(&self, request: Request<RefreshSessionRequest>) -> Reply<RefreshSessionResponse> {
        let (player, session) = self.0.refresh(&request.get_ref().refresh_token).await?;
        Ok(Response::new(RefreshSessionResponse { player: Some(player), session: Some(session) }))
    }

    async fn logout(&self, request: Request<LogoutRequest>) -> Reply<LogoutResponse> {
        let (caller, request) = Caller::of(request);
        self.0.logout(&caller, request.all_devices).await?;
        Ok(Response::new(LogoutResponse {}))
    }

    async fn get_player(&self, request: Request<GetPlayerRequest>) -> Reply<GetPlayerResponse> {
        let (caller, request) = Caller::of(request);
        let player = self.0.player(caller.resolve(&request.player_id)?, caller.player_id()).await?;
        Ok(Response::new(GetPlayerResponse { player: Some(player) }))
    }

    async fn update_player(&self, request: Request<UpdatePlayerRequest>) -> Reply<UpdatePlayerResponse> {
        let (is_limited, (caller, request)) = (address(&request).is_some(), Caller::of(request));
        self.0.update(&caller, is_limited, request).await?;
        Ok(Response::new(UpdatePlayerResponse {
            player: Some(self.0.player(caller.signed_in()?, caller.player_id()).await?),
        }))
    }

    async fn delete_player(&self, request: Request<DeletePlayerRequest>) -> Reply<DeletePlayerResponse> {
        let (is_limited, (caller, request)) = (address(&request).is_some(), Caller::of(request));
        self.0.delete_own(&caller, is_limited, request).await?;
        Ok(Response::new(DeletePlayerResponse {}))
    }

    async fn list_rating_changes(
        &self,
        request: Request<ListRatingChangesRequest>,
    ) -> Reply<ListRatingChangesResponse> {
        let (caller, request) = Caller::of(request);
        self.0.history(&caller, &request, &self.1.peers).await.map(Response::new)
    }

    async fn get_leaderboard(&self, request: Request<GetLeaderboardRequest>) -> Reply<GetLeaderboardResponse> {
        let (caller, request) = Caller::of(request);
        self.0.leaderboard(caller.player_id(), &request).await.map(Response::new)
    }

    async fn list_notifications(&self, request: Request<ListNotificationsRequest>) -> Reply<ListNotificationsResponse> {
        let (caller, request) = Caller::of(request);
        self.0.list_notifications(caller.signed_in()?, &request).await.map(Response::new)
    }

    async fn mark_notifications_read(
        &self,
        request: Request<MarkNotificationsReadRequest>,
    ) -> Reply<MarkNotificationsReadResponse> {
        let (caller, request) = Caller::of(request);
        let unread_count = self.0.mark_read(caller.signed_in()?, request).await?;
        Ok(Response::new(MarkNotificationsReadResponse { unread_count }))
    }

    type WatchNotificationsStream = Replies<WatchNotificationsResponse>;

    async fn watch_notifications(
        &self,
        request: Request<WatchNotificationsRequest>,
    ) -> Reply<Self::WatchNotificationsStream> {
        let (caller, request) = Caller::of(request);
        let updates = self.0.clone().follow_notifications(caller.signed_in()?.to_owned(), request).await?;
        let reply = |update| WatchNotificationsResponse { update: Some(update) };
        let replies = with_heartbeats(updates, Update::Heartbeat(Heartbeat {}), reply);
        Ok(Response::new(self.1.lifecycle.until_stopping(replies)))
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

    async fn describe_seats(&self, request: Request<DescribeSeatsRequest>) -> Reply<DescribeSeatsResponse> {
        Ok(Response::new(DescribeSeatsResponse { descriptions: self.describe(&request.get_ref().seats).await? }))
    }

    async fn notify(&self, request: Request<NotifyRequest>) -> Reply<NotifyResponse> {
        self.store_notices(&request.get_ref().notices).await?;
        Ok(Response::new(NotifyResponse {}))
    }

    async fn list_revocations(&self, request: Request<ListRevocationsRequest>) -> Reply<ListRevocationsResponse> {
        Ok(Response::new(self.revocations(&request.get_ref().cursor).await?))
    }

    async fn record_results(&self, request: Request<RecordResultsRequest>) -> Reply<RecordResultsResponse> {
        self.record(&request.get_ref().results).await?;
        Ok(Response::new(RecordResultsResponse {}))
    }
}
