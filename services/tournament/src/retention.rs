//! Deletes tournaments that ended long ago, if the operator wants that. The engine then deletes their games.

use std::sync::Arc;
use std::time::Duration;

use turnhall_store::{StoreError, sql};

use crate::store::Store;

/// Each with the key by which it is purged.
const TABLES_BY_TOURNAMENT: [(&str, &str); 4] = [
    ("tournament_games", "id"),
    ("tournament_boards", "tournament_id, round, number"),
    ("tournament_entrants", "tournament_id, id"),
    ("tournament_removals", "tournament_id, player_id"),
];

pub async fn forget_old_tournaments(store: Arc<Store>, retention: Duration) -> Result<(), StoreError> {
    let oldest = "SELECT id FROM tournaments WHERE end_time > 0 AND end_time < $1 ORDER BY end_time LIMIT 1";
    let cutoff = store.clock.now() - retention;
    // First finish any deletion that was interrupted.
    purge_deleted(&store).await?;
    while let Some((id,)) = store.database.fetch_optional::<(String,)>(sql!(oldest, cutoff)).await? {
        // Delete its own row first, which hides it at once. Its other rows may be too many for one transaction.
        let mut transaction = store.database.begin().await?;
        transaction.execute(sql!("DELETE FROM tournaments WHERE id = $1", &id)).await?;
        transaction
            .execute(sql!("INSERT INTO deleted_tournaments (id) VALUES ($1) ON CONFLICT DO NOTHING", &id))
            .await?;
        transaction.commit().await?;
        purge_deleted(&store).await?;
    }
    Ok(())
}

async fn purge_deleted(store: &Store) -> Result<(), StoreError> {
    for (id,) in store.database.fetch::<(String,)>(sql!("SELECT id FROM deleted_tournaments")).await? {
        for (table, key) in TABLES_BY_TOURNAMENT {
            store.database.purge(table, key, sql!("tournament_id = $1", &id)).await?;
        }
        store.database.execute(sql!("DELETE FROM deleted_tournaments WHERE id = $1", &id)).await?;
    }
    Ok(())
}
