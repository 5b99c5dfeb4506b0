//! Deletes games that ended long ago, if the operator wants that. Ratings are accounts' own, and need no game.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::FindTournamentsRequest;
use turnhall_store::{StoreError, sql};

use crate::Engine;

/// Few, since a game may be thousands of rows and appends wait behind a write on SQLite.
const GAMES_AT_ONCE: usize = 50;
const TOURNAMENTS_AT_ONCE: usize = 500;
const TABLES_BY_GAME: [&str; 3] = ["game_events", "game_players", "chat_messages"];

impl Engine {
    pub async fn forget_old_games(self: Arc<Self>) -> Result<(), Status> {
        let Some(retention) = self.settings.retention else { return Ok(()) };
        let cutoff = self.context.clock.now() - retention;
        self.delete_games("", cutoff).await?;

        // A tournament's games stay for as long as it does, however long it runs.
        let mut after = String::new();
        loop {
            let read = "SELECT DISTINCT tournament_id FROM games WHERE tournament_id > $1 AND end_time < $2 \
                        ORDER BY tournament_id LIMIT $3";
            let rows = self.database.fetch(sql!(read, &after, cutoff, TOURNAMENTS_AT_ONCE)).await?;
            let ids: Vec<String> = rows.into_iter().map(|(id,)| id).collect();
            let Some(last) = ids.last() else { return Ok(()) };
            after = last.clone();
            let request = FindTournamentsRequest { tournament_ids: ids.clone() };
            let kept = self.context.peers.tournament().find_tournaments(request).await?.into_inner().tournament_ids;
            for id in ids.iter().filter(|id| !kept.contains(id)) {
                self.delete_games(id, cutoff).await?;
            }
        }
    }

    /// Deletes the games of one tournament, or of none, that ended before `cutoff`. Each goes whole or not at all.
    async fn delete_games(&self, tournament_id: &str, cutoff: Moment) -> Result<(), StoreError> {
        let delete = "DELETE FROM games WHERE id IN \
                      (SELECT id FROM games WHERE tournament_id = $1 AND end_time < $2 ORDER BY end_time LIMIT $3) RETURNING id";
        loop {
            let mut transaction = self.database.begin().await?;
            let deleted = transaction.fetch(sql!(delete, tournament_id, cutoff, GAMES_AT_ONCE)).await?;
            let ids: Vec<String> = deleted.into_iter().map(|(id,)| id).collect();
            if ids.is_empty() {
                return Ok(());
            }
            for table in TABLES_BY_GAME {
                transaction.execute(sql!("DELETE FROM").then(table).then("WHERE game_id IN").list(&ids)).await?;
            }
            transaction.commit().await?;
            ids.iter().for_each(|id| drop(self.cache.remove(id)));
        }
    }
}
