//! Versions: which games get which, and what an operator can do about it.

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use turnhall::Server;
use turnhall_sdk::v1::*;

use super::{Studio, count, counting};
use crate::harness::{reason, result};

#[tokio::test]
async fn a_game_keeps_its_version_and_new_games_get_the_active_one() {
    let mut studio = Studio::open("").await;
    let player = studio.deployment.guest().await;
    assert_eq!(studio.publish(&counting(1, ""), "<p>one").await.unwrap(), 1);
    let first = player.play(player.practice("counting", "").await, &"up ".repeat(35)).await;
    assert_eq!(studio.publish(&counting(10, ""), "").await.unwrap(), 2);
    let second = player.play(player.practice("counting", "").await, "up").await;

    studio.deployment.restart().await;
    let [first, second] = [player.play(first, "up").await, player.play(second, "up").await];
    assert_eq!([&first, &second].map(|game| (game.rules_version, count(game))), [(1, 36), (2, 20)]);
    let counts = player.log(&first.id).await.into_iter().map(|event| event.position);
    assert!(counts.eq((0..=36).map(|count| json!({"count": count, "turn": count % 2}).to_string())));
    for (name, version, board) in [("counting-3p", 1, "<p>one"), ("counting", 0, "")] {
        let read = player.call::<GetGameTypeRequest>(json!({"gameType": name, "rulesVersion": version})).await.unwrap();
        let shown = read.game_type.unwrap();
        assert_eq!((&*shown.name, shown.has_board, &*read.board), (name, version == 1, board));
        assert!(shown.free_form_moves);
    }

    player.script(&first.id, "0: resign, 0: offer rematch").await;
    assert_eq!(player.game(&player.game(&first.id).await.rematch_game_id).await.rules_version, 2);
    assert_eq!(studio.activate(1).await.unwrap(), 1);
    assert_eq!(player.practice("counting", "").await.rules_version, 1);
    assert_eq!(studio.publish(&counting(10, "").replace('\n', "\r\n"), "").await.unwrap(), 2);

    let page = async |token: &str| {
        studio.admin.call::<ListGameTypeVersionsRequest>(json!({"pageSize": 1, "pageToken": token})).await.unwrap()
    };
    let newest = page("").await;
    let oldest = page(&newest.next_page_token).await;
    let listed = [&newest, &oldest].map(|page| (page.versions[0].rules_version, page.versions[0].active));
    assert_eq!((listed, &*oldest.next_page_token), ([(2, true), (1, false)], ""));
}

#[tokio::test]
async fn a_retired_game_type_takes_no_new_games_and_harms_none() {
    let mut studio = Studio::open("").await;
    let player = studio.deployment.guest().await;
    studio.publish(&counting(50, ""), "").await.unwrap();
    let game = player.play(player.practice("counting", "").await, "up").await;
    studio.retire().await.unwrap();
    studio.deployment.restart().await;

    assert!(player.open(json!({"gameType": "counting-3p"})).await.unwrap_err().message().contains("retired"));
    assert_eq!(reason(player.join("counting").await), "UNKNOWN_GAME_TYPE");
    assert_eq!(result(&player.play(game.clone(), "up").await), (&[1.0, 0.0][..], "hundred"));
    player.script(&game.id, "0: offer rematch -> OFFER_NOT_ALLOWED").await;
    let listed = player.call::<ListGamesRequest>(json!({"gameType": "counting", "playerId": "me"})).await.unwrap();
    assert_eq!(count(&listed.games[0]), 100);
    assert!(player.export(&game.id).await.contains(r#""move":"up""#));

    studio.activate(0).await.unwrap();
    assert_eq!(count(&player.practice("counting", "").await), 0);
}

#[tokio::test]
async fn what_cannot_be_published_is_refused_and_leaves_nothing() {
    let studio = Studio::open("").await;
    for (source, words) in [
        (counting(1, "setup: () => Math.random()"), "rules.js:6: in `setup`"),
        // The whole message, with its moves, is too long for gRPC's headers.
        (counting(1, "legalMoves: () => ['é'.repeat(2000)]"), "éé…"),
        (counting(1, "name: 'nim'"), "is taken"),
        (counting(1, "name: 'mnk-3x3-3'"), "is taken"),
        (counting(1, "\0"), "zero byte"),
        (" ".repeat(2_000_001), "2 MB"),
    ] {
        let error = studio.publish(&source, "").await.unwrap_err();
        assert!(error.reason() == "INVALID_SCRIPT" && error.message().contains(words), "{error:?}");
    }
    assert!(studio.admin.call::<ListGameTypeVersionsRequest>(json!({})).await.unwrap().versions.is_empty());
    assert_eq!([reason(studio.retire().await), reason(studio.activate(1).await)], ["UNKNOWN_GAME_TYPE"; 2]);

    // The largest that is allowed goes through every hop.
    studio.publish(&counting(1, &format!("// {}", "x".repeat(1_999_000))), &"y".repeat(1_000_000)).await.unwrap();
    assert_eq!(reason(studio.activate(2).await), "UNKNOWN_GAME_TYPE");
    for name in ["counting", "chess", "\0"] {
        let read = studio.admin.call::<GetGameTypeRequest>(json!({"gameType": name, "rulesVersion": 9})).await;
        assert_eq!(reason(read), "UNKNOWN_GAME_TYPE");
    }
}

#[tokio::test]
async fn a_repeated_request_undoes_nothing_that_came_after_it() {
    let studio = Studio::open("").await;
    let admin = &studio.admin;
    let (publish, change) =
        (json!({"source": counting(1, ""), "requestId": "a"}), json!({"name": "counting", "requestId": "a"}));
    let activate = json!({"name": "counting", "rulesVersion": 1, "requestId": "a"});
    for _ in 0..2 {
        admin.call::<PublishGameTypeRequest>(publish.clone()).await.unwrap();
        admin.call::<ActivateGameTypeRequest>(activate.clone()).await.unwrap();
        admin.call::<RetireGameTypeRequest>(change.clone()).await.unwrap();
        admin.call::<PublishGameTypeRequest>(json!({"source": counting(2, ""), "requestId": "b"})).await.unwrap();
        let newest = admin.call::<ListGameTypeVersionsRequest>(json!({})).await.unwrap().versions.remove(0);
        assert_eq!((newest.rules_version, newest.active, newest.retired), (2, true, false));
    }
}

#[tokio::test]
async fn a_folder_is_published_at_the_start_when_it_has_changed() {
    let folder = TempDir::new().unwrap();
    let save = |name, step| fs::write(folder.path().join(name), counting(step, "")).unwrap();
    save("counting.js", 1);
    let mut studio = Studio::open(&format!("--games {}", folder.path().display())).await;
    let player = studio.deployment.guest().await;
    assert_eq!(player.practice("counting", "").await.rules_version, 1);

    studio.publish(&counting(2, ""), "").await.unwrap();
    studio.deployment.restart().await;
    assert_eq!(player.practice("counting", "").await.rules_version, 2);
    save("counting.js", 3);
    studio.deployment.restart().await;
    assert_eq!(player.practice("counting", "").await.rules_version, 3);

    let refusal = async || {
        let data = TempDir::new().unwrap();
        let builder = Server::builder().setting("listen", "127.0.0.1:0").data_dir(&data);
        builder.setting("games", folder.path()).start().await.err().unwrap().to_string()
    };
    save("copy.js", 4);
    assert!(refusal().await.contains("are both named counting"));
    fs::write(folder.path().join("copy.js"), "\nexport default {").unwrap();
    assert!(refusal().await.contains("copy.js:2: SyntaxError"));
}
