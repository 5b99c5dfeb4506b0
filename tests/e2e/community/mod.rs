//! What players do to protect themselves, what staff do, and getting back into an account.

mod blocks;
mod command;
mod export;
mod fair_play;
mod mail;
mod providers;
pub mod repeats;
mod reports;
mod sanctions;
mod staff;
mod voids;

use serde_json::{Value, json};

use crate::accounts::site::{Site, User};
use crate::harness::eventually;

impl Site {
    async fn two(&self) -> [User; 2] {
        tokio::join!(self.guest(), self.guest()).into()
    }

    /// Oldest first, once there are this many.
    async fn await_audit(&self, filter: Value, count: usize) -> Vec<Value> {
        let read = async || self.admin.pages("ListAuditEntries", filter.clone(), "entries").await;
        let entries = eventually("audit entries", async || Some(read().await).filter(|all| all.len() >= count)).await;
        entries.into_iter().rev().collect()
    }
}

impl User {
    async fn say(&self, game_id: &str, text: &str) -> String {
        self.outcome("SendChatMessage", json!({"gameId": game_id, "text": text})).await
    }

    async fn chat(&self, game_id: &str) -> Value {
        let messages = self.pages("ListChatMessages", json!({"gameId": game_id}), "messages").await;
        messages.iter().map(|message| message["text"].clone()).collect()
    }

    async fn block(&self, other: &User) {
        self.ok("BlockPlayer", json!({"playerId": other.id})).await;
    }
}
