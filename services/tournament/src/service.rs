//! The RPCs.

use std::sync::Arc;

use futures_util::TryStreamExt;
use tonic::{Request, Response};
use turnhall_proto::internal::v1::internal_tournament_service_server::InternalTournamentService;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::tournament_service_server::TournamentService;
use turnhall_proto::v1::watch_tournament_response::Update;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::ids;
use turnhall_runtime::rpc::{Replies, Reply, with_heartbeats};

use crate::{Director, convert};

pub struct Service(pub Arc<Director>);

#[tonic::async_trait]
impl TournamentService for Service {
    async fn create_tournament(&self, request: Request<CreateTournamentRequest>) -> Reply<CreateTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.create(caller.signed_in()?, request).await?;
        Ok(Response::new(CreateTournamentResponse { tournament: self.0.shown(header).await? }))
    }

    async fn get_tournament(&self, request: Request<GetTournamentRequest>) -> Reply<GetTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let event = self.0.admitted(&caller, &request.tournament_id, &request.invite_code).await?;
        Ok(Response::new(GetTournamentResponse { tournament: Some(convert::tournament(&event)) }))
    }

    async fn list_tournaments(&self, request: Request<ListTournamentsRequest>) -> Reply<ListTournamentsResponse> {
        let (caller, request) = Caller::of(request);
        self.0.list(&caller, request).await.map(Response::new)
    }

    async fn join_tournament(&self, request: Request<JoinTournamentRequest>) -> Reply<JoinTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let (header, entrant_id) = self.0.join(caller.signed_in()?, request).await?;
        Ok(Response::new(JoinTournamentResponse { tournament: self.0.shown(header).await?, entrant_id }))
    }

    async fn withdraw_tournament(
        &self,
        request: Request<WithdrawTournamentRequest>,
    ) -> Reply<WithdrawTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.withdraw(caller.signed_in()?, request).await?;
        Ok(Response::new(WithdrawTournamentResponse { tournament: self.0.shown(header).await? }))
    }

    async fn start_tournament(&self, request: Request<StartTournamentRequest>) -> Reply<StartTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let header = self.0.start(caller.signed_in()?, request).await?;
        Ok(Response::new(StartTournamentResponse { tournament: self.0.shown(header).await? }))
    }

    async fn cancel_tournament(&self, request: Request<CancelTournamentRequest>) -> Reply<CancelTournamentResponse> {
        let (caller, request) = Caller::of(request);
        let player_id = caller.signed_in()?;
        ids::request_id(request.request_id)?;
        let header = self.0.cancel(player_id, &request.tournament_id).await?;
        Ok(Response::new(CancelTournamentResponse { tournament: self.0.shown(header).await? }))
    }

    type WatchTournamentStream = Replies<WatchTournamentResponse>;

    async fn watch_tournament(&self, request: Request<WatchTournamentRequest>) -> Reply<Self::WatchTournamentStream> {
        let (caller, request) = Caller::of(request);
        let updates = self.0.clone().follow(&caller, request).await?.map_ok(Update::Tournament);
        let reply = |update| WatchTournamentResponse { update: Some(update) };
        let replies = with_heartbeats(updates, Update::Heartbeat(Heartbeat::default()), reply);
        Ok(Response::new(self.0.context.lifecycle.until_stopping(replies)))
    }

    async fn list_standings(&self, request: Request<ListStandingsRequest>) -> Reply<ListStandingsResponse> {
        let (caller, request) = Caller::of(request);
        self.0.standings(&caller, request).await.map(Response::new)
    }

    async fn list_boards(&self, request: Request<ListBoardsRequest>) -> Reply<ListBoardsResponse> {
        let (caller, request) = Caller::of(request);
        self.0.boards(&caller, request).await.map(Response::new)
    }

    async fn export_tournament(&self, request: Request<ExportTournamentRequest>) -> Reply<ExportTournamentResponse> {
        let (caller, request) = Caller::of(request);
        self.0.export(&caller, request).await.map(Response::new)
    }
}

#[tonic::async_trait]
impl InternalTournamentService for Director {
    async fn report_games(&self, request: Request<ReportGamesRequest>) -> Reply<ReportGamesResponse> {
        self.record(request.into_inner().reports).await?;
        Ok(Response::new(ReportGamesResponse {}))
    }

    async fn find_tournaments(&self, request: Request<FindTournamentsRequest>) -> Reply<FindTournamentsResponse> {
        let tournament_ids = self.existing(request.into_inner().tournament_ids).await?;
        Ok(Response::new(FindTournamentsResponse { tournament_ids }))
    }

    async fn remove_from_tournaments(
        &self,
        request: Request<RemoveFromTournamentsRequest>,
    ) -> Reply<RemoveFromTournamentsResponse> {
        for removal in request.into_inner().removals {
            self.remove_entrant(&removal.player_id).await?;
            self.remove_organiser(&removal.player_id).await?;
        }
        Ok(Response::new(RemoveFromTournamentsResponse {}))
    }
}
