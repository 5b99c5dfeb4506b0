//! The RPCs that other services call.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tonic::{Code, Request, Response, Status};
use turnhall_domain::decide;
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::*;
use turnhall_runtime::rpc::Reply;
use turnhall_runtime::wire;

use super::request::{read_bot_action, read_number};
use super::{own_data, setup};
use crate::chat::Access;
use crate::engine::Engine;
use crate::error::Error;
use crate::pulse::Report;

pub struct InternalApi(pub Arc<Engine>);

impl InternalApi {
    async fn start_game(&self, arranged: ArrangedGame) -> Result<String, Status> {
        let step = setup::read_arranged(&self.0, &arranged).await?;
        Ok(self.0.creation.create(arranged.game_id, step, None).await?.0)
    }

    async fn call_off(&self, CallOff { game, forfeiting_seat }: CallOff) -> Result<(), Status> {
        let id = self.start_game(game.unwrap_or_default()).await?;
        let seat = forfeiting_seat.map(|seat| read_number("forfeitingSeat", seat)).transpose()?;
        self.0.referee.rule(&id, move |game, now| decide::call_off(game, seat, now)).await?;
        Ok(())
    }
}

#[tonic::async_trait]
impl InternalGameService for InternalApi {
    async fn start_games(&self, request: Request<StartGamesRequest>) -> Reply<StartGamesResponse> {
        let mut game_ids = Vec::new();
        for started in join_all(request.into_inner().games.into_iter().map(|game| self.start_game(game))).await {
            match started {
                Ok(id) => game_ids.push(id),
                Err(status) if status.code() == Code::Unavailable => return Err(status),
                Err(status) => tracing::warn!("an arranged game cannot start: {}", status.message()),
            }
        }
        Ok(Response::new(StartGamesResponse { game_ids }))
    }

    async fn make_bot_move(&self, request: Request<MakeBotMoveRequest>) -> Reply<MakeBotMoveResponse> {
        let request = request.into_inner();
        // After a restore, the job's sequence may refer to another position.
        if *request.epoch != **self.0.log.epoch() {
            return Ok(Response::new(MakeBotMoveResponse { played: false }));
        }
        let (sequence, action) = (request.sequence.try_into().unwrap_or(0), read_bot_action(request.action)?);
        let search_time = request.search_time.and_then(|time| time.try_into().ok()).unwrap_or(Duration::MAX);
        // A search can exceed the thinking time only if its worker stalled, and the bot must not pay for that.
        let search_time = search_time.min(self.0.settings.bot_think_time);
        let played = self.0.referee.bot_action(&request.game_id, sequence, action, search_time).await?;
        Ok(Response::new(MakeBotMoveResponse { played }))
    }

    async fn remove_from_games(&self, request: Request<RemoveFromGamesRequest>) -> Reply<RemoveFromGamesResponse> {
        for Removal { player_id, deleted } in request.into_inner().removals {
            self.0.removals.remove(&player_id, deleted).await?;
        }
        Ok(Response::new(RemoveFromGamesResponse {}))
    }

    async fn call_off_games(&self, request: Request<CallOffGamesRequest>) -> Reply<CallOffGamesResponse> {
        let ended = join_all(request.into_inner().call_offs.into_iter().map(|call_off| self.call_off(call_off))).await;
        for status in ended.into_iter().filter_map(Result::err) {
            // A game that can never start needs no end, and must not hold up the others.
            if status.code() != Code::InvalidArgument {
                return Err(status);
            }
            tracing::warn!("an arranged game cannot be called off: {}", status.message());
        }
        Ok(Response::new(CallOffGamesResponse {}))
    }

    async fn export_games(&self, request: Request<ExportGamesRequest>) -> Reply<ExportGamesResponse> {
        let ExportGamesRequest { event, games } = request.into_inner();
        let (text, covered) = self.0.exports.of_tournament(&event, games).await?;
        Ok(Response::new(ExportGamesResponse { text, covered: wire::count(covered) }))
    }

    async fn find_public_games(&self, request: Request<FindPublicGamesRequest>) -> Reply<FindPublicGamesResponse> {
        let game_ids = self.0.listing.public_among(request.into_inner().game_ids).await.map_err(Error::from)?;
        Ok(Response::new(FindPublicGamesResponse { game_ids }))
    }

    async fn get_evidence(&self, request: Request<GetEvidenceRequest>) -> Reply<GetEvidenceResponse> {
        let GetEvidenceRequest { game_id, player_id, reporter_id, invite_code } = request.into_inner();
        let access = Access { game_id: &game_id, invite_code: &invite_code };
        Ok(Response::new(GetEvidenceResponse {
            chat: self.0.transcripts.evidence(access, &reporter_id, &player_id).await?,
        }))
    }

    async fn export_player_games(
        &self,
        request: Request<ExportPlayerGamesRequest>,
    ) -> Reply<ExportPlayerGamesResponse> {
        own_data::page(&self.0, request.get_ref()).await.map(Response::new)
    }

    async fn has_rated_game(&self, request: Request<HasRatedGameRequest>) -> Reply<HasRatedGameResponse> {
        let HasRatedGameRequest { player_id, game_type } = request.into_inner();
        let has_one = self.0.listing.has_rated_game(&player_id, &game_type).await.map_err(Error::from)?;
        Ok(Response::new(HasRatedGameResponse { has_one }))
    }

    async fn get_queues(&self, request: Request<GetQueuesRequest>) -> Reply<GetQueuesResponse> {
        Ok(Response::new(GetQueuesResponse { queues: self.0.queues.named(&request.get_ref().names).await? }))
    }

    async fn list_scripts(&self, _: Request<ListScriptsRequest>) -> Reply<ListScriptsResponse> {
        Ok(Response::new(ListScriptsResponse { versions: self.0.scripts.active().await? }))
    }

    async fn get_script(&self, request: Request<GetScriptRequest>) -> Reply<GetScriptResponse> {
        let GetScriptRequest { name, rules_version } = request.into_inner();
        let (source, manifest) = self.0.scripts.source(&name, rules_version).await?;
        Ok(Response::new(GetScriptResponse { source, manifest }))
    }

    async fn get_time(&self, _: Request<GetTimeRequest>) -> Reply<GetTimeResponse> {
        Ok(Response::new(GetTimeResponse { time: Some(wire::timestamp(self.0.context.clock.now())) }))
    }

    async fn pulse(&self, request: Request<PulseRequest>) -> Reply<PulseResponse> {
        let request = request.into_inner();
        let report = Report {
            gateway: request.gateway,
            time: request.time.map_or_else(|| self.0.context.clock.now(), wire::moment),
            oldest_move: request.oldest_move_time.map(wire::moment),
            trouble: request.trouble_time.map(wire::moment),
            is_last: request.last,
        };
        self.0.pulse.beat(&report).await.map_err(Error::from)?;
        Ok(Response::new(PulseResponse {}))
    }
}
