//! Where replicas tell each other who is at each game. It can be lost, which only restarts the holds.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use turnhall_domain::time::Moment;
use turnhall_store::StoreError;
use turnhall_store::live::Redis;

const PURGE_PAUSE: Duration = Duration::from_secs(10);
const SINCE: &str = "since";

/// One holder's word that someone is at a game until some moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Lease {
    /// Empty for spectators.
    pub player: String,
    /// A replica, or the calls of a player who has no stream. Each replaces only its own leases.
    pub holder: String,
    pub until: Moment,
    pub streams: u32,
}

/// Leases to write for one game, and how long to keep its record after that.
pub struct Update {
    pub game_id: String,
    pub leases: Vec<Lease>,
    pub lifetime: Duration,
    /// Sets the record's `since`, for a game so new that nothing of it can have been lost.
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
    /// Writes each update and returns its game's record. Even with no updates, it fails while the store is away.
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
        let mut connection = self.connection()?;
        if updates.is_empty() {
            return Ok(Vec::new());
        }
        let mut pipeline = redis::pipe();
        // Atomic, so that a wipe cannot come between the record's start and its reading.
        pipeline.atomic();
        for Update { game_id, leases, lifetime, since } in updates {
            let key = format!("presence:{game_id}");
            match since {
                Some(since) => pipeline.hset(&key, SINCE, since.0).ignore(),
                None => pipeline.hset_nx(&key, SINCE, now.0).ignore(),
            };
            for Lease { player, holder, until, streams } in leases {
                pipeline.hset(&key, format!("{holder} {player}"), format!("{} {streams}", until.0)).ignore();
            }
            pipeline.expire(&key, lifetime.as_secs().try_into().unwrap_or(i64::MAX)).ignore().hgetall(&key);
        }
        let hashes: Vec<HashMap<String, String>> = pipeline.query_async(&mut connection).await?;
        let record = |hash: HashMap<String, String>| Record {
            since: hash.get(SINCE).and_then(|since| since.parse().ok()).map_or(now, Moment),
            leases: hash.iter().filter_map(|(field, value)| read_lease(field, value)).collect(),
        };
        Ok(hashes.into_iter().map(record).collect())
    }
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
