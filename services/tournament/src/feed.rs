//! Tells the feed of a tournament's end.

use prost::Message as _;
use turnhall_proto::internal::v1::AppendEventsRequest;
use turnhall_proto::v1::{FeedEvent, FeedEventData, FeedStanding, FeedTournament, Standing, TournamentState};
use turnhall_runtime::{Context, wire};
use turnhall_store::outbox::{Message, Outbox};

use crate::convert;
use crate::header::Header;

/// `header` is that of a tournament that has just ended.
pub fn ending(header: &Header, standings: Vec<Standing>) -> Message {
    let standing = |Standing { rank, player_id, bot, points, .. }| FeedStanding {
        rank,
        player: wire::feed_player(&player_id),
        bot,
        points,
    };
    let ended = convert::summary(header);
    let tournament = FeedTournament {
        name: ended.name,
        organiser_id: ended.organiser_id,
        game_type: ended.game_type,
        format: ended.format,
        end_reason: ended.end_reason,
        entrant_count: ended.entrant_count,
        standings: standings.into_iter().map(standing).collect(),
        metadata: ended.metadata,
        trusted_metadata: ended.trusted_metadata,
    };
    let data =
        FeedEventData { tournament_id: Some(ended.id.clone()), tournament: Some(tournament), ..Default::default() };
    let kind = if header.state == TournamentState::Finished { "tournament.finished" } else { "tournament.cancelled" };
    // With the time, so that a tournament that ends again after a restore is not taken for a repeat.
    let id = format!("{}{:x}", ended.id, ended.end_time.map_or(0, |time| wire::moment(time).0));
    let event = FeedEvent { id, r#type: kind.to_owned(), time: ended.end_time, data: Some(data) };
    Message { payload: event.encode_to_vec(), id: event.id }
}

pub fn relay(outbox: &Outbox, Context { lifecycle, peers, .. }: &Context) {
    let accounts = peers.accounts();
    outbox.relay_all(lifecycle, "telling the feed of tournaments", move |events| {
        let mut accounts = accounts.clone();
        async move { accounts.append_events(AppendEventsRequest { events }).await }
    });
}
