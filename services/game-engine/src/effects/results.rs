//! What other services are told when a game ends.

use prost::Message as _;
use turnhall_domain::decide;
use turnhall_domain::game::{EventKind, Game, NO_SHOW, Seat, Step};
use turnhall_proto::internal::v1::{Dodge, GameReport, RatedResult};
use turnhall_runtime::wire;
use turnhall_store::outbox::Message;

/// The message for ratings, if the step ends or voids a rated game that was played.
pub(super) fn for_ratings(id: &str, Step { event, game }: &Step) -> Option<Message> {
    let is_void = event.kind == EventKind::Voided;
    let ending = game.ending().filter(|_| (event.result.is_some() || is_void) && game.is_rateable())?;
    let player = |seat: &Seat| seat.occupant.player().map(str::to_owned);
    let result = RatedResult {
        game_id: id.to_owned(),
        rating_pool: game.rating_pool().to_owned(),
        player_ids: game.seats().iter().filter_map(player).collect(),
        leaver_ids: game.seats().iter().filter(|seat| seat.out).filter_map(player).collect(),
        scores: ending.outcome.scores.clone(),
        end_time: Some(wire::timestamp(ending.time)),
        void_time: is_void.then(|| wire::timestamp(event.time)),
        self_arranged: game.setup().is_self_arranged(),
        private: Some(game.setup().invite_code.is_some()),
    };
    Some(Message { id: if is_void { format!("{id} void") } else { id.to_owned() }, payload: result.encode_to_vec() })
}

pub(super) fn dodge(id: &str, before: &Game, step: &Step) -> Option<Message> {
    let (player_id, time) = (decide::dodger(before, step)?.to_owned(), Some(wire::timestamp(step.event.time)));
    Some(Message { id: id.to_owned(), payload: Dodge { player_id, game_id: id.to_owned(), time }.encode_to_vec() })
}

/// The message for the tournament, if the step ends one of its games.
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
