//! A bot that queues and plays random moves: `cargo run -p example-bot -- [ADDRESS [GAME_TYPE]]`
//!
//! The SDK repeats calls and resumes streams, so a restart of the server needs no code here.

use turnhall_sdk::v1::{GetGameRequest, JoinQueueRequest};
use turnhall_sdk::{Client, Result};

#[tokio::main]
async fn main() -> Result<()> {
    let argument = |index, default: &str| std::env::args().nth(index).unwrap_or(default.to_owned());
    let client = Client::connect(argument(1, "127.0.0.1:8080")).await?;
    let me = client.sign_in_as_guest().await?;
    println!("Signed in as {}", me.id);
    loop {
        let pool = JoinQueueRequest { game_type: argument(2, "tic-tac-toe"), ..Default::default() };
        let game = client.quick_match(pool).await?;
        play(&client, &me.id, &game.id).await?;
    }
}

async fn play(client: &Client, me: &str, game_id: &str) -> Result<()> {
    let mut updates = client.watch_game(game_id).await?;
    while updates.message().await?.is_some() {
        // An event does not list the legal moves, and a read does.
        let read = GetGameRequest { game_id: game_id.into(), include_legal_moves: true, ..Default::default() };
        let game = client.call(read).await?.game.unwrap_or_default();
        if let Some(result) = game.result {
            println!("Game {game_id} ended: {}", result.reason);
            break;
        }
        if let Some(choice) = fastrand::choice(game.legal_moves)
            && game.seats[game.turn as usize].player_id == me
        {
            match client.play_move(game_id, game.moves.len() as i32 + 1, &choice).await {
                // The opponent may have resigned meanwhile, which the next update shows.
                Err(error) if error.reason() != "GAME_OVER" => return Err(error),
                _ => {}
            }
        }
    }
    Ok(())
}
