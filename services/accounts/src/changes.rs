//! Announces changes to a player: to their other devices, and to the engines.

use turnhall_runtime::Lifecycle;
use turnhall_store::live::{Bus, CHANGED_PLAYERS, RESTRICTED_PLAYERS, Tail, Tails};
use turnhall_store::{Database, StoreError, Transaction, sql};

const VERSIONS: &str = "SELECT id, version FROM players WHERE id IN";

pub struct Changes {
    bus: Bus,
    versions: Tails,
}

/// Players with their new versions, to announce after the commit.
#[must_use]
pub struct Changed(Vec<(String, i64)>);

impl Changes {
    pub fn new(bus: Bus, database: Database, lifecycle: &Lifecycle) -> Self {
        Self { versions: Tails::new(bus.clone(), "player-versions", database, VERSIONS, lifecycle), bus }
    }

    /// Raises the players' versions, so that their streams read their names and unread notifications again.
    /// Their rows must be locked.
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

    /// Tells the engines that a player's name or rating has changed, since they cache both to show beside seats.
    pub fn announce_to_engines(&self, player_id: &str) {
        self.bus.publish(CHANGED_PLAYERS, player_id.as_bytes());
    }

    /// Tells the engines and matchmaking that a player's blocks or mute have changed.
    pub fn announce_restrictions(&self, player_id: &str) {
        self.bus.publish(RESTRICTED_PLAYERS, player_id.as_bytes());
    }

    /// Finds the versions whose announcements were lost.
    pub async fn check(&self) -> Result<(), StoreError> {
        self.versions.check().await
    }

    /// Follows a player's version.
    pub fn follow(&self, player_id: &str) -> Tail {
        self.versions.follow(player_id)
    }
}
