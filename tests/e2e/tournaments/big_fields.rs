//! Sixty-four entrants play each format out, while the tournament service is killed under them.

use std::collections::HashSet;

use serde_json::json;
use turnhall_sdk::v1::TournamentState;

use super::Event;
use crate::harness::Deployment;

const ENTRANTS: usize = 64;

/// `kill -9` for every process that runs the service. Returns their indexes.
fn kill_service(deployment: &mut Deployment) -> Vec<usize> {
    let mut killed = Vec::new();
    for (index, process) in deployment.processes.iter_mut().enumerate() {
        if matches!(process.role, "" | "tournament") {
            process.kill();
            killed.push(index);
        }
    }
    killed
}

async fn run(format: &str, rounds: i32, games: usize) {
    let mut deployment = Deployment::start().await;
    let event = Event::started(&deployment, ENTRANTS, json!({"format": format})).await;
    let mut seen = Vec::new();
    for round in 1..=rounds {
        let boards = event.round(round).await;
        // Once with results on their way, and once as the next round is being paired.
        let (before, after) = boards.split_at(if round == 2 { boards.len() / 2 } else { boards.len() });
        event.favourites_win(before).await;
        if matches!(round, 2 | 4) {
            let killed = kill_service(&mut deployment);
            let restart = async {
                for index in killed {
                    deployment.processes[index].restart().await;
                }
            };
            tokio::join!(restart, event.favourites_win(after));
        }
        seen.extend(boards.into_iter().map(|board| (board.entrants, board.game_ids)));
    }

    let ended = event.end().await;
    assert_eq!((ended.state(), &*ended.end_reason, ended.round), (TournamentState::Finished, "completed", rounds));
    assert_eq!(ended.standings.iter().map(|it| &it.player_id).collect::<HashSet<_>>().len(), ENTRANTS);
    assert_eq!((event.seed(&ended.standings[0].player_id), ended.standings[0].points), (0, f64::from(rounds)));
    assert_eq!(ended.standings.iter().map(|it| it.points).sum::<f64>(), games as f64);

    let boards = event.all_boards().await;
    assert!(boards.iter().all(|board| board.result == "played" && board.game_ids.len() == 1));
    assert_eq!(boards.into_iter().map(|board| (board.entrants, board.game_ids)).collect::<Vec<_>>(), seen);
    assert_eq!(event.export("pgn").await.matches("[Event ").count(), games);
    let mut seats = 0;
    for player in &event.players {
        seats += player.games().await.len();
    }
    assert_eq!(seats, 2 * games, "the engine has a game that no board has");
}

#[tokio::test]
async fn a_knockout_runs_to_its_end() {
    run("knockout", 6, 63).await;
}

#[tokio::test]
async fn a_swiss_runs_to_its_end() {
    run("swiss", 6, 192).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn a_round_robin_runs_to_its_end() {
    run("round-robin", 63, 2016).await;
}
