//! Runs with no fault but the load itself: too much of it, or a steady one for a long time. They need Linux's `/proc`.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod caller;
mod calls;
mod cores;
mod crowd;
mod flood;
mod gauges;
mod generator;
pub mod greed;
mod latencies;
mod lines;
pub mod neighbours;
pub mod overload;
pub mod soak;
mod tables;
mod trend;
mod visitors;

use std::net::SocketAddr;

use turnhall_sdk::{Client, v1};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Prints each finding as it is made, and remembers those that break their bound.
#[derive(Default)]
struct Findings(Vec<String>);

impl Findings {
    fn require(&mut self, holds: bool, finding: String) {
        println!("  {} {finding}", if holds { "ok    " } else { "FAILED" });
        self.0.extend((!holds).then_some(finding));
    }

    fn verdict(self) -> Result<(), String> {
        if self.0.is_empty() { Ok(()) } else { Err(self.0.join("\n")) }
    }
}

async fn guest(gateway: SocketAddr) -> turnhall_sdk::Result<Client> {
    let client = Client::connect(gateway).await?;
    client.sign_in_as_guest().await?;
    Ok(client)
}

/// Starts a game in which one player has both seats, and returns its id.
async fn practice_board(player: &Client, game_type: &str) -> turnhall_sdk::Result<String> {
    let seats = vec![v1::SeatRequest { player_id: "me".into(), ..Default::default() }; 2];
    let request = v1::CreateGameRequest { game_type: game_type.into(), seats, ..Default::default() };
    Ok(player.call(request).await?.game.unwrap_or_default().id)
}
