//! Taking a banned or deleted player out of their games.

use std::sync::Arc;

use turnhall_domain::decide;
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_runtime::ids;
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, StoreError, sql};

use crate::chat::Chat;
use crate::directory::Deletion;
use crate::error::{Error, contained};
use crate::referee::Referee;

pub struct Removals {
    pub database: Database,
    pub referee: Arc<Referee>,
    pub deletion: Arc<Deletion>,
    pub chat: Arc<Chat>,
    /// Removals from games that could not be read, until a replica can read them.
    pub retries: Outbox,
}

impl Removals {
    pub async fn remove(&self, player_id: &str, is_deleted: bool) -> Result<(), Error> {
        if is_deleted {
            self.deletion.delete_imports_of(player_id).await?;
            self.chat.erase_messages_of(player_id).await?;
        }
        // A finished game has a deadline only while a rematch is on offer.
        let open = "SELECT id FROM game_players JOIN games ON id = game_id \
                    WHERE player_id = $1 AND (state <> 'finished' OR check_at < $2) \
                    UNION SELECT id FROM games WHERE bot_owner = $1 AND bot_owner <> '' \
                    AND state IN ('active', 'paused') AND tournament_id = ''";
        for (id,) in self.database.fetch::<(String,)>(sql!(open, player_id, Moment::NEVER)).await? {
            match contained(self.remove_from(&id, player_id)).await {
                Err(error) if error.is_of_one_game() => self.put_off(&id, player_id).await?,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Returns the removals that need no further try.
    pub async fn retry(self: Arc<Self>, removals: Vec<Message>) -> Vec<String> {
        let mut done = Vec::new();
        for Message { id, payload } in removals {
            let Some((game_id, player_id)) = str::from_utf8(&payload).ok().and_then(|text| text.split_once(' ')) else {
                continue;
            };
            match contained(self.remove_from(game_id, player_id)).await {
                Ok(()) | Err(Error::GameNotFound(_)) => done.push(id),
                Err(error) => tracing::warn!("player {player_id} cannot leave game {game_id} yet: {error}"),
            }
        }
        done
    }

    /// Queues a retry for one game. Failing would make accounts repeat its whole batch, and never reach the next.
    async fn put_off(&self, id: &str, player_id: &str) -> Result<(), StoreError> {
        let message = Message { id: ids::new_id(), payload: format!("{id} {player_id}").into_bytes() };
        let mut transaction = self.database.begin().await?;
        self.retries.put(&mut transaction, vec![message]).await?;
        transaction.commit().await
    }

    async fn remove_from(&self, id: &str, player_id: &str) -> Result<(), Error> {
        let player_id = player_id.to_owned();
        let remove = move |game: &Game, now| decide::remove_player(game, &player_id, now);
        while self.referee.rule(id, remove.clone()).await?.event.is_some() {}
        Ok(())
    }
}
