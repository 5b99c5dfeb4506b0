//! How fast a pool that is full of tickets becomes games.

use std::time::{Instant, SystemTime};

use turnhall_store::{Database, sql};
use turnhall_testkit::until;

use crate::deployment::Deployment;
use crate::usage::Usage;

/// Ratings are spread over 1,000 points, in no order.
const ENTRANTS: &str = "WITH RECURSIVE numbers (n) AS (SELECT $1 UNION ALL SELECT n + 1 FROM numbers WHERE n < $2), \
    entrants (id, rating, now) AS (SELECT printf('%032x', n), 1000 + n / 2 * 7919 % 1000, $3 FROM numbers)";
const PLAYERS: &str = "INSERT INTO players (id, name, kind, state, email, password_hash, create_time, sign_in_time) \
    SELECT id, id, 'guest', 'active', '', '', now, now FROM entrants";
const TICKETS: &str = "INSERT INTO tickets (id, player_id, pool, rating, state, game_id, create_time, end_time) \
    SELECT id, id, 'tic-tac-toe:0:0:0:false', rating, 'waiting', '', now - 600000, now + 600000 FROM entrants";

pub async fn measure(server: Deployment) {
    let (database, mut first) = (server.database().await, 0);
    for (tickets, times) in [(1000, 10), (100_000, 1)] {
        let (before, mut seconds) = (Usage::now(), 0.0);
        for _ in 0..times {
            seconds += drain(&database, first, tickets).await;
            first += tickets;
        }
        let games = tickets * times / 2;
        let (cpu, _) = before.spent_on_each(games as u64);
        println!("{tickets} tickets: {:.0} games a second, {cpu:.0} µs of CPU a match", games as f64 / seconds);
    }
    let games: Vec<(i64,)> = database.fetch(sql!("SELECT COUNT(*) FROM games")).await.unwrap();
    assert_eq!(games, [(first as i64 / 2,)]);
}

/// Returns the seconds from the tickets' commit until all are matched, the wait for the matchmaker to notice included.
async fn drain(database: &Database, first: usize, count: usize) -> f64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    for insert in [PLAYERS, TICKETS] {
        database.execute(sql!(ENTRANTS, first, first + count - 1, now).then(insert)).await.unwrap();
    }
    let (start, left) = (Instant::now(), sql!("SELECT 1 FROM tickets WHERE state IN ('waiting', 'paired') LIMIT 1"));
    until("the pool to empty", async || database.fetch::<(i64,)>(left.clone()).await.unwrap().is_empty()).await;
    start.elapsed().as_secs_f64()
}
