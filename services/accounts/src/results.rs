//! Applies results to ratings, each game once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use turnhall_domain::elo::{self, Finish};
use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1::{FeedEvent, RatingChange};
use turnhall_store::{Database, StoreError, Transaction, Value, row, sql};

use crate::changes::Changes;
use crate::error::Error;
use crate::feed::{FeedWriter, events};
use crate::gains::{self, Gains};
use crate::leaderboard::CountChanges;
use crate::players::{ACTIVE, Account};
use crate::ratings::{self, CHANGE_COLUMNS, COLUMNS, Key, Standing, overall_score, rounded, upsert, visibility};
use crate::refunds::Refunds;

/// Every rating of the players of some results, as those are applied one after another.
struct Ledger {
    standings: BTreeMap<Key, Standing>,
    /// The number of each player's last rating change.
    numbers: HashMap<String, i64>,
    states: HashMap<String, String>,
    counts: CountChanges,
    gains: Gains,
    /// For the feed.
    events: Vec<FeedEvent>,
}

/// What one game does to one player's standing.
struct Change<'a> {
    player: &'a str,
    before: Standing,
    after: Standing,
    score: f64,
    /// Whether it counts towards the daily limit on gains.
    is_limited: bool,
}

#[derive(Clone)]
pub struct Results {
    pub database: Database,
    pub changes: Arc<Changes>,
    pub feed: Arc<FeedWriter>,
    pub refunds: Refunds,
}

impl Results {
    /// A voiding may arrive before its game's result, so it carries the result too: apply that, and then refund it.
    pub async fn record(&self, results: &[RatedResult]) -> Result<(), Error> {
        self.apply(results).await?;
        self.refunds.record(results.iter().filter(|result| result.void_time.is_some()).collect()).await
    }

    /// Applies the results in order, skipping those that have been applied.
    async fn apply(&self, results: &[RatedResult]) -> Result<(), Error> {
        let players = || results.iter().flat_map(|result| &result.player_ids);
        let mut transaction = self.database.begin().await?;
        let states = Account::lock_all(&mut transaction, players()).await?;
        // Read with the locks held, so that a replica with the same result has either finished or not begun.
        let applied = sql!("SELECT game_id FROM rating_changes WHERE game_id IN")
            .list(results.iter().map(|result| &result.game_id));
        let mut applied: HashSet<String> = transaction.fetch(applied).await?.into_iter().map(|(id,)| id).collect();
        let fresh: Vec<_> = results.iter().filter(|result| applied.insert(result.game_id.clone())).collect();

        let mut ledger = Ledger::read(&mut transaction, states, &fresh).await?;
        let (mut changes, mut changed) = (Vec::new(), HashSet::new());
        for result in fresh {
            let rows = ledger.apply(result);
            if !rows.is_empty() {
                changed.extend(result.player_ids.iter().map(|player| key(player, result)));
            }
            changes.extend(rows);
        }
        if changes.is_empty() {
            return Ok(());
        }
        transaction.execute(sql!("INSERT INTO rating_changes").then(CHANGE_COLUMNS).rows(changes)).await?;
        transaction.execute(upsert(ledger.standings.iter().filter(|(key, _)| changed.contains(*key)))).await?;
        ledger.counts.write(&mut transaction).await?;
        self.feed.commit(transaction, &ledger.events).await?;
        changed.iter().for_each(|(player_id, _)| self.changes.announce_to_engines(player_id));
        Ok(())
    }
}

impl Ledger {
    async fn read(
        transaction: &mut Transaction,
        states: HashMap<String, String>,
        results: &[&RatedResult],
    ) -> Result<Self, StoreError> {
        let read = sql!("SELECT").then(COLUMNS).then("FROM ratings WHERE player_id IN").list(states.keys());
        let standings: BTreeMap<_, _> = transaction.fetch(read).await?.into_iter().map(Standing::from_row).collect();
        Ok(Self {
            standings,
            numbers: ratings::last_numbers(transaction, states.keys().collect()).await?,
            states,
            counts: CountChanges::default(),
            gains: Gains::read(transaction, results).await?,
            events: Vec::new(),
        })
    }

    /// Changes the players' standings, and returns their rows of `rating_changes`.
    fn apply(&mut self, result: &RatedResult) -> Vec<[Value; 10]> {
        let (changes, end_time) = (self.changes(result), gains::end_time(result));
        let gains_too_much = |change: &Change| {
            change.is_limited
                && change.after.rating > change.before.rating
                && self.gains.is_at_limit(&key(change.player, result), end_time)
        };
        // The game counts for nobody, so that it cannot make a rating established either.
        if changes.iter().any(gains_too_much) {
            return Vec::new();
        }
        let record = |Change { player, before, after, score, is_limited }| {
            self.counts.add(&result.rating_pool, rounded(before.rating).into(), -i64::from(before.ranked));
            self.counts.add(&result.rating_pool, rounded(after.rating).into(), i64::from(after.ranked));
            self.standings.insert(key(player, result), after);
            let number = self.numbers.entry(player.to_owned()).and_modify(|number| *number += 1).or_insert(1);
            if is_limited {
                self.gains.add(key(player, result), end_time, after.rating - before.rating);
            }
            let change = RatingChange {
                game_id: result.game_id.clone(),
                rating_pool: result.rating_pool.clone(),
                score,
                rating_before: rounded(before.rating),
                rating_after: rounded(after.rating),
                end_time: result.end_time,
                refund: false,
            };
            self.events.push(events::rating_changed(player, change));
            row![
                &result.game_id,
                player,
                &result.rating_pool,
                *number,
                score,
                before.rating,
                after.rating,
                end_time,
                visibility(result.private),
                is_limited
            ]
        };
        changes.into_iter().map(record).collect()
    }

    /// Empty if the result is malformed, or names a player who does not exist.
    fn changes<'a>(&self, result: &'a RatedResult) -> Vec<Change<'a>> {
        let players = &result.player_ids;
        let known = players.iter().filter(|player| self.states.contains_key(*player)).collect::<HashSet<_>>().len();
        if known < 2 || known != players.len() || known != result.scores.len() {
            return Vec::new();
        }
        let standing = |player| self.standings.get(&key(player, result)).copied().unwrap_or_default();
        let finish = |player, &score| Finish { stayed: !result.leaver_ids.contains(player), score };
        let finishes: Vec<_> = players.iter().zip(&result.scores).map(|(it, score)| (it, finish(it, score))).collect();
        let change = |&(player, own): &(&'a String, Finish)| {
            let others = finishes.iter().filter(|(other, _)| *other != player);
            let opponents: Vec<_> = others.map(|&(other, theirs)| (standing(other), own.against(theirs))).collect();
            let (before, ranked) = (standing(player), self.states.get(player).is_some_and(|state| state == ACTIVE));
            Change {
                player,
                before,
                after: Standing { ranked, ..before.after(&opponents) },
                score: overall_score(&opponents),
                is_limited: result.self_arranged && opponents.iter().any(|(it, _)| elo::is_provisional(it.games())),
            }
        };
        finishes.iter().map(change).collect()
    }
}

fn key(player_id: &str, result: &RatedResult) -> Key {
    (player_id.to_owned(), result.rating_pool.clone())
}
