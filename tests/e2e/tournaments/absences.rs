//! Whoever leaves, is thrown out or never comes, the round closes and the event ends.

use serde_json::{Value, json};
use turnhall_sdk::v1::*;

use super::{Event, standing};
use turnhall_testkit::ADMIN_KEY;

use crate::harness::{Deployment, Transport, reason, result, script, watch, with_fields};

/// Long enough for the server to know who has not come.
const NO_SHOW_TIME: &str = "6s";

async fn with_admin() -> Deployment {
    Deployment::with_flags(&format!("--admin-key {ADMIN_KEY}")).await
}

async fn as_admin(deployment: &Deployment, name: &str, request: Value) {
    deployment.wire(Transport::Grpc).with_token(ADMIN_KEY.to_owned()).call(name, request).await.unwrap();
}

fn has(board: &Board, player_id: &str) -> bool {
    board.entrants.iter().any(|entrant| entrant.player_id == player_id)
}

#[tokio::test]
async fn a_withdrawal_during_a_game_is_a_forfeit_and_the_last_pairing() {
    let deployment = Deployment::shared().await;
    let event = Event::started(&deployment, 4, json!({"format": "swiss", "rounds": 2})).await;
    let boards = event.round(1).await;
    let (leaver, game_id) = (event.seated(&boards[0])[1], &boards[0].game_ids[0]);
    script(&event.players, game_id, "b2 a1").await;
    event.withdraw(leaver, "").await.unwrap();
    assert_eq!(result(&leaver.await_end(game_id).await), (&[1.0, 0.0][..], "abandonment"));
    assert_eq!(reason(event.join(leaver).await), "ENTRIES_CLOSED");
    event.favourites_win(&boards[1..]).await;

    event.favourites_win(&event.round(2).await).await;
    let ended = event.end().await;
    assert!(!ended.boards.iter().any(|board| has(board, &leaver.id)));
    assert_eq!((&*standing(&ended, leaver).withdrawal, ended.standings.len()), ("withdrew", 4));
}

#[tokio::test]
async fn one_who_is_removed_between_their_rounds_forfeits_the_rest_without_a_game() {
    let deployment = Deployment::shared().await;
    let event = Event::started(&deployment, 4, json!({"format": "round-robin", "roundBreak": "0.2s"})).await;
    let (boards, leaver) = (event.round(1).await, &event.players[0]);
    event.favourites_win(&boards[..1]).await;
    let between = event.until("their result", |it| standing(it, leaver).points == 1.0).await;
    event.withdraw(&event.organiser, &standing(&between, leaver).entrant_id).await.unwrap();
    event.favourites_win(&boards[1..]).await;
    for round in 2..=3 {
        event.favourites_win(&event.round(round).await).await;
    }
    assert_eq!(standing(&event.end().await, leaver).withdrawal, "removed");
    let boards = event.all_boards().await;
    let theirs = boards.iter().filter(|board| has(board, &leaver.id)).map(|it| (&*it.result, it.game_ids.len()));
    assert_eq!(theirs.collect::<Vec<_>>(), [("played", 1), ("forfeit", 0), ("forfeit", 0)]);
}

