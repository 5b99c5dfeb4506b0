use redis::sentinel::{Sentinel, SentinelNodeConnectionInfo};
use redis::{Client, IntoConnectionInfo, RedisError, TlsMode};

use super::in_time;

const FORM: &str = "must look like redis://:PASSWORD@HOST:6379/0, or redis+sentinel://:PASSWORD@HOST:26379,HOST:26379/MASTER/0; \
                    rediss in place of redis is TLS";

/// Where to find the master.
pub enum Address {
    Fixed(Client),
    /// One `Sentinel` for each address, so that a silent one can be timed out and passed over.
    Sentinel {
        sentinels: Vec<Sentinel>,
        master_name: String,
        node: SentinelNodeConnectionInfo,
    },
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, &'static str> {
        match url.split_once("+sentinel://") {
            Some((scheme @ ("redis" | "rediss"), rest)) => Self::parse_sentinel(scheme, rest),
            _ => Client::open(url).ok().map(Self::Fixed),
        }
        .ok_or(FORM)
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

        let master = format!("redis://{credentials}@master/{db}").into_connection_info().ok()?;
        let mut node = SentinelNodeConnectionInfo::default().set_redis_connection_info(master.redis_settings().clone());
        if scheme == "rediss" {
            node = node.set_tls_mode(TlsMode::Secure);
        }
        let sentinel = |host: &str| {
            let port = if host.rsplit(']').next()?.contains(':') { "" } else { ":26379" };
            Sentinel::build(vec![format!("{scheme}://:{sentinel_password}@{host}{port}")]).ok()
        };
        let sentinels = hosts.split(',').map(sentinel).collect::<Option<_>>()?;
        Some(Self::Sentinel { sentinels, master_name: master_name.to_owned(), node })
    }

    pub async fn master(&mut self) -> Result<Client, RedisError> {
        let (sentinels, master_name, node) = match self {
            Self::Fixed(client) => return Ok(client.clone()),
            Self::Sentinel { sentinels, master_name, node } => (sentinels, master_name, node),
        };
        let mut answer = Err(std::io::Error::other("no sentinel is listed").into());
        for _ in 0..sentinels.len() {
            answer = in_time(sentinels[0].async_master_for(master_name, Some(node))).await;
            if answer.is_ok() {
                break;
            }
            // The one that answers stays in front.
            sentinels.rotate_left(1);
        }
        answer
    }
}
