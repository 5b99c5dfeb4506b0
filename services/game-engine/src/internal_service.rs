//! The RPCs that other services call.

use std::sync::Arc;

use futures_util::future::join_all;
use tonic::{Request, Response, Status};
use turnhall_domain::game::Setup;
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::*;
use turnhall_runtime::rpc::Reply;
use turnhall_runtime::wire;

use crate::{Engine, convert};

pub struct Service(pub Arc<Engine>);

impl Service {
    async fn start_game(&self, arranged: ArrangedGame) -> Result<String, Status> {
        let game_type = wire::read_game_type(&self.0.registry, &arranged.game_type)?;
        let seats = arranged.seats.iter().map(convert::read_arranged_seat).collect::<Result<_, _>>()?;
        let time_control = wire::read_time_control(arranged.time_control)?;
        let setup = Setup { time_control, rated: arranged.rated, ..Setup::new(&game_type.start(), seats) };
        Ok(self.0.create(arranged.game_id, &game_type, setup, None).await?.0)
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
        let sequence = request.sequence.try_into().unwrap_or(0);
        let ruling =
            self.0.referee(&request.game_id, |game, now| game.decide_bot_move(sequence, &request.r#move, now)).await?;
        Ok(Response::new(MakeBotMoveResponse { played: ruling.changed }))
    }
}
