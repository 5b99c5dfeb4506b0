//! Tells accounts of rated results, through the outbox.

use prost::Message as _;
use turnhall_domain::game::Step;
use turnhall_proto::internal::v1::{RatedResult, RecordResultsRequest};
use turnhall_runtime::{Context, wire};
use turnhall_store::outbox::{Message, Outbox};

/// Whether a step ends a rated game that was played.
pub fn is_due(step: &Step) -> bool {
    step.event.result.is_some() && step.game.setup().rated && step.game.was_played()
}

pub fn message(id: &str, step: &Step) -> Option<Message> {
    let outcome = step.event.result.as_ref().filter(|_| is_due(step))?;
    let result = RatedResult {
        game_id: id.to_owned(),
        rating_pool: wire::rating_pool(step.game.game_type()),
        player_ids: step.game.seats().iter().filter_map(|seat| seat.occupant.player().map(str::to_owned)).collect(),
        scores: outcome.scores.clone(),
        end_time: Some(wire::timestamp(step.event.time)),
        self_arranged: !step.game.setup().is_quick_match(),
        private: Some(step.game.setup().invite_code.is_some()),
    };
    Some(Message { id: id.to_owned(), payload: result.encode_to_vec() })
}

pub fn relay(outbox: &Outbox, context: &Context) {
    let accounts = context.peers.accounts();
    outbox.relay_all(&context.lifecycle, "telling accounts of results", move |results| {
        let mut accounts = accounts.clone();
        async move { accounts.record_results(RecordResultsRequest { results }).await }
    });
}
