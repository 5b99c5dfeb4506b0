//! The RPCs that players call.

use futures_util::TryStreamExt;
use tonic::{Request, Response, Status};
use turnhall_proto::v1::account_service_server::AccountService;
use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::{Caller, Identity};
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::{Replies, Reply, with_heartbeats};

use super::{Api, MOST_NAMED, check_count, client_address, request_key};
use crate::error::Error;
use crate::players::Viewer;
use crate::ratings::check_pool;

#[tonic::async_trait]
impl AccountService for Api {
    async fn create_guest(&self, _: Request<CreateGuestRequest>) -> Reply<CreateGuestResponse> {
        let (player, session) = self.signed_in(self.accounts.sign_in.new_guest().await?).await?;
        Ok(Response::new(CreateGuestResponse { player, session }))
    }

    async fn register(&self, request: Request<RegisterRequest>) -> Reply<RegisterResponse> {
        let (address, (caller, request)) = (client_address(&request), Caller::of(request));
        let guest = caller.identity().ok();
        let registered = self.accounts.sign_in.register(guest, address.as_deref(), request).await?;
        let (player, session) = self.signed_in(registered).await?;
        Ok(Response::new(RegisterResponse { player, session }))
    }

    async fn login(&self, request: Request<LoginRequest>) -> Reply<LoginResponse> {
        let (address, request) = (client_address(&request), request.into_inner());
        let (player, session) = self.signed_in(self.accounts.sign_in.login(address.as_deref(), request).await?).await?;
        Ok(Response::new(LoginResponse { player, session }))
    }

    async fn refresh_session(&self, request: Request<RefreshSessionRequest>) -> Reply<RefreshSessionResponse> {
        let refreshed = self.accounts.sessions.refresh(&request.get_ref().refresh_token).await?;
        let (player, session) = self.signed_in(refreshed).await?;
        Ok(Response::new(RefreshSessionResponse { player, session }))
    }

    async fn logout(&self, request: Request<LogoutRequest>) -> Reply<LogoutResponse> {
        let (caller, request) = Caller::of(request);
        self.accounts.sessions.logout(caller.identity()?, request.all_devices).await?;
        Ok(Response::new(LogoutResponse {}))
    }

    async fn get_player(&self, request: Request<GetPlayerRequest>) -> Reply<GetPlayerResponse> {
        let (caller, request) = Caller::of(request);
        let id = caller.resolve(&request.player_id)?;
        let player = self.accounts.profiles.read(id, Viewer::Player(caller.player_id())).await?;
        Ok(Response::new(GetPlayerResponse { player: Some(player) }))
    }

    async fn list_players(&self, request: Request<ListPlayersRequest>) -> Reply<ListPlayersResponse> {
        let (caller, ListPlayersRequest { player_ids, name }) = Caller::of(request);
        check_count("playerIds", &player_ids)?;
        let ids = match (&player_ids[..], name.as_str()) {
            (ids, "") => ids.iter().map(|id| caller.resolve(id).map(str::to_owned)).collect::<Result<_, _>>()?,
            ([], name) => self.accounts.search.named(name, MOST_NAMED).await.map_err(Error::from)?,
            _ => return Err(invalid_field("name", "cannot be given with `playerIds`")),
        };
        let players = self.accounts.profiles.read_all(&ids, Viewer::Player(caller.player_id())).await?;
        Ok(Response::new(ListPlayersResponse { players }))
    }

    async fn update_player(&self, request: Request<UpdatePlayerRequest>) -> Reply<UpdatePlayerResponse> {
        let (is_limited, (caller, request)) = (client_address(&request).is_some(), Caller::of(request));
        let owner = owner(&caller, &request.player_id)?;
        let key = request_key(&owner.player_id, "update", &request.request_id)?;
        self.accounts.profiles.update(owner, is_limited, request, key).await?;
        let player = self.accounts.profiles.read(&owner.player_id, Viewer::Player(caller.player_id())).await?;
        Ok(Response::new(UpdatePlayerResponse { player: Some(player) }))
    }

    async fn delete_player(&self, request: Request<DeletePlayerRequest>) -> Reply<DeletePlayerResponse> {
        let (is_limited, (caller, request)) = (client_address(&request).is_some(), Caller::of(request));
        let owner = owner(&caller, &request.player_id)?;
        self.accounts.profiles.delete(owner, is_limited, &request.current_password).await?;
        Ok(Response::new(DeletePlayerResponse {}))
    }

    async fn list_rating_changes(
        &self,
        request: Request<ListRatingChangesRequest>,
    ) -> Reply<ListRatingChangesResponse> {
        let (caller, request) = Caller::of(request);
        let (player_id, viewer) = (caller.resolve(&request.player_id)?, caller.player_id());
        let (page, peers) = (Page::new(request.page_size, &request.page_token)?, &self.context.peers);
        Ok(Response::new(self.accounts.ratings.history(player_id, viewer, &request.rating_pool, &page, peers).await?))
    }

    async fn get_leaderboard(&self, request: Request<GetLeaderboardRequest>) -> Reply<GetLeaderboardResponse> {
        let (caller, request) = Caller::of(request);
        let (pool, page) = (check_pool(&request.rating_pool)?, Page::new(request.page_size, &request.page_token)?);
        Ok(Response::new(self.accounts.leaderboards.read(pool, caller.player_id(), &page).await?))
    }

    async fn list_notifications(&self, request: Request<ListNotificationsRequest>) -> Reply<ListNotificationsResponse> {
        let (caller, request) = Caller::of(request);
        let (player_id, page) = (caller.signed_in()?, Page::new(request.page_size, &request.page_token)?);
        Ok(Response::new(self.accounts.inbox.list(player_id, request.unread_only, &page).await?))
    }

    async fn mark_notifications_read(
        &self,
        request: Request<MarkNotificationsReadRequest>,
    ) -> Reply<MarkNotificationsReadResponse> {
        let (caller, MarkNotificationsReadRequest { sequences, through_sequence, request_id }) = Caller::of(request);
        let player_id = caller.signed_in()?;
        let key = request_key(player_id, "mark-read", &request_id)?;
        let unread_count = self.accounts.inbox.mark_read(player_id, sequences, through_sequence, key).await?;
        Ok(Response::new(MarkNotificationsReadResponse { unread_count }))
    }

    type WatchNotificationsStream = Replies<WatchNotificationsResponse>;

    async fn watch_notifications(
        &self,
        request: Request<WatchNotificationsRequest>,
    ) -> Reply<Self::WatchNotificationsStream> {
        let (caller, request) = Caller::of(request);
        let updates = self.accounts.inbox.clone().follow(caller.signed_in()?.to_owned(), request).await?;
        let reply = |update| WatchNotificationsResponse { update: Some(update) };
        let replies = with_heartbeats(updates.map_err(Status::from), Update::Heartbeat(Heartbeat {}), reply);
        Ok(Response::new(self.context.lifecycle.until_stopping(replies)))
    }
}

/// The caller, provided that `player_id` names their own account.
fn owner<'a>(caller: &'a Caller, player_id: &str) -> Result<&'a Identity, Status> {
    match caller.identity()? {
        owner if player_id == "me" || player_id == owner.player_id => Ok(owner),
        _ => Err(Error::NotYourAccount.into()),
    }
}
