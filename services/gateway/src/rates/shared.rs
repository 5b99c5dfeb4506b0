//! Tells Redis what this replica has counted, and learns what the others have. No call waits for this.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::future::try_join_all;
use redis::{RedisError, Script};
use turnhall_runtime::Lifecycle;
use turnhall_store::StoreError;
use turnhall_store::live::{Connection, Redis};

use super::Counters;
use super::counters::Report;

const PAUSE: Duration = Duration::from_millis(250);
const LARGEST_BATCH: usize = 500;

static RECONCILE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("../../lua/reconcile.lua")));

pub fn keep_reconciled(counters: Arc<Counters>, redis: Redis, lifecycle: &Lifecycle) {
    lifecycle.repeat("sharing rate limits", PAUSE, (counters, redis), async |(counters, redis): (Arc<Counters>, _)| {
        Redis::unless_logged(reconcile(&counters, &redis).await)
    });
}

/// Spending that fails to send is not retried, which could count it twice. The next report of the debt includes it.
pub(super) async fn reconcile(counters: &Counters, redis: &Redis) -> Result<(), StoreError> {
    let mut spending = counters.take_unshared().into_iter();
    // The connection logs its own troubles.
    let Ok(connection) = redis.connection() else { return Ok(()) };
    while spending.len() > 0 {
        let (time, reports) = counters.report(spending.by_ref().take(LARGEST_BATCH));
        let key =
            |Report { key: (rule, holder), .. }: &Report| redis.key(format_args!("rate:{}:{holder}", rule.name()));
        let groups = connection.by_slot(reports.into_iter().map(|report| (key(&report), report)));
        let debts = try_join_all(groups.into_iter().map(|group| exchange(connection.clone(), group))).await?;
        counters.learn(time, debts.into_iter().flatten().map(|(report, debt)| (report.key, debt)));
    }
    Ok(())
}

/// Returns each report with its counter's shared debt.
async fn exchange(
    mut connection: Connection,
    reports: Vec<(String, Report)>,
) -> Result<Vec<(Report, i64)>, RedisError> {
    let mut call = RECONCILE.prepare_invoke();
    for (key, Report { spent, debt, .. }) in &reports {
        call.key(key).arg(spent).arg(debt);
    }
    let debts: Vec<i64> = call.invoke_async(&mut connection).await?;
    Ok(reports.into_iter().map(|(_, report)| report).zip(debts).collect())
}
