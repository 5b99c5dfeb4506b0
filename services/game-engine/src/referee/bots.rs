//! Feeds the bots' queues. A job may be lost, so the sweep asks again when a bot is overdue.

use std::sync::Arc;

use prost::Message;
use turnhall_proto::internal::v1::{BotJob, OutdatedBotJob};
use turnhall_runtime::wire;
use turnhall_store::StoreError;
use turnhall_store::live::{Bus, Job, Live, OUTDATED_BOT_JOBS, WorkQueue};

use crate::effects::BotTerms;

pub struct Bots {
    pub terms: BotTerms,
    queue: Arc<dyn WorkQueue>,
    bot_only_queue: Arc<dyn WorkQueue>,
    bus: Bus,
}

impl Bots {
    pub fn new(live: &Live, terms: BotTerms) -> Arc<Self> {
        Arc::new(Self {
            terms,
            queue: live.bot_queue(),
            bot_only_queue: live.bot_only_queue(),
            bus: live.bus().clone(),
        })
    }

    /// Asking again for a turn that is still waiting changes nothing.
    pub fn ask(&self, job: &BotJob) {
        let queue = if job.bot_only { &self.bot_only_queue } else { &self.queue };
        queue.push(Job {
            key: job.game_id.clone(),
            version: job.sequence.unsigned_abs(),
            owner: job.owner.clone(),
            payload: job.encode_to_vec(),
        });
    }

    /// The backlog of each queue: the released jobs of people's games, and all jobs of bot-only games.
    pub async fn backlog(self: Arc<Self>) -> Result<[usize; 2], StoreError> {
        Ok([self.queue.backlog().await?.released, self.bot_only_queue.backlog().await?.all])
    }

    /// Frees the thread of a bot that is searching a game as it was at `sequence`.
    pub fn call_off(&self, id: &str, sequence: u32) {
        let outdated = OutdatedBotJob { game_id: id.to_owned(), sequence: wire::count(sequence) };
        self.bus.publish(OUTDATED_BOT_JOBS, &outdated.encode_to_vec());
    }
}
