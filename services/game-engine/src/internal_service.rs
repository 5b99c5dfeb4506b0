//! The RPCs that other services call.

use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;
use tonic::{Request, Response, Status};
use turnhall_domain::game::{Game, Setup};
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::*;
use turnhall_runtime::rpc::Reply;
use turnhall_runtime::wire;
use turnhall_store::sql;

use crate::referee::Via;
use crate::{Engine, convert, tournaments};

pub struct Service(pub Arc<Engine>);

impl Service {
    async fn start_game(&self, arranged: ArrangedGame) -> Result<String, Status> {
        let game_type = wire::read_game_type(&self.0.registry, &arranged.game_type)?;
        let seats = arranged.seats.iter().map(convert::read_arranged_seat).collect::<Result<_, _>>()?;
        let setup = Setup::new(&game_type.start(), seats);
        let timing = self.0.settings.timing(wire::read_time_control(arranged.time_control)?, &setup);
        let setup = tournaments::adapt(Setup { timing, rated: arranged.rated, ..setup }, &arranged)?;
        Ok(self.0.create(arranged.game_id, &game_type, setup, None).await?.0)
    }

    async fn call_off(&self, CallOff { game, forfeiting_seat }: CallOff) -> Result<(), Status> {
        let live = self.0.live_game(&self.start_game(game.unwrap_or_default()).await?).await?;
        let seat = forfeiting_seat.map(|seat| convert::read_number("forfeitingSeat", seat)).transpose()?;
        self.0.referee(&live, Via::Service, |game, now| game.call_off(seat, now)).await.map(drop)
    }
}

#[tonic::async_trait]
impl InternalGameService for Service {
    async fn start_games(&self, request: Request<StartGamesRequest>) -> Reply<StartGamesResponse> {
        let mut game_ids = Vec::new();
        for started in join_all(request.into_inner().games.into_iter().map(|game| self.start_game(game))).await {
            match started {
                Ok(id) => game_ids.push(id),
                Err(status) if status.code() == tonic::Code::Unavailable => return Err(status),
                Err(status) => tracing::warn!("an arranged game cannot start: {}", status.message()),
            }
        }
        Ok(Response::new(StartGamesResponse { game_ids }))
    }

    async fn make_bot_move(&self, request: Request<MakeBotMoveRequest>) -> Reply<MakeBotMoveResponse> {
        let request = request.into_inner();
        // The sequence may since have come to mean another position.
        if *request.epoch != *self.0.epoch {
            return Ok(Response::new(MakeBotMoveResponse { played: false }));
        }
        let sequence = request.sequence.try_into().unwrap_or(0);
        let action = convert::read_bot_action(request.action)?;
        let asked = OnceLock::new();
        let decide = |game: &Game, now| {
            if game.sequence() == sequence {
                asked.get_or_init(|| game.last_event_time());
            }
            // In what may be an outage, the bot's time cannot be charged. The sweep asks it again afterwards.
            let in_doubt = game.clock_face().is_some() && self.0.pulse.is_in_gap(now);
            if in_doubt { Ok(None) } else { game.decide_bot_action(sequence, &action, now) }
        };
        let ruling = self.0.referee(&self.0.live_game(&request.game_id).await?, Via::Service, decide).await?;
        if let Some(&asked) = asked.get().filter(|_| ruling.changed) {
            self.0.metrics.count_bot_turn(self.0.context.clock.now().since(asked), self.0.settings.bot_think_time);
        }
        Ok(Response::new(MakeBotMoveResponse { played: ruling.changed }))
    }

    async fn remove_from_games(&self, request: Request<RemoveFromGamesRequest>) -> Reply<RemoveFromGamesResponse> {
        for removal in request.into_inner().removals {
            self.0.remove_player(removal).await?;
        }
        Ok(Response::new(RemoveFromGamesResponse {}))
    }

    async fn call_off_games(&self, request: Request<CallOffGamesRequest>) -> Reply<CallOffGamesResponse> {
        let ended = join_all(request.into_inner().call_offs.into_iter().map(|call_off| self.call_off(call_off))).await;
        for status in ended.into_iter().filter_map(Result::err) {
            // A game that can never start needs no end, and must not hold up the others.
            if status.code() != tonic::Code::InvalidArgument {
                return Err(status);
            }
            tracing::warn!("an arranged game cannot be called off: {}", status.message());
        }
        Ok(Response::new(CallOffGamesResponse {}))
    }

    async fn export_games(&self, request: Request<ExportGamesRequest>) -> Reply<ExportGamesResponse> {
        self.0.export_games(request.into_inner()).await.map(Response::new)
    }

    async fn find_public_games(&self, request: Request<FindPublicGamesRequest>) -> Reply<FindPublicGamesResponse> {
        let find = sql!("SELECT id FROM games WHERE private = 0 AND id IN").list(request.into_inner().game_ids);
        let game_ids = self.0.database.fetch(find).await?.into_iter().map(|(id,)| id).collect();
        Ok(Response::new(FindPublicGamesResponse { game_ids }))
    }

    async fn get_time(&self, _: Request<GetTimeRequest>) -> Reply<GetTimeResponse> {
        Ok(Response::new(GetTimeResponse { time: Some(wire::timestamp(self.0.context.clock.now())) }))
    }

    async fn pulse(&self, _: Request<PulseRequest>) -> Reply<PulseResponse> {
        self.0.pulse.beat(self.0.context.clock.now()).await?;
        Ok(Response::new(PulseResponse {}))
    }
}
