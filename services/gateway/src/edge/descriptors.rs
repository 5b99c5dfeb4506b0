//! Every connection is a file descriptor, and many systems start a process with room for only 1,024.

/// Raises the soft limit, and returns how many of the `wanted` connections fit beside the stores' own files.
#[cfg(unix)]
pub fn room_for_connections(wanted: usize) -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    const SPARE: u64 = 512;
    /// macOS refuses more than this, whatever it gives as the hard limit.
    const FALLBACK: u64 = 10_240;

    let limit = getrlimit(Resource::Nofile);
    let Some(soft) = limit.current else { return wanted };
    let needed = (wanted as u64).saturating_add(SPARE).min(limit.maximum.unwrap_or(u64::MAX));
    let raise = |to: &u64| *to > soft && setrlimit(Resource::Nofile, Rlimit { current: Some(*to), ..limit }).is_ok();
    let soft = [needed, needed.min(FALLBACK)].into_iter().find(raise).unwrap_or(soft);
    let room = usize::try_from(soft - SPARE.min(soft / 2)).unwrap_or(usize::MAX);
    if room < wanted {
        tracing::info!("the limit of {soft} open files leaves room for {room} connections");
    }
    room.min(wanted)
}

#[cfg(not(unix))]
pub fn room_for_connections(wanted: usize) -> usize {
    wanted
}
