//! Reads the events of all games since the last read. SQLite has one writer, so its row ids are in commit order.

use turnhall_store::{Database, StoreError, sql};

/// An event's row id, game and sequence.
pub type Row = (i64, String, i64);

#[derive(Clone, Default)]
pub struct LogTail {
    /// The newest event read so far. The row id alone would not do, since SQLite reuses it once the newest rows are
    /// deleted.
    newest: Option<Row>,
}

impl LogTail {
    /// Returns `None` on PostgreSQL, if there are more than `most` new events, or if the last one read has been
    /// deleted.
    pub async fn read(&mut self, database: &Database, most: usize) -> Result<Option<Vec<Row>>, StoreError> {
        if database.is_shared() {
            return Ok(None);
        }
        let read = "SELECT rowid, game_id, sequence FROM game_events WHERE rowid >= $1 ORDER BY rowid DESC LIMIT $2";
        let from = self.newest.as_ref().map_or(0, |row| row.0);
        let mut rows: Vec<Row> = database.fetch(sql!(read, from, most + 1)).await?;
        let seen = std::mem::replace(&mut self.newest, rows.first().cloned());
        Ok(rows.pop_if(|oldest| Some(&*oldest) == seen.as_ref()).map(|_| rows))
    }
}
