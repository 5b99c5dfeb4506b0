//! What to call players.

use std::collections::HashMap;

use turnhall_sdk::{Client, v1};

use crate::wording;

/// A name is empty if its player has been deleted, or if the server cannot tell.
pub fn name(name: &str) -> String {
    if name.is_empty() { "someone".into() } else { wording::printable(name) }
}

/// Who sits in a seat, with `rating` if it is a person.
pub fn occupant(seat: &v1::Seat, rating: Option<i32>) -> String {
    match rating {
        _ if !seat.recorded_name.is_empty() => wording::printable(&seat.recorded_name),
        _ if !seat.bot.is_empty() => format!("{} bot", seat.bot),
        _ if seat.player_id.is_empty() => "open".into(),
        Some(rating) => format!("{}, {rating}", name(&seat.name)),
        None => name(&seat.name),
    }
}

/// The names of those who chat, who need not have a seat.
#[derive(Default)]
pub struct Names(HashMap<String, String>);

impl Names {
    /// A failed look-up costs only a name, which is no reason to stop a game.
    pub async fn of(&mut self, client: &Client, id: &str) -> String {
        if !id.is_empty() && !self.0.contains_key(id) {
            let reply = client.call(v1::GetPlayerRequest { player_id: id.to_owned() }).await;
            self.0.extend(reply.ok().and_then(|reply| reply.player).map(|player| (player.id, player.name)));
        }
        name(self.0.get(id).map_or("", String::as_str))
    }
}
