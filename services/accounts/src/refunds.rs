//! Takes back what voided games did to ratings.
//!
//! History is not rewritten: a *refund* is one more rating change, equal and opposite. Later games keep their changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1::RatingChange;
use turnhall_runtime::wire;
use turnhall_store::{Database, StoreError, Transaction, row, sql};

use crate::changes::Changes;
use crate::error::Error;
use crate::feed::{FeedWriter, events};
use crate::leaderboard::CountChanges;
use crate::players::Account;
use crate::ratings::{self, CHANGE_COLUMNS, COLUMNS, Key, REFUND, Standing, rounded, visibility};

#[derive(Clone)]
pub struct Refunds {
    pub database: Database,
    pub changes: Arc<Changes>,
    pub feed: Arc<FeedWriter>,
}

impl Refunds {
    /// Refunds each game once. The results must have been applied.
    pub async fn record(&self, voided: Vec<&RatedResult>) -> Result<(), Error> {
        if voided.is_empty() {
            return Ok(());
        }
        let mut transaction = self.database.begin().await?;
        let players = Account::lock_all(&mut transaction, voided.iter().flat_map(|result| &result.player_ids)).await?;
        let mut numbers = ratings::last_numbers(&mut transaction, players.keys().collect()).await?;
        let read = sql!("SELECT").then(COLUMNS).then("FROM ratings WHERE player_id IN").list(players.keys());
        let before: BTreeMap<_, _> = transaction.fetch(read).await?.into_iter().map(Standing::from_row).collect();
        let (mut after, mut news) = (BTreeMap::<Key, Standing>::new(), Vec::new());
        for result in voided {
            let (pool, id) = (&result.rating_pool, format!("{}{REFUND}", result.game_id));
            // If the game changed no rating, insert a row with no player, so that its result cannot be applied later.
            let mark = "SELECT $1, '', $2, 0, 0, 0, 0, 0, 'private', 0 WHERE NOT EXISTS (SELECT 1 FROM rating_changes WHERE game_id = $1)";
            transaction
                .execute(sql!("INSERT INTO rating_changes").then(CHANGE_COLUMNS).and(sql!(mark, &result.game_id, pool)))
                .await?;
            let read = "SELECT player_id, score, rating_after - rating_before FROM rating_changes \
                        WHERE game_id = $1 AND NOT EXISTS (SELECT 1 FROM rating_changes WHERE game_id = $2)";
            for (player, score, gain) in
                transaction.fetch::<(String, f64, f64)>(sql!(read, &result.game_id, &id)).await?
            {
                let key = (player.clone(), pool.clone());
                let Some(&old) = after.get(&key).or(before.get(&key)) else { continue };
                let (new, time) = (old.without(score, gain), wire::moment(result.void_time.unwrap_or_default()));
                let number = *numbers.entry(player.clone()).and_modify(|number| *number += 1).or_insert(1);
                let row = row![
                    &id,
                    &player,
                    pool,
                    number,
                    score,
                    old.rating,
                    new.rating,
                    time,
                    visibility(result.private),
                    false
                ];
                transaction.execute(sql!("INSERT INTO rating_changes").then(CHANGE_COLUMNS).rows([row])).await?;
                let change = RatingChange {
                    game_id: result.game_id.clone(),
                    rating_pool: pool.clone(),
                    score,
                    rating_before: rounded(old.rating),
                    rating_after: rounded(new.rating),
                    end_time: result.void_time,
                    refund: true,
                };
                news.push(events::rating_changed(&player, change));
                after.insert(key, new);
            }
        }
        let mut counts = CountChanges::default();
        for (key, standing) in &after {
            let old = before.get(key).unwrap_or(standing);
            counts.add(&key.1, rounded(old.rating).into(), -i64::from(old.ranked));
            counts.add(&key.1, rounded(standing.rating).into(), i64::from(standing.ranked && standing.games() > 0));
            store(&mut transaction, key, *standing).await?;
        }
        counts.write(&mut transaction).await?;
        self.feed.commit(transaction, &news).await?;
        after.keys().for_each(|(player_id, _)| self.changes.announce_to_engines(player_id));
        Ok(())
    }
}

/// Stores a refunded standing, with its streaks recounted. A player with no games left is removed from the pool.
async fn store(
    transaction: &mut Transaction,
    key @ (player, pool): &Key,
    standing: Standing,
) -> Result<(), StoreError> {
    if standing.games() == 0 {
        let delete = sql!("DELETE FROM ratings WHERE player_id = $1 AND rating_pool = $2", player, pool);
        return transaction.execute(delete).await.map(drop);
    }
    let read = "SELECT game_id, score FROM rating_changes WHERE player_id = $1 AND rating_pool = $2 ORDER BY number";
    let changes: Vec<(String, f64)> = transaction.fetch(sql!(read, player, pool)).await?;
    let voided =
        std::collections::HashSet::<&str>::from_iter(changes.iter().filter_map(|(id, _)| id.strip_suffix(REFUND)));
    let stand = changes.iter().filter(|(id, _)| !voided.contains(id.trim_end_matches(REFUND)));
    let Standing { streak, best_streak, .. } =
        stand.fold(Standing::default(), |so_far, &(_, score)| so_far.counting(score));
    transaction
        .execute(ratings::upsert([(key, &Standing { streak, best_streak, ..standing })].into_iter()))
        .await
        .map(drop)
}
