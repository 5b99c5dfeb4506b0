//! Live state: pub/sub, queues and other data that only speed things up, and can be lost safely.

mod bus;
mod redis;
mod tails;
mod work_queue;

use std::sync::Arc;

pub use bus::{Bus, Subscription};
pub use tails::{Tail, Tails};
use turnhall_runtime::Lifecycle;
use work_queue::MemoryQueue;
pub use work_queue::{Backlog, Job, Pulled, WorkQueue};

pub use self::redis::{Connection, Redis, RedisQueue};

/// Where the engine says, on the [`Bus`], that a job of the bot queue is no longer wanted.
pub const OUTDATED_BOT_JOBS: &str = "outdated-bot-jobs";

/// Where accounts gives the id of a player whose name or rating has changed.
pub const CHANGED_PLAYERS: &str = "changed-players";

/// Where accounts gives the id of a player whose blocks or mute have changed.
pub const RESTRICTED_PLAYERS: &str = "restricted-players";

/// How many of one player's turns the workers have at once: in their games against bots, and in their bot-only games.
pub const BOT_WINDOW: usize = 32;
pub const BOT_ONLY_WINDOW: usize = 8;

/// The live state of one process: in its own memory, or shared through Redis.
#[derive(Clone)]
pub struct Live {
    redis: Option<Redis>,
    bus: Bus,
    bot_queue: Arc<dyn WorkQueue>,
    bot_only_queue: Arc<dyn WorkQueue>,
}

impl Live {
    pub fn in_process() -> Self {
        let [bot_queue, bot_only_queue] =
            [BOT_WINDOW, BOT_ONLY_WINDOW].map(|window| Arc::new(MemoryQueue::new(window)));
        Self { redis: None, bus: Bus::default(), bot_queue, bot_only_queue }
    }

    pub fn on_redis(redis: Redis, lifecycle: &Lifecycle) -> Self {
        let [bot_queue, bot_only_queue] =
            [("bot-jobs", BOT_WINDOW), ("bot-only-jobs", BOT_ONLY_WINDOW)].map(|(name, window)| {
                Arc::new(RedisQueue::new(redis.clone(), name, window, RedisQueue::ABANDONED_AFTER, lifecycle))
            });
        Self { bus: self::redis::shared_bus(&redis, lifecycle), bot_queue, bot_only_queue, redis: Some(redis) }
    }

    /// For the live state that belongs to one service.
    pub fn redis(&self) -> Option<&Redis> {
        self.redis.as_ref()
    }

    pub fn bus(&self) -> &Bus {
        &self.bus
    }

    /// Bots' turns in games with a person.
    pub fn bot_queue(&self) -> Arc<dyn WorkQueue> {
        self.bot_queue.clone()
    }

    /// The turns of games that only bots play.
    pub fn bot_only_queue(&self) -> Arc<dyn WorkQueue> {
        self.bot_only_queue.clone()
    }
}
