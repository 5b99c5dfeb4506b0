//! Costs that must not grow with other people's data, each at a size and at ten times it.

mod entries;
mod imports;
mod lists;
mod tickets;

use std::time::Instant;

use turnhall_sdk::Client;
use turnhall_store::{Database, Sql, sql};

use crate::deployment::Deployment;
use crate::sample::median;

/// Rows for one statement, which must stay within the store's timeout.
const STEP: usize = 5000;

pub async fn measure(server: Deployment, scale: f64) {
    let sizes = |usual: usize| [1, 10].map(|times| times * (usual as f64 * scale).ceil() as usize);
    imports::measure(&server, sizes(450)).await;
    lists::measure(&server, sizes(10_000)).await;
    entries::measure(&server, sizes(900)).await;
    tickets::measure(&server, sizes(200)).await;
}

/// Prints one cost at both sizes.
fn report(cost: &str, unit: &str, [small, large]: [usize; 2], counted: &str, [low, high]: [f64; 2]) {
    let ratio = high / low;
    println!("{cost}: {low:.2} {unit} with {small} {counted}, {high:.2} {unit} with {large}, {ratio:.2}×");
}

/// A client, and its player's id.
async fn guest(server: &Deployment) -> (Client, String) {
    let client = Client::connect(server.servers[0].url()).await.unwrap();
    let id = client.sign_in_as_guest().await.unwrap().id;
    (client, id)
}

async fn median_millis(times: usize, mut work: impl AsyncFnMut()) -> f64 {
    let mut millis = Vec::new();
    for _ in 0..times {
        let start = Instant::now();
        work().await;
        millis.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    median(millis)
}

/// Runs each insert over a table `numbers`, which has each number as `n`, and as the text of a fixed length `digits`.
async fn fill(database: &Database, numbers: std::ops::Range<usize>, inserts: &[Sql]) {
    let with = "WITH RECURSIVE counter (n) AS (SELECT CAST($1 AS BIGINT) UNION ALL SELECT n + 1 FROM counter WHERE n < $2), \
                numbers (n, digits) AS (SELECT n, CAST(1000000000 + n AS TEXT) FROM counter)";
    for first in numbers.clone().step_by(STEP) {
        for insert in inserts {
            let numbers = sql!(with, first, numbers.end.min(first + STEP) - 1);
            database.execute(numbers.and(insert.clone())).await.unwrap();
        }
    }
    // PostgreSQL does this by itself within a minute.
    if database.is_shared() {
        database.execute(sql!("ANALYZE")).await.unwrap();
    }
}
