//! Feeds the bot queue. A job may be lost, so the sweep asks again when a bot is overdue.

use std::sync::Arc;

use prost::Message;
use turnhall_proto::internal::v1::{BotJob, OutdatedBotJob};
use turnhall_runtime::wire;
use turnhall_store::StoreError;
use turnhall_store::live::{Bus, Live, OUTDATED_BOT_JOBS, WorkQueue};

use crate::effects::BotTerms;

pub struct Bots {
    pub terms: BotTerms,
    queue: Arc<dyn WorkQueue>,
    bus: Bus,
}

impl Bots {
    pub fn new(live: &Live, terms: BotTerms) -> Arc<Self> {
        Arc::new(Self { terms, queue: live.bot_queue(), bus: live.bus().clone() })
    }

    pub fn ask(&self, job: &BotJob) {
        self.queue.push(job.encode_to_vec());
    }

    pub async fn backlog(self: Arc<Self>) -> Result<usize, StoreError> {
        self.queue.backlog().await
    }

    /// Frees the thread of a bot that is searching a game as it was at `sequence`.
    pub fn call_off(&self, id: &str, sequence: u32) {
        let outdated = OutdatedBotJob { game_id: id.to_owned(), sequence: wire::count(sequence) };
        self.bus.publish(OUTDATED_BOT_JOBS, &outdated.encode_to_vec());
    }
}
