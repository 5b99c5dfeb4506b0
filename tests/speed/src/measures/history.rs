//! The cost of a move, and of a start, as stored games pile up. They are copies of one that was played.

use std::time::Instant;

use turnhall_bench::Table;
use turnhall_store::{Database, sql};

use crate::deployment::Deployment;
use crate::sample::{AT_ONCE, play_all, start_all, tic_tac_toe, whole_games};

const STEP: usize = 20_000;
/// The ids are older than any that the server makes.
const COPIES: &str = "WITH RECURSIVE numbers (n) AS (SELECT $1 UNION ALL SELECT n + 1 FROM numbers WHERE n < $2), \
    copies (n, copy) AS (SELECT n, printf('%032x', n) FROM numbers), original (original) AS (SELECT $3)";
const INSERTS: [&str; 3] = [
    "INSERT INTO game_events SELECT copy, sequence, event FROM copies CROSS JOIN original CROSS JOIN game_events \
     WHERE game_id = original",
    "INSERT INTO games (id, game_type, creator, rated, private, state, in_lobby, sequence, check_at, tournament_id, \
     end_time) SELECT copy, game_type, creator, rated, private, state, in_lobby, sequence, check_at, tournament_id, \
     end_time FROM copies CROSS JOIN original CROSS JOIN games WHERE id = original",
    // Twenty games for each of the players who have gone. Category 17 is a finished public game.
    "INSERT INTO game_players (player_id, game_id, category, opponent_id) SELECT printf('%032x', n / 20 * 2 + seat), \
     copy, 17, printf('%032x', n / 20 * 2 + 1 - seat) FROM copies, original, (SELECT 0 AS seat UNION SELECT 1)",
];

pub async fn measure(mut server: Deployment) {
    let mut rooms = server.rooms(1).await;
    start_all(&mut rooms).await;
    play_all(&mut rooms, &tic_tac_toe(), 0..9).await;
    rooms.remove(0).finish().await.unwrap();

    let mut copied = 0;
    for stored in [100_000, 1_000_000] {
        server.servers[0].terminate().await;
        let database = server.database().await;
        copy_first_game(&database, copied..stored).await;
        database.close().await;
        copied = stored;

        let start = Instant::now();
        server.servers[0].restart().await;
        let ready = start.elapsed();
        let cost = whole_games(server.rooms(AT_ONCE).await, &tic_tac_toe(), 8).await;
        let (rate, cpu, memory) = (cost.moves_per_second, cost.server, cost.memory);
        println!(
            "{stored} stored games: ready in {ready:.0?}, {rate:.0} moves/s, {cpu:.0} µs of CPU a move, {memory:.0} MB"
        );
    }
}

async fn copy_first_game(database: &Database, numbers: std::ops::Range<usize>) {
    let (original,): (String,) = database.fetch_optional(sql!("SELECT MIN(id) FROM games")).await.unwrap().unwrap();
    for first in numbers.step_by(STEP) {
        for insert in INSERTS {
            database.execute(sql!(COPIES, first, first + STEP - 1, &original).then(insert)).await.unwrap();
        }
    }
}
