use futures_util::future::join_all;
use turnhall_proto::internal::v1::RatedResult;
use turnhall_store::sql;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{replicas, result};

on_both_back_ends!(
    a_result_counts_once_however_it_is_repeated,
    a_result_that_reaches_two_replicas_at_once_counts_once,
    each_of_a_players_simultaneous_results_builds_on_the_one_before,
    k_falls_from_40_to_20_after_30_games_in_a_pool,
    a_streak_counts_wins_up_and_losses_down_and_a_draw_ends_it,
);

async fn a_result_counts_once_however_it_is_repeated(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy", "di"]).await;
    let (first, second) = (result(1, ["ann", "bob"], 1.0), result(2, ["cy", "di"], 0.5));
    for delivery in [vec![], vec![first.clone(); 2], vec![first.clone()], vec![first, second]] {
        accounts.record(&delivery).await.unwrap();
    }
    for (player, standing) in [("ann", [1520, 1, 0, 0]), ("bob", [1480, 0, 1, 0]), ("cy", [1500, 0, 0, 1])] {
        assert_eq!(accounts.standing(player).await, standing);
    }
}

async fn a_result_that_reaches_two_replicas_at_once_counts_once(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    for game in 0..30 {
        let (winner, loser) = (format!("winner{game}"), format!("loser{game}"));
        one.enrol([&winner, &loser]).await;
        let delivery = [result(game, [&winner, &loser], 1.0)];
        tokio::try_join!(one.record(&delivery), other.record(&delivery)).unwrap();
        assert_eq!([one.standing(&winner).await, one.standing(&loser).await], [[1520, 1, 0, 0], [1480, 0, 1, 0]]);
    }
}

async fn each_of_a_players_simultaneous_results_builds_on_the_one_before(stores: Stores) {
    let replicas = replicas(&stores).await;
    replicas[0].enrol(["ann", "bob", "max", "zoe"]).await;
    // In both seat orders, which would deadlock if rows were locked in seat order.
    let record = async |game: usize| {
        let opponent = ["ann", "bob", "zoe"][game % 3];
        let won = if game < 15 { result(game, ["max", opponent], 1.0) } else { result(game, [opponent, "max"], 0.0) };
        replicas[game % 2].record(&[won]).await.unwrap();
    };
    join_all((0..30).map(|turn| record(turn * 7 % 30))).await;

    let history =
        sql!("SELECT rating_before, rating_after FROM rating_changes WHERE player_id = 'max' ORDER BY number");
    let history: Vec<(f64, f64)> = replicas[0].parts.database.fetch(history).await.unwrap();
    assert!(history.windows(2).all(|games| games[0].1 == games[1].0), "{history:?}");
    assert_eq!(replicas[0].standing("max").await, [history[29].1.round() as i32, 30, 0, 0]);
}

async fn k_falls_from_40_to_20_after_30_games_in_a_pool(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy", "di"]).await;
    let draws = (0..29).map(|game| result(game, ["ann", "bob"], 0.5)).chain([result(29, ["bob", "cy"], 0.5)]);
    accounts.record(&draws.collect::<Vec<_>>()).await.unwrap();
    accounts.record(&[result(30, ["ann", "bob"], 1.0)]).await.unwrap();
    assert_eq!([accounts.standing("ann").await, accounts.standing("bob").await], [[1520, 1, 0, 29], [1490, 0, 1, 30]]);

    assert_eq!(accounts.rating_in("bob", "gomoku").await.unwrap(), 1500);
    accounts.record(&[RatedResult { rating_pool: "gomoku".into(), ..result(31, ["ann", "bob"], 1.0) }]).await.unwrap();
    assert_eq!(accounts.rating_in("bob", "gomoku").await.unwrap(), 1480);
}

async fn a_streak_counts_wins_up_and_losses_down_and_a_draw_ends_it(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob"]).await;
    let games = [(1.0, 1, 1), (1.0, 2, 2), (0.0, -1, 2), (0.0, -2, 2), (0.5, 0, 2), (1.0, 1, 2)];
    for (game, (score, streak, best)) in games.into_iter().enumerate() {
        accounts.record(&[result(game, ["ann", "bob"], score)]).await.unwrap();
        let chess = accounts.ratings_of("ann").await.unwrap().remove(0);
        assert_eq!((chess.streak, chess.best_streak), (streak, best));
    }
}
