//! Feeds the bot queue. A job may be lost, so the sweep asks again when a bot is overdue.

use std::sync::Arc;
use std::time::Duration;

use prost::Message;
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::BotJob;
use turnhall_runtime::{Clock, wire};
use turnhall_store::live::WorkQueue;

/// How long past its thinking time a bot may be before its job is taken for lost.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Bots {
    queue: Arc<dyn WorkQueue>,
    think_time: Duration,
    clock: Clock,
}

impl Bots {
    pub fn new(queue: Arc<dyn WorkQueue>, think_time: Duration, clock: Clock) -> Self {
        Self { queue, think_time, clock }
    }

    /// Queues a job, if the game is waiting for a bot.
    pub fn ask(&self, id: &str, game: &Game, traceparent: Option<String>) {
        let Some(level) = game.bot_to_move() else { return };
        // A list of moves cannot say that a seat dropped out, but a position can.
        let (start_position, moves) = match game.seats().iter().any(|seat| seat.out) {
            true => (game.position().text(), Vec::new()),
            false => (game.setup().start_position.clone().unwrap_or_default(), crate::convert::move_texts(game)),
        };
        let think_time = game.thinking_budget().map_or(self.think_time, |budget| budget.min(self.think_time));
        let job = BotJob {
            game_id: id.to_owned(),
            sequence: wire::count(game.sequence()),
            game_type: game.game_type().name().to_owned(),
            start_position,
            moves,
            level: level.name().to_owned(),
            deadline: Some(wire::timestamp(self.clock.now() + think_time)),
            traceparent: traceparent.unwrap_or_default(),
        };
        self.queue.push(job.encode_to_vec());
    }

    /// When the bot that the game is waiting for is overdue.
    pub fn overdue_at(&self, game: &Game) -> Option<Moment> {
        game.bot_to_move().map(|_| self.overdue_after_asking(game.last_event_time()))
    }

    pub fn overdue_after_asking(&self, asked: Moment) -> Moment {
        asked + self.think_time + PATIENCE
    }
}
