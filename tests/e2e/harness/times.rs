//! The API's times as milliseconds.

use std::time::SystemTime;

use turnhall_sdk::v1::Clock;
use turnhall_sdk::{Duration, Timestamp};

use super::eventually;

#[track_caller]
pub fn moment(time: Option<Timestamp>) -> i64 {
    let Timestamp { seconds, nanos } = time.expect("a time");
    seconds * 1000 + i64::from(nanos) / 1_000_000
}

#[track_caller]
pub fn millis(duration: Option<Duration>) -> i64 {
    moment(duration.map(|Duration { seconds, nanos }| Timestamp { seconds, nanos }))
}

/// Each seat's time.
#[track_caller]
pub fn remaining(clock: &Option<Clock>) -> Vec<i64> {
    clock.as_ref().expect("a clock").remaining.iter().copied().map(Some).map(millis).collect()
}

/// For when no server is up to tell the time. They run on this machine, and so share its clock.
pub async fn await_moment(wanted: i64) {
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    eventually("a moment to pass", async || (now() > wanted).then_some(())).await;
}
