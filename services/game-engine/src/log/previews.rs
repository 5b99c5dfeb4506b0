//! Summaries of games in Redis, which let any replica list games without folding their logs.
//!
//! A server that runs alone needs none: its own cache has every game that has changed lately.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::future::try_join_all;
use parking_lot::Mutex;
use prost::Message;
use redis::{RedisError, Script};
use turnhall_domain::game::{Game, Viewer};
use turnhall_proto::v1;
use turnhall_store::StoreError;
use turnhall_store::live::{Connection, Redis};

use crate::view::{Detail, View};

const LIFETIME: Duration = Duration::from_secs(600);
/// The log is always there, so a reply waits no longer than this for Redis.
const READ_TIMEOUT: Duration = Duration::from_millis(50);
const MOST_UNWRITTEN: usize = 50_000;
const LARGEST_WRITE: usize = 200;

static PUT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/put_previews.lua")));

pub struct Previews {
    redis: Option<Redis>,
    epoch: Arc<str>,
    /// Only the latest state of each game, so that a fast game costs one write for many moves.
    unwritten: Mutex<HashMap<String, Arc<Game>>>,
}

impl Previews {
    pub fn new(redis: Option<Redis>, epoch: Arc<str>) -> Arc<Self> {
        Arc::new(Self { redis, epoch, unwritten: Mutex::default() })
    }

    /// Queues a committed state for the next [`Self::flush`]. A general game has none, since its viewers differ.
    pub fn put(&self, id: &str, game: Arc<Game>) {
        if self.redis.is_none() || game.game_type().is_general() {
            return;
        }
        let mut unwritten = self.unwritten.lock();
        if unwritten.len() < MOST_UNWRITTEN {
            unwritten.insert(id.to_owned(), game);
        }
    }

    pub async fn flush(self: Arc<Self>) -> Result<(), StoreError> {
        let unwritten: Vec<_> = self.unwritten.lock().drain().collect();
        let Some((redis, connection)) = self.connection() else { return Ok(()) };
        for games in unwritten.chunks(LARGEST_WRITE) {
            let summaries = games
                .iter()
                .map(|(id, game)| View::new(id, &self.epoch, game, Viewer::SPECTATOR).game(Detail::default()));
            let groups = connection.by_slot(summaries.map(|summary| (key(redis, &summary.id), summary)));
            let written = try_join_all(groups.into_iter().map(|group| self.write(connection.clone(), group))).await;
            Redis::unless_logged(written.map(drop).map_err(StoreError::from))?;
        }
        Ok(())
    }

    /// The previews that Redis has of these games, by id. Any of them may be out of date.
    pub async fn get(&self, ids: impl Iterator<Item = &String>) -> HashMap<String, v1::Game> {
        let Some((redis, connection)) = self.connection() else { return HashMap::new() };
        let groups = connection.by_slot(ids.map(|id| (key(redis, id), ())));
        let reads = try_join_all(groups.into_iter().map(|group| read(connection.clone(), group)));
        let found = tokio::time::timeout(READ_TIMEOUT, reads).await.ok().and_then(Result::ok).unwrap_or_default();
        let summaries = found.into_iter().flatten().filter_map(|summary| v1::Game::decode(&*summary?).ok());
        summaries.filter(|game| *game.epoch == *self.epoch).map(|game| (game.id.clone(), game)).collect()
    }

    fn connection(&self) -> Option<(&Redis, Connection)> {
        self.redis.as_ref().and_then(|redis| Some((redis, redis.connection().ok()?)))
    }

    async fn write(&self, mut connection: Connection, summaries: Vec<(String, v1::Game)>) -> Result<(), RedisError> {
        let mut put = PUT.arg(LIFETIME.as_secs());
        put.arg(&*self.epoch);
        for (key, summary) in summaries {
            put.key(key).arg(summary.sequence).arg(summary.encode_to_vec());
        }
        put.invoke_async(&mut connection).await
    }
}

async fn read(mut connection: Connection, keys: Vec<(String, ())>) -> Result<Vec<Option<Vec<u8>>>, RedisError> {
    let mut read = redis::pipe();
    for (key, ()) in keys {
        read.hget(key, "summary");
    }
    read.query_async(&mut connection).await
}

fn key(redis: &Redis, id: &str) -> String {
    redis.key(format_args!("preview:{id}"))
}
