//! The names and ratings behind players' ids.

use std::collections::HashMap;

use futures_util::future::join_all;
use turnhall_domain::elo;
use turnhall_sdk::{Client, v1};

use crate::wording;

#[derive(Clone, Default)]
pub struct Players(HashMap<String, v1::Player>);

pub fn name(player: &v1::Player) -> String {
    wording::printable(&player.name)
}

impl Players {
    /// Looks up those who are new. A failure costs only a name, which is no reason to stop a game.
    pub async fn meet(&mut self, client: &Client, ids: Vec<String>) {
        let strangers = ids.into_iter().filter(|id| !id.is_empty() && !self.0.contains_key(id));
        let replies = join_all(strangers.map(|player_id| client.call(v1::GetPlayerRequest { player_id }))).await;
        let found = replies.into_iter().filter_map(|reply| reply.ok()?.player);
        self.0.extend(found.map(|player| (player.id.clone(), player)));
    }

    pub fn name(&self, id: &str) -> String {
        self.0.get(id).map_or_else(|| "someone".into(), name)
    }

    /// Who sits in a seat, with a person's rating if a pool is given.
    pub fn occupant(&self, seat: &v1::Seat, pool: Option<&str>) -> String {
        match pool.and_then(|pool| self.rating(&seat.player_id, pool)) {
            _ if !seat.recorded_name.is_empty() => wording::printable(&seat.recorded_name),
            _ if !seat.bot.is_empty() => format!("{} bot", seat.bot),
            _ if seat.player_id.is_empty() => "open".into(),
            Some(rating) => format!("{}, {}", self.name(&seat.player_id), rating.rating),
            None => self.name(&seat.player_id),
        }
    }

    fn rating(&self, id: &str, pool: &str) -> Option<v1::Rating> {
        let earned = self.0.get(id)?.ratings.iter().find(|rating| rating.rating_pool == pool).cloned();
        Some(earned.unwrap_or(v1::Rating { rating: elo::Rating::default().value as i32, ..Default::default() }))
    }
}

pub fn ids(game: &v1::Game) -> Vec<String> {
    game.seats.iter().map(|seat| seat.player_id.clone()).collect()
}
