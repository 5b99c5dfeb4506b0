//! What a game did to its players' ratings.

use std::time::Duration;

use futures_util::future::join_all;
use turnhall_sdk::{Client, v1};

/// Ratings change shortly after a game ends, and no stream says when.
const PAUSE: Duration = Duration::from_millis(100);
const TRIES: u32 = 12;

/// Each seat's change, or `None` if none shows in time.
pub async fn changes(client: Client, game: v1::Game) -> Option<Vec<v1::RatingChange>> {
    for tries in 1..=TRIES {
        let found = join_all(game.seats.iter().map(|seat| change_of(&client, &game, seat))).await;
        if let Some(changes) = found.into_iter().collect() {
            return Some(changes);
        }
        tokio::time::sleep(PAUSE * tries).await;
    }
    None
}

async fn change_of(client: &Client, game: &v1::Game, seat: &v1::Seat) -> Option<v1::RatingChange> {
    let (player_id, rating_pool) = (seat.player_id.clone(), game.rating_pool.clone());
    let newest = client.call(v1::ListRatingChangesRequest { player_id, rating_pool, ..Default::default() }).await;
    newest.ok()?.rating_changes.into_iter().find(|change| change.game_id == game.id)
}
