//! The CPU time and memory of the servers, which are all the descendants of this process, and of this process.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Usage {
    pub server_cpu: Duration,
    pub generator_cpu: Duration,
    /// Resident, in millions of bytes.
    pub server_memory: f64,
}

struct Stat {
    id: u64,
    parent: u64,
    is_shell: bool,
    own_ticks: u64,
    /// Of children that have ended, such as PostgreSQL's sessions.
    reaped_ticks: u64,
    pages: u64,
}

impl Usage {
    pub fn now() -> Self {
        let all: Vec<_> = std::fs::read_dir("/proc").unwrap().flatten().filter_map(|it| Stat::read(&it)).collect();
        let mut family: Vec<_> = all.iter().filter(|stat| stat.id == u64::from(std::process::id())).collect();
        let mut next = 0;
        while let Some(parent) = family.get(next).map(|stat| stat.id) {
            family.extend(all.iter().filter(|stat| stat.parent == parent));
            next += 1;
        }
        // The test kit puts a shell beside each server.
        let servers = || family[1..].iter().filter(|stat| !stat.is_shell);
        let time = |ticks: u64| Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32;
        Self {
            server_cpu: time(servers().map(|stat| stat.own_ticks + stat.reaped_ticks).sum()),
            generator_cpu: time(family[0].own_ticks),
            server_memory: servers().map(|stat| stat.pages).sum::<u64>() as f64 * rustix::param::page_size() as f64
                / 1e6,
        }
    }

    /// The microseconds that the server and the generator have spent since, on each of `count` things.
    pub fn spent_on_each(self, count: u64) -> (f64, f64) {
        let (now, each) = (Self::now(), |time: Duration| time.as_secs_f64() * 1e6 / count as f64);
        (each(now.server_cpu - self.server_cpu), each(now.generator_cpu - self.generator_cpu))
    }
}

impl Stat {
    fn read(entry: &std::fs::DirEntry) -> Option<Self> {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let text = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        let (name, rest) = text.rsplit_once(") ")?;
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| rest.split(' ').nth(number - 3)?.parse::<u64>().ok();
        Some(Self {
            id,
            parent: field(4)?,
            is_shell: name.ends_with("(sh"),
            own_ticks: field(14)? + field(15)?,
            reaped_ticks: field(16)? + field(17)?,
            pages: field(24)?,
        })
    }
}
