//! Gives a deployment one core, stores and all, and the load generator the others.

use std::process::Command;

pub struct Cores(Vec<u32>);

impl Cores {
    /// Those that this process may use.
    pub fn find() -> Result<Self, String> {
        let list = super::gauges::status(std::process::id(), "Cpus_allowed_list");
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            first.parse::<u32>().unwrap()..=last.parse().unwrap()
        };
        let cores: Vec<_> = list.split(',').flat_map(range).collect();
        if cores.len() < 2 { Err("this run needs two cores".into()) } else { Ok(Self(cores)) }
    }

    /// The processes that `start` starts inherit the first core, and this one then moves off it.
    pub async fn confine<T>(&self, start: impl Future<Output = T>) -> T {
        move_to(&self.0[..1]);
        let started = start.await;
        move_to(&self.0[1..]);
        started
    }
}

fn move_to(cores: &[u32]) {
    let list = cores.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let moved = Command::new("taskset").args(["-a", "-c", "-p", &list, &std::process::id().to_string()]).output();
    let moved = moved.expect("taskset, which util-linux has");
    assert!(moved.status.success(), "taskset failed: {}", String::from_utf8_lossy(&moved.stderr));
}
