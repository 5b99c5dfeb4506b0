//! What counts against a player's quota, what a full one refuses, and what gives it back.

use std::time::Duration;

use tonic::Status;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::import_games_request::File;
use turnhall_proto::v1::*;
use turnhall_runtime::Reason;
use turnhall_store::sql;
use turnhall_testkit::{Stores, from_player, on_both_back_ends, refusal};

use super::rig::{QUOTA, RETENTION, Replica};

on_both_back_ends!(
    a_full_quota_refuses_all_that_would_store_more_but_no_repeat_and_no_move_against_another,
    a_study_board_counts_until_it_is_deleted_and_anything_else_for_thirty_days,
    a_rematch_against_a_bot_is_charged_to_its_player_and_not_to_the_rooms_creator,
);

const KNIGHTS: [&str; 4] = ["Nf3", "Nf6", "Ng1", "Ng8"];

async fn used(replica: &Replica, player: &str) -> i64 {
    let sum = sql!("SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM storage_use WHERE player_id = $1", player);
    replica.database.fetch::<(i64,)>(sum).await.unwrap()[0].0
}

async fn import(replica: &Replica, text: &str, request_id: &str) -> Result<Vec<Game>, Status> {
    let (file, request_id) = (Some(File::Text(text.into())), request_id.into());
    let request = from_player("ann", ImportGamesRequest { file, request_id, ..Default::default() });
    Ok(replica.public().import_games(request).await?.into_inner().games)
}

async fn practice(replica: &Replica, request_id: &str) -> Result<String, Status> {
    let seats = vec![SeatRequest { player_id: "me".into(), ..Default::default() }; 2];
    let request =
        CreateGameRequest { game_type: "chess".into(), seats, request_id: request_id.into(), ..Default::default() };
    Ok(replica.public().create_game(from_player("ann", request)).await?.into_inner().game.unwrap().id)
}

async fn undo(replica: &Replica, id: &str) -> Result<(), Status> {
    replica.public().undo(from_player("ann", UndoRequest { game_id: id.into(), ..Default::default() })).await.map(drop)
}

/// Makes two events for each time.
async fn dither(replica: &Replica, id: &str, times: usize) {
    for _ in 0..times {
        replica.make_move(id, "ann", 1, "e4").await.unwrap();
        undo(replica, id).await.unwrap();
    }
}

async fn chat(replica: &Replica, player: &str, id: &str, request_id: &str) -> Result<(), Status> {
    let (game_id, request_id) = (id.into(), request_id.into());
    let request = SendChatMessageRequest { game_id, text: "hello".into(), request_id, ..Default::default() };
    replica.public().send_chat_message(from_player(player, request)).await.map(drop)
}

async fn delete(replica: &Replica, id: &str) {
    replica
        .public()
        .delete_game(from_player("ann", DeleteGameRequest { game_id: id.into(), ..Default::default() }))
        .await
        .unwrap();
}

async fn a_full_quota_refuses_all_that_would_store_more_but_no_repeat_and_no_move_against_another(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let (board, game) = (practice(&one, "board").await.unwrap(), one.start_timed(600, 0).await);
    dither(&one, &board, 14).await;
    chat(&one, "ann", &game, "chat").await.unwrap();
    let tags: String = (0..100).map(|number| format!("[Tag{number} \"{}\"]\n", "x".repeat(250))).collect();
    let file = format!("{tags}\n1. e4 1-0\n\n").repeat(40);
    let imported = import(&one, &file, "file").await.unwrap();
    assert!(imported.len() == 40 && used(&one, "ann").await > QUOTA as i64, "a file is taken whole");

    assert_eq!(refusal(import(&other, "e4", "another file").await), Reason::StorageFull);
    assert_eq!(refusal(practice(&other, "").await), Reason::StorageFull);
    let room = CreateGameRequest { game_type: "chess".into(), ..Default::default() };
    assert_eq!(refusal(other.public().create_game(from_player("ann", room)).await), Reason::StorageFull);
    assert_eq!(refusal(chat(&other, "ann", &game, "").await), Reason::StorageFull);
    for number in 1..=2 {
        other.make_move(&board, "ann", number, KNIGHTS[number as usize - 1]).await.unwrap();
    }
    assert_eq!(refusal(other.make_move(&board, "ann", 3, KNIGHTS[2]).await), Reason::StorageFull);
    assert_eq!(refusal(undo(&other, &board).await), Reason::StorageFull);

    assert_eq!(import(&other, &file, "file").await.unwrap(), imported);
    assert_eq!(practice(&other, "board").await.unwrap(), board);
    chat(&other, "ann", &game, "chat").await.unwrap();
    chat(&other, "bob", &game, "").await.unwrap();

    let before = used(&one, "ann").await;
    let cells = (0..40).map(|index| format!("{}{}", char::from(b'a' + index % 4 * 3), 1 + index / 4 + index / 16));
    other.play(&game, 1, &Vec::from_iter(cells).join(" ")).await;
    other.resign(&game, "ann").await.unwrap();
    assert_eq!(used(&one, "ann").await, before);
    let rematch = MakeOfferRequest { game_id: game, kind: "rematch".into(), ..Default::default() };
    assert_eq!(refusal(other.public().make_offer(from_player("ann", rematch)).await), Reason::StorageFull);

    for game in &imported[..5] {
        delete(&one, &game.id).await;
    }
    other.make_move(&board, "ann", 3, KNIGHTS[2]).await.unwrap();
}

async fn a_study_board_counts_until_it_is_deleted_and_anything_else_for_thirty_days(stores: Stores) {
    let [replica] = Replica::unlinked(&stores).await;
    let board = practice(&replica, "").await.unwrap();
    let empty = used(&replica, "ann").await;
    dither(&replica, &board, 33).await;
    assert_eq!(used(&replica, "ann").await, empty + 16_000);
    delete(&replica, &board).await;
    assert_eq!(used(&replica, "ann").await, 0);

    import(&replica, "[White \"Réti\"]\n1. e4 1-0\n\n1. d4 0-1", "").await.unwrap();
    let imports = used(&replica, "ann").await;
    let room = replica.open_room("chess").await;
    chat(&replica, "ann", &room, "").await.unwrap();
    replica.clock.advance(Duration::from_secs(28 * 24 * 60 * 60));
    replica.expire_storage_use().await;
    assert!(imports > 2000 && used(&replica, "ann").await > imports + 1400);
    replica.clock.advance(RETENTION);
    replica.expire_storage_use().await;
    assert_eq!(used(&replica, "ann").await, imports);
    replica.forget_old_games().await;
    assert_eq!(used(&replica, "ann").await, 0);
}

async fn a_rematch_against_a_bot_is_charged_to_its_player_and_not_to_the_rooms_creator(stores: Stores) {
    let [replica] = Replica::unlinked(&stores).await;
    let seats = vec![SeatRequest::default(), SeatRequest { bot: "easy".into(), ..Default::default() }];
    let room = from_player("ann", CreateGameRequest { game_type: "gomoku".into(), seats, ..Default::default() });
    let id = replica.public().create_game(room).await.unwrap().into_inner().game.unwrap().id;
    let join = from_player("bob", JoinGameRequest { game_id: id.clone(), ..Default::default() });
    replica.public().join_game(join).await.unwrap();
    replica.resign(&id, "bob").await.unwrap();
    let before = used(&replica, "ann").await;
    replica.offer(&id, "bob", "rematch").await;
    assert!(!replica.game(&id).await.rematch_game_id.is_empty());
    assert!(used(&replica, "ann").await == before && used(&replica, "bob").await > 1000);
}
