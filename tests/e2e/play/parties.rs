//! Games of three and four, and people with bots.

use futures_util::future::join_all;
use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, InProcess, pool, remaining, result, script, seat, soon};

#[tokio::test]
async fn a_player_who_resigns_is_skipped_and_the_others_play_on() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(4).await;
    for (count, steps, scores, why) in [
        (3, "a1, 1: resign, 1: e5 -> NOT_SEATED, 2: c1, 0: a2, 2: c2, 0: a3", &[1.0, 0.0, 0.0][..], "line"),
        (3, "a1, 0: resign, 1: b1, 2: c1, 1: b2, 1: resign", &[0.0, 0.0, 1.0], "resignation"),
        (4, "a1 b1 c1 d1, 2: leave, 0: e5, 1: b2, 3: d2, 0: a5, 1: b3", &[0.0, 1.0, 0.0, 0.0], "line"),
        (
            4,
            "1: resign, 0: offer draw, 1: accept -> NOT_SEATED, 2: accept, 3: accept",
            &[0.5, 0.0, 0.5, 0.5],
            "agreement",
        ),
    ] {
        let id = seat(&players[..count], json!({"gameType": format!("mnk-5x5-3-{count}p")})).await;
        let game = script(&players, &id, steps).await;
        assert_eq!((result(&game), game.rated), ((scores, why), false), "{steps}");
        assert_eq!(game.seats.iter().filter(|seat| seat.state() == SeatState::Out).count(), 1, "{steps}");
    }
}

#[tokio::test]
async fn a_player_whose_flag_falls_is_skipped_and_the_next_clock_starts() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    let players = [turnhall.guest().await, turnhall.guest().await, turnhall.guest().await];
    let id = seat(&players, json!({"gameType": "mnk-5x5-3-3p", "timeControl": {"initial": "60s"}})).await;
    script(&players, &id, "a1").await;
    turnhall.pass(60_000);
    let game = players[0].game(&id).await;
    assert_eq!((game.state(), game.turn, game.seats[1].state()), (GameState::Active, 2, SeatState::Out));
    turnhall.pass(1000);
    let game = script(&players, &id, "1: b1 -> NOT_SEATED, 2: c1, 0: a2, 2: c2, 0: a3").await;
    assert_eq!((result(&game), remaining(&game.clock)), ((&[1.0, 0.0, 0.0][..], "line"), vec![60_000, 0, 59_000]));
}

#[tokio::test]
async fn flags_fall_one_after_another_until_one_of_four_is_left() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(4).await;
    let id = seat(&players, json!({"gameType": "mnk-5x5-3-4p", "timeControl": {"perMove": "1s"}})).await;
    assert_eq!(result(&players[0].await_end(&id).await), (&[0.0, 0.0, 0.0, 1.0][..], "timeout"));
}

#[tokio::test]
async fn people_and_bots_share_a_board_and_the_bots_play_on_past_a_resignation() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(2).await;
    let seats = json!([{"bot": "easy"}, {"playerId": "me"}, {"bot": "medium"}, {}]);
    let room = players[0].open(json!({"gameType": "mnk-5x5-4-4p", "seats": seats})).await.unwrap();
    assert_eq!((room.state(), room.moves.len()), (GameState::Waiting, 0));
    script(&players, &room.id, "1: join, 0: undo -> UNDO_NOT_ALLOWED, 0: resign").await;

    let game = players[1].play_out(&room.id).await;
    let movers: Vec<_> = game.history.iter().map(|made| made.seat).collect();
    assert_eq!(movers, [0, 2, 3].into_iter().cycle().take(movers.len()).collect::<Vec<_>>());
    assert!(movers.len() >= 10 && result(&game).0[1] == 0.0, "{game:?}");
}

#[tokio::test]
async fn three_meet_in_a_rated_quick_match_and_the_one_who_left_comes_last() {
    let deployment = Deployment::start().await;
    let mut players = deployment.guests(3).await;
    let request = JoinQueueRequest { rated: true, ..pool("mnk-5x5-3-3p") };
    let games =
        join_all(players.iter().map(|player| soon("a match", player.client.quick_match(request.clone())))).await;
    let game = games[0].as_ref().unwrap();
    assert!(game.rated && games.iter().all(|other| other.as_ref().unwrap().id == game.id));

    players.sort_by_key(|player| game.seats.iter().position(|seat| seat.player_id == player.id));
    script(&players, &game.id, "a1 b1 c1, 1: resign, 0: a2, 2: c2, 0: a3").await;
    for (player, expected) in players.iter().zip([(1520, 1, 0), (1480, 0, 1), (1500, 0, 1)]) {
        let rating = player.first_rating().await;
        assert_eq!(((rating.rating, rating.wins, rating.losses), &*rating.rating_pool), (expected, "mnk-5x5-3-3p"));
    }
}

#[tokio::test]
async fn bots_fill_a_quick_match_of_four_and_it_is_played_to_its_end_unrated() {
    let deployment = Deployment::with_flags("--bot-think-time 100ms").await;
    let player = deployment.guest().await;
    let (bot_after, bot_level) = (Some(Default::default()), "easy".into());
    let request = JoinQueueRequest { rated: true, bot_after, bot_level, ..pool("mnk-4x4-3-4p") };
    let game = player.play_out(&soon("a match", player.client.quick_match(request)).await.unwrap().id).await;
    assert_eq!((game.rated, game.seats.iter().filter(|seat| seat.bot == "easy").count()), (false, 3));
}
