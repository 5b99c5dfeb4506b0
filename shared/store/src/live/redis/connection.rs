//! Connections that work alike on one server and on a Cluster.

use std::collections::HashMap;
use std::time::Duration;

use redis::aio::{ConnectionLike, MultiplexedConnection};
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::cluster_routing::Slot;
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, Pipeline, RedisError, RedisFuture, Value};

use super::TIMEOUT;
use super::fault::Refusals;

/// Enough to follow a key that has moved. Nothing waits out a failover, since all live state can be lost.
const CLUSTER_RETRIES: u32 = 3;
const CLUSTER_RETRY_MILLIS: u64 = 20;

/// The connections that a process shares.
#[derive(Clone)]
pub(super) struct Link {
    pub master: Master,
    pub shared: Connection,
    /// For commands with no key. In a Cluster it leads to one node, which passes messages on to the others.
    pub node: Connection,
}

/// The master, or any node of a Cluster, for making the connections that cannot be shared.
#[derive(Clone)]
pub(super) struct Master {
    pub client: Client,
    pub is_cluster: bool,
    pub refusals: Refusals,
}

/// Cheap to clone. A command, script or pipeline must keep to the keys of [one slot](Self::by_slot).
#[derive(Clone)]
pub struct Connection {
    route: Route,
    refusals: Refusals,
}

#[derive(Clone)]
enum Route {
    Node(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl Link {
    /// Goes through the first of `servers` that answers.
    pub async fn open(servers: Vec<Client>) -> Result<Self, RedisError> {
        let mut first_error = None;
        for client in servers {
            let (node, is_cluster) = match greet(&client).await {
                Ok(greeted) => greeted,
                Err(error) => {
                    first_error.get_or_insert(error);
                    continue;
                }
            };
            let master = Master { client, is_cluster, refusals: Refusals::default() };
            let node = Connection { route: Route::Node(node), refusals: master.refusals.clone() };
            let shared = if is_cluster { connect(&master, TIMEOUT).await? } else { node.clone() };
            return Ok(Self { master, shared, node });
        }
        Err(first_error.unwrap_or_else(|| std::io::Error::other("no server is listed").into()))
    }
}

/// Connects, and finds out whether the server is a node of a Cluster. No ACL can forbid `HELLO`.
async fn greet(client: &Client) -> Result<(MultiplexedConnection, bool), RedisError> {
    let mut node = connect_to_node(client, TIMEOUT).await?;
    let mut facts: HashMap<String, Value> = match redis::cmd("HELLO").query_async(&mut node).await {
        Ok(facts) => facts,
        // It is too old or wants a password, and the probe will say which.
        Err(error) if error.code().is_some() => HashMap::new(),
        Err(error) => return Err(error),
    };
    let mode = facts.remove("mode").and_then(|mode| String::from_redis_value(mode).ok());
    Ok((node, mode.as_deref() == Some("cluster")))
}

pub(super) async fn connect(master: &Master, reply_timeout: Duration) -> Result<Connection, RedisError> {
    let route = if master.is_cluster {
        let cluster = ClusterClient::builder([master.client.get_connection_info().clone()])
            .connection_timeout(TIMEOUT)
            .response_timeout(reply_timeout)
            .retries(CLUSTER_RETRIES)
            .min_retry_wait(1)
            .max_retry_wait(CLUSTER_RETRY_MILLIS)
            .build()?;
        Route::Cluster(cluster.get_async_connection().await?)
    } else {
        Route::Node(connect_to_node(&master.client, reply_timeout).await?)
    };
    Ok(Connection { route, refusals: master.refusals.clone() })
}

pub(super) async fn connect_to_node(
    client: &Client,
    reply_timeout: Duration,
) -> Result<MultiplexedConnection, RedisError> {
    let config =
        AsyncConnectionConfig::new().set_connection_timeout(Some(TIMEOUT)).set_response_timeout(Some(reply_timeout));
    client.get_multiplexed_async_connection_with_config(&config).await
}

impl Connection {
    /// Sorts items, each with its key, into the groups that one command may name. Only a Cluster needs more than one.
    pub fn by_slot<T>(&self, items: impl IntoIterator<Item = (String, T)>) -> Vec<Vec<(String, T)>> {
        let is_cluster = matches!(self.route, Route::Cluster(_));
        let mut groups = HashMap::<_, Vec<_>>::new();
        for item in items {
            groups.entry(is_cluster.then(|| Slot::for_key(&item.0))).or_default().push(item);
        }
        groups.into_values().collect()
    }

    fn note_refusals(&self, replies: Result<&[Value], &RedisError>) {
        match replies {
            Ok(replies) => replies.iter().for_each(|reply| {
                if let Value::ServerError(error) = reply {
                    self.refusals.note(error);
                }
            }),
            Err(error) => self.refusals.note(error),
        }
    }
}

impl ConnectionLike for Connection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        Box::pin(async move {
            let reply = match &mut self.route {
                Route::Node(node) => node.send_packed_command(command).await,
                Route::Cluster(cluster) => cluster.req_packed_command(command).await,
            };
            self.note_refusals(reply.as_ref().map(std::slice::from_ref));
            reply
        })
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        Box::pin(async move {
            let replies = match &mut self.route {
                Route::Node(node) => node.send_packed_commands(pipeline, offset, count).await,
                Route::Cluster(cluster) => cluster.req_packed_commands(pipeline, offset, count).await,
            };
            self.note_refusals(replies.as_deref());
            replies
        })
    }

    fn get_db(&self) -> i64 {
        match &self.route {
            Route::Node(node) => node.get_db(),
            Route::Cluster(cluster) => cluster.get_db(),
        }
    }
}
