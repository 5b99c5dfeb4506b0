//! Keeps a link to Redis, and finds out twice a second whether Redis can do its work.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use futures_util::future::try_join_all;
use redis::{Client, RedisError, Script};
use tokio::sync::watch;

use super::address::moved_to;
use super::cluster::Layout;
use super::{Address, CHECK_PAUSE, Connection, Fault, Link, Names};

const PROBE: &str = "probe";
const MOST_CAUSES_LOGGED: usize = 32;

static EMPTY_SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new("return 1"));

struct Monitor {
    address: Address,
    names: Arc<Names>,
    layout: Layout,
    /// The nodes that a Cluster has named, for when those in the URL are gone.
    other_nodes: Vec<Client>,
    /// One on each master.
    probe_keys: Vec<String>,
    last_probe_failed: bool,
}

struct Checked {
    /// Nothing if the current one is still right.
    new_link: Option<Link>,
    fault: Option<Fault>,
}

pub(super) async fn keep_connected(
    address: Address,
    names: Arc<Names>,
    link: watch::Sender<Result<Link, String>>,
    fault: watch::Sender<Option<Fault>>,
) {
    let probe_keys = vec![names.key(PROBE)];
    let (layout, other_nodes) = Default::default();
    let mut monitor = Monitor { address, names, layout, other_nodes, probe_keys, last_probe_failed: false };
    let up = metrics::gauge!(description: "Whether Redis answers this process and does its work", "turnhall_redis_up");
    let mut logged = HashSet::new();
    loop {
        let current = link.borrow().clone();
        let (found, next) = match monitor.check(current.as_ref().ok().cloned()).await {
            Ok(Checked { new_link, fault }) => (fault, new_link.map(Ok)),
            Err(error) => {
                let cause = error.to_string();
                (Some(Fault::of(&error)), (current.as_ref().err() != Some(&cause)).then_some(Err(cause)))
            }
        };
        log_once(&mut logged, found.as_ref());
        up.set(u8::from(found.is_none()));
        // Before the link, so that whoever waits for that knows the fault too.
        fault.send_if_modified(|known| std::mem::replace(known, found.clone()) != found);
        let was_lost = current.is_ok() && matches!(next, Some(Err(_)));
        if let Some(next) = next {
            _ = link.send_replace(next);
        }
        if !was_lost {
            tokio::time::sleep(CHECK_PAUSE).await;
        }
    }
}

/// `logged` holds the causes since Redis last worked.
fn log_once(logged: &mut HashSet<String>, fault: Option<&Fault>) {
    match fault {
        Some(fault) if logged.len() < MOST_CAUSES_LOGGED && logged.insert(fault.cause().to_owned()) => {
            tracing::warn!("Redis {}: {}", fault.summary, fault.detail);
        }
        None if !logged.is_empty() => {
            logged.clear();
            tracing::info!("Redis works again");
        }
        _ => {}
    }
}

impl Monitor {
    /// An error ends the current link.
    async fn check(&mut self, current: Option<Link>) -> Result<Checked, RedisError> {
        let mut servers = match (self.address.servers().await, &current) {
            (Ok(servers), _) => servers,
            // With every sentinel away, the master that answers is still the best guess.
            (Err(_), Some(link)) => vec![link.master.client.clone()],
            (Err(error), None) => return Err(error),
        };
        servers.extend_from_slice(&self.other_nodes);
        let is_listed = |link: &Link| {
            let address = link.master.client.get_connection_info().addr();
            servers.iter().any(|server| server.get_connection_info().addr() == address)
        };
        let (mut link, is_new) = match current.filter(is_listed) {
            Some(link) => (link, false),
            None => (Link::open(servers).await?, true),
        };

        let refusals = link.master.refusals.clone();
        let in_full = is_new || self.last_probe_failed || refusals.recent().is_some();
        let failure = match self.probe(&mut link, in_full).await {
            Err(error) if Fault::of(&error).needs_a_new_connection() => return Err(error),
            probed => probed.err().map(|error| Fault::of(&error)),
        };
        if std::mem::replace(&mut self.last_probe_failed, failure.is_some()) {
            // The probe has found these refusals too, so forget them. The fault then ends as soon as the probe
            // succeeds.
            refusals.forget();
        }
        Ok(Checked { new_link: is_new.then_some(link), fault: failure.or_else(|| refusals.recent()) })
    }

    async fn probe(&mut self, link: &mut Link, in_full: bool) -> Result<(), RedisError> {
        if link.master.is_cluster {
            self.follow_layout(link).await?;
        }
        try_join_all(self.probe_keys.iter().map(|key| probe_key(link.shared.clone(), key, in_full))).await?;
        redis::Cmd::publish(self.names.channel(PROBE), "").exec_async(&mut link.node).await
    }

    async fn follow_layout(&mut self, link: &mut Link) -> Result<(), RedisError> {
        let layout = Layout::read(&mut link.node).await?;
        if layout != self.layout {
            let named = layout.nodes.iter().filter(|(host, _)| !host.is_empty());
            let clients = named.map(|(host, port)| moved_to(&link.master.client, host.clone(), *port));
            self.other_nodes = clients.collect::<Result<_, _>>()?;
            self.probe_keys = layout.key_on_each_master(&self.names.key(PROBE));
            self.layout = layout;
        }
        Ok(())
    }
}

async fn probe_key(mut connection: Connection, key: &str, in_full: bool) -> Result<(), RedisError> {
    // A write that takes memory, since a server that is full or has been demoted still answers a PING.
    redis::Cmd::pset_ex(key, "", 1).exec_async(&mut connection).await?;
    // Not every time, because Redis counts the error below in its statistics.
    if in_full {
        EMPTY_SCRIPT.key(key).invoke_async::<()>(&mut connection).await?;
        // The newest command in use. A server that has it answers that there is no such stream.
        let mut claim = redis::cmd("XAUTOCLAIM");
        match claim.arg(&[key, PROBE, PROBE, "0", "0"]).exec_async(&mut connection).await {
            Err(error) if !matches!(error.code(), Some("NOGROUP" | "WRONGTYPE")) => return Err(error),
            _ => {}
        }
    }
    Ok(())
}
