//! Takes bots' turns from the queue, and plays them like any other player.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use prost::Message;
use tonic::Status;
use tracing::Instrument;
use turnhall_proto::internal::v1::{BotJob, MakeBotMoveRequest};
use turnhall_runtime::error::internal;
use turnhall_runtime::rpc::trace;
use turnhall_runtime::wire;
use turnhall_store::live::Job;

use crate::pool::{FreeThread, Question};
use crate::{Worker, convert};

impl Worker {
    /// Pulls a job only when a thread is free, which leaves the others to the other workers.
    pub async fn drain_bot_queue(self: Arc<Self>) {
        let lifecycle = &self.context.lifecycle;
        let next = async || {
            // The thread is not kept while the queue is empty, or it would be lost to hints.
            drop(self.pool.free_thread().await);
            self.parts.bot_queue.pull().await
        };
        loop {
            let job = tokio::select! {
                biased;
                () = lifecycle.stopping() => return,
                job = next() => job,
            };
            let Ok(thread) = self.pool.free_thread().await else { return };
            lifecycle.spawn(self.clone().work(job, thread));
        }
    }

    async fn work(self: Arc<Self>, job: Job, thread: FreeThread) {
        let Ok(turn) = BotJob::decode(&*job.payload) else { return self.parts.bot_queue.finish(job).await };
        // A job that a plug-in's panic left unfinished would go from worker to worker for ever.
        let play = AssertUnwindSafe(self.play(&turn, thread)).catch_unwind();
        let outcome = tokio::select! {
            biased;
            () = self.context.lifecycle.stopping() => return self.parts.bot_queue.hand_back(job).await,
            outcome = play.instrument(trace::resume("bot-turn", &turn.traceparent)) => outcome,
        };
        if let Err(status) = outcome.unwrap_or_else(|_| Err(internal("the rules panicked"))) {
            tracing::warn!(
                "a bot did not move in game {}, and will be asked again: {}",
                turn.game_id,
                status.message()
            );
        }
        self.parts.bot_queue.finish(job).await;
    }

    async fn play(&self, turn: &BotJob, thread: FreeThread) -> Result<(), Status> {
        let time_left = wire::moment(turn.deadline.unwrap_or_default()).since(self.context.clock.now());
        let question = Question {
            deadline: Instant::now() + time_left.min(convert::LONGEST_SEARCH),
            position: convert::read_position(&self.parts.registry, &turn.game_type, &turn.start_position, &turn.moves)?,
            level: wire::read_bot_level(&turn.level)?,
        };
        let answer = self
            .pool
            .search(thread, question)
            .await?
            .ok_or_else(|| internal("a bot was asked to move in a finished game"))?;
        let request =
            MakeBotMoveRequest { game_id: turn.game_id.clone(), sequence: turn.sequence, r#move: answer.best_move };
        self.context.peers.game_engine().make_bot_move(request).await.map(drop)
    }
}
