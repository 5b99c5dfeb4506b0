//! Times a leaderboard page, a rank and a page of rating history among 500,000 players, through the gateway over gRPC,
//! on SQLite and on PostgreSQL. Fails if any takes 20 ms or more at the 99th percentile.

#![allow(clippy::unwrap_used)]

use std::process::ExitCode;
use std::time::{Duration, Instant};

use turnhall::{Server, ServerBuilder};
use turnhall_sdk::{Client, Request, v1};
use turnhall_store::{Database, Sql, Value, row, sql};
use turnhall_testkit::{Postgres, Redis};

const PLAYERS: u32 = 500_000;
/// Every 250th player is a regular, with a long history and a way to sign in.
const REGULAR_EVERY: u32 = 250;
const GAMES_OF_A_REGULAR: u32 = 300;
const GAMES_OF_THE_REST: u32 = 3;
const TARGET: Duration = Duration::from_millis(20);
const KEY: &str = "a key that only this benchmark ever uses";
const POOL: &str = "chess";

#[tokio::main]
async fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let server = start(Server::builder().data_dir(folder.path())).await;
    let on_sqlite = measure(server, Database::sqlite(&folder.path().join("turnhall.db")).await.unwrap()).await;

    let (postgres, redis) = (Postgres::start(), Redis::start());
    let server =
        start(Server::builder().setting("database-url", postgres.url()).setting("redis-url", redis.url())).await;
    let on_postgres = measure(server, Database::postgres(&postgres.url(), 2).unwrap()).await;
    if on_sqlite && on_postgres { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

async fn start(server: ServerBuilder) -> Server {
    let server = server.setting("secret", KEY).setting("admin-key", KEY).setting("rate-limits", "off");
    server.listen(([127, 0, 0, 1], 0).into()).start().await.unwrap()
}

/// Returns whether every target was met.
async fn measure(server: Server, database: Database) -> bool {
    eprintln!("Filling {}…", database.name());
    fill(&database).await;
    let client = Client::connect(server.address()).await.unwrap();
    let (mut pages, mut ranks, mut histories) = (Vec::new(), Vec::new(), Vec::new());

    let mut page = v1::GetLeaderboardRequest { rating_pool: POOL.into(), ..Default::default() };
    let mut listed = 0;
    while listed == 0 || !page.page_token.is_empty() {
        let reply = timed(&mut pages, &client, page.clone()).await;
        listed += reply.entries.len();
        page.page_token = reply.next_page_token;
    }
    assert_eq!(listed, PLAYERS as usize);

    let admin = client.with_admin_key(KEY);
    for number in (0..PLAYERS).step_by(REGULAR_EVERY as usize) {
        let sign_in = v1::CreateExternalSessionRequest { external_id: player_id(number), ..Default::default() };
        let player = client.with_session(admin.call(sign_in).await.unwrap().session);
        let rank = v1::GetLeaderboardRequest { rating_pool: POOL.into(), page_size: 1, ..Default::default() };
        assert_eq!(timed(&mut ranks, &player, rank).await.my_entry.unwrap().player_id, player_id(number));

        let mut history =
            v1::ListRatingChangesRequest { player_id: "me".into(), rating_pool: POOL.into(), ..Default::default() };
        for _ in 0..2 {
            let reply = timed(&mut histories, &player, history.clone()).await;
            assert_eq!(reply.rating_changes.len(), 50);
            history.page_token = reply.next_page_token;
        }
    }
    server.shut_down().await;
    let results = [("leaderboard page", pages), ("rank", ranks), ("history page", histories)];
    results.map(|(subject, times)| report(database.name(), subject, times)) == [true; 3]
}

async fn timed<R: Request>(times: &mut Vec<Duration>, client: &Client, request: R) -> R::Response {
    let start = Instant::now();
    let reply = client.call(request).await.unwrap();
    times.push(start.elapsed());
    reply
}

fn report(database: &str, subject: &str, mut times: Vec<Duration>) -> bool {
    times.sort();
    let [median, p99, most] = [50, 99, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
    println!(
        "{database:<11}{subject:<17}{:>6} calls  p50 {median:>9.2?}  p99 {p99:>9.2?}  max {most:>9.2?}",
        times.len()
    );
    p99 < TARGET
}

/// Scattered, so that neighbours on the leaderboard are not neighbours on disk.
fn player_id(number: u32) -> String {
    format!("{:032x}", fastrand::Rng::with_seed(number.into()).u128(..))
}

/// Writes the rows that so many players would have left, which through the API would take hours.
async fn fill(database: &Database) {
    let games = |number: u32| if number.is_multiple_of(REGULAR_EVERY) { GAMES_OF_A_REGULAR } else { GAMES_OF_THE_REST };
    let players = (0..PLAYERS)
        .map(|number| row![player_id(number), format!("Player {number}"), "external", "active", "", "", 0, 0]);
    let columns = sql!("INSERT INTO players (id, name, kind, state, email, password_hash, create_time, sign_in_time)");
    insert(database, columns, players).await;

    let regulars = (0..PLAYERS).step_by(REGULAR_EVERY as usize).map(player_id);
    let keys = regulars.map(|id| row!["external", id.as_bytes(), &id]);
    insert(database, sql!("INSERT INTO player_keys (kind, key, player_id)"), keys).await;

    let mut rng = fastrand::Rng::with_seed(1);
    let ratings = (0..PLAYERS).map(|number| {
        // Close to a bell curve around 1500, with a spread of 350.
        let rating: i32 = 300 + (0..4).map(|_| rng.i32(0..=600)).sum::<i32>();
        row![player_id(number), POOL, f64::from(rating), rating, true, games(number), 0, 0, 0, 0]
    });
    let columns = "(player_id, rating_pool, rating, rounded, ranked, wins, losses, draws, streak, best_streak)";
    insert(database, sql!("INSERT INTO ratings").then(columns), ratings).await;
    let count =
        "INSERT INTO rating_counts SELECT rating_pool, rounded, COUNT(*) FROM ratings GROUP BY rating_pool, rounded";
    database.execute(sql!(count)).await.unwrap();

    // Round by round, so that one player's games lie apart as they would in life.
    let played = (1..=GAMES_OF_A_REGULAR)
        .flat_map(|game| (0..PLAYERS).filter(move |&number| games(number) >= game).map(move |number| (game, number)));
    let changes = played.map(|(game, number)| {
        row![format!("{game:016x}{number:016x}"), player_id(number), POOL, game, 1.0, 1500.0, 1520.0, 0]
    });
    let columns = "(game_id, player_id, rating_pool, number, score, rating_before, rating_after, end_time)";
    insert(database, sql!("INSERT INTO rating_changes").then(columns), changes).await;
    if database.is_shared() {
        // Autovacuum would have done this as the tables grew.
        for table in ["players", "ratings", "rating_counts", "rating_changes"] {
            database.execute(sql!("ANALYZE").then(table)).await.unwrap();
        }
    }
}

async fn insert<const COLUMNS: usize>(database: &Database, into: Sql, rows: impl Iterator<Item = [Value; COLUMNS]>) {
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        let mut transaction = database.begin().await.unwrap();
        for _ in 0..200 {
            if rows.peek().is_some() {
                transaction.execute(into.clone().rows(rows.by_ref().take(50))).await.unwrap();
            }
        }
        transaction.commit().await.unwrap();
    }
}
