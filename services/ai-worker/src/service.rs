//! The public RPC.

use std::time::{Duration, Instant};

use tonic::{Request, Response};
use turnhall_domain::bot_level::BotLevel;
use turnhall_proto::v1::ai_service_server::AiService;
use turnhall_proto::v1::{SuggestMoveRequest, SuggestMoveResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::rpc::{ClientAddress, Reply};
use turnhall_runtime::wire;

use crate::pool::{Knowledge, Question};
use crate::schedule::{Claim, Kind};
use crate::{Worker, convert};

/// The part of a time limit that is kept for stopping and replying, unless that is over a tenth of it.
const REPLY_TIME: Duration = Duration::from_millis(20);

#[tonic::async_trait]
impl AiService for Worker {
    async fn suggest_move(&self, request: Request<SuggestMoveRequest>) -> Reply<SuggestMoveResponse> {
        let address = request.extensions().get().map(|ClientAddress(address)| address.clone());
        let (caller, request) = Caller::of(request);
        let time_limit = match request.time_limit {
            Some(limit) => convert::check_time_limit(wire::read_duration("timeLimit", limit)?)?,
            None => self.parts.think_time,
        };
        let game_type = wire::read_game_type(&self.parts.catalog.registry, &request.game_type)?;
        if game_type.is_general() {
            return Err(invalid_field(
                "gameType",
                "is set up by the server, so its moves alone do not give a position",
            ));
        }
        let question = Question {
            claim: Claim {
                kind: Kind::Hint,
                owner: caller.player_id().map(str::to_owned).or(address).unwrap_or_default(),
                deadline: Instant::now() + (time_limit - REPLY_TIME.min(time_limit / 10)),
            },
            knowledge: Knowledge::Position(
                convert::read_position(&game_type, &request.start_position, &request.moves).await?,
            ),
            level: if request.level.is_empty() { BotLevel::Hard } else { wire::read_bot_level(&request.level)? },
            seed: request.seed.map_or_else(|| self.seed_after(&request.moves), |seed| seed.cast_unsigned().into()),
        };
        Ok(Response::new(convert::suggestion(self.pool.search(question).await?)))
    }
}
