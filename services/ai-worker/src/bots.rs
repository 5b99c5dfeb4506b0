//! Takes bots' jobs from the queues, and sees each through to the engine.

use std::num::NonZeroUsize;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use prost::Message;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{Semaphore, broadcast, watch};
use tonic::Status;
use turnhall_proto::internal::v1::{BotJob, MakeBotMoveRequest, OutdatedBotJob};
use turnhall_runtime::error::internal;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::telemetry::Span;
use turnhall_runtime::{Lifecycle, cpu};
use turnhall_store::live::{Live, OUTDATED_BOT_JOBS, Pulled, WorkQueue};

use crate::intake;
use crate::turn::Turns;

/// A notice that is missed costs only a needless search.
const MOST_UNREAD_NOTICES: usize = 256;

type Outdated = broadcast::Sender<OutdatedBotJob>;
type Notices = broadcast::Receiver<OutdatedBotJob>;

pub struct Bots {
    pub lifecycle: Lifecycle,
    pub peers: Peers,
    pub live: Live,
    pub threads: NonZeroUsize,
    pub turns: Turns,
}

impl Bots {
    pub async fn drain_queues(self: Arc<Self>) {
        let outdated = Outdated::new(MOST_UNREAD_NOTICES);
        let relay = outdated.clone();
        let _subscription = self.live.bus().subscribe(OUTDATED_BOT_JOBS.to_owned(), move |notice| {
            let _ = OutdatedBotJob::decode(notice).map(|notice| relay.send(notice).is_ok());
        });
        tokio::join!(self.drain_games_with_people(&outdated), self.drain_bot_only_games(&outdated));
    }

    async fn drain_games_with_people(self: &Arc<Self>, outdated: &Outdated) {
        let (lifecycle, held) = (&self.lifecycle, watch::Sender::new(0));
        loop {
            let jobs = tokio::select! {
                biased;
                () = lifecycle.stopping() => return,
                jobs = self.next_jobs(held.subscribe()) => jobs,
            };
            for job in jobs {
                held.send_modify(|held| *held += 1);
                let (bots, notices, held) = (self.clone(), outdated.subscribe(), held.clone());
                lifecycle.spawn(async move {
                    bots.work(&*bots.live.bot_queue(), job, notices).await;
                    held.send_modify(|held| *held -= 1);
                });
            }
        }
    }

    async fn drain_bot_only_games(self: &Arc<Self>, outdated: &Outdated) {
        let (lifecycle, queue) = (&self.lifecycle, self.live.bot_only_queue());
        let slots = Arc::new(Semaphore::new(self.threads.get() * intake::BOT_ONLY_SLOTS_FOR_EACH_THREAD));
        let take = async || {
            let slot = slots.clone().acquire_owned().await;
            if cpu::is_short() {
                tokio::time::sleep(intake::BOT_ONLY_PAUSE).await;
            }
            (slot, queue.pull().await)
        };
        loop {
            let (slot, job) = tokio::select! {
                biased;
                () = lifecycle.stopping() => return,
                taken = take() => taken,
            };
            let (bots, queue, notices) = (self.clone(), queue.clone(), outdated.subscribe());
            lifecycle.spawn(async move {
                tokio::join!(bots.work(&*queue, job, notices), tokio::time::sleep(intake::SHORTEST_SLOT));
                drop(slot);
            });
        }
    }

    async fn next_jobs(&self, mut held: watch::Receiver<usize>) -> Vec<Pulled> {
        let (queue, threads) = (self.live.bot_queue(), self.threads);
        let Some(busy) = intake::busy(*held.borrow(), threads) else { return vec![queue.pull().await] };
        let freed = held.wait_for(|&held| intake::busy(held, threads).is_none());
        let is_still_busy = tokio::time::timeout(busy.pause, freed).await.is_err();
        match busy.room.filter(|_| is_still_busy) {
            Some(room) => queue.take_leftovers(room).await,
            None => Vec::new(),
        }
    }

    async fn work(&self, queue: &dyn WorkQueue, pulled: Pulled, notices: Notices) {
        let Ok(turn) = BotJob::decode(&*pulled.job.payload) else { return queue.finish(pulled).await };
        let mut span = Span::job("bot-turn", &turn.traceparent);
        span.set("turnhall.game_id", || turn.game_id.clone());
        // A job that a plug-in's panic left unfinished would go from worker to worker for ever.
        let play = AssertUnwindSafe(self.play(&turn, notices)).catch_unwind();
        let outcome = tokio::select! {
            biased;
            () = self.lifecycle.stopping() => return queue.hand_back(pulled).await,
            outcome = span.around(play) => outcome,
        };
        if let Err(status) = span.within(|| outcome.unwrap_or_else(|_| Err(internal("the rules panicked")))) {
            let (game, cause) = (&turn.game_id, status.message());
            span.within(|| tracing::warn!("a bot did not move in game {game}, and will be asked again: {cause}"));
            span.fail("the bot did not move");
        }
        drop(span);
        queue.finish(pulled).await;
    }

    async fn play(&self, turn: &BotJob, notices: Notices) -> Result<(), Status> {
        let began = std::time::Instant::now();
        let action = tokio::select! {
            action = self.turns.decide(turn) => Some(action?),
            () = called_off(turn, notices) => return Ok(()),
        };
        let request = MakeBotMoveRequest {
            game_id: turn.game_id.clone(),
            sequence: turn.sequence,
            epoch: turn.epoch.clone(),
            action,
            search_time: Some(turnhall_runtime::wire::duration(began.elapsed())),
        };
        let mut request = tonic::Request::new(request);
        // The engine that the game's players use has it in memory.
        if let Ok(game_id) = turn.game_id.parse() {
            request.metadata_mut().insert(turnhall_runtime::rpc::AFFINITY, game_id);
        }
        self.peers.game_engine().make_bot_move(request).await.map(drop)
    }
}

async fn called_off(turn: &BotJob, mut notices: Notices) {
    loop {
        match notices.recv().await {
            Ok(notice) if notice.game_id == turn.game_id && notice.sequence == turn.sequence => return,
            Err(RecvError::Closed) => std::future::pending().await,
            _ => {}
        }
    }
}
