//! The store where replicas record who is at each game. Losing it only restarts the players' away timeouts.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use turnhall_domain::time::Moment;
use turnhall_store::StoreError;
use turnhall_store::live::{Connection, Redis};

const PURGE_PAUSE: Duration = Duration::from_secs(10);
const SINCE: &str = "since";

/// A claim that someone is at a game until a given time.
#[derive(Clone, Debug, PartialEq)]
pub struct Lease {
    /// Empty for spectators.
    pub player: String,
    /// Who wrote it: a replica's id, or `calls` for a player who has no stream. A holder replaces only its own leases.
    pub holder: String,
    pub until: Moment,
    pub streams: u32,
}

/// Leases to write for one game, and how long to keep its record after that.
pub struct Update {
    pub game_id: String,
    pub leases: Vec<Lease>,
    pub lifetime: Duration,
    /// Overrides the record's `since`, for a new game that cannot have lost any leases.
    pub since: Option<Moment>,
}

/// All that is known of one game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// When the record began. Whatever came before has been lost.
    pub since: Moment,
    pub leases: Vec<Lease>,
}

#[async_trait]
pub trait Leases: Send + Sync {
    /// Writes each update and returns its game's record. Fails while the store is down, even with no updates.
    async fn exchange(&self, updates: &[Update], now: Moment) -> Result<Vec<Record>, StoreError>;
}

/// The leases of a server that runs alone.
#[derive(Default)]
pub struct MemoryLeases(Mutex<Records>);

#[derive(Default)]
struct Records {
    /// Each with the moment at which it is forgotten.
    by_game: HashMap<String, (Record, Moment)>,
    next_purge: Moment,
}

#[async_trait]
impl Leases for MemoryLeases {
    async fn exchange(&self, updates: &[Update], now: Moment) -> Result<Vec<Record>, StoreError> {
        let mut records = self.0.lock();
        let exchange = |update: &Update| {
            let blank = || (Record { since: now, leases: Vec::new() }, now);
            let (record, forget_time) = records.by_game.entry(update.game_id.clone()).or_insert_with(blank);
            record
                .leases
                .retain(|old| update.leases.iter().all(|new| (&new.player, &new.holder) != (&old.player, &old.holder)));
            record.since = update.since.unwrap_or(record.since);
            record.leases.extend_from_slice(&update.leases);
            record.leases.shrink_to_fit();
            *forget_time = now + update.lifetime;
            record.clone()
        };
        let found = updates.iter().map(exchange).collect();
        if records.next_purge <= now {
            records.by_game.retain(|_, (_, forget_time)| *forget_time > now);
            records.next_purge = now + PURGE_PAUSE;
        }
        Ok(found)
    }
}

/// A hash for each game, `presence:{id}`, from `HOLDER PLAYER` to `UNTIL STREAMS`.
#[async_trait]
impl Leases for Redis {
    async fn exchange(&self, updates: &[Update], now: Moment) -> Result<Vec<Record>, StoreError> {
        let connection = self.connection()?;
        let keys = updates.iter().map(|update| self.key(format_args!("presence:{}", update.game_id)));
        let groups = connection.by_slot(keys.zip(0..));
        let exchanges = try_join_all(groups.into_iter().map(|it| exchange_group(connection.clone(), it, updates, now)));
        let mut records = vec![Record::default(); updates.len()];
        for (index, record) in exchanges.await?.into_iter().flatten() {
            records[index] = record;
        }
        Ok(records)
    }
}

/// `group` holds keys of one slot, each with the index of its update. The records come back with those indexes.
async fn exchange_group(
    mut connection: Connection,
    group: Vec<(String, usize)>,
    updates: &[Update],
    now: Moment,
) -> Result<Vec<(usize, Record)>, StoreError> {
    let mut pipeline = redis::pipe();
    // Atomic, so that a wipe cannot come between the record's start and its reading.
    pipeline.atomic();
    for (key, index) in &group {
        let Update { leases, lifetime, since, .. } = &updates[*index];
        match since {
            Some(since) => pipeline.hset(key, SINCE, since.0).ignore(),
            None => pipeline.hset_nx(key, SINCE, now.0).ignore(),
        };
        for Lease { player, holder, until, streams } in leases {
            pipeline.hset(key, format!("{holder} {player}"), format!("{} {streams}", until.0)).ignore();
        }
        pipeline.expire(key, lifetime.as_secs().try_into().unwrap_or(i64::MAX)).ignore().hgetall(key);
    }
    let hashes: Vec<HashMap<String, String>> = pipeline.query_async(&mut connection).await?;
    let record = |hash: HashMap<String, String>| Record {
        since: hash.get(SINCE).and_then(|since| since.parse().ok()).map_or(now, Moment),
        leases: hash.iter().filter_map(|(field, value)| read_lease(field, value)).collect(),
    };
    Ok(group.into_iter().map(|(_, index)| index).zip(hashes.into_iter().map(record)).collect())
}

fn read_lease(field: &str, value: &str) -> Option<Lease> {
    let ((holder, player), (until, streams)) = (field.split_once(' ')?, value.split_once(' ')?);
    Some(Lease {
        player: player.to_owned(),
        holder: holder.to_owned(),
        until: Moment(until.parse().ok()?),
        streams: streams.parse().ok()?,
    })
}
