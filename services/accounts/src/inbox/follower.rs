//! Lets a player's other devices follow what one of them does: reading notifications, and changing the name.

use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::{PlayerName, UnreadNotifications};
use turnhall_runtime::wire;
use turnhall_store::live::Tail;
use turnhall_store::{Database, StoreError, sql};

use super::table;
use crate::players::GUEST;

/// What one stream has been sent.
pub struct Follower {
    database: Database,
    player_id: String,
    versions: Tail,
    version: i64,
    sent: Vec<Update>,
}

impl Follower {
    pub fn new(database: Database, player_id: String, versions: Tail) -> Self {
        Self { database, player_id, versions, version: 0, sent: Vec::new() }
    }

    pub async fn await_change(&mut self) {
        self.versions.next_after(self.version).await;
    }

    /// Whatever differs from what was last sent.
    pub async fn updates(&mut self) -> Result<Vec<Update>, StoreError> {
        // Not the table's version: after a restore that may be lower than an announced one, and the stream would spin.
        self.version = self.versions.newest();
        let read = sql!("SELECT name, kind FROM players WHERE id = $1", &self.player_id);
        let (name, kind): (String, String) = self.database.fetch_optional(read).await?.unwrap_or_default();
        let unread = table::select("sequence", &self.player_id).then("AND read = 0 ORDER BY sequence");
        let unread: Vec<(i64,)> = self.database.fetch(unread).await?;
        let now = vec![
            Update::Unread(UnreadNotifications {
                sequences: unread.into_iter().map(|(it,)| wire::count(it)).collect(),
            }),
            Update::Player(PlayerName { name, guest: kind == GUEST }),
        ];
        let sent = std::mem::replace(&mut self.sent, now.clone());
        Ok(now.into_iter().filter(|update| !sent.contains(update)).collect())
    }
}
