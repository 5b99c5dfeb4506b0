//! Feeds the bot queue. A job may be lost, so the sweep asks again when a bot is overdue.

use std::sync::Arc;
use std::time::Duration;

use prost::Message;
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{BotJob, OutdatedBotJob};
use turnhall_runtime::wire;
use turnhall_store::StoreError;
use turnhall_store::live::{Bus, Live, OUTDATED_BOT_JOBS, WorkQueue};

/// How long past its thinking time a bot may be before its job is taken for lost. Short, since it then thinks again.
const PATIENCE: Duration = Duration::from_millis(500);
/// The part of a bot's time that is kept for sending and committing its answer, unless that is over a quarter of it.
const COMMIT_TIME: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Bots {
    queue: Arc<dyn WorkQueue>,
    bus: Bus,
    think_time: Duration,
    epoch: Arc<str>,
}

impl Bots {
    pub fn new(live: &Live, think_time: Duration, epoch: Arc<str>) -> Self {
        Self { queue: live.bot_queue(), bus: live.bus().clone(), think_time, epoch }
    }

    /// Queues a job, if the game is waiting for a bot. Its time runs from `asked`.
    pub fn ask(&self, id: &str, game: &Game, asked: Moment, traceparent: Option<String>) {
        let Some(duty) = game.bot_duty() else { return };
        // A list of moves cannot say that a seat dropped out, but a position can.
        let (start_position, moves) = match game.seats().iter().any(|seat| seat.out) {
            true => (game.position().text(), Vec::new()),
            false => (game.setup().start_position.clone().unwrap_or_default(), crate::convert::move_texts(game)),
        };
        let time = game.bot_time(duty, self.think_time, asked);
        let job = BotJob {
            game_id: id.to_owned(),
            sequence: wire::count(game.sequence()),
            game_type: game.game_type().name().to_owned(),
            start_position,
            moves,
            level: duty.level.name().to_owned(),
            deadline: Some(wire::timestamp(asked + time - COMMIT_TIME.min(time / 4))),
            traceparent: traceparent.unwrap_or_default(),
            seat: wire::count(duty.seat),
            draw_offered: duty.draw_offer.is_some(),
            epoch: self.epoch.to_string(),
            rules_version: game.game_type().rules_version(),
        };
        self.queue.push(job.encode_to_vec());
    }

    pub async fn backlog(&self) -> Result<usize, StoreError> {
        self.queue.backlog().await
    }

    /// Frees the thread of a bot that is searching a game as it was at `sequence`.
    pub fn call_off(&self, id: &str, sequence: u32) {
        let outdated = OutdatedBotJob { game_id: id.to_owned(), sequence: wire::count(sequence) };
        self.bus.publish(OUTDATED_BOT_JOBS, &outdated.encode_to_vec());
    }

    /// When the bot that the game is waiting for is overdue.
    pub fn overdue_at(&self, game: &Game) -> Option<Moment> {
        game.bot_duty().map(|_| self.overdue_after_asking(game.last_event_time()))
    }

    pub fn overdue_after_asking(&self, asked: Moment) -> Moment {
        asked + self.think_time + PATIENCE
    }
}
