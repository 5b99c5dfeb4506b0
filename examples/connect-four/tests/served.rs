//! What the game gets from the server without a line of its own.

use std::path::Path;

use turnhall_sdk::v1::*;
use turnhall_sdk::{Client, Duration};
use turnhall_testkit::{Server, eventually};

const GAME: &str = "connect-four";

async fn serve() -> Server {
    let mut server = Server::new(Path::new(env!("CARGO_BIN_EXE_connect-four")), "", "--bot-think-time 20ms");
    server.restart().await;
    server
}

async fn guest(server: &Server) -> (String, Client) {
    let client = Client::connect(server.address()).await.unwrap();
    (client.sign_in_as_guest().await.unwrap().id, client)
}

#[tokio::test]
async fn a_quick_match_has_clocks_and_is_rated() {
    let server = serve().await;
    let mut players = [guest(&server).await, guest(&server).await];
    let clock = TimeControl { initial: Some(Duration { seconds: 300, nanos: 0 }), ..Default::default() };
    let pool =
        JoinQueueRequest { game_type: GAME.into(), rated: true, time_control: Some(clock), ..Default::default() };
    let (game, _) = tokio::join!(players[0].1.quick_match(pool.clone()), players[1].1.quick_match(pool));
    let mut game = game.unwrap();
    players.sort_by_key(|(id, _)| *id != game.seats[0].player_id);

    for (move_number, column) in (1..).zip("12233434474".chars()) {
        let request = MakeMoveRequest { game_id: game.id, move_number, r#move: column.into(), ..Default::default() };
        game = players[game.turn as usize].1.call(request).await.unwrap().game.unwrap();
    }
    assert_eq!(game.position, "......./......./...r.../..rr.../.rry.../ryyy..y");
    assert_eq!((game.result.unwrap().scores, game.clock.unwrap().remaining.len()), (vec![1.0, 0.0], 2));
    let me = GetPlayerRequest { player_id: "me".into() };
    let rating = eventually("a rating", async || players[0].1.call(me.clone()).await.unwrap().player?.ratings.pop());
    let rating = rating.await;
    assert_eq!((&*rating.rating_pool, rating.rating), (GAME, 1520));
}

#[tokio::test]
async fn bots_play_a_round_robin_to_its_end() {
    let server = serve().await;
    let (_, organiser) = guest(&server).await;
    let request = CreateTournamentRequest {
        name: "Four bots".into(),
        game_type: GAME.into(),
        format: "round-robin".into(),
        round_break: Some(Duration::default()),
        ..Default::default()
    };
    let id = organiser.call(request).await.unwrap().tournament.unwrap().id;
    for level in ["easy", "novice", "medium", "hard"] {
        let entry = JoinTournamentRequest { tournament_id: id.clone(), bot: level.into(), ..Default::default() };
        organiser.call(entry).await.unwrap();
    }
    organiser.call(StartTournamentRequest { tournament_id: id.clone(), ..Default::default() }).await.unwrap();

    let read = GetTournamentRequest { tournament_id: id.clone(), ..Default::default() };
    let has_ended = |tournament: &Tournament| tournament.state() == TournamentState::Finished;
    let ended =
        eventually("the end", async || organiser.call(read.clone()).await.unwrap().tournament.filter(has_ended));
    assert_eq!(ended.await.standings.iter().map(|standing| standing.points).sum::<f64>(), 6.0);
    let games = organiser.call(ListGamesRequest { tournament_id: id, ..Default::default() }).await.unwrap().games;
    let reasons: Vec<_> = games.into_iter().map(|game| game.result.unwrap().reason).collect();
    assert!(reasons.len() == 6 && reasons.iter().all(|it| it == "line" || it == "board-full"), "{reasons:?}");
}
