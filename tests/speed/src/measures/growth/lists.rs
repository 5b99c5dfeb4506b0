//! ListGames for a page of old games, past many newer ones that it leaves out.

use turnhall_sdk::{Client, v1};
use turnhall_store::sql;

use super::{fill, guest, median_millis, report};
use crate::deployment::Deployment;

const PAGE: i32 = 20;
const ROUNDS: usize = 200;
/// Finished and unrated. Their ids sort after any that the server makes.
const GAMES: &str = "INSERT INTO games (id, game_type, creator, rated, private, state, in_lobby, sequence, check_at, \
    tournament_id, end_time) SELECT 'f' || digits, 'tic-tac-toe', '', 0, 1, 'finished', 0, 1, 9223372036854775807, '', 0 \
    FROM numbers";
/// Category 19 is a finished private game.
const PLAYERS: &str = "INSERT INTO game_players (player_id, game_id, category, opponent_id) \
    SELECT $1, 'f' || digits, 19, $2 FROM numbers";

pub async fn measure(server: &Deployment, sizes: [usize; 2]) {
    let ((ann, ann_id), (bob, bob_id), (stranger, _)) = (guest(server).await, guest(server).await, guest(server).await);
    for _ in 0..PAGE {
        play_rated(&ann, &bob).await;
    }
    let any = || v1::ListGamesRequest { page_size: PAGE, ..Default::default() };
    let own = || v1::ListGamesRequest { player_id: ann_id.clone(), ..any() };
    let lists = [
        ("everyone's games", &stranger, any()),
        ("everyone's rated games", &stranger, v1::ListGamesRequest { rated: Some(true), ..any() }),
        ("by opponent alone", &stranger, v1::ListGamesRequest { opponent_id: bob_id.clone(), ..any() }),
        ("a stranger's view of a player", &stranger, own()),
        ("a player's rated games", &ann, v1::ListGamesRequest { rated: Some(true), ..own() }),
        ("a player's games with one opponent", &ann, v1::ListGamesRequest { opponent_id: bob_id, ..own() }),
    ];

    let (database, mut stored, mut times) = (server.database().await, 0, [[0.0; 2]; 6]);
    let inserts = [sql!(GAMES), sql!(PLAYERS, &ann_id, "rival"), sql!(PLAYERS, "rival", &ann_id)];
    for (index, size) in sizes.into_iter().enumerate() {
        fill(&database, stored..size, &inserts).await;
        stored = size;
        for ((_, client, request), times) in lists.iter().zip(&mut times) {
            let list = async || assert_eq!(client.call(request.clone()).await.unwrap().games.len(), PAGE as usize);
            times[index] = median_millis(ROUNDS, list).await;
        }
    }
    for ((name, ..), times) in lists.iter().zip(times) {
        report(&format!("ListGames, {name}"), "ms", sizes, "newer private games", times);
    }
}

async fn play_rated(host: &Client, other: &Client) {
    let room = v1::CreateGameRequest { game_type: "tic-tac-toe".into(), rated: true, ..Default::default() };
    let game_id = host.call(room).await.unwrap().game.unwrap().id;
    other.call(v1::JoinGameRequest { game_id: game_id.clone(), ..Default::default() }).await.unwrap();
    other.call(v1::ResignRequest { game_id, ..Default::default() }).await.unwrap();
}
