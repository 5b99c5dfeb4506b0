//! What a bot is asked, and how long it has.

use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::clocks;
use turnhall_domain::game::{Game, Viewer, access};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{BotJob, BotObservation};
use turnhall_runtime::wire;

use crate::view::View;

/// How long past its thinking time a bot's job counts as lost. Short, since the repeated job needs thinking time too.
const PATIENCE: Duration = Duration::from_millis(500);
/// Reserved from a bot's time for sending and committing its answer, but never more than a quarter of that time.
const COMMIT_TIME: Duration = Duration::from_millis(100);

/// A late job of a bot-only game is more likely queued than lost. So the sweep asks again only after twice the time
/// waited so far, clamped to this range.
const BOT_ONLY_PATIENCE: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];
/// The least search time for a bot-only game's turn, however long it was queued. Nobody is waiting for the answer.
const LEAST_BOT_ONLY_TIME: Duration = Duration::from_millis(100);

/// What all bot jobs have in common.
pub struct BotTerms {
    pub think_time: Duration,
    pub epoch: Arc<str>,
}

impl BotTerms {
    /// The job, if the game is waiting for a bot. Its time runs from `asked`.
    pub fn job(&self, id: &str, game: &Game, asked: Moment) -> Option<BotJob> {
        let duty = game.bot_duty()?;
        let observation = game.game_type().is_general().then(|| game.bot_observation()).flatten();
        let (start_position, moves) = match observation {
            Some(_) => Default::default(),
            None => View::new(id, &self.epoch, game, Viewer::SPECTATOR).line_of_play(),
        };
        let time = clocks::bot_time(game, duty, self.think_time, asked);
        let (time, bot_only) = (time - COMMIT_TIME.min(time / 4), game.seats().is_bot_only());
        Some(BotJob {
            game_id: id.to_owned(),
            sequence: wire::count(duty.sequence),
            game_type: game.game_type().name().to_owned(),
            start_position,
            moves,
            observation: observation.map(|it| BotObservation { view: it.view, legal_moves: it.legal_moves }),
            level: duty.level.to_string(),
            deadline: Some(wire::timestamp(asked + time)),
            traceparent: String::new(),
            seat: wire::count(duty.seat),
            draw_offered: duty.draw_offer.is_some(),
            epoch: self.epoch.to_string(),
            rules_version: game.game_type().rules_version(),
            // A tournament's game from an older release names no organiser.
            owner: access::bot_owner(game).or(game.setup().tournament_id.as_deref()).unwrap_or_default().to_owned(),
            bot_only,
            is_script: game.game_type().manifest().is_some(),
            least_time: bot_only.then(|| wire::duration(time.min(LEAST_BOT_ONLY_TIME))),
        })
    }

    /// When the bot that the game is waiting for is overdue, if its job was queued at `asked`.
    pub fn overdue_at(&self, game: &Game, asked: Moment) -> Option<Moment> {
        let [shortest, longest] = BOT_ONLY_PATIENCE;
        game.bot_duty().map(|_| match game.seats().is_bot_only() {
            true => asked + asked.since(game.last_event_time()).saturating_mul(2).clamp(shortest, longest),
            false => asked + self.think_time + PATIENCE,
        })
    }
}
