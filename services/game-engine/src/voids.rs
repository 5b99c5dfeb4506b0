//! Voiding all of a player's games. They may be thousands, so each is a job in the outbox.

use std::sync::Arc;

use turnhall_domain::decide;

use turnhall_runtime::ids;
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, StoreError, sql};

use crate::error::{Error, contained};
use crate::referee::Referee;

const GAMES_AT_ONCE: usize = 1000;

pub struct Voids {
    pub database: Database,
    pub referee: Arc<Referee>,
    pub jobs: Outbox,
}

impl Voids {
    pub async fn has_games(&self, player_id: &str) -> Result<bool, StoreError> {
        let any = sql!("SELECT game_id FROM game_players WHERE player_id = $1 LIMIT 1", player_id);
        Ok(ids::is_id(player_id) && self.database.fetch_optional::<(String,)>(any).await?.is_some())
    }

    /// Returns how many games will be looked at.
    pub async fn void_games_of(&self, player_id: &str) -> Result<usize, StoreError> {
        let read = "SELECT game_id FROM game_players JOIN games ON id = game_id \
                    WHERE player_id = $1 AND game_id > $2 AND opponent_id <> '' AND study = 0 ORDER BY game_id LIMIT $3";
        let (mut count, mut after) = (0, String::new());
        loop {
            let games: Vec<(String,)> = self.database.fetch(sql!(read, player_id, after, GAMES_AT_ONCE)).await?;
            let Some((last,)) = games.last().cloned() else { return Ok(count) };
            (count, after) = (count + games.len(), last);
            let jobs = games.into_iter().map(|(id,)| Message { id: ids::new_id(), payload: id.into_bytes() });
            let mut transaction = self.database.begin().await?;
            self.jobs.put(&mut transaction, jobs.collect()).await?;
            transaction.commit().await?;
            self.jobs.wake();
        }
    }

    /// Returns the jobs that are done.
    pub async fn work(self: Arc<Self>, jobs: Vec<Message>) -> Vec<String> {
        let mut done = Vec::new();
        for Message { id, payload } in jobs {
            let game_id = String::from_utf8_lossy(&payload);
            match contained(self.referee.rule(&game_id, decide::void_or_abort)).await {
                Ok(_) | Err(Error::GameNotFound(_)) => done.push(id),
                Err(error) => tracing::warn!("game {game_id} cannot be voided yet: {error}"),
            }
        }
        done
    }
}