#[tokio::test]
async fn banned_and_deleted_entrants_forfeit_and_their_open_tournaments_are_cancelled() {
    let deployment = with_admin().await;
    let event = Event::started(&deployment, 4, json!({"format": "swiss", "rounds": 2})).await;
    let boards = event.round(1).await;
    let [banned, deleted] = [0, 1].map(|board| event.seated(&boards[board])[board]);
    let orphan = Event { organiser: event.organiser.clone(), ..Event::open(banned, json!({})).await };
    as_admin(&deployment, "BanPlayer", json!({"playerId": banned.id})).await;
    deleted.call::<DeletePlayerRequest>(json!({"playerId": "me"})).await.unwrap();
    let is_out =
        |it: &Tournament| [banned, deleted].iter().all(|player| standing(it, player).withdrawal == "account-closed");
    event.until("both to be withdrawn", is_out).await;
    assert_eq!(orphan.end().await.end_reason, "organiser-removed");

    // The engine may be told first, and the next round paired with them. Then that is forfeited too.
    let mut last = event.round(2).await;
    last.retain(|board| !has(board, &banned.id) && !has(board, &deleted.id));
    event.favourites_win(&last).await;
    let ended = event.end().await;
    assert_eq!((ended.state(), ended.standings.len()), (TournamentState::Finished, 4));
    let first: Vec<_> = event.all_boards().await.into_iter().take(2).map(|it| (it.result, it.scores)).collect();
    assert_eq!(first, [("forfeit".into(), vec![0.0, 1.0]), ("forfeit".into(), vec![1.0, 0.0])]);
}

#[tokio::test]
async fn an_aborted_game_is_replayed_once_and_then_lost_by_both() {
    let deployment = with_admin().await;
    let event = Event::started(&deployment, 2, json!({"format": "round-robin"})).await;
    for number in 1..=2 {
        let game = event.organiser.game(&event.game(number).await).await;
        assert_eq!(game.seats[0].player_id, event.players[0].id);
        as_admin(&deployment, "AbortGame", json!({"gameId": game.id})).await;
    }
    let board = event.end().await.boards.remove(0);
    assert_eq!((&*board.result, board.scores, board.game_ids.len()), ("double-forfeit", vec![0.0, 0.0], 2));
}

#[tokio::test]
async fn a_no_show_loses_to_one_who_came_and_no_rating_changes() {
    let deployment = Deployment::shared().await;
    let settings = json!({"format": "round-robin", "doubleRoundRobin": true, "rated": true});
    let settings = with_fields(settings, json!({"firstMoveTimeout": NO_SHOW_TIME}));
    let event = Event::started(&deployment, 2, settings).await;
    let (game_id, came) = (event.game(1).await, &event.players[1]);
    let _there = watch(&came.client, &game_id).await;
    assert_eq!(result(&came.await_end(&game_id).await), (&[0.0, 1.0][..], "no-show"));

    // Ratings are applied in order, so the first game would have counted by the time that this one has.
    event.favourites_win(&event.round(2).await).await;
    let rating = came.first_rating().await;
    assert_eq!((rating.games, rating.losses), (1, 1));
    assert_eq!(event.all_boards().await[0].result, "forfeit");
}

#[tokio::test]
async fn with_both_absent_in_a_semi_final_or_the_final_the_event_ends_and_lists_everyone_once() {
    let deployment = Deployment::shared().await;
    // Of each semi-final, whether anyone comes. Nobody comes to a final.
    let run = async |semi_finals: [bool; 2]| {
        let event = Event::started(&deployment, 4, json!({"firstMoveTimeout": NO_SHOW_TIME})).await;
        if semi_finals.contains(&true) {
            let boards = event.round(1).await.into_iter().zip(semi_finals);
            event.favourites_win(&boards.filter(|(_, played)| *played).map(|(it, _)| it).collect::<Vec<_>>()).await;
        }
        let ended = event.end().await;
        let mut listed: Vec<_> = ended.standings.iter().map(|it| event.seed(&it.player_id)).collect();
        listed.sort_unstable();
        assert_eq!((ended.state(), listed), (TournamentState::Finished, vec![0, 1, 2, 3]));
        event.all_boards().await.into_iter().map(|board| board.result).collect::<Vec<_>>()
    };
    let (one_semi_final, the_final, all) = tokio::join!(run([false, true]), run([true, true]), run([false, false]));
    assert_eq!(one_semi_final, ["double-forfeit", "played", "bye"]);
    assert_eq!(the_final, ["played", "played", "double-forfeit"]);
    assert_eq!(all, ["double-forfeit", "double-forfeit"]);
}
