//! The types of events, and those that accounts itself causes.

use turnhall_domain::rules::quote;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::{FeedEvent, FeedEventData, FeedPlayer, Notification, RatingChange, Report};
use turnhall_runtime::{ids, wire};

use crate::error::Error;

const TYPES: [&str; 10] = [
    "game.started",
    "game.finished",
    "game.voided",
    "rating.changed",
    "notification.created",
    "tournament.finished",
    "tournament.cancelled",
    "player.created",
    "player.deleted",
    "report.created",
];

/// Reads a request's `types`. An empty list means every type.
pub fn read_types(asked: &[String]) -> Result<Vec<String>, Error> {
    if let Some(unknown) = asked.iter().find(|name| !TYPES.contains(&name.as_str())) {
        let problem = format!("has the unknown type {}. The types are {}", quote(unknown), TYPES.join(", "));
        return Err(Error::invalid_field("types", problem));
    }
    Ok(TYPES.into_iter().map(str::to_owned).filter(|name| asked.contains(name)).collect())
}

pub fn player_created(id: &str, now: Moment) -> FeedEvent {
    event("player.created", now, FeedEventData { player: wire::feed_player(id), ..Default::default() })
}

/// The only event that stores an external id, since after the deletion it can no longer be looked up.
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

/// Without its text, which is for staff alone.
pub fn report_created(report: &Report) -> FeedEvent {
    let data = FeedEventData {
        game_id: Some(report.game_id.clone()).filter(|id| !id.is_empty()),
        player: wire::feed_player(&report.player_id),
        from_player: wire::feed_player(&report.reporter_id),
        report_id: Some(report.id.clone()),
        report_reason: Some(report.reason.clone()),
        ..Default::default()
    };
    event("report.created", wire::moment(report.create_time.unwrap_or_default()), data)
}

/// The id of the player whose own text an event holds. Empty if it holds none.
pub fn author(event: &FeedEvent) -> &str {
    match event.data.as_ref() {
        Some(FeedEventData { game: Some(game), .. }) if !game.metadata.is_empty() => &game.creator_id,
        Some(FeedEventData { tournament: Some(it), .. }) if !it.name.is_empty() && it.organiser_id != ids::ADMIN => {
            &it.organiser_id
        }
        _ => "",
    }
}

pub fn erase_authors_text(event: &mut FeedEvent) {
    let Some(FeedEventData { game, tournament, .. }) = &mut event.data else { return };
    game.iter_mut().for_each(|game| game.metadata.clear());
    tournament.iter_mut().for_each(|it| (it.name, it.metadata) = Default::default());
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
