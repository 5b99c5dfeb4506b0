//! Judges a history. It is a pure function, and has rules and arithmetic of its own, so that it shares no mistake with
//! the server.

mod backend;
mod board;
mod cards;
mod case;
mod counts;
mod coverage;
mod endings;
mod legality;
mod liveness;
mod outages;
mod own_time;
mod ratings;
mod report;
mod sightings;
mod streams;
mod tally;
#[cfg(test)]
mod tests;
mod tickets;
mod tournaments;
mod turns;
mod voids;
mod writes;

use case::Case;
pub use coverage::Demands;
pub use report::{Report, Violation};

use crate::history::History;

/// The names of the properties, as violations carry them.
pub mod property {
    /// A move that was acknowledged or streamed is in the final log, in its place.
    pub const MOVE_LOST: &str = "move-lost";
    /// So is every other event that anyone saw.
    pub const EVENT_LOST: &str = "event-lost";
    /// A card that anyone has seen is never changed.
    pub const CARD_CHANGED: &str = "card-changed";
    /// An acknowledged player, session, game, ticket or tournament is still known.
    pub const FORGOTTEN: &str = "forgotten";
    /// A request takes effect once however often it is sent, and not at all if it was refused or never sent.
    pub const NOT_ONCE: &str = "not-once";
    /// A stream has every event after its cursor, once and in order.
    pub const STREAM_GAP: &str = "stream-gap";
    /// No answer is older than what someone had seen before the call.
    pub const STALE_ANSWER: &str = "stale-answer";
    /// Every log follows the rules.
    pub const ILLEGAL_LOG: &str = "illegal-log";
    /// A game ends once, with the result that its last event calls for.
    pub const BAD_ENDING: &str = "bad-ending";
    /// Ratings, statistics and leaderboards equal a recount, in which each voided game is refunded once.
    pub const MISCOUNTED: &str = "miscounted";
    /// A ticket leads to one game at most, and a quick match has a ticket for each person.
    pub const TICKET_MISUSED: &str = "ticket-misused";
    /// A tournament's entrants, boards and points follow from its entries and games.
    pub const TOURNAMENT_WRONG: &str = "tournament-wrong";
    /// Nobody loses time, a game or a seat to a full outage.
    pub const OUTAGE_CHARGED: &str = "outage-charged";
    /// No game is lost on time by a player who moved in time, or by a bot.
    pub const FLAGGED_IN_TIME: &str = "flagged-in-time";
    /// A move that meets a stall is charged no more than its player took.
    pub const STALL_CHARGED: &str = "stall-charged";
    /// The feed has the end of each game once, with its real result, each voiding once, and no id twice.
    pub const FEED_WRONG: &str = "feed-wrong";
    /// A game that is reported as finished has that result already, and keeps it.
    pub const FEED_EARLY: &str = "feed-early";
    /// A reader who follows the feed by its cursor gets what a later read from the start does.
    pub const FEED_GAP: &str = "feed-gap";
    /// Each event is delivered until it is accepted, signed, and always with the same id and content.
    pub const WEBHOOK_WRONG: &str = "webhook-wrong";
    /// Once the faults stop, every game, bot, ticket, tournament and stream moves on.
    pub const STALLED: &str = "stalled";
    /// The run did enough of everything to be judged.
    pub const TOO_LITTLE: &str = "too-little";
}

pub fn check(history: &History, demands: &Demands) -> Report {
    let (case, mut report) = (Case::new(history), Report::default());
    for game in case.games() {
        let seen = sightings::check(game, &mut report);
        streams::check(game, &mut report);
        writes::check_game(game, &seen, &mut report);
        if let Some(read) = game.read {
            legality::check(read, &mut report);
            endings::check(read, &mut report);
            voids::check(game, read, &mut report);
            outages::check(game, read, &mut report);
            own_time::check(game, read, &mut report);
        }
    }
    writes::check_creations(&case, &mut report);
    ratings::check(&history.reading, &mut report);
    tickets::check(&case, &mut report);
    tournaments::check(&case, &mut report);
    liveness::check(history, &mut report);
    history.cards.iter().for_each(|cards| cards::check(cards, &mut report));
    backend::check(history, &mut report);
    coverage::check(history, demands, &mut report);
    report
}
