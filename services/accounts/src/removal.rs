//! Banning and deleting players, and telling the services that hold something of theirs.

use std::time::Duration;

use prost::Message as _;
use tonic::Status;
use turnhall_proto::internal::v1::{Removal, RemoveFromGamesRequest, RemoveFromQueuesRequest};
use turnhall_runtime::{Context, ids};
use turnhall_store::outbox::Message;
use turnhall_store::{StoreError, Transaction, sql};

use crate::players::{ACTIVE, BANNED, DELETED};
use crate::revocations::Sessions;
use crate::{Accounts, leaderboard, names};

/// By then every gateway refuses the player's tokens, so nothing more of theirs can appear.
const LAST_WORD: Duration = Duration::from_secs(15);
const GUESTS_AT_ONCE: usize = 20;

/// The player's row is locked for each of these.
impl Accounts {
    pub async fn ban(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        self.set_state(transaction, id, BANNED).await?;
        self.shut_out(transaction, Removal { player_id: id.to_owned(), deleted: false }).await
    }

    pub async fn unban(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        self.set_state(transaction, id, ACTIVE).await
    }

    /// Ratings stay, with nothing to tie them to a person, because a result that is on its way needs them.
    pub async fn delete(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        let blank = "UPDATE players SET name = $1, email = '', password_hash = '', create_time = 0, sign_in_time = 0 WHERE id = $2";
        transaction.execute(sql!(blank, names::DELETED, id)).await?;
        for table in ["player_keys", "notifications"] {
            transaction.execute(sql!("DELETE FROM").then(table).then("WHERE player_id =").value(id)).await?;
        }
        self.set_state(transaction, id, DELETED).await?;
        let removal = Removal { player_id: id.to_owned(), deleted: true };
        self.to_engine.put_off(transaction, vec![message(&removal)], LAST_WORD).await?;
        self.shut_out(transaction, removal).await
    }

    async fn set_state(&self, transaction: &mut Transaction, id: &str, state: &str) -> Result<(), StoreError> {
        transaction.execute(sql!("UPDATE players SET state = $1 WHERE id = $2", state, id)).await?;
        leaderboard::set_ranked(transaction, id, state == ACTIVE).await
    }

    async fn shut_out(&self, transaction: &mut Transaction, removal: Removal) -> Result<(), StoreError> {
        self.revoke(transaction, &removal.player_id, Sessions::All).await?;
        self.to_engine.put(transaction, vec![message(&removal)]).await?;
        self.to_matchmaking.put(transaction, vec![message(&removal)]).await
    }
}

impl Accounts {
    pub async fn commit_removal(&self, transaction: Transaction) -> Result<(), Status> {
        transaction.commit().await?;
        self.to_engine.wake();
        self.to_matchmaking.wake();
        Ok(())
    }

    pub async fn expire_guests(&self) -> Result<(), Status> {
        let unused = "SELECT id FROM players WHERE kind = 'guest' AND state <> 'deleted' AND sign_in_time < $1";
        let unused = sql!(unused, self.clock.now() - self.parts.guest_ttl);
        loop {
            let found: Vec<(String,)> =
                self.parts.database.fetch(unused.clone().then("LIMIT").value(GUESTS_AT_ONCE)).await?;
            for (id,) in &found {
                let mut transaction = self.parts.database.begin().await?;
                // Asked again under the lock, since the guest may just have come back.
                if !transaction.fetch_locking::<(String,)>(unused.clone().then("AND id =").value(id)).await?.is_empty()
                {
                    self.delete(&mut transaction, id).await?;
                    self.commit_removal(transaction).await?;
                }
            }
            if found.len() < GUESTS_AT_ONCE {
                return Ok(());
            }
        }
    }

    pub fn relay_removals(&self, Context { lifecycle, peers, .. }: &Context) {
        let (engine, matchmaking) = (peers.game_engine(), peers.matchmaking());
        self.to_engine.relay_all(lifecycle, "telling the engine of removed players", move |removals| {
            let mut engine = engine.clone();
            async move { engine.remove_from_games(RemoveFromGamesRequest { removals }).await }
        });
        self.to_matchmaking.relay_all(lifecycle, "telling matchmaking of removed players", move |removals| {
            let mut matchmaking = matchmaking.clone();
            async move { matchmaking.remove_from_queues(RemoveFromQueuesRequest { removals }).await }
        });
    }
}

fn message(removal: &Removal) -> Message {
    Message { id: ids::new_id(), payload: removal.encode_to_vec() }
}
