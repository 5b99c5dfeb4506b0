//! *Dodges* are the quick matches that a player has recently aborted or never joined. Matchmaking makes repeat dodgers
//! wait.

use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::Dodge;
use turnhall_runtime::{Clock, wire};
use turnhall_store::{Database, StoreError, row, sql};

const MEMORY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub struct Dodges {
    pub database: Database,
    pub clock: Clock,
}

impl Dodges {
    pub async fn record(&self, dodges: &[Dodge]) -> Result<(), StoreError> {
        if !dodges.is_empty() {
            let rows =
                dodges.iter().map(|it| row![&it.player_id, &it.game_id, wire::moment(it.time.unwrap_or_default())]);
            let insert = sql!("INSERT INTO dodges (player_id, game_id, end_time)").rows(rows);
            self.database.execute(insert.then("ON CONFLICT DO NOTHING")).await?;
        }
        Ok(())
    }

    /// A player's number of recent dodges, and the time of the last.
    pub async fn of(&self, player_id: &str) -> Result<(u32, Moment), StoreError> {
        let read = "SELECT COUNT(*), COALESCE(MAX(end_time), 0) FROM dodges WHERE player_id = $1 AND end_time > $2";
        let found = self.database.fetch_optional(sql!(read, player_id, self.clock.now() - MEMORY)).await?;
        let (count, time): (i64, i64) = found.unwrap_or_default();
        Ok((count.try_into().unwrap_or(u32::MAX), Moment(time)))
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        self.database.purge("dodges", "player_id, game_id", sql!("end_time <= $1", self.clock.now() - MEMORY)).await
    }
}
