//! Tells Redis what this replica has counted, and learns what the others have. No call waits for this.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use redis::Script;
use turnhall_runtime::Lifecycle;
use turnhall_store::StoreError;
use turnhall_store::live::Redis;

use super::Counters;
use super::counters::Report;

const PAUSE: Duration = Duration::from_millis(250);
const LARGEST_BATCH: usize = 500;

static RECONCILE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/reconcile.lua")));

pub fn keep_reconciled(counters: Arc<Counters>, redis: Redis, lifecycle: &Lifecycle) {
    lifecycle.repeat("sharing rate limits", PAUSE, (counters, redis), async |(counters, redis): (Arc<Counters>, _)| {
        reconcile(&counters, &redis).await
    });
}

/// What cannot be sent is dropped, not sent twice. It still counts here, and the next report of the debt carries it.
pub(super) async fn reconcile(counters: &Counters, redis: &Redis) -> Result<(), StoreError> {
    let mut spending = counters.take_unshared().into_iter();
    // The connection logs its own troubles.
    let Ok(mut connection) = redis.connection() else { return Ok(()) };
    while spending.len() > 0 {
        let (time, reports) = counters.report(spending.by_ref().take(LARGEST_BATCH));
        let mut call = RECONCILE.prepare_invoke();
        for Report { key: (rule, holder), spent, debt } in &reports {
            call.key(format!("rate:{}:{holder}", rule.name())).arg(spent).arg(debt);
        }
        let debts: Vec<i64> = call.invoke_async(&mut connection).await?;
        counters.learn(time, reports.into_iter().map(|report| report.key).zip(debts));
    }
    Ok(())
}
