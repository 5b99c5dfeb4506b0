use std::convert::Infallible;

use metrics::gauge;
use turnhall_runtime::Lifecycle;
use turnhall_runtime::telemetry::prometheus::poll;

use super::Database;

/// Keeps the gauges of this process's pool.
pub fn keep_gauges(database: &Database, lifecycle: &Lifecycle) {
    let connections =
        |state| gauge!(description: "Connections to the database", "turnhall_database_connections", "state" => state);
    let gauges = [
        connections("busy"),
        connections("idle"),
        gauge!(description: "The size of the pool", "turnhall_database_max_connections"),
        gauge!(description: "Whether this process can reach the database and write to it", "turnhall_database_up"),
    ];
    poll(lifecycle, gauges, database.clone(), async |database: Database| {
        // PostgreSQL's readers and writers are one pool.
        let pools = [&database.readers, &database.writers].into_iter().skip(database.is_shared().into());
        let (mut busy, mut idle, mut most) = (0.0, 0.0, 0.0);
        for pool in pools {
            busy += pool.busy() as f64;
            idle += pool.idle() as f64;
            most += f64::from(pool.size);
        }
        Ok::<_, Infallible>([busy, idle, most, f64::from(database.health().is_up())])
    });
}
