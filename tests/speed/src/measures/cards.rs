//! What secrets add to a move. Each of four players follows their game over gRPC, and plays 16 moves.

use futures_util::future::join_all;
use turnhall_domain::hearts::{Hearts, View};
use turnhall_domain::rules::{GeneralRules, Random};
use turnhall_sdk::{Client, Watch, v1};

use crate::deployment::Deployment;
use crate::sample::{AT_ONCE, median};
use crate::usage::Usage;

const GRID: &str = "mnk-9x9-9-4p";
const SEATS: usize = 4;
const MOVES: usize = 64;
const ROUNDS: usize = 5;

pub async fn measure(server: Deployment) {
    let guest = async |_| {
        let client = Client::connect(server.servers[0].url()).await.unwrap();
        client.sign_in_as_guest().await.unwrap();
        client
    };
    let mut tables = Vec::new();
    for _ in 0..AT_ONCE {
        tables.push(join_all((0..SEATS).map(guest)).await);
    }
    // They take turns, so that a drift in the machine's speed falls on both.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push([cost(&tables, GRID).await, cost(&tables, "hearts").await]);
    }
    let [grid, hearts] = [0, 1].map(|game| median(rounds.iter().map(|round| round[game])));
    let ratio = median(rounds.iter().map(|[grid, hearts]| hearts / grid));
    println!("{GRID}: {grid:.0} µs of CPU a move; hearts: {hearts:.0} µs, which is {ratio:.2} times as much");
}

async fn cost(tables: &[Vec<Client>], game_type: &str) -> f64 {
    let seats = join_all(tables.iter().map(|players| start(players, game_type))).await;
    let before = Usage::now();
    join_all(seats.into_iter().flatten().map(|(player, seat, games)| play(player, seat, games))).await;
    before.spent_on_each((tables.len() * MOVES) as u64).0
}

async fn start<'a>(players: &'a [Client], game_type: &str) -> Vec<(&'a Client, i32, Watch<v1::Game>)> {
    let room = v1::CreateGameRequest { game_type: game_type.into(), ..Default::default() };
    let (game_id, mut seats) = (players[0].call(room).await.unwrap().game.unwrap().id, Vec::new());
    for (seat, player) in (0..).zip(players) {
        player.call(v1::JoinGameRequest { game_id: game_id.clone(), ..Default::default() }).await.unwrap();
        let games = player.follow_game(v1::WatchGameRequest { game_id: game_id.clone(), ..Default::default() }).await;
        seats.push((player, seat, games.unwrap()));
    }
    seats
}

async fn play(player: &Client, seat: i32, mut games: Watch<v1::Game>) {
    let mut awaited = 0;
    while let Some(game) = games.message().await.unwrap().filter(|game| game.moves.len() < MOVES) {
        if game.movers.contains(&seat) && game.sequence >= awaited {
            let text =
                if game.game_type == GRID { next_cell(game.moves.len()) } else { any_card(&game, seat as usize) };
            awaited = player.play_move(&game.id, game.moves.len() as i32 + 1, &text).await.unwrap();
        }
    }
}

fn next_cell(filled: usize) -> String {
    format!("{}{}", char::from(b'a' + (filled % 9) as u8), filled / 9 + 1)
}

/// From the rules, since asking the server for legal moves would cost the grid more.
fn any_card(game: &v1::Game, seat: usize) -> String {
    let view: View = serde_json::from_str(&game.position).unwrap();
    let deal = Hearts.sample(&view, seat, &mut Random::seeded(0)).unwrap();
    Hearts.legal_moves(&deal, seat)[0].to_string()
}
