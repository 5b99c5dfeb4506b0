//! The public RPC.

use std::time::Instant;

use tonic::{Request, Response};
use turnhall_domain::bot_level::BotLevel;
use turnhall_proto::v1::ai_service_server::AiService;
use turnhall_proto::v1::{SuggestMoveRequest, SuggestMoveResponse};
use turnhall_runtime::rpc::Reply;
use turnhall_runtime::{Reason, wire};

use crate::pool::Question;
use crate::{Worker, convert};

#[tonic::async_trait]
impl AiService for Worker {
    async fn suggest_move(&self, request: Request<SuggestMoveRequest>) -> Reply<SuggestMoveResponse> {
        let request = request.into_inner();
        let time_limit = match request.time_limit {
            Some(limit) => convert::check_time_limit(wire::read_duration("timeLimit", limit)?)?,
            None => self.parts.think_time,
        };
        let question = Question {
            deadline: Instant::now() + time_limit,
            position: convert::read_position(
                &self.parts.registry,
                &request.game_type,
                &request.start_position,
                &request.moves,
            )?,
            level: if request.level.is_empty() { BotLevel::Hard } else { wire::read_bot_level(&request.level)? },
        };
        let answer = self.pool.search(self.pool.free_thread_soon().await?, question).await?;
        let answer = answer.ok_or_else(|| {
            Reason::GameOver.because("The game is over in that position, so there is no move to suggest.")
        })?;
        Ok(Response::new(convert::suggestion(answer)))
    }
}
