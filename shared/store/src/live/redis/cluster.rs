//! What a node of a Redis Cluster says of the others.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use redis::cluster_routing::Slot;
use redis::{FromRedisValue, RedisError, Value};

use super::Connection;

type Node = (String, u16);

#[derive(Default, PartialEq)]
pub struct Layout {
    /// Masters and replicas, as hosts and ports.
    pub nodes: BTreeSet<Node>,
    /// The first and last slot of one range of each master.
    ranges: BTreeMap<Node, (u16, u16)>,
}

impl Layout {
    pub async fn read(node: &mut Connection) -> Result<Self, RedisError> {
        let ranges: Vec<Vec<Value>> = redis::cmd("CLUSTER").arg("SLOTS").query_async(node).await?;
        if ranges.is_empty() {
            return Err(std::io::Error::other("the Cluster has no slots yet").into());
        }
        let mut layout = Self::default();
        for range in &ranges {
            let [first, last, master, replicas @ ..] = &range[..] else { continue };
            let slots = (u16::from_redis_value_ref(first)?, u16::from_redis_value_ref(last)?);
            layout.ranges.extend(read_node(master).map(|master| (master, slots)));
            layout.nodes.extend(replicas.iter().chain([master]).filter_map(read_node));
        }
        Ok(layout)
    }

    /// For each master, a key that it holds and that begins with `stem`.
    pub fn key_on_each_master(&self, stem: &str) -> Vec<String> {
        let key_in = |&(first, last): &(u16, u16)| {
            let slots: HashSet<_> = (first..=last).filter_map(Slot::new).collect();
            // These numbers reach every slot many times over.
            (0..1_000_000).map(|number| format!("{stem}:{number}")).find(|key| slots.contains(&Slot::for_key(key)))
        };
        self.ranges.values().filter_map(key_in).collect()
    }
}

/// The host is empty for a node that is reached at the same host as the one that was asked.
fn read_node(node: &Value) -> Option<Node> {
    let [host, port, ..] = node.as_sequence()? else { return None };
    Some((String::from_redis_value_ref(host).unwrap_or_default(), u16::from_redis_value_ref(port).ok()?))
}
