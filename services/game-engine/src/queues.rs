//! The named queues, and their rating pools. They are kept here since every service that needs them calls the engine.

use prost::Message as _;
use turnhall_domain::registry::{Registry, without_seats};
use turnhall_proto::v1::Queue;
use turnhall_runtime::Clock;
use turnhall_store::{Database, Sql, StoreError, sql};

use crate::error::Error;
use crate::requests::begin_once;

const MOST_QUEUES: i64 = 200;

pub struct Queues {
    pub database: Database,
    pub registry: Registry,
    pub clock: Clock,
}

impl Queues {
    pub async fn put(&self, queue: &Queue, request_id: Option<String>) -> Result<(), Error> {
        let Queue { name, game_type, rating_pool: pool, .. } = queue;
        let taken = |owner: &str| Error::PoolTaken { pool: pool.clone(), game_type: owner.to_owned() };
        // A game type's name is reserved for its default pool.
        if let Some(owner) = self.registry.resolve_even_retired(pool).ok().filter(|_| pool != game_type) {
            return Err(taken(owner.name()));
        }
        let action = format!("put {name}");
        let Some(mut transaction) = begin_once(&self.database, &self.clock, &action, request_id).await? else {
            return Ok(());
        };
        let claim = "INSERT INTO rating_pools (name, game_type) VALUES ($1, $2) \
                     ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING game_type";
        let (owner,): (String,) = transaction.fetch_optional(sql!(claim, pool, game_type)).await?.unwrap_or_default();
        if owner != *game_type {
            return Err(taken(&owner));
        }
        let put = "INSERT INTO queues (name, rating_pool, content) VALUES ($1, $2, $3) \
                   ON CONFLICT (name) DO UPDATE SET rating_pool = excluded.rating_pool, content = excluded.content";
        transaction.execute(sql!(put, name, pool, queue.encode_to_vec())).await?;
        let (count,): (i64,) =
            transaction.fetch_optional(sql!("SELECT COUNT(*) FROM queues")).await?.unwrap_or_default();
        if count > MOST_QUEUES {
            return Err(Error::TooManyQueues(MOST_QUEUES));
        }
        Ok(transaction.commit().await?)
    }

    pub async fn delete(&self, name: &str, request_id: Option<String>) -> Result<(), Error> {
        let action = format!("delete {name}");
        let Some(mut transaction) = begin_once(&self.database, &self.clock, &action, request_id).await? else {
            return Ok(());
        };
        if transaction.execute(sql!("DELETE FROM queues WHERE name = $1", name)).await? == 0 {
            return Err(Error::QueueNotFound(name.to_owned()));
        }
        Ok(transaction.commit().await?)
    }

    pub async fn all(&self) -> Result<Vec<Queue>, Error> {
        self.read(sql!("TRUE")).await
    }

    pub async fn named(&self, names: &[String]) -> Result<Vec<Queue>, Error> {
        self.read(sql!("name IN").list(names)).await
    }

    /// The game type of a rating pool, if some queue still uses that pool.
    pub async fn game_type_of_open_pool(&self, pool: &str) -> Result<Option<String>, Error> {
        Ok(self.read(sql!("rating_pool = $1", pool)).await?.pop().map(|queue| queue.game_type))
    }

    /// Whether another game type's rating pool has this name, so that the two would share ratings.
    pub async fn has_pool_named_like(&self, game_type: &str) -> Result<bool, StoreError> {
        let others = sql!("SELECT name FROM rating_pools WHERE name <> game_type");
        Ok(self.database.fetch::<(String,)>(others).await?.iter().any(|(pool,)| without_seats(pool) == game_type))
    }

    async fn read(&self, condition: Sql) -> Result<Vec<Queue>, Error> {
        let rows: Vec<(Vec<u8>,)> = self.database.fetch(condition.after(&["SELECT content FROM queues WHERE"])).await?;
        let queues = rows.into_iter().map(|(content,)| Queue::decode(&*content)).collect::<Result<Vec<_>, _>>();
        let mut queues = queues.map_err(|error| Error::Internal(format!("a queue cannot be read: {error}")))?;
        queues.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(queues)
    }
}
