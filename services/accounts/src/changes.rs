//! Lets a player's other devices follow what one of them does: reading notifications, and changing the name.

use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::{PlayerName, UnreadNotifications};
use turnhall_runtime::wire;
use turnhall_store::live::{Bus, RENAMED_PLAYERS, Tail, Tails};
use turnhall_store::{Database, StoreError, Transaction, sql};

use crate::players::GUEST;

const VERSIONS: &str = "SELECT id, version FROM players WHERE id IN";

pub struct Changes {
    database: Database,
    bus: Bus,
    versions: Tails,
}

/// Players with their new versions, to announce after the commit.
#[must_use]
pub struct Changed(Vec<(String, i64)>);

/// What one stream has been sent.
pub struct Follower {
    database: Database,
    player_id: String,
    tail: Tail,
    version: i64,
    sent: Vec<Update>,
}

impl Changes {
    pub fn new(database: Database, bus: Bus) -> Self {
        Self { database, versions: Tails::new(bus.clone(), "player-versions"), bus }
    }

    /// The players' rows must be locked.
    pub async fn record(transaction: &mut Transaction, player_ids: Vec<String>) -> Result<Changed, StoreError> {
        if player_ids.is_empty() {
            return Ok(Changed(Vec::new()));
        }
        let raise = sql!("UPDATE players SET version = version + 1 WHERE id IN").list(player_ids);
        Ok(Changed(transaction.fetch(raise.then("RETURNING id, version")).await?))
    }

    pub fn announce(&self, Changed(players): Changed) {
        players.iter().for_each(|(player_id, version)| self.versions.announce(player_id, *version, &[]));
    }

    /// Tells the engines, which show names beside seats.
    pub fn announce_rename(&self, player_id: &str) {
        self.bus.publish(RENAMED_PLAYERS, player_id.as_bytes());
    }

    /// Finds the changes whose announcements were lost.
    pub async fn check(&self) -> Result<(), StoreError> {
        self.versions.check(&self.database, VERSIONS).await
    }

    pub fn follow(&self, player_id: &str) -> Follower {
        let (database, tail) = (self.database.clone(), self.versions.follow(player_id));
        Follower { database, player_id: player_id.to_owned(), tail, version: 0, sent: Vec::new() }
    }
}

impl Follower {
    pub async fn await_change(&mut self) {
        self.tail.next_after(self.version).await;
    }

    /// Whatever differs from what was last sent.
    pub async fn updates(&mut self) -> Result<Vec<Update>, StoreError> {
        // A version that was heard of may be past the table's after a restore, and must not wake the stream again.
        self.version = self.tail.newest();
        let read = sql!("SELECT name, kind FROM players WHERE id = $1", &self.player_id);
        let (name, kind): (String, String) = self.database.fetch_optional(read).await?.unwrap_or_default();
        let unread = "SELECT sequence FROM notifications WHERE player_id = $1 AND read = 0 ORDER BY sequence";
        let unread: Vec<(i64,)> = self.database.fetch(sql!(unread, &self.player_id)).await?;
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
