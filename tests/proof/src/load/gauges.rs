//! What a deployment holds, as the kernel, its metrics and its stores tell it.

use std::collections::BTreeMap;

use tokio::task::block_in_place;
use turnhall_testkit::{Port, http};

use crate::rig::Rig;

pub const MEMORY: &str = "memory (MiB)";
pub const TASKS: &str = "tasks";
pub const PREVIEWS: &str = "Redis keys of previews";

/// By what is counted, and whose it is.
pub type Reading = BTreeMap<(&'static str, String), f64>;

pub struct Gauges(Vec<Process>);

struct Process {
    name: String,
    pid: u32,
    metrics: Port,
}

impl Gauges {
    /// Restarts each process with a port for its metrics.
    pub async fn fit(rig: &Rig) -> Self {
        let mut processes = Vec::new();
        // Gateways last, so that they find every service there.
        for replica in rig.replicas.iter().rev() {
            let (mut server, metrics) = (replica.server.lock().await, Port::reserve());
            server.set("metrics-listen", metrics.address());
            server.restart().await;
            processes.push(Process { name: replica.name.clone(), pid: server.pid(), metrics });
        }
        Self(processes)
    }

    /// The most memory that each process has had resident, in MiB.
    pub fn peaks(&self) -> Vec<f64> {
        self.0.iter().map(|process| mebibytes(process.pid, "VmHWM")).collect()
    }

    /// A metric, summed over the processes and its labels. The name may go on with the first of those.
    pub async fn total(&self, metric: &str) -> f64 {
        let mut total = 0.0;
        for process in &self.0 {
            total += sum(&process.scrape().await, metric);
        }
        total
    }

    pub async fn read(&self, rig: &Rig) -> Reading {
        let mut reading = Reading::new();
        for process @ Process { name, pid, .. } in &self.0 {
            let metrics = process.scrape().await;
            reading.insert((MEMORY, name.clone()), mebibytes(*pid, "VmRSS"));
            for (what, metric) in
                [(TASKS, "turnhall_tasks"), ("connections", "turnhall_connections"), ("open files", "process_open_fds")]
            {
                reading.insert((what, name.clone()), sum(&metrics, metric));
            }
        }
        if let (Some(redis), Some(postgres)) = (rig.redis(), rig.postgres()) {
            let count = |script| block_in_place(|| redis.command(&["EVAL", script, "0"]));
            let sessions = block_in_place(|| postgres.sql("SELECT COUNT(*) FROM pg_stat_activity"));
            for (what, whose, count) in [
                (PREVIEWS, "Redis", count("return #redis.call('KEYS', 'preview:*')")),
                ("other Redis keys", "Redis", count("return redis.call('DBSIZE') - #redis.call('KEYS', 'preview:*')")),
                ("Redis channels", "Redis", count("return #redis.call('PUBSUB', 'CHANNELS')")),
                ("PostgreSQL sessions", "PostgreSQL", sessions),
            ] {
                reading.insert((what, whose.to_owned()), count.trim().parse().expect(&count));
            }
        }
        reading
    }
}

impl Process {
    async fn scrape(&self) -> String {
        http().get(format!("http://{}/metrics", self.metrics.address())).send().await.unwrap().text().await.unwrap()
    }
}

fn sum(metrics: &str, metric: &str) -> f64 {
    let samples = metrics
        .lines()
        .filter(|line| line.strip_prefix(metric).is_some_and(|rest| rest.starts_with([' ', '{', ',', '}'])));
    samples.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
}

fn mebibytes(pid: u32, field: &str) -> f64 {
    status(pid, field).trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0
}

/// A field of `/proc/PID/status`.
pub fn status(pid: u32, field: &str) -> String {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    value.unwrap_or_else(|| panic!("process {pid} has ended")).trim().to_owned()
}
