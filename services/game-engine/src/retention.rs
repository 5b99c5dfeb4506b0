//! Deletes games that ended long ago, if the operator wants that. Ratings are accounts' own, and need no game.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::FindTournamentsRequest;
use turnhall_store::{StoreError, sql};

use crate::Engine;

const TOURNAMENTS_AT_ONCE: usize = 500;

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

    /// Deletes the games of one tournament, or of none, that ended before `cutoff`.
    async fn delete_games(&self, tournament_id: &str, cutoff: Moment) -> Result<(), StoreError> {
        let old = "SELECT id FROM games WHERE tournament_id = $1 AND end_time < $2 ORDER BY end_time";
        self.delete_all(sql!(old, tournament_id, cutoff)).await
    }
}
