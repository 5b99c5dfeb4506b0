//! Everything that follows from a step, as one pure function. The log stores its part of that together with the event,
//! and the referee sends the rest after the commit.

mod bots;
mod feed;
mod members;
mod notices;
mod results;
mod row;

pub use bots::BotTerms;
pub use members::{ANY_OPPONENT, Category, Member};
pub use row::{GameRow, earliest, latest_check, state_name};
use turnhall_domain::game::{BotDuty, EventKind, Game, Step, access};
use turnhall_proto::internal::v1::BotJob;
use turnhall_store::outbox::Message;

/// For a plain move, every field is empty.
#[derive(Default)]
pub struct Effects {
    /// The game's new row in `games`, or `None` if the stored one needs no change.
    pub row: Option<GameRow>,
    /// The players whose lists show the game, if their rows may have changed.
    pub members: Vec<Member>,
    /// The players whose lists no longer show the game.
    pub leavers: Vec<String>,
    /// For the players' inboxes.
    pub notices: Vec<Message>,
    /// For the feed.
    pub events: Vec<Message>,
    /// For the game's tournament.
    pub report: Option<Message>,
    /// For the ratings.
    pub result: Option<Message>,
    /// Reports a player who walked out of a quick match, and may have to wait before the next.
    pub dodge: Option<Message>,
    pub bot_job: Option<Box<BotJob>>,
    /// The sequence of a job that a bot may be searching, and whose answer is no longer wanted.
    pub outdated_job: Option<u32>,
    pub changes_lobby: bool,
}

/// `before` is `None` only for a game's first step.
pub fn effects(id: &str, before: Option<&Game>, step: &Step, bots: &BotTerms, has_feed: bool) -> Effects {
    let Step { event, game } = step;
    let (members, leavers) = members::changes(before, step);
    let moved = game.plies().last().map(|ply| ply.seat).filter(|_| matches!(event.kind, EventKind::Moved { .. }));
    let (earlier_duty, duty) = (before.and_then(Game::bot_duty), game.bot_duty());
    let is_dropped =
        |earlier: &BotDuty| Some(*earlier) != duty && (earlier.draw_offer.is_some() || moved != Some(earlier.seat));
    Effects {
        row: row::changed(before, step, bots),
        members,
        leavers,
        notices: notices::of_step(id, before, step),
        events: if has_feed { feed::of_step(id, before, step) } else { Vec::new() },
        report: results::for_tournament(id, step),
        result: results::for_ratings(id, step),
        dodge: before.and_then(|before| results::dodge(id, before, step)),
        bot_job: (duty != earlier_duty).then(|| bots.job(id, game, event.time)).flatten().map(Box::new),
        outdated_job: earlier_duty.filter(is_dropped).map(|earlier| earlier.sequence),
        changes_lobby: access::is_in_lobby(game) || before.is_some_and(access::is_in_lobby),
    }
}
