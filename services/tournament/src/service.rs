//! The RPCs.

use std::sync::Arc;

use futures_util::TryStreamExt;
use prost::Message;
use tonic::{Request, Response, Status};
use turnhall_proto::internal::v1::internal_tournament_service_server::InternalTournamentService;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::tournament_service_server::TournamentService;
use turnhall_proto::v1::watch_tournament_response::Update;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::{internal, sanctioned};
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::{Replies, Reply, with_heartbeats};
use turnhall_runtime::{Reason, Restricted, ids};

use crate::own_data;
use crate::replica::Replica;
use crate::request::read_settings;
use crate::settings::Settings;

pub struct Service(pub Arc<Replica>);

#[tonic::async_trait]
impl TournamentService for Service {
    async fn create_tournament(&self, request: Request<CreateTournamentRequest>) -> Reply<CreateTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let (organiser_id, request_id) = (writer(&caller, &request.request_id)?, request.request_id.clone());
        // Its name is the organiser's own text.
        let restricted = Restricted::read(&self.0.context.peers, organiser_id).await;
        if let Some(mute) = restricted.mute(organiser_id, self.0.context.clock.now()) {
            return Err(sanctioned(Reason::PlayerMuted, "You cannot create a tournament, since you are muted", mute));
        }
        let asked = Settings::decode(&*request.encode_to_vec()).map_err(internal)?;
        let header =
            self.0.organising.create(organiser_id, read_settings(asked, &self.0.registry)?, &request_id).await?;
        Ok(Response::new(CreateTournamentResponse { tournament: self.0.overviews.shown(header).await? }))
    }

    async fn get_tournament(&self, request: Request<GetTournamentRequest>) -> Reply<GetTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.reader.admit(caller.player_id(), &request.tournament_id, &request.invite_code).await?;
        Ok(Response::new(GetTournamentResponse { tournament: self.0.overviews.shown(header).await? }))
    }

    async fn list_tournaments(&self, request: Request<ListTournamentsRequest>) -> Reply<ListTournamentsResponse> {
        let (caller, mut request) = Caller::of(request);
        let page = Page::new(request.page_size, &request.page_token)?;
        request.player_id = caller.resolve(&request.player_id)?.to_owned();
        request.organiser_id = caller.resolve(&request.organiser_id)?.to_owned();
        Ok(Response::new(self.0.reader.list(caller.player_id(), &page, request).await?))
    }

    async fn join_tournament(&self, request: Request<JoinTournamentRequest>) -> Reply<JoinTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let (header, entrant_id) = self.0.entries.join(writer(&caller, &request.request_id)?, request).await?;
        Ok(Response::new(JoinTournamentResponse { tournament: self.0.overviews.shown(header).await?, entrant_id }))
    }

    async fn withdraw_tournament(
        &self,
        request: Request<WithdrawTournamentRequest>,
    ) -> Reply<WithdrawTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.entries.withdraw(writer(&caller, &request.request_id)?, request).await?;
        Ok(Response::new(WithdrawTournamentResponse { tournament: self.0.overviews.shown(header).await? }))
    }

    async fn start_tournament(&self, request: Request<StartTournamentRequest>) -> Reply<StartTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.organising.start(writer(&caller, &request.request_id)?, request).await?;
        Ok(Response::new(StartTournamentResponse { tournament: self.0.overviews.shown(header).await? }))
    }

    async fn cancel_tournament(&self, request: Request<CancelTournamentRequest>) -> Reply<CancelTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.organising.cancel(writer(&caller, &request.request_id)?, &request.tournament_id).await?;
        Ok(Response::new(CancelTournamentResponse { tournament: self.0.overviews.shown(header).await? }))
    }

    type WatchTournamentStream = Replies<WatchTournamentResponse>;

    async fn watch_tournament(&self, request: Request<WatchTournamentRequest>) -> Reply<Self::WatchTournamentStream> {
        let (caller, request) = Caller::of(request);
        let updates = self.0.reader.clone().follow(caller.player_id(), request).await?;
        let updates = updates.map_ok(Update::Tournament).map_err(Status::from);
        let reply = |update| WatchTournamentResponse { update: Some(update) };
        let replies = with_heartbeats(updates, Update::Heartbeat(Heartbeat::default()), reply);
        Ok(Response::new(self.0.context.lifecycle.until_stopping(replies)))
    }

    async fn list_standings(&self, request: Request<ListStandingsRequest>) -> Reply<ListStandingsResponse> {
        let (caller, mut request) = Caller::of(request);
        let page = Page::new(request.page_size, &request.page_token)?;
        request.player_id = caller.resolve(&request.player_id)?.to_owned();
        Ok(Response::new(self.0.reader.standings(caller.player_id(), &page, request).await?))
    }

    async fn list_boards(&self, request: Request<ListBoardsRequest>) -> Reply<ListBoardsResponse> {
        let (caller, mut request) = Caller::of(request);
        let page = Page::new(request.page_size, &request.page_token)?;
        request.player_id = caller.resolve(&request.player_id)?.to_owned();
        Ok(Response::new(self.0.reader.boards(caller.player_id(), &page, request).await?))
    }

    async fn export_tournament(&self, request: Request<ExportTournamentRequest>) -> Reply<ExportTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let offset: usize = Page::new(0, &request.page_token)?.after_or(0)?;
        Ok(Response::new(self.0.exporter.export(caller.player_id(), offset, request).await?))
    }
}

#[tonic::async_trait]
impl InternalTournamentService for Service {
    async fn report_games(&self, request: Request<ReportGamesRequest>) -> Reply<ReportGamesResponse> {
        self.0.games.record(request.into_inner().reports).await?;
        Ok(Response::new(ReportGamesResponse {}))
    }

    async fn organise(&self, request: Request<OrganiseRequest>) -> Reply<OrganiseResponse> {
        let action = request.into_inner().action.ok_or_else(|| internal("an admin's call has no action"))?;
        Ok(Response::new(OrganiseResponse {
            tournament: self.0.overviews.shown(self.0.admin.act(action).await?).await?,
        }))
    }

    async fn find_tournaments(&self, request: Request<FindTournamentsRequest>) -> Reply<FindTournamentsResponse> {
        let tournament_ids = self.0.store.existing(request.into_inner().tournament_ids).await?;
        Ok(Response::new(FindTournamentsResponse { tournament_ids }))
    }

    async fn export_player_tournaments(
        &self,
        request: Request<ExportPlayerTournamentsRequest>,
    ) -> Reply<ExportPlayerTournamentsResponse> {
        Ok(Response::new(own_data::page(&self.0.reader, request.into_inner()).await?))
    }

    async fn remove_from_tournaments(
        &self,
        request: Request<RemoveFromTournamentsRequest>,
    ) -> Reply<RemoveFromTournamentsResponse> {
        for removal in request.into_inner().removals {
            self.0.entries.remove_entrant(&removal.player_id).await?;
            self.0.organising.remove_organiser(&removal.player_id).await?;
        }
        Ok(Response::new(RemoveFromTournamentsResponse {}))
    }
}

/// The id of a write's caller, once they are known to be signed in and the write's `requestId` to be well formed.
fn writer<'a>(caller: &'a Caller, request_id: &str) -> Result<&'a str, Status> {
    let player_id = caller.signed_in()?;
    ids::request_id(request_id.to_owned())?;
    Ok(player_id)
}
