//! What a bot is asked, and how long it has.

use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::BotJob;
use turnhall_runtime::wire;

use crate::view::View;

/// How long past its thinking time a bot may be before its job is taken for lost. Short, since it then thinks again.
const PATIENCE: Duration = Duration::from_millis(500);
/// The part of a bot's time that is kept for sending and committing its answer, unless that is over a quarter of it.
const COMMIT_TIME: Duration = Duration::from_millis(100);

/// What all bot jobs have in common.
pub struct BotTerms {
    pub think_time: Duration,
    pub epoch: Arc<str>,
}

impl BotTerms {
    /// The job, if the game is waiting for a bot. Its time runs from `asked`.
    pub fn job(&self, id: &str, game: &Game, asked: Moment) -> Option<BotJob> {
        let duty = game.bot_duty()?;
        let (start_position, moves) = View::new(id, &self.epoch, game).line_of_play();
        let time = game.bot_time(duty, self.think_time, asked);
        Some(BotJob {
            game_id: id.to_owned(),
            sequence: wire::count(game.sequence()),
            game_type: game.game_type().name().to_owned(),
            start_position,
            moves,
            level: duty.level.name().to_owned(),
            deadline: Some(wire::timestamp(asked + time - COMMIT_TIME.min(time / 4))),
            traceparent: String::new(),
            seat: wire::count(duty.seat),
            draw_offered: duty.draw_offer.is_some(),
            epoch: self.epoch.to_string(),
            rules_version: game.game_type().rules_version(),
        })
    }

    /// When the bot that the game is waiting for is overdue, if its job was queued at `asked`.
    pub fn overdue_at(&self, game: &Game, asked: Moment) -> Option<Moment> {
        game.bot_duty().map(|_| asked + self.think_time + PATIENCE)
    }
}
