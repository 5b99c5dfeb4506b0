//! Waiting for what a game's stream says.

use serde_json::json;
use turnhall_sdk::Watch;
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::v1::*;

use super::{Player, soon};

pub type GameStream = Watch<WatchGameResponse>;

/// Skips updates until `pick` takes one.
async fn await_update<T>(stream: &mut GameStream, what: &str, mut pick: impl FnMut(Update) -> Option<T>) -> T {
    let picking = async {
        loop {
            if let Some(picked) = pick(stream.message().await.unwrap().unwrap().update.unwrap()) {
                return picked;
            }
        }
    };
    soon(what, picking).await
}

/// The next update but for presence and ratings, which may come at any time.
pub(super) async fn next_update(stream: &mut GameStream) -> Update {
    await_update(stream, "an update", |update| {
        (!matches!(update, Update::Presence(_) | Update::RatingChanges(_))).then_some(update)
    })
    .await
}

pub async fn await_event(stream: &mut GameStream, what: &str, wanted: impl Fn(&GameEvent) -> bool) -> GameEvent {
    await_update(
        stream,
        what,
        |update| if let Update::Event(event) = update { Some(event).filter(&wanted) } else { None },
    )
    .await
}

pub async fn await_presence(stream: &mut GameStream, what: &str, wanted: impl Fn(&Presence) -> bool) -> Presence {
    await_update(
        stream,
        what,
        |update| if let Update::Presence(now) = update { Some(now).filter(&wanted) } else { None },
    )
    .await
}

impl Player {
    /// Every event of a game, from its creation on.
    pub async fn events(&self, game_id: &str) -> GameStream {
        self.stream::<WatchGameRequest>(json!({"gameId": game_id, "afterSequence": 0})).await.unwrap()
    }

    /// The events so far.
    pub async fn log(&self, game_id: &str) -> Vec<GameEvent> {
        let (mut stream, mut log) = (self.events(game_id).await, Vec::new());
        for _ in 0..self.game(game_id).await.sequence {
            log.push(await_event(&mut stream, "an event", |_| true).await);
        }
        log
    }

    /// Waits on a stream, so that the server must end the game unprompted.
    pub async fn await_end(&self, game_id: &str) -> Game {
        await_event(&mut self.events(game_id).await, "the end", |event| event.result.is_some()).await;
        self.game(game_id).await
    }
}
