//! Those whom the organiser removed before the start. They are no longer entrants, and cannot join again.

use turnhall_proto::v1::Entrant;
use turnhall_store::{Sql, StoreError, row, sql};

use crate::Director;
use crate::change::Change;

/// How many of them a tournament shows.
const MOST_SHOWN: usize = 100;

impl Director {
    /// The latest first.
    pub async fn removals(&self, id: &str) -> Result<Vec<Entrant>, StoreError> {
        let latest = "SELECT entrant_id, player_id FROM tournament_removals WHERE tournament_id = $1 \
            ORDER BY version DESC LIMIT $2";
        let rows: Vec<(String, String)> = self.database.fetch(sql!(latest, id, MOST_SHOWN)).await?;
        Ok(rows
            .into_iter()
            .map(|(entrant_id, player_id)| Entrant { entrant_id, player_id, ..Default::default() })
            .collect())
    }

    pub async fn was_removed(&self, id: &str, player_id: &str) -> Result<bool, StoreError> {
        Ok(self.database.fetch_optional::<(String,)>(removal_of(id, player_id)).await?.is_some())
    }
}

impl Change<'_> {
    pub async fn was_removed(&mut self, player_id: &str) -> Result<bool, StoreError> {
        Ok(self.transaction.fetch_optional::<(String,)>(removal_of(&self.header.id, player_id)).await?.is_some())
    }

    pub async fn keep_out(&mut self, entrant_id: &str, player_id: &str) -> Result<(), StoreError> {
        let removal = row![&self.header.id, player_id, entrant_id, self.header.version];
        self.insert("tournament_removals (tournament_id, player_id, entrant_id, version)", vec![removal]).await
    }

    /// Returns whether they had been removed.
    pub async fn let_back(&mut self, entrant_id: &str) -> Result<bool, StoreError> {
        let delete = "DELETE FROM tournament_removals WHERE tournament_id = $1 AND entrant_id = $2";
        Ok(self.transaction.execute(sql!(delete, &self.header.id, entrant_id)).await? > 0)
    }
}

fn removal_of(id: &str, player_id: &str) -> Sql {
    sql!("SELECT entrant_id FROM tournament_removals WHERE tournament_id = $1 AND player_id = $2", id, player_id)
}
