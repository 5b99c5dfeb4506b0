use std::path::Path;

use crate::wait::block_until;
use crate::{Port, Redis, RedisOptions};

const SLOTS: usize = 16_384;
const MASTERS: usize = 3;
/// Nodes talk to each other on the port that is this far above their clients'.
const BUS_OFFSET: u16 = 10_000;
const SETTINGS: &str = "save \"\"\nrepl-diskless-sync-delay 0\ncluster-enabled yes\ncluster-node-timeout 2000\n\
                        cluster-replica-validity-factor 0\nrepl-ping-replica-period 1";

/// A Redis Cluster of three masters. The first has a replica, which is the last node.
pub struct RedisCluster {
    nodes: Vec<Redis>,
    _bus_ports: Vec<Port>,
}

impl RedisCluster {
    pub fn start() -> Self {
        Self::start_program(Redis::PROGRAM.as_ref())
    }

    pub fn start_program(program: &Path) -> Self {
        let launch = |_| {
            let (port, bus_port) = Port::reserve_two(BUS_OFFSET);
            (Redis::launch_program(program, port, RedisOptions::default(), &[], SETTINGS), bus_port)
        };
        let (nodes, _bus_ports): (Vec<_>, _) = (0..=MASTERS).map(launch).unzip();
        let slots: Vec<_> = (0..SLOTS).map(|slot| slot.to_string()).collect();
        for (index, share) in slots.chunks(SLOTS.div_ceil(MASTERS)).enumerate() {
            let share: Vec<_> = share.iter().map(String::as_str).collect();
            nodes[index].command(&[&["CLUSTER", "ADDSLOTS"], &share[..]].concat());
            nodes[index].command(&["CLUSTER", "SET-CONFIG-EPOCH", &(index + 1).to_string()]);
        }
        for (index, node) in nodes.iter().enumerate() {
            for other in &nodes[..index] {
                node.command(&["CLUSTER", "MEET", "127.0.0.1", &other.address().port().to_string()]);
            }
        }
        let (replica, first) = (&nodes[MASTERS], nodes[0].command(&["CLUSTER", "MYID"]));
        block_until("the nodes to meet", || replica.command(&["CLUSTER", "NODES"]).contains(&first));
        replica.command(&["CLUSTER", "REPLICATE", &first]);
        let is_formed = |node: &Redis| {
            node.command(&["CLUSTER", "INFO"]).contains("cluster_state:ok")
                && node.command(&["CLUSTER", "NODES"]).contains("slave")
        };
        block_until("the cluster to form", || nodes.iter().all(is_formed));
        Self { nodes, _bus_ports }
    }

    /// It names only the first master.
    pub fn url(&self) -> String {
        self.nodes[0].url()
    }

    /// Those that are running.
    pub fn nodes(&self) -> Vec<&Redis> {
        self.nodes.iter().filter(|node| node.is_running()).collect()
    }

    /// Kills the first master, and waits until its replica has taken over.
    pub fn kill_first_master(&self) {
        let replication = || self.nodes[MASTERS].command(&["INFO", "replication"]);
        block_until("the replica to catch up", || replication().contains("master_link_status:up"));
        self.nodes[0].stop();
        block_until("a new master", || replication().contains("role:master"));
    }
}
