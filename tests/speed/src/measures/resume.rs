//! How long it takes to catch up with a long game: by resuming its stream, and by reading all of it.

use std::time::Instant;

use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::{Client, v1};
use turnhall_testkit::long_chess_game;

use crate::deployment::Deployment;
use crate::sample::median;

const MOVES: i32 = 4000;
const MISSED: [i32; 2] = [1, 100];
const ROUNDS: usize = 100;

pub async fn measure(server: Deployment) {
    let player = Client::connect(server.servers[0].url()).await.unwrap();
    player.sign_in_as_guest().await.unwrap();
    let read = v1::GetGameRequest { game_id: play_long_game(&player).await, ..Default::default() };

    // They take turns, so that a drift in the machine's speed falls on all.
    let (mut reads, mut resumes) = (Vec::new(), MISSED.map(|missed| (missed, Vec::new())));
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let game = player.call(read.clone()).await.unwrap().game.unwrap();
        reads.push(start.elapsed().as_secs_f64() * 1000.0);
        assert_eq!(game.moves.len(), MOVES as usize);
        for (missed, times) in &mut resumes {
            times.push(resume(&player, &game, *missed).await);
        }
    }
    let read = median(reads);
    println!("GetGame: p50 {read:.2} ms");
    for (missed, times) in resumes {
        let time = median(times);
        println!("resuming with {missed} missed: p50 {time:.2} ms, {:.2} of a GetGame", time / read);
    }
}

/// The milliseconds from opening the stream until it has brought each event that was missed.
async fn resume(player: &Client, game: &v1::Game, missed: i32) -> f64 {
    let (game_id, epoch, mut sequence) = (game.id.clone(), game.epoch.clone(), game.sequence - missed);
    let request = v1::WatchGameRequest { game_id, epoch, after_sequence: Some(sequence), ..Default::default() };
    let start = Instant::now();
    let mut watch = player.watch(request).await.unwrap();
    while sequence < game.sequence {
        match watch.message().await.unwrap().unwrap().update {
            Some(Update::Event(event)) => {
                sequence += 1;
                assert_eq!(event.sequence, sequence);
            }
            Some(Update::Game(_)) => panic!("a snapshot came instead of the events"),
            _ => {}
        }
    }
    start.elapsed().as_secs_f64() * 1000.0
}

/// Returns the game's id.
async fn play_long_game(player: &Client) -> String {
    let seats = vec![v1::SeatRequest { player_id: "me".into(), ..Default::default() }; 2];
    let board = v1::CreateGameRequest { game_type: "chess".into(), seats, ..Default::default() };
    let game_id = player.call(board).await.unwrap().game.unwrap().id;
    for (number, text) in (1..).zip(long_chess_game(MOVES as usize)) {
        player.play_move(&game_id, number, &text).await.unwrap();
    }
    game_id
}
