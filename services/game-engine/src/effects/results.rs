//! What other services are told when a game ends.

use prost::Message as _;
use turnhall_domain::game::{NO_SHOW, Seat, Step};
use turnhall_proto::internal::v1::{GameReport, RatedResult};
use turnhall_runtime::wire;
use turnhall_store::outbox::Message;

/// If the step ends a rated game that was played.
pub(super) fn for_ratings(id: &str, Step { event, game }: &Step) -> Option<Message> {
    let outcome = event.result.as_ref().filter(|_| game.is_rateable())?;
    let player = |seat: &Seat| seat.occupant.player().map(str::to_owned);
    let result = RatedResult {
        game_id: id.to_owned(),
        rating_pool: game.rating_pool().to_owned(),
        player_ids: game.seats().iter().filter_map(player).collect(),
        leaver_ids: game.seats().iter().filter(|seat| seat.out).filter_map(player).collect(),
        scores: outcome.scores.clone(),
        end_time: Some(wire::timestamp(event.time)),
        self_arranged: game.setup().is_self_arranged(),
        private: Some(game.setup().invite_code.is_some()),
    };
    Some(Message { id: id.to_owned(), payload: result.encode_to_vec() })
}

/// If the step ends a tournament's game.
pub(super) fn for_tournament(id: &str, Step { event, game }: &Step) -> Option<Message> {
    let outcome = event.result.as_ref()?;
    let report = GameReport {
        tournament_id: game.setup().tournament_id.clone()?,
        game_id: id.to_owned(),
        scores: outcome.scores.clone(),
        no_show: outcome.reason == NO_SHOW || (!outcome.scores.is_empty() && !game.was_played()),
    };
    Some(Message { id: id.to_owned(), payload: report.encode_to_vec() })
}
