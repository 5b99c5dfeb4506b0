//! What a game's own backend was told, by the feed and by a webhook.

use prost::Message;
use turnhall_proto::v1::{FeedEvent, Game};

use super::Time;

#[derive(Clone, PartialEq, Message)]
pub struct Backend {
    /// What a reader got who kept one cursor through the faults. It may go on beyond `feed`.
    #[prost(message, repeated, tag = "1")]
    pub followed: Vec<FeedEvent>,
    /// Every request to the receiver that was properly signed.
    #[prost(message, repeated, tag = "2")]
    pub deliveries: Vec<Delivery>,
    /// What was wrong with each of the others.
    #[prost(string, repeated, tag = "3")]
    pub bad_deliveries: Vec<String>,
    #[prost(message, repeated, tag = "4")]
    pub lookups: Vec<Lookup>,
    /// As it was read from its start, at the end of the run.
    #[prost(message, repeated, tag = "5")]
    pub feed: Vec<FeedEvent>,
    /// Every game of the server, listed after that.
    #[prost(message, repeated, tag = "6")]
    pub games: Vec<Game>,
    /// What could not be followed or read, and why.
    #[prost(string, repeated, tag = "7")]
    pub failures: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Delivery {
    #[prost(message, required, tag = "1")]
    pub event: FeedEvent,
    /// Whether it was answered with a success.
    #[prost(bool, tag = "2")]
    pub accepted: bool,
}

/// A read of a game, begun on first hearing that it had finished.
#[derive(Clone, PartialEq, Message)]
pub struct Lookup {
    #[prost(int64, tag = "1")]
    pub heard: Time,
    #[prost(message, required, tag = "2")]
    pub event: FeedEvent,
    /// None if the server knew no such game.
    #[prost(message, optional, tag = "3")]
    pub game: Option<Game>,
}

/// The id of the game whose end an event reports, if it does.
pub fn finished_game(event: &FeedEvent) -> Option<&str> {
    game_in(event, "game.finished")
}

pub fn voided_game(event: &FeedEvent) -> Option<&str> {
    game_in(event, "game.voided")
}

fn game_in<'a>(event: &'a FeedEvent, kind: &str) -> Option<&'a str> {
    (event.r#type == kind).then(|| event.data.as_ref().map_or("", |data| data.game_id()))
}
