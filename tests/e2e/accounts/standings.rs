//! Statistics, rating history and leaderboards.

use futures_util::future::join_all;
use serde_json::json;

use super::site::{Site, fields, rows, take_turns, text};
use crate::harness::{eventually, until};

#[tokio::test]
async fn statistics_and_history_are_kept_for_each_pool_and_leave_out_unrated_games() {
    let site = Site::shared().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let mut history = Vec::new();
    for (score, wins_losses_draws_and_streaks) in [
        (1.0, [1, 0, 0, 1, 1]),
        (1.0, [2, 0, 0, 2, 2]),
        (0.5, [2, 0, 1, 0, 2]),
        (0.0, [2, 1, 1, -1, 2]),
        (0.0, [2, 2, 1, -2, 2]),
        (1.0, [3, 2, 1, 1, 2]),
    ] {
        let id = ada.play(&bob, "e4 e5").await;
        if score == 0.5 {
            for player in [&ada, &bob] {
                player.ok("MakeOffer", json!({"gameId": id, "kind": "draw"})).await;
            }
        } else {
            (if score == 1.0 { &bob } else { &ada }).ok("Resign", json!({"gameId": id})).await;
        }
        let rating = ada.rating_after(history.len() + 1).await;
        assert_eq!(fields(&rating, "wins losses draws streak bestStreak"), json!(wins_losses_draws_and_streaks));
        let before = history.first().map_or(json!(1500), |last: &serde_json::Value| last[3].clone());
        history.insert(0, json!([id, score, before, rating["rating"], ada.game(&id).await["endTime"]]));
    }

    for (settings, moves) in
        [(json!({"gameType": "chess"}), "e4 e5"), (json!({"gameType": "gomoku", "rated": true}), "h8 h9")]
    {
        let id = ada.invite_to(&bob, settings).await;
        bob.ok("JoinGame", json!({"gameId": id})).await;
        take_turns([&ada, &bob], &id, moves).await;
        ada.ok("Resign", json!({"gameId": id})).await;
    }
    let changes = async |pool: &str| {
        let request = json!({"playerId": ada.id, "ratingPool": pool, "pageSize": 4});
        site.nobody.pages("ListRatingChanges", request, "ratingChanges").await
    };
    until("the last result", async || changes("gomoku").await.len() == 1).await;
    assert_eq!(rows(&changes("chess").await, "gameId score ratingBefore ratingAfter endTime"), json!(history));
    assert_eq!(changes("").await, [changes("gomoku").await, changes("chess").await].concat());
    let ratings = bob.player(&ada.id).await["ratings"].take();
    assert_eq!(
        rows(ratings.as_array().unwrap(), "ratingPool games streak"),
        json!([["chess", 6, 1], ["gomoku", 1, -1]])
    );
}

#[tokio::test]
async fn a_leaderboard_pages_through_ties_and_gives_the_callers_rank() {
    let site = Site::start().await;
    let players = site.guests(8).await;
    for pair in players.chunks(2) {
        pair[0].beat(&pair[1]).await;
    }
    join_all(players.iter().map(|player| player.rating_after(1))).await;
    players[0].beat(&players[2]).await;
    players[0].rating_after(2).await;

    let board = async |size: usize| {
        site.nobody.pages("GetLeaderboard", json!({"ratingPool": "chess", "pageSize": size}), "entries").await
    };
    let whole = board(100).await;
    let ranks = json!([[1, 1540], [2, 1520], [2, 1520], [4, 1500], [5, 1480], [5, 1480], [5, 1480], [5, 1480]]);
    assert_eq!(rows(&whole, "rank rating"), ranks);
    for size in 1..=3 {
        assert_eq!(board(size).await, whole);
    }

    let top = json!({"ratingPool": "chess", "pageSize": 1});
    for player in players.iter().chain([&site.guest().await, &site.nobody]) {
        let page = player.ok("GetLeaderboard", top.clone()).await;
        assert_eq!(page.get("myEntry"), whole.iter().find(|entry| entry["playerId"] == player.id));
        assert_eq!(page["totalPlayers"], 8);
    }
    let unplayed = players[0].ok("GetLeaderboard", json!({"ratingPool": "gomoku"})).await;
    assert_eq!(fields(&unplayed, "entries myEntry totalPlayers"), json!([[], null, 0]));
    let bad_token = json!({"ratingPool": "chess", "pageToken": "bm9wZQ"});
    assert_eq!(site.nobody.outcome("GetLeaderboard", bad_token).await, "INVALID_FIELD");
}

