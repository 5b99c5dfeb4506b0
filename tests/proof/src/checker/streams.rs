//! Every stream goes on from its cursor without a gap or a repeat. With each event equal to the final log's, all
//! watchers then saw the same order.

use turnhall_proto::v1::WatchGameRequest;
use turnhall_proto::v1::watch_game_response::Update;

use super::Report;
use super::case::GameFile;
use super::counts::{OVER_WEBSOCKET, RESUMED};
use super::property::STREAM_GAP;

pub fn check(game: &GameFile, report: &mut Report) {
    for watch in &game.watches {
        let opened_at = watch.call.request::<WatchGameRequest>().and_then(|request| request.after_sequence);
        let mut cursor = opened_at;
        for (time, message) in watch.messages::<WatchGameRequest>() {
            let (what, sequence, follows) = match message.update {
                // A snapshot may come at any time, but cannot go back.
                Some(Update::Game(snapshot)) => ("a snapshot at", snapshot.sequence, cursor <= Some(snapshot.sequence)),
                Some(Update::Event(event)) => ("event", event.sequence, cursor == Some(event.sequence - 1)),
                _ => continue,
            };
            if !follows {
                let after = cursor.map_or("no snapshot".to_owned(), |cursor| cursor.to_string());
                report.violate(
                    STREAM_GAP,
                    format!("{} sent {what} {sequence} after {after}", game.witness(&watch.call, time)),
                );
            }
            cursor = Some(sequence);
        }
        report.count_if(RESUMED, opened_at > Some(0) && cursor != opened_at);
        report.count_if(OVER_WEBSOCKET, watch.call.route.starts_with("ws") && cursor != opened_at);
    }
}
