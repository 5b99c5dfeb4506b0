use futures_util::future::join_all;
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{RatedResult, SeatedPlayer};
use turnhall_runtime::wire;
use turnhall_store::live::CHANGED_PLAYERS;
use turnhall_store::sql;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{DAY, replicas, result};

on_both_back_ends!(
    a_result_counts_once_however_it_is_repeated,
    only_the_finishing_order_counts_and_a_leaver_comes_last,
    a_result_that_reaches_two_replicas_at_once_counts_once,
    each_of_a_players_simultaneous_results_builds_on_the_one_before,
    k_falls_from_40_to_20_after_30_games_in_a_pool,
    arranged_games_against_provisional_players_add_a_hundred_points_a_day,
    a_streak_counts_wins_up_and_losses_down_and_a_draw_ends_it,
    a_seats_rating_comes_with_the_times_between_which_it_holds,
    the_engines_hear_of_each_player_whose_rating_changes,
);

async fn a_result_counts_once_however_it_is_repeated(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy", "di"]).await;
    let (first, second) = (result(1, ["ann", "bob"], 1.0), result(2, ["cy", "di"], 0.5));
    for delivery in [vec![], vec![first.clone(); 2], vec![first.clone()], vec![first, second]] {
        accounts.results.record(&delivery).await.unwrap();
    }
    for (player, standing) in [("ann", [1520, 1, 0, 0]), ("bob", [1480, 0, 1, 0]), ("cy", [1500, 0, 0, 1])] {
        assert_eq!(accounts.standing(player).await, standing);
    }
}

async fn only_the_finishing_order_counts_and_a_leaver_comes_last(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let (win, loss, draw) = (|it| [it, 1, 0, 0], |it| [it, 0, 1, 0], |it| [it, 0, 0, 1]);
    for (game, scores, leaver, standings) in [
        (1, vec![0.6, 0.4], None, vec![win(1520), loss(1480)]),
        (2, vec![1.0, 0.0, 0.0], None, vec![win(1520), loss(1490), loss(1490)]),
        (3, vec![1.0, 0.0, 0.0], Some(1), vec![win(1520), loss(1480), loss(1500)]),
        (4, vec![0.5, 0.0, 0.5], Some(1), vec![draw(1510), loss(1480), draw(1510)]),
        (5, vec![0.2, 0.9, 0.0, 0.3], None, vec![loss(1493), win(1520), loss(1480), loss(1507)]),
    ] {
        let player_ids: Vec<_> = (0..scores.len()).map(|seat| format!("game{game}seat{seat}")).collect();
        accounts.enrol(player_ids.iter().map(String::as_str)).await;
        let leaver_ids = Vec::from_iter(leaver.map(|seat: usize| player_ids[seat].clone()));
        let result = RatedResult { player_ids: player_ids.clone(), scores, leaver_ids, ..result(game, ["", ""], 0.0) };
        accounts.results.record(&[result]).await.unwrap();
        for (player, standing) in player_ids.iter().zip(standings) {
            assert_eq!(accounts.standing(player).await, standing, "{player}");
        }
    }
}

async fn a_result_that_reaches_two_replicas_at_once_counts_once(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    for game in 0..30 {
        let (winner, loser) = (format!("winner{game}"), format!("loser{game}"));
        one.enrol([&winner, &loser]).await;
        let delivery = [result(game, [&winner, &loser], 1.0)];
        tokio::try_join!(one.results.record(&delivery), other.results.record(&delivery)).unwrap();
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
        replicas[game % 2].results.record(&[won]).await.unwrap();
    };
    join_all((0..30).map(|index| record(index * 7 % 30))).await;

    let history =
        sql!("SELECT rating_before, rating_after FROM rating_changes WHERE player_id = 'max' ORDER BY number");
    let history: Vec<(f64, f64)> = replicas[0].database.fetch(history).await.unwrap();
    assert!(history.windows(2).all(|games| games[0].1 == games[1].0), "{history:?}");
    assert_eq!(replicas[0].standing("max").await, [history[29].1.round() as i32, 30, 0, 0]);
}

async fn k_falls_from_40_to_20_after_30_games_in_a_pool(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy", "di"]).await;
    let draws = (0..29).map(|game| result(game, ["ann", "bob"], 0.5)).chain([result(29, ["bob", "cy"], 0.5)]);
    accounts.results.record(&draws.collect::<Vec<_>>()).await.unwrap();
    accounts.results.record(&[result(30, ["ann", "bob"], 1.0)]).await.unwrap();
    assert_eq!([accounts.standing("ann").await, accounts.standing("bob").await], [[1520, 1, 0, 29], [1490, 0, 1, 30]]);

    assert_eq!(accounts.ratings.in_pool("bob", "gomoku").await.unwrap(), 1500);
    accounts
        .results
        .record(&[RatedResult { rating_pool: "gomoku".into(), ..result(31, ["ann", "bob"], 1.0) }])
        .await
        .unwrap();
    assert_eq!(accounts.ratings.in_pool("bob", "gomoku").await.unwrap(), 1480);
}

