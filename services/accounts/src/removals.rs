//! Banning and deleting players, and telling the services that hold something of theirs.

use std::sync::Arc;
use std::time::Duration;

use prost::Message as _;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{
    Removal, RemoveFromGamesRequest, RemoveFromQueuesRequest, RemoveFromTournamentsRequest,
};
use turnhall_runtime::{Clock, Context, ids};
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, StoreError, Transaction, sql};

use crate::changes::Changes;
use crate::credentials::guesses;
use crate::error::Error;
use crate::feed::{FeedWriter, events};
use crate::players::{self, ACTIVE, Account, BANNED, DELETED, FormerPlayers, GUEST};
use crate::sessions::{Revocations, Which};
use crate::{inbox, leaderboard};

/// Each service is told of a removal again after this long. By then every gateway refuses the player's tokens, so the
/// second message catches anything that they started in between.
const REPEAT_DELAY: Duration = Duration::from_secs(15);
const GUESTS_AT_ONCE: usize = 20;
pub const OUTBOX: &str = "account_outbox";

pub struct Removals {
    pub database: Database,
    pub clock: Clock,
    pub former: FormerPlayers,
    pub revocations: Revocations,
    pub changes: Arc<Changes>,
    pub outboxes: Outboxes,
    pub feed: Arc<FeedWriter>,
    /// How long a guest who does not come back is kept.
    pub guest_ttl: Duration,
}

/// One for each service that is told of removals.
pub struct Outboxes {
    engine: Outbox,
    tournament: Outbox,
    matchmaking: Outbox,
}

impl Outboxes {
    pub fn new(database: &Database, clock: &Clock) -> Self {
        let to = |service| Outbox::new(database.clone(), clock.clone(), OUTBOX, service);
        Self { engine: to("game-engine"), tournament: to("tournament"), matchmaking: to("matchmaking") }
    }

    fn all(&self) -> [&Outbox; 3] {
        [&self.engine, &self.tournament, &self.matchmaking]
    }
}

impl Removals {
    /// Bans a player whose row the transaction has locked, and commits it.
    pub async fn ban(&self, mut transaction: Transaction, id: &str) -> Result<(), Error> {
        // A guest keeps their refresh tokens, which are their only way back in after the ban.
        if Account::lock(&mut transaction, id).await?.kind == GUEST {
            self.revocations.revoke_access(&mut transaction, id).await?;
        } else {
            self.revocations.revoke(&mut transaction, id, Which::All).await?;
        }
        set_state(&mut transaction, id, BANNED).await?;
        Ok(self.commit(transaction, Removal { player_id: id.to_owned(), deleted: false }).await?)
    }

    pub async fn unban(&self, mut transaction: Transaction, id: &str) -> Result<(), StoreError> {
        // Withdraw the removal's delayed repeat, which would otherwise end games that the player starts from now on.
        for outbox in self.outboxes.all() {
            outbox.withdraw(&mut transaction, id).await?;
        }
        // Restart a guest's inactivity period, since they could not come back during the ban.
        let renew = "UPDATE players SET sign_in_time = $1 WHERE id = $2 AND kind = 'guest' AND state = 'banned'";
        transaction.execute(sql!(renew, self.clock.now(), id)).await?;
        set_state(&mut transaction, id, ACTIVE).await?;
        transaction.commit().await
    }

    /// Deletes a player whose row the transaction has locked, and commits it.
    /// Ratings stay, with nothing to tie them to a person, because a result that is on its way needs them.
    pub async fn delete(&self, mut transaction: Transaction, id: &str) -> Result<(), StoreError> {
        self.former.remember_deleted(&mut transaction, id).await?;
        let external_id = players::erase(&mut transaction, id).await?;
        self.feed.add_later(&mut transaction, events::player_deleted(id, external_id, self.clock.now())).await?;
        self.feed.erase_text_of(&mut transaction, id).await?;
        inbox::delete_all(&mut transaction, id).await?;
        guesses::forget_addresses(&mut transaction, id).await?;
        self.revocations.revoke(&mut transaction, id, Which::All).await?;
        set_state(&mut transaction, id, DELETED).await?;
        self.commit(transaction, Removal { player_id: id.to_owned(), deleted: true }).await?;
        self.changes.announce_to_engines(id);
        self.feed.wake();
        Ok(())
    }

    /// Queues the messages for each service, and commits.
    async fn commit(&self, mut transaction: Transaction, removal: Removal) -> Result<(), StoreError> {
        let player_id = &removal.player_id;
        for outbox in self.outboxes.all() {
            outbox.withdraw(&mut transaction, player_id).await?;
            outbox.put(&mut transaction, vec![message(ids::new_id(), &removal)]).await?;
            // The repeat's id is the player's, so that it can be withdrawn.
            outbox.put_off(&mut transaction, vec![message(player_id.clone(), &removal)], REPEAT_DELAY).await?;
        }
        transaction.commit().await?;
        self.database.scrub_soon();
        self.outboxes.all().into_iter().for_each(Outbox::wake);
        Ok(())
    }

    pub async fn expire_guests(&self) -> Result<(), StoreError> {
        let unused = "SELECT id FROM players WHERE kind = 'guest' AND state <> 'deleted' AND sign_in_time < $1 \
                      AND NOT EXISTS (SELECT 1 FROM sanctions WHERE player_id = players.id AND sanction = 'ban' AND end_time < $2)";
        let unused = sql!(unused, self.clock.now() - self.guest_ttl, Moment::NEVER);
        loop {
            let found: Vec<(String,)> = self.database.fetch(unused.clone().then("LIMIT").value(GUESTS_AT_ONCE)).await?;
            for (id,) in &found {
                let mut transaction = self.database.begin().await?;
                // Asked again under the lock, since the guest may just have come back.
                if !transaction.fetch_locking::<(String,)>(unused.clone().then("AND id =").value(id)).await?.is_empty()
                {
                    self.delete(transaction, id).await?;
                }
            }
            if found.len() < GUESTS_AT_ONCE {
                return Ok(());
            }
        }
    }

    pub fn relay(&self, Context { lifecycle, peers, .. }: &Context) {
        let (engine, matchmaking) = (peers.game_engine(), peers.matchmaking());
        self.outboxes.engine.relay_all(lifecycle, "telling the engine of removed players", move |removals| {
            let mut engine = engine.clone();
            async move { engine.remove_from_games(RemoveFromGamesRequest { removals }).await }
        });
        self.outboxes.matchmaking.relay_all(lifecycle, "telling matchmaking of removed players", move |removals| {
            let mut matchmaking = matchmaking.clone();
            async move { matchmaking.remove_from_queues(RemoveFromQueuesRequest { removals }).await }
        });
        let tournament = peers.tournament();
        self.outboxes.tournament.relay_all(lifecycle, "telling tournaments of removed players", move |removals| {
            let mut tournament = tournament.clone();
            async move { tournament.remove_from_tournaments(RemoveFromTournamentsRequest { removals }).await }
        });
    }
}

async fn set_state(transaction: &mut Transaction, id: &str, state: &str) -> Result<(), StoreError> {
    transaction.execute(sql!("UPDATE players SET state = $1 WHERE id = $2", state, id)).await?;
    leaderboard::set_ranked(transaction, id, state == ACTIVE).await
}

fn message(id: String, removal: &Removal) -> Message {
    Message { id, payload: removal.encode_to_vec() }
}
