//! The types of events, and those that accounts itself causes.

use turnhall_domain::time::Moment;
use turnhall_proto::v1::{FeedEvent, FeedEventData, FeedPlayer, Notification, RatingChange};
use turnhall_runtime::error::quoted;
use turnhall_runtime::{ids, wire};

use crate::error::Error;

const TYPES: [&str; 8] = [
    "game.started",
    "game.finished",
    "rating.changed",
    "notification.created",
    "tournament.finished",
    "tournament.cancelled",
    "player.created",
    "player.deleted",
];

/// Reads a request's `types`. None is all.
pub fn read_types(asked: &[String]) -> Result<Vec<String>, Error> {
    if let Some(unknown) = asked.iter().find(|name| !TYPES.contains(&name.as_str())) {
        let problem = format!("has the unknown type {}. The types are {}", quoted(unknown), TYPES.join(", "));
        return Err(Error::invalid_field("types", problem));
    }
    Ok(TYPES.into_iter().map(str::to_owned).filter(|name| asked.contains(name)).collect())
}

pub fn player_created(id: &str, now: Moment) -> FeedEvent {
    event("player.created", now, FeedEventData { player: wire::feed_player(id), ..Default::default() })
}

/// The one event that stores an external id, since nothing else can then tell the backend whom to forget.
pub fn player_deleted(id: &str, external_id: String, now: Moment) -> FeedEvent {
    let player = Some(FeedPlayer { id: id.to_owned(), external_id, ..Default::default() });
    event("player.deleted", now, FeedEventData { player, ..Default::default() })
}

pub fn rating_changed(player_id: &str, change: RatingChange) -> FeedEvent {
    let (game_id, time) = (Some(change.game_id.clone()), wire::moment(change.end_time.unwrap_or_default()));
    let data = FeedEventData { game_id, player: wire::feed_player(player_id), ..Default::default() };
    event("rating.changed", time, FeedEventData { rating_change: Some(change), ..data })
}

pub fn notification_created(player_id: &str, notification: Notification) -> FeedEvent {
    let named = |id: &String| (!id.is_empty()).then(|| id.clone());
    let data = FeedEventData {
        game_id: named(&notification.game_id),
        tournament_id: named(&notification.tournament_id),
        player: wire::feed_player(player_id),
        from_player: wire::feed_player(&notification.from_player_id),
        ..Default::default()
    };
    let time = wire::moment(notification.create_time.unwrap_or_default());
    event("notification.created", time, FeedEventData { notification: Some(notification), ..data })
}

/// Everyone whom an event names.
pub fn players(event: &mut FeedEvent) -> impl Iterator<Item = &mut FeedPlayer> {
    event.data.iter_mut().flat_map(|FeedEventData { game, player, from_player, tournament, .. }| {
        let seated = game.iter_mut().flat_map(|game| &mut game.seats).map(|seat| &mut seat.player);
        let ranked = tournament.iter_mut().flat_map(|it| &mut it.standings).map(|standing| &mut standing.player);
        [player, from_player].into_iter().chain(seated).chain(ranked).flatten()
    })
}

fn event(kind: &str, time: Moment, data: FeedEventData) -> FeedEvent {
    FeedEvent { id: ids::new_id(), r#type: kind.to_owned(), time: Some(wire::timestamp(time)), data: Some(data) }
}
