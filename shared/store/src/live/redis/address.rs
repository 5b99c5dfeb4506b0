//! What `--redis-url` says: where Redis is, and what this deployment's keys and channels are called.

use std::fmt::Display;

use redis::aio::MultiplexedConnection;
use redis::{Client, ConnectionAddr, ErrorKind, RedisError};

use super::TIMEOUT;
use super::connection::connect_to_node;

const FORM: &str = "must look like redis://:PASSWORD@HOST:6379/0, or redis+sentinel://:PASSWORD@HOST:26379,HOST:26379/MASTER/0; \
                    rediss in place of redis is TLS, and ?prefix=NAME takes letters, digits, - and _";

/// Where to find Redis.
pub enum Address {
    /// One server, or some nodes of a Cluster.
    Hosts(Vec<Client>),
    Sentinel {
        sentinels: Vec<Sentinel>,
        master_name: String,
        /// All that is known of the master but its address.
        master: Box<Client>,
    },
}

pub struct Sentinel {
    client: Client,
    /// Kept from one question to the next, unless it fails.
    connection: Option<MultiplexedConnection>,
}

/// Keeps deployments that share a Redis apart.
pub struct Names {
    key_prefix: String,
    /// It includes the database's number, because Redis shares channels between its databases.
    channel_prefix: String,
}

impl Address {
    pub fn parse(url: &str) -> Result<(Self, Names), &'static str> {
        let (url, key_prefix) = take_prefix(url).ok_or(FORM)?;
        let address = match url.split_once("+sentinel://") {
            Some((scheme @ ("redis" | "rediss"), rest)) => Self::parse_sentinel(scheme, rest),
            _ => Self::parse_hosts(&url),
        };
        let address = address.ok_or(FORM)?;
        let client: &Client = match &address {
            Self::Hosts(hosts) => hosts.first().ok_or(FORM)?,
            Self::Sentinel { master, .. } => master,
        };
        let channel_prefix = format!("turnhall:{}:{key_prefix}", client.get_connection_info().redis_settings().db());
        Ok((address, Names { key_prefix, channel_prefix }))
    }

    /// `SCHEME://[USER:PASSWORD@]HOST[:PORT],…[/DB]`, or any other URL of one server.
    fn parse_hosts(url: &str) -> Option<Self> {
        let Some((scheme, rest)) = url.split_once("://") else {
            return Some(Self::Hosts(vec![Client::open(url).ok()?]));
        };
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (credentials, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let client = |host| Client::open(format!("{scheme}://{credentials}{host}{path}")).ok();
        hosts.split(',').map(client).collect::<Option<_>>().map(Self::Hosts)
    }

    /// `[USER:PASSWORD@]HOST[:PORT],…/MASTER[/DB][?sentinel_password=PASSWORD]`. The first password is the master's.
    fn parse_sentinel(scheme: &str, rest: &str) -> Option<Self> {
        let (rest, sentinel_password) = rest.split_once("?sentinel_password=").unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/')?;
        let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (master_name, db) = path.split_once('/').unwrap_or((path, "0"));
        if master_name.is_empty() || path.contains('?') {
            return None;
        }

        let master = Box::new(Client::open(format!("{scheme}://{credentials}@master/{db}")).ok()?);
        let sentinel = |host: &str| {
            let port = if host.rsplit(']').next()?.contains(':') { "" } else { ":26379" };
            let client = Client::open(format!("{scheme}://:{sentinel_password}@{host}{port}")).ok()?;
            Some(Sentinel { client, connection: None })
        };
        let sentinels = hosts.split(',').map(sentinel).collect::<Option<_>>()?;
        Some(Self::Sentinel { sentinels, master_name: master_name.to_owned(), master })
    }

    /// The servers to try, in order.
    pub async fn servers(&mut self) -> Result<Vec<Client>, RedisError> {
        let (sentinels, master_name, master) = match self {
            Self::Hosts(hosts) => {
                let servers = hosts.clone();
                // Start with another host next time, so that one which answers but is unusable does not hide the
                // others.
                hosts.rotate_left(1);
                return Ok(servers);
            }
            Self::Sentinel { sentinels, master_name, master } => (sentinels, master_name, master),
        };
        let mut answer = Err(std::io::Error::other("no sentinel is listed").into());
        for _ in 0..sentinels.len() {
            answer = sentinels[0].ask_for(master_name).await;
            if answer.is_ok() {
                break;
            }
            // The one that answers stays in front.
            sentinels.rotate_left(1);
        }
        let (host, port) = answer?;
        Ok(vec![moved_to(master, host, port)?])
    }
}

impl Sentinel {
    async fn ask_for(&mut self, master_name: &str) -> Result<(String, u16), RedisError> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => connect_to_node(&self.client, TIMEOUT).await?,
        };
        let mut question = redis::cmd("SENTINEL");
        question.arg("GET-MASTER-ADDR-BY-NAME").arg(master_name);
        let master: Option<(String, u16)> = question.query_async(&mut connection).await?;
        self.connection = Some(connection);
        master.ok_or_else(|| (ErrorKind::InvalidClientConfig, "the sentinel knows no master of that name").into())
    }
}

impl Names {
    pub fn key(&self, name: impl Display) -> String {
        format!("{}{name}", self.key_prefix)
    }

    pub fn channel(&self, topic: &str) -> String {
        format!("{}{topic}", self.channel_prefix)
    }

    pub fn topic<'a>(&self, channel: &'a str) -> Option<&'a str> {
        channel.strip_prefix(&self.channel_prefix)
    }
}

/// A client with the same credentials, database and TLS, for another server.
pub fn moved_to(client: &Client, host: String, port: u16) -> Result<Client, RedisError> {
    let settings = client.get_connection_info().clone();
    let address = match settings.addr().clone() {
        ConnectionAddr::TcpTls { insecure, tls_params, .. } => {
            ConnectionAddr::TcpTls { host, port, insecure, tls_params }
        }
        _ => ConnectionAddr::Tcp(host, port),
    };
    Client::open(settings.set_addr(address))
}

/// The URL without its `prefix` parameter, and what that puts before each key. `None` if it is not a plain name.
fn take_prefix(url: &str) -> Option<(String, String)> {
    let Some((base, rest)) = url.split_once('?') else { return Some((url.to_owned(), String::new())) };
    let (query, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let (mut prefix, mut others) = (String::new(), Vec::new());
    // Braces would put every key in one slot of a Cluster.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    for parameter in query.split('&') {
        match parameter.strip_prefix("prefix=") {
            Some(name) if name.is_empty() || !name.chars().all(is_plain) => return None,
            Some(name) => prefix = format!("{name}:"),
            None => others.push(parameter),
        }
    }
    let mark = if others.is_empty() { "" } else { "?" };
    Some((format!("{base}{mark}{}{fragment}", others.join("&")), prefix))
}
