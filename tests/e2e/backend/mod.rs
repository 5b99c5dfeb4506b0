//! Turnhall as a game's own backend uses it.

mod acting;
mod correspondence;
mod edges;
mod feed;
mod metadata;
mod queues;
pub mod receiver;
pub mod repeats;
mod switches;
mod webhooks;

use serde_json::{Value, json};

use crate::accounts::site::{Site, User, take_turns, text};
use crate::harness::{Refusal, eventually, with_fields};

impl Site {
    /// A user of the game's own sign-in, whose name is their external id in capitals.
    pub async fn external(&self, id: &str) -> User {
        self.user(self.admin.ok("CreateExternalSession", json!({"externalId": id, "name": id.to_uppercase()})).await)
    }

    async fn ann_and_bob(&self) -> [User; 2] {
        [self.external("ann").await, self.external("bob").await]
    }

    /// Chess between ann and bob, unless `fields` say otherwise.
    async fn start_game(&self, fields: Value) -> Value {
        self.admin.ok("StartGame", between_ann_and_bob(fields)).await["game"].take()
    }

    /// The events of one type, once there are this many.
    pub async fn await_events(&self, kind: &str, count: usize) -> Vec<Value> {
        eventually(kind, async || {
            let page = self.admin.ok("ListEvents", json!({"types": [kind], "pageSize": 1000})).await;
            page["events"].as_array().cloned().filter(|events| events.len() >= count)
        })
        .await
    }
}

impl User {
    /// Fails unless the call is refused for this reason, with a message that has `words`.
    pub async fn assert_refused(&self, name: &str, request: Value, reason: &str, words: &str) {
        let Refusal { reason: given, message } = self.wire.call(name, request.clone()).await.expect_err(name);
        assert!(given == reason && message.contains(words), "{name} {request}: {given}: {message}");
    }

    pub async fn await_match(&self, ticket: &Value) -> Value {
        let read = async || self.ok("GetTicket", json!({"ticketId": ticket["id"]})).await["ticket"]["gameId"].take();
        self.game(&eventually("a match", async || Some(text(&read().await)).filter(|id| !id.is_empty())).await).await
    }

    pub async fn join_queue(&self, request: Value) -> Value {
        self.ok("JoinQueue", request).await["ticket"].take()
    }
}

fn between_ann_and_bob(fields: Value) -> Value {
    with_fields(json!({"gameType": "chess", "seats": [{"externalId": "ann"}, {"externalId": "bob"}]}), fields)
}

/// Has the first seat win a game of chess that counts.
async fn finish(mut players: [&User; 2], game: &Value) {
    players.sort_by_key(|player| game["seats"][0]["playerId"] != player.id);
    take_turns(players, &text(&game["id"]), "e4 e5").await;
    players[1].ok("Resign", json!({"gameId": game["id"]})).await;
}

/// Has both agree to a rematch, and returns it.
async fn rematch([one, other]: [&User; 2], game: &Value) -> Value {
    let offer = json!({"gameId": game["id"], "kind": "rematch"});
    one.ok("MakeOffer", offer.clone()).await;
    one.game(&text(&other.ok("MakeOffer", offer).await["game"]["rematchGameId"])).await
}
