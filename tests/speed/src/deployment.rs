//! A fresh Turnhall, with every setting as shipped but for `--rate-limits off`.

use std::path::Path;

use tempfile::TempDir;
use turnhall_bench::{Room, Transport, Venue};
use turnhall_sdk::Client;
use turnhall_store::Database;
use turnhall_testkit::{Postgres, ROLES, Redis, Server, form_cluster};

pub struct Deployment {
    /// The first has the public port.
    pub servers: Vec<Server>,
    pub venue: Venue,
    data: TempDir,
    stores: Option<(Postgres, Redis)>,
}

impl Deployment {
    pub async fn embedded(binary: &Path) -> Self {
        Self::with_scripts(binary, TempDir::new().unwrap().path()).await
    }

    /// One server with the scripts of a folder.
    pub async fn with_scripts(binary: &Path, folder: &Path) -> Self {
        let (mut server, data) = (Server::new(binary, "", ""), TempDir::new().unwrap());
        server.set("data-dir", data.path().display());
        server.set("games", folder.display());
        Self::start(vec![server], data, None).await
    }

    /// One server. `flags` are separated by spaces.
    pub async fn with_flags(binary: &Path, flags: &str) -> Self {
        let (mut server, data) = (Server::new(binary, "", flags), TempDir::new().unwrap());
        server.set("data-dir", data.path().display());
        Self::start(vec![server], data, None).await
    }

    /// A process for each role.
    pub async fn cluster(binary: &Path) -> Self {
        let (postgres, redis) = (Postgres::start_as_installed(), Redis::start());
        let mut servers = ROLES.map(|role| Server::new(binary, role, ""));
        form_cluster(&mut servers, &postgres.url(), &redis.url());
        Self::start(servers.into(), TempDir::new().unwrap(), Some((postgres, redis))).await
    }

    async fn start(mut servers: Vec<Server>, data: TempDir, stores: Option<(Postgres, Redis)>) -> Self {
        // The gateway last, so that it finds every service there.
        for server in servers.iter_mut().rev() {
            server.restart().await;
        }
        Self { venue: Venue::new(servers[0].address(), Transport::Websocket), servers, data, stores }
    }

    /// The same, with players who speak gRPC and not WebSocket.
    pub fn over_grpc(self) -> Self {
        Self { venue: Venue::new(self.servers[0].address(), Transport::Grpc), ..self }
    }

    /// Tables for tic-tac-toe, each with two connections of its own.
    pub async fn rooms(&self, count: usize) -> Vec<Room> {
        self.venue.rooms("tic-tac-toe", count, count).await.unwrap()
    }

    pub async fn guest(&self) -> Client {
        let player = Client::connect(self.servers[0].url()).await.unwrap();
        player.sign_in_as_guest().await.unwrap();
        player
    }

    /// The server's database, for filling it faster than its API could.
    pub async fn database(&self) -> Database {
        match &self.stores {
            Some((postgres, _)) => Database::postgres(&postgres.url(), 2).unwrap(),
            None => Database::sqlite(&self.data.path().join("turnhall.db")).await.unwrap(),
        }
    }
}
