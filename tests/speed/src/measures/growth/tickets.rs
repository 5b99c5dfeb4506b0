//! What tickets that are each alone in a pool cost the server, and those who want a match.

use std::time::{Duration, SystemTime};

use turnhall_sdk::v1;
use turnhall_store::sql;

use super::{fill, guest, median_millis, report};
use crate::deployment::Deployment;
use crate::usage::Usage;

const IDLE_TIME: Duration = Duration::from_secs(5);
const MATCHES: usize = 40;
/// Each has a clock of its own.
const TICKETS: &str = "INSERT INTO tickets (id, player_id, pool, rating, state, game_id, create_time, end_time) \
    SELECT digits, digits, 'chess:' || CAST(60000 + n * 1000 AS TEXT) || ':0:0:false', 1500, 'waiting', '', $1, $2 \
    FROM numbers";

pub async fn measure(server: &Deployment, sizes: [usize; 2]) {
    let (database, (ann, _), (bob, _)) = (server.database().await, guest(server).await, guest(server).await);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    let (mut stored, mut loads, mut waits) = (0, [0.0; 2], [0.0; 2]);
    for (index, size) in sizes.into_iter().enumerate() {
        fill(&database, stored..size, &[sql!(TICKETS, now, now + 3_600_000)]).await;
        stored = size;
        let before = Usage::now();
        tokio::time::sleep(IDLE_TIME).await;
        loads[index] = 100.0 * (Usage::now().server_cpu - before.server_cpu).div_duration_f64(IDLE_TIME);

        let meet = async || {
            let pool = || v1::JoinQueueRequest { game_type: "tic-tac-toe".into(), ..Default::default() };
            let (one, other) = tokio::try_join!(ann.quick_match(pool()), bob.quick_match(pool())).unwrap();
            assert_eq!(one.id, other.id);
        };
        waits[index] = median_millis(MATCHES, meet).await;
    }
    report("The idle server's CPU", "% of a core", sizes, "lone tickets", loads);
    report("A quick match", "ms", sizes, "lone tickets", waits);
}
