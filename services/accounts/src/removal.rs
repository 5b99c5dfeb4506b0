//! Banning and deleting players, and telling the services that hold something of theirs.

use std::time::Duration;

use prost::Message as _;
use tonic::Status;
use turnhall_proto::internal::v1::{
    Removal, RemoveFromGamesRequest, RemoveFromQueuesRequest, RemoveFromTournamentsRequest,
};
use turnhall_runtime::{Context, ids};
use turnhall_store::outbox::{Message, Outbox};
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
        // The second removal would take away what the player starts from now on.
        for outbox in self.outboxes() {
            outbox.withdraw(transaction, id).await?;
        }
        self.set_state(transaction, id, ACTIVE).await
    }

    /// Ratings stay, with nothing to tie them to a person, because a result that is on its way needs them.
    pub async fn delete(&self, transaction: &mut Transaction, id: &str) -> Result<(), StoreError> {
        let blank = "UPDATE players SET name = $1, email = '', password_hash = '', create_time = 0, sign_in_time = 0 WHERE id = $2";
        transaction.execute(sql!(blank, names::DELETED, id)).await?;
        for table in ["player_keys", "notifications", "known_addresses"] {
            transaction.execute(sql!("DELETE FROM").then(table).then("WHERE player_id =").value(id)).await?;
        }
        self.set_state(transaction, id, DELETED).await?;
        self.shut_out(transaction, Removal { player_id: id.to_owned(), deleted: true }).await
    }

    async fn set_state(&self, transaction: &mut Transaction, id: &str, state: &str) -> Result<(), StoreError> {
        transaction.execute(sql!("UPDATE players SET state = $1 WHERE id = $2", state, id)).await?;
        leaderboard::set_ranked(transaction, id, state == ACTIVE).await
    }

    /// Tells each service now, and again once the player's tokens are refused. The second message has the player's
    /// id for its own, so that it can be withdrawn.
    async fn shut_out(&self, transaction: &mut Transaction, removal: Removal) -> Result<(), StoreError> {
        self.revoke(transaction, &removal.player_id, Sessions::All).await?;
        for outbox in self.outboxes() {
            outbox.withdraw(transaction, &removal.player_id).await?;
            outbox.put(transaction, vec![message(ids::new_id(), &removal)]).await?;
            outbox.put_off(transaction, vec![message(removal.player_id.clone(), &removal)], LAST_WORD).await?;
        }
        Ok(())
    }

    fn outboxes(&self) -> [&Outbox; 3] {
        [&self.to_engine, &self.to_tournament, &self.to_matchmaking]
    }
}

impl Accounts {
    pub async fn commit_removal(&self, transaction: Transaction) -> Result<(), Status> {
        transaction.commit().await?;
        self.parts.database.scrub_soon();
        self.to_engine.wake();
        self.to_matchmaking.wake();
        self.to_tournament.wake();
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
                    self.changes.announce_rename(id);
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
        let tournament = peers.tournament();
        self.to_tournament.relay_all(lifecycle, "telling tournaments of removed players", move |removals| {
            let mut tournament = tournament.clone();
            async move { tournament.remove_from_tournaments(RemoveFromTournamentsRequest { removals }).await }
        });
    }
}

fn message(id: String, removal: &Removal) -> Message {
    Message { id, payload: removal.encode_to_vec() }
}
