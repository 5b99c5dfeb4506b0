//! A tournament's game always ends, and its tournament is told once.

use std::time::Duration;

use prost::Message as _;
use tonic::Request;
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::{Seat, TimeControl};
use turnhall_runtime::{ids, wire};
use turnhall_store::sql;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::presence::pass;
use super::rig::Replica;

on_both_back_ends!(
    a_game_that_is_called_off_before_it_exists_never_starts,
    absence_forfeits_and_never_aborts,
    with_nobody_there_both_forfeit_however_short_the_time
);

/// Ann moves first. Seats are held for 20 seconds, far less than the time for a first move.
fn arranged() -> ArrangedGame {
    let seconds = |seconds| Some(wire::duration(Duration::from_secs(seconds)));
    ArrangedGame {
        game_id: ids::new_id(),
        game_type: "gomoku".into(),
        seats: ["ann", "bob"].map(|player| Seat { player_id: player.into(), ..Default::default() }).into(),
        time_control: Some(TimeControl { initial: seconds(100), ..Default::default() }),
        rated: true,
        tournament_id: "cup".into(),
        first_move_timeout: seconds(600),
        ..Default::default()
    }
}

async fn start(replica: &Replica, games: &[ArrangedGame]) {
    replica.internal().start_games(Request::new(StartGamesRequest { games: games.into() })).await.unwrap();
}

/// The scores and `no_show` of each report that waits in the outbox, by game id.
async fn reports(replica: &Replica) -> Vec<(Vec<f64>, bool)> {
    let waiting = sql!("SELECT payload FROM game_outbox WHERE destination = 'tournament' ORDER BY id");
    let rows: Vec<(Vec<u8>,)> = replica.database.fetch(waiting).await.unwrap();
    rows.iter().map(|(payload,)| GameReport::decode(&**payload).unwrap()).map(|it| (it.scores, it.no_show)).collect()
}

async fn a_game_that_is_called_off_before_it_exists_never_starts(stores: Stores) {
    let [one, other] = Replica::linked(&stores).await;
    let games = [arranged(), arranged()];
    let impossible = ArrangedGame { game_type: "go".into(), ..arranged() };
    let call_offs = [(&impossible, None), (&games[0], Some(1)), (&games[1], None)]
        .map(|(game, forfeiting_seat)| CallOff { game: Some(game.clone()), forfeiting_seat });
    for replica in [&one, &other] {
        let request = CallOffGamesRequest { call_offs: call_offs.to_vec() };
        replica.internal().call_off_games(Request::new(request)).await.unwrap();
        start(replica, &games).await;
    }
    for (game, reason) in games.iter().zip(["no-show", "tournament-cancelled"]) {
        assert_eq!(other.game(&game.game_id).await.result.unwrap().reason, reason);
    }
    assert_eq!(reports(&one).await, [(vec![1.0, 0.0], true), (vec![], false)]);
}

async fn absence_forfeits_and_never_aborts(stores: Stores) {
    let [replica] = Replica::linked(&stores).await;
    let games = [arranged(), arranged(), arranged()];
    start(&replica, &games).await;
    // Nobody comes to the first game. Only Bob comes to the second, and goes again; in the third Ann moves, and goes.
    replica.play(&games[2].game_id, 1, "h8").await;
    drop(replica.watch_as(&games[1].game_id, "bob").await);
    let wait = async |seconds| {
        replica.flush_presence().await;
        replica.clock.advance(Duration::from_secs(seconds));
        replica.sweep().await;
    };
    for seconds in [0, 30, 300, 269] {
        wait(seconds).await;
    }
    assert_eq!(reports(&replica).await, []);
    replica.play(&games[2].game_id, 2, "h9").await;
    for seconds in [1, 19] {
        wait(seconds).await;
    }
    assert_eq!(reports(&replica).await, [(vec![], true), (vec![0.0, 1.0], true), (vec![0.0, 1.0], false)]);
    assert_eq!(replica.results().await.len(), 1);
}

async fn with_nobody_there_both_forfeit_however_short_the_time(stores: Stores) {
    let [replica] = Replica::linked(&stores).await;
    let games = [1, 2].map(|seconds| ArrangedGame {
        first_move_timeout: Some(wire::duration(Duration::from_secs(seconds))),
        ..arranged()
    });
    start(&replica, &games).await;
    pass(2, &games[0].game_id, &[&replica]).await;
    assert_eq!(reports(&replica).await, [(vec![], true), (vec![], true)]);
}

#[tokio::test]
async fn a_resignation_before_both_have_moved_is_a_forfeit_and_is_not_rated() {
    let stores = Stores::embedded();
    let [replica] = Replica::linked(&stores).await;
    let game = ArrangedGame { round: 3, ..arranged() };
    start(&replica, std::slice::from_ref(&game)).await;
    replica.play(&game.game_id, 1, "h8").await;
    assert_eq!(replica.resign(&game.game_id, "bob").await.unwrap().tournament_round, 3);
    assert_eq!((reports(&replica).await, replica.results().await), (vec![(vec![1.0, 0.0], true)], vec![]));
}