async fn a_streak_counts_wins_up_and_losses_down_and_a_draw_ends_it(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob"]).await;
    let games = [(1.0, 1, 1), (1.0, 2, 2), (0.0, -1, 2), (0.0, -2, 2), (0.5, 0, 2), (1.0, 1, 2)];
    for (game, (score, streak, best)) in games.into_iter().enumerate() {
        accounts.results.record(&[result(game, ["ann", "bob"], score)]).await.unwrap();
        let chess = accounts.ratings_of("ann").await.remove(0);
        assert_eq!((chess.streak, chess.best_streak), (streak, best));
    }
}

async fn arranged_games_against_provisional_players_add_a_hundred_points_a_day(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let guests: Vec<_> = (0..43).map(|number| format!("guest{number}")).collect();
    accounts.enrol(guests.iter().map(String::as_str).chain(["ann", "old", "older"])).await;
    let draws: Vec<_> = (100..130).map(|game| result(game, ["old", "older"], 0.5)).collect();
    accounts.results.record(&draws).await.unwrap();
    let arranged = |game: usize, opponent: &str, score, day: u32| RatedResult {
        self_arranged: true,
        end_time: Some(wire::timestamp(Moment(0) + DAY * day)),
        ..result(game, ["ann", opponent], score)
    };
    // In batches and singly, and each twice.
    let wins: Vec<_> = (0..40).map(|game| arranged(game, &guests[game], 1.0, 1)).collect();
    for batch in [&wins[..4], &wins[4..5], &wins[5..20], &wins[..]] {
        accounts.results.record(batch).await.unwrap();
    }
    assert_eq!(accounts.standing("ann").await, [1604, 6, 0, 0]);
    assert_eq!(accounts.ratings_of(&guests[39]).await, []);

    for (what, game, wins, losses) in [
        ("a quick match", RatedResult { self_arranged: false, ..arranged(50, &guests[40], 1.0, 1) }, 7, 0),
        ("an established opponent", arranged(51, "old", 1.0, 1), 8, 0),
        ("a loss", arranged(52, &guests[41], 0.0, 1), 8, 1),
        ("a win that the loss made room for", arranged(53, &guests[41], 1.0, 1), 9, 1),
        ("another", arranged(54, &guests[41], 1.0, 1), 10, 1),
        ("one too many", arranged(55, &guests[41], 1.0, 1), 10, 1),
        ("the next day", arranged(56, &guests[42], 1.0, 2), 11, 1),
    ] {
        accounts.results.record(&[game]).await.unwrap();
        assert_eq!(accounts.standing("ann").await[1..3], [wins, losses], "{what}");
    }
}

async fn a_seats_rating_comes_with_the_times_between_which_it_holds(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy"]).await;
    let at = |time| Some(wire::timestamp(Moment(time)));
    let win = |game, time| RatedResult { end_time: at(time), ..result(game, ["ann", "bob"], 1.0) };
    let other_pool = RatedResult { rating_pool: "gomoku".into(), ..win(3, 150) };
    accounts.results.record(&[win(2, 100), other_pool, win(4, 200), win(6, 200)]).await.unwrap();

    // A player, a time and a game; and the rating, `after` and `before`.
    let cases = [
        (("ann", 99, 9), (Some(1500), None, at(100))),
        (("ann", 100, 2), (Some(1500), None, at(100))),
        (("ann", 100, 3), (Some(1520), at(100), at(200))),
        (("ann", 160, 1), (Some(1520), at(100), at(200))),
        (("ann", 200, 5), (Some(1538), at(200), at(200))),
        (("ann", 201, 1), (Some(1553), at(200), None)),
        (("cy", 160, 1), (Some(1500), None, None)),
        (("nobody", 160, 1), (None, None, None)),
    ];
    let seats = cases.map(|((player, time, game), _)| SeatedPlayer {
        player_id: player.into(),
        game_id: format!("{game}"),
        rating_pool: "chess".into(),
        time: at(time),
    });
    let described = accounts.ratings.describe(&seats).await.unwrap();
    let described: Vec<_> = described.iter().map(|seat| (seat.rating, seat.after, seat.before)).collect();
    assert_eq!(described, cases.map(|(_, expected)| expected));
}

async fn the_engines_hear_of_each_player_whose_rating_changes(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy"]).await;
    let (sender, heard) = std::sync::mpsc::channel();
    let _subscription = accounts.bus.subscribe(CHANGED_PLAYERS.to_owned(), move |id| sender.send(id.to_vec()).unwrap());
    // The second game counts for nobody, and a repeat changes nothing.
    for _ in 0..2 {
        accounts.results.record(&[result(1, ["ann", "bob"], 1.0), result(2, ["cy", "nobody"], 1.0)]).await.unwrap();
    }
    let mut heard: Vec<_> = heard.try_iter().collect();
    heard.sort();
    assert_eq!(heard, [b"ann", b"bob"]);
}
