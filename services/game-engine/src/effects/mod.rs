//! Everything that follows from a step, as one pure function. The log stores its part of that together with the event,
//! and the referee sends the rest after the commit.

mod bots;
mod notices;
mod results;
mod row;

pub use bots::BotTerms;
pub use row::{GameRow, earliest, latest_check, state_name};
use turnhall_domain::game::{EventKind, Game, Step};
use turnhall_proto::internal::v1::BotJob;
use turnhall_store::outbox::Message;

/// Of a plain move, all of it is empty.
#[derive(Default)]
pub struct Effects {
    /// The game's row in the directory, unless the stored one will still do.
    pub row: Option<GameRow>,
    /// All who are seated or invited, if there may be a new one.
    pub members: Vec<String>,
    /// The player whom the step leaves without a seat.
    pub leaver: Option<String>,
    /// For the players' inboxes.
    pub notices: Vec<Message>,
    /// For the game's tournament.
    pub report: Option<Message>,
    /// For the ratings.
    pub result: Option<Message>,
    pub bot_job: Option<Box<BotJob>>,
    /// Whether a bot may be searching the game as it was before the step.
    pub interrupts_bot: bool,
    pub changes_lobby: bool,
}

/// Only a game's first step has no game `before` it.
pub fn effects(id: &str, before: Option<&Game>, step: &Step, bots: &BotTerms) -> Effects {
    let Step { event, game } = step;
    let seats_someone = matches!(event.kind, EventKind::Created(_) | EventKind::Joined { .. });
    let has_left = |member: &&str| game.members().all(|other| other != *member);
    let is_move = matches!(event.kind, EventKind::Moved { .. });
    Effects {
        row: row::after(before, step, bots),
        members: game.members().filter(|_| seats_someone).map(str::to_owned).collect(),
        leaver: before.and_then(|before| before.members().find(has_left)).map(str::to_owned),
        notices: notices::of_step(id, before, step),
        report: results::for_tournament(id, step),
        result: results::for_ratings(id, step),
        bot_job: bots.job(id, game, event.time).map(Box::new),
        // While a bot is to move, only that bot can have moved.
        interrupts_bot: before.and_then(Game::bot_duty).is_some_and(|duty| duty.draw_offer.is_some() || !is_move),
        changes_lobby: game.is_in_lobby() || before.is_some_and(Game::is_in_lobby),
    }
}
