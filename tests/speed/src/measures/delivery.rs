//! How long a committed move takes to reach the opponent.
//!
//! A client cannot see the commit. It can see the event's time, which the engine takes before it, so this is a bound.

use std::time::{Duration, SystemTime};

use futures_util::future::join_all;
use tokio::time::{Instant, sleep};
use turnhall_sdk::Client;
use turnhall_sdk::v1::watch_game_response::Update;

const GAMES: usize = 10;
const THINKING: Duration = Duration::from_millis(200);

/// Plays games of its own for `time`, and gives the milliseconds from each move's stamp to its arrival, in order.
pub async fn stamp_to_opponent(server: &str, time: Duration) -> Vec<f64> {
    let end = Instant::now() + time;
    let mut waits =
        join_all((0..GAMES).map(|game| play(server, THINKING * game as u32 / GAMES as u32, end))).await.concat();
    waits.sort_by(f64::total_cmp);
    waits
}

async fn play(server: &str, delay: Duration, end: Instant) -> Vec<f64> {
    let player = Client::connect(server).await.unwrap();
    player.sign_in_as_guest().await.unwrap();
    let game_id = super::own_board(&player, "mnk-25x25-25").await;
    let mut watch = player.watch_game(&game_id).await.unwrap();
    sleep(delay).await;

    let cells = (1..=24).flat_map(|row| ('a'..='y').map(move |column| format!("{column}{row}")));
    let mut waits = Vec::new();
    for (number, text) in (1..).zip(cells).take_while(|_| Instant::now() < end) {
        let arrival = async {
            loop {
                if let Some(Update::Event(event)) = watch.message().await.unwrap().unwrap().update {
                    return SystemTime::try_from(event.time.unwrap()).unwrap().elapsed().unwrap_or_default();
                }
            }
        };
        let (reply, wait, ()) = tokio::join!(player.play_move(&game_id, number, &text), arrival, sleep(THINKING));
        reply.unwrap();
        waits.push(wait.as_secs_f64() * 1000.0);
    }
    waits
}
