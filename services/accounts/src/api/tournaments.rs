//! The admin's RPCs on tournaments. They enter here, since accounts has the admin key and knows external ids.

use tonic::{Request, Response, Status};
use turnhall_proto::internal::v1::OrganiseRequest;
use turnhall_proto::internal::v1::organise_request::Action;
use turnhall_proto::v1::tournament_admin_service_server::TournamentAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::error::explained;
use turnhall_runtime::rpc::Reply;

use super::{Api, check_count};

impl Api {
    async fn organise(&self, action: Action) -> Result<Option<Tournament>, Status> {
        let reply = self.context.peers.tournament().organise(OrganiseRequest { action: Some(action) }).await;
        let mut tournament = reply.map_err(explained)?.into_inner().tournament.unwrap_or_default();
        let ids = Vec::from_iter(tournament.standings.iter().map(|standing| standing.player_id.clone()));
        let mut external_ids = self.accounts.players.external_ids(&ids).await?;
        for standing in &mut tournament.standings {
            standing.external_id = external_ids.remove(&standing.player_id).unwrap_or_default();
        }
        Ok(Some(tournament))
    }
}

#[tonic::async_trait]
impl TournamentAdminService for Api {
    async fn arrange_tournament(&self, request: Request<ArrangeTournamentRequest>) -> Reply<ArrangeTournamentResponse> {
        let tournament = self.organise(Action::Arrange(request.into_inner())).await?;
        Ok(Response::new(ArrangeTournamentResponse { tournament }))
    }

    async fn get_any_tournament(&self, request: Request<GetAnyTournamentRequest>) -> Reply<GetAnyTournamentResponse> {
        let tournament = self.organise(Action::Get(request.into_inner())).await?;
        Ok(Response::new(GetAnyTournamentResponse { tournament }))
    }

    async fn enter_players(&self, request: Request<EnterPlayersRequest>) -> Reply<EnterPlayersResponse> {
        let request = request.into_inner();
        check_count("players", &request.players)?;
        let ids = self.accounts.search.resolve_all(&request.players, true).await?;
        let players = ids.into_iter().map(|player_id| NamedPlayer { player_id, ..Default::default() }).collect();
        let tournament = self.organise(Action::Enter(EnterPlayersRequest { players, ..request })).await?;
        Ok(Response::new(EnterPlayersResponse { tournament }))
    }

    async fn start_any_tournament(
        &self,
        request: Request<StartAnyTournamentRequest>,
    ) -> Reply<StartAnyTournamentResponse> {
        let tournament = self.organise(Action::Start(request.into_inner())).await?;
        Ok(Response::new(StartAnyTournamentResponse { tournament }))
    }

    async fn cancel_any_tournament(
        &self,
        request: Request<CancelAnyTournamentRequest>,
    ) -> Reply<CancelAnyTournamentResponse> {
        let tournament = self.organise(Action::Cancel(request.into_inner())).await?;
        Ok(Response::new(CancelAnyTournamentResponse { tournament }))
    }

    async fn label_tournament(&self, request: Request<LabelTournamentRequest>) -> Reply<LabelTournamentResponse> {
        let tournament = self.organise(Action::Label(request.into_inner())).await?;
        Ok(Response::new(LabelTournamentResponse { tournament }))
    }
}
