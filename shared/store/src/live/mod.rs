//! Live state: whatever makes things prompt, and can be lost without losing anything.

mod bus;
mod redis;
mod tails;
mod work_queue;

use std::sync::Arc;

pub use bus::{Bus, Subscription};
pub use tails::{Tail, Tails};
use turnhall_runtime::Lifecycle;
pub use work_queue::{Job, WorkQueue};

pub use self::redis::{Connection, Redis, RedisQueue};

/// Where the engine says, on the [`Bus`], that a job of the bot queue is no longer wanted.
pub const OUTDATED_BOT_JOBS: &str = "outdated-bot-jobs";

/// Where accounts gives the id of a player whose name or rating has changed.
pub const CHANGED_PLAYERS: &str = "changed-players";

/// The live state of one process: in its own memory, or shared through Redis.
#[derive(Clone)]
pub struct Live {
    redis: Option<Redis>,
    bus: Bus,
    bot_queue: Arc<dyn WorkQueue>,
}

impl Live {
    pub fn in_process() -> Self {
        Self { redis: None, bus: Bus::default(), bot_queue: Arc::new(work_queue::MemoryQueue::default()) }
    }

    pub fn on_redis(redis: Redis, lifecycle: &Lifecycle) -> Self {
        let bot_queue = Arc::new(RedisQueue::new(redis.clone(), "bot-jobs", RedisQueue::ABANDONED_AFTER, lifecycle));
        Self { bus: self::redis::shared_bus(&redis, lifecycle), bot_queue, redis: Some(redis) }
    }

    /// For the live state that belongs to one service.
    pub fn redis(&self) -> Option<&Redis> {
        self.redis.as_ref()
    }

    pub fn bus(&self) -> &Bus {
        &self.bus
    }

    pub fn bot_queue(&self) -> Arc<dyn WorkQueue> {
        self.bot_queue.clone()
    }
}
