use std::sync::OnceLock;

use tempfile::TempDir;
use tokio::sync::OnceCell;
use turnhall_runtime::Lifecycle;
use turnhall_store::live::{self, Live};
use turnhall_store::{Database, Migrations, migrate};

use crate::{Postgres, Redis};

/// Makes two tests of each named `async fn(Stores)`: `NAME::embedded` and `NAME::cluster`.
#[macro_export]
macro_rules! on_both_back_ends {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn embedded() {
                super::$test($crate::Stores::embedded()).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn cluster() {
                super::$test($crate::Stores::cluster()).await;
            }
        }
    )+};
}

/// The stores that the replicas of one test share. A server starts when it is first needed.
pub struct Stores(Kind);

enum Kind {
    Embedded { database: OnceCell<Database>, live: Live, folder: TempDir },
    Cluster { postgres: OnceLock<Box<Postgres>>, redis: OnceLock<Box<Redis>> },
}

impl Stores {
    /// SQLite, and live state in memory.
    pub fn embedded() -> Self {
        Self(Kind::Embedded { database: OnceCell::new(), live: Live::in_process(), folder: TempDir::new().unwrap() })
    }

    /// PostgreSQL and Redis.
    pub fn cluster() -> Self {
        Self(Kind::Cluster { postgres: OnceLock::new(), redis: OnceLock::new() })
    }

    /// One replica's handle on the database.
    pub async fn database(&self) -> Database {
        self.database_with(8).await
    }

    /// The same, with a pool of this size on PostgreSQL.
    pub async fn database_with(&self, connections: u32) -> Database {
        match &self.0 {
            Kind::Embedded { database, folder, .. } => {
                let open = async || Database::sqlite(&folder.path().join("test.db")).await.unwrap();
                database.get_or_init(open).await.clone()
            }
            Kind::Cluster { .. } => Database::postgres(&self.postgres().url(), connections).unwrap(),
        }
    }

    pub async fn migrated(&self, migrations: &Migrations) -> Database {
        let database = self.database().await;
        migrate(&database, &[migrations]).await.unwrap();
        database
    }

    /// One replica's handle on the live state.
    pub async fn live(&self, lifecycle: &Lifecycle) -> Live {
        match &self.0 {
            Kind::Embedded { live, .. } => live.clone(),
            Kind::Cluster { .. } => live_on(&self.redis().url(), lifecycle).await,
        }
    }

    pub fn postgres(&self) -> &Postgres {
        let Kind::Cluster { postgres, .. } = &self.0 else { panic!("only a cluster has PostgreSQL") };
        postgres.get_or_init(|| Postgres::start().into())
    }

    pub fn redis(&self) -> &Redis {
        let Kind::Cluster { redis, .. } = &self.0 else { panic!("only a cluster has Redis") };
        redis.get_or_init(|| Redis::start().into())
    }
}

/// Live state on the Redis at `url`, once that is connected.
pub async fn live_on(url: &str, lifecycle: &Lifecycle) -> Live {
    let redis = live::Redis::connect(url, lifecycle).unwrap();
    crate::eventually("a connection to Redis", async || redis.connection().ok()).await;
    Live::on_redis(redis, lifecycle)
}