#[tokio::test]
async fn ratings_are_right_when_many_games_of_one_player_end_at_once_and_the_thirtieth_ends_the_provisional_mark() {
    let site = Site::start().await;
    let (ada, rivals) = (site.guest().await, site.guests(30).await);
    let mut games = Vec::new();
    for rival in &rivals {
        games.push(ada.play(rival, "e4 e5").await);
    }
    // Five wins stay under the daily limit in any order.
    let is_won = |index: usize| index.is_multiple_of(6);
    let end = async |index: usize| {
        let loser = if is_won(index) { &rivals[index] } else { &ada };
        loser.ok("Resign", json!({"gameId": games[index]})).await
    };
    let marks = async || {
        let entry = ada.ok("GetLeaderboard", json!({"ratingPool": "chess"})).await["myEntry"].take();
        [entry["provisional"].clone(), ada.player("me").await["ratings"][0]["provisional"].take()]
    };
    join_all((0..29).map(&end)).await;
    ada.rating_after(29).await;
    assert_eq!(marks().await, [true, true]);
    end(29).await;
    let last = ada.rating_after(30).await;
    assert_eq!(marks().await, [false, false]);

    // Whatever the order, each game must have met the rating that the one before it left.
    let mut rating: f64 = 1500.0;
    let history = ada.pages("ListRatingChanges", json!({"playerId": "me"}), "ratingChanges").await;
    for change in history.iter().rev() {
        let index = games.iter().position(|id| change["gameId"] == *id).unwrap();
        let score = f64::from(is_won(index));
        let gain = 40.0 * (score - 1.0 / (1.0 + 10_f64.powf((1500.0 - rating) / 400.0)));
        let [before, after, rivals_after] = [rating, rating + gain, 1500.0 - gain].map(|exact| exact.round() as i64);
        assert_eq!(fields(change, "ratingBefore ratingAfter"), json!([before, after]));
        assert_eq!(rivals[index].rating_after(1).await["rating"], rivals_after);
        rating += gain;
    }
    assert_eq!(fields(&last, "rating wins losses"), json!([rating.round() as i64, 5, 25]));

    let board = site.nobody.pages("GetLeaderboard", json!({"ratingPool": "chess", "pageSize": 7}), "entries").await;
    assert_eq!((history.len(), board.len()), (30, 31));
    for entry in &board {
        let better = board.iter().filter(|other| other["rating"].as_i64() > entry["rating"].as_i64());
        assert_eq!(entry["rank"], 1 + better.count());
    }
}

#[tokio::test]
async fn beating_forty_new_guests_in_ones_own_rooms_leaves_a_rating_low_and_provisional() {
    let site = Site::shared().await;
    let (farmer, friend) = (site.guest().await, site.guest().await);
    for (number, guest) in site.guests(40).await.iter().enumerate() {
        let id = farmer.play(guest, if number % 4 == 0 { "e4" } else { "e4 e5 Nf3 Nc6" }).await;
        guest.ok("Resign", json!({"gameId": id})).await;
    }
    farmer.rating_after(6).await;
    // A loss always counts.
    friend.beat(&farmer).await;
    assert_eq!(friend.rating_after(1).await["rating"], 1526);
    assert_eq!(fields(&farmer.player("me").await["ratings"][0], "provisional losses"), json!([true, 1]));
    assert!(farmer.player("me").await["ratings"][0]["rating"].as_i64() < Some(1650));
}

#[tokio::test]
async fn quick_matches_against_new_guests_have_no_daily_limit() {
    let site = Site::start().await;
    let (ada, rivals) = (site.guest().await, site.guests(7).await);
    let (queue, mut games) = (json!({"gameType": "chess", "rated": true}), Vec::new());
    for rival in &rivals {
        rival.ok("JoinQueue", queue.clone()).await;
        let ticket = json!({"ticketId": ada.ok("JoinQueue", queue.clone()).await["ticket"]["id"]});
        let game_id = async || text(&ada.ok("GetTicket", ticket.clone()).await["ticket"]["gameId"]);
        let id = eventually("a match", async || Some(game_id().await).filter(|id| !id.is_empty())).await;
        let is_white = ada.game(&id).await["seats"][0]["playerId"] == ada.id;
        take_turns(if is_white { [&ada, rival] } else { [rival, &ada] }, &id, "e4 e5").await;
        games.push(id);
    }
    for (rival, id) in rivals.iter().zip(games) {
        rival.ok("Resign", json!({"gameId": id})).await;
    }
    assert_eq!(ada.rating_after(7).await["rating"], 1618);
}

#[tokio::test]
async fn a_game_in_which_a_seat_never_moved_changes_no_rating() {
    let site = Site::shared().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    for moves in ["", "e4"] {
        bob.ok("Resign", json!({"gameId": ada.play(&bob, moves).await})).await;
    }
    let played = bob.beat(&ada).await;
    let changes = async || ada.pages("ListRatingChanges", json!({"playerId": "me"}), "ratingChanges").await;
    until("a result", async || !changes().await.is_empty()).await;
    assert_eq!(rows(&changes().await, "gameId"), json!([[played]]));
}
