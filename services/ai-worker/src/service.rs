//! The public RPC.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tonic::{Request, Response, Status};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::HasRatedGameRequest;
use turnhall_proto::v1::ai_service_server::AiService;
use turnhall_proto::v1::{SuggestMoveRequest, SuggestMoveResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::rpc::{ClientAddress, Peers, Reply};
use turnhall_runtime::{Reason, wire};

use crate::convert;
use crate::pool::SearchPool;
use crate::question::{Knowledge, Question, Seeds};
use crate::schedule::{Claim, Kind};

/// The part of a time limit that is kept for stopping and replying, unless that is over a tenth of it.
const REPLY_TIME: Duration = Duration::from_millis(20);
/// Nobody can move while the engine is away, so a hint need not wait longer for it.
const ENGINE_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Hints {
    pub peers: Peers,
    pub registry: Registry,
    pub pool: Arc<SearchPool>,
    pub seeds: Seeds,
    pub think_time: Duration,
}

impl Hints {
    async fn check_fair_play(&self, caller: &Caller, game_type: &str) -> Result<(), Status> {
        let Some(player_id) = caller.player_id() else { return Ok(()) };
        let request = HasRatedGameRequest { player_id: player_id.to_owned(), game_type: game_type.to_owned() };
        match tokio::time::timeout(ENGINE_TIMEOUT, self.peers.game_engine().has_rated_game(request)).await {
            Ok(Ok(reply)) if reply.get_ref().has_one => Err(Reason::HintNotAllowed
                .because(format!("You have a rated game of {game_type} under way, so you get no hints for it."))),
            _ => Ok(()),
        }
    }
}

#[tonic::async_trait]
impl AiService for Hints {
    async fn suggest_move(&self, request: Request<SuggestMoveRequest>) -> Reply<SuggestMoveResponse> {
        let address = request.extensions().get().map(|ClientAddress(address)| address.clone());
        let (start, (caller, request)) = (Instant::now(), Caller::of(request));
        let time_limit = match request.time_limit {
            Some(limit) => convert::check_time_limit(wire::read_duration("timeLimit", limit)?)?,
            None => self.think_time,
        };
        let game_type = wire::read_game_type(&self.registry, &request.game_type)?;
        if game_type.is_general() {
            return Err(invalid_field(
                "gameType",
                "is set up by the server, so its moves alone do not give a position",
            ));
        }
        self.check_fair_play(&caller, game_type.name()).await?;
        let level = match request.level.as_str() {
            "" => BotLevel::Hard,
            level => wire::read_bot_level_for(&game_type, level)?,
        };
        let question = Question {
            claim: Claim {
                kind: Kind::Hint,
                owner: caller.player_id().map(str::to_owned).or(address).unwrap_or_default(),
                deadline: start + (time_limit - REPLY_TIME.min(time_limit / 10)),
                // A caller who sets a limit wants the answer within it.
                is_counted: level.is_number() && request.time_limit.is_none(),
            },
            knowledge: Knowledge::Position(
                convert::read_position(&game_type, &request.start_position, &request.moves).await?,
            ),
            level,
            seed: request.seed.map_or_else(|| self.seeds.after(&request.moves), |seed| seed.cast_unsigned().into()),
        };
        Ok(Response::new(convert::suggestion(self.pool.search(question).await?)))
    }
}
