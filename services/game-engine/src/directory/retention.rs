//! Deletes games that ended long ago, if the operator wants that. Ratings are stored by accounts, and are not affected.

use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::FindTournamentsRequest;
use turnhall_runtime::Clock;
use turnhall_runtime::rpc::Peers;
use turnhall_store::{Database, StoreError, sql};

use super::Deletion;
use crate::error::Error;

const TOURNAMENTS_AT_ONCE: usize = 500;

pub struct Retention {
    pub database: Database,
    pub deletion: Arc<Deletion>,
    pub peers: Peers,
    pub clock: Clock,
    /// How long a game is kept after its end. `None` keeps it for ever.
    pub period: Option<Duration>,
}

impl Retention {
    pub async fn delete_old_games(self: Arc<Self>) -> Result<(), Error> {
        let Some(period) = self.period else { return Ok(()) };
        let cutoff = self.clock.now() - period;
        self.delete_games("", cutoff).await?;

        // A tournament's games are kept until the tournament itself is deleted.
        let mut after = String::new();
        loop {
            let read = "SELECT DISTINCT tournament_id FROM games WHERE tournament_id > $1 AND end_time < $2 \
                        ORDER BY tournament_id LIMIT $3";
            let rows = self.database.fetch(sql!(read, &after, cutoff, TOURNAMENTS_AT_ONCE)).await?;
            let ids: Vec<String> = rows.into_iter().map(|(id,)| id).collect();
            let Some(last) = ids.last() else { return Ok(()) };
            after = last.clone();
            let request = FindTournamentsRequest { tournament_ids: ids.clone() };
            let kept = self
                .peers
                .tournament()
                .find_tournaments(request)
                .await
                .map_err(Error::Peer)?
                .into_inner()
                .tournament_ids;
            for id in ids.iter().filter(|id| !kept.contains(id)) {
                self.delete_games(id, cutoff).await?;
            }
        }
    }

    /// Deletes the games of one tournament, or of none, that ended before `cutoff`.
    async fn delete_games(&self, tournament_id: &str, cutoff: Moment) -> Result<(), StoreError> {
        let old = "SELECT id FROM games WHERE tournament_id = $1 AND end_time < $2 ORDER BY end_time";
        self.deletion.delete_all(sql!(old, tournament_id, cutoff)).await
    }
}
