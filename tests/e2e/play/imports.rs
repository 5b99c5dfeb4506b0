//! Files that people bring.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use turnhall_sdk::v1::*;

use super::{FIRST_WINS, SECOND_WINS};
use crate::harness::{Deployment, Transport, reason, result, script, with_fields};

#[tokio::test]
async fn an_unfinished_game_is_played_on_alone_against_a_bot_or_with_a_friend() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(2).await;
    let import = async |black| {
        let request = json!({"text": "[White \"Ada\"]\n\n1. f3 e5 *", "seats": [{"playerId": "me"}, black]});
        players[0].call::<ImportGamesRequest>(request).await.unwrap().games.remove(0)
    };
    for (black, steps) in [
        (json!({"playerId": "me"}), "0: undo 2, 0: redo 2, g4 Qh4"),
        (json!({"bot": "hard"}), "g4"),
        (json!({"playerId": players[1].id}), "0: g4 -> GAME_NOT_STARTED, 1: join, g4 Qh4"),
    ] {
        let id = import(black).await.id;
        script(&players, &id, steps).await;
        let game = players[0].await_end(&id).await;
        assert_eq!((result(&game), game.moves.len(), game.rated), ((SECOND_WINS, "checkmate"), 4, false));
        let file = players[0].export(&id).await;
        assert!(file.contains("[White \"Ada\"]") && file.contains("1. f3 e5 2. g4 Qh4# 0-1"), "{file}");
    }
}

#[tokio::test]
async fn a_finished_game_is_for_study_with_the_files_claims_and_is_never_rated() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({"rated": true, "gameType": "gomoku"})).await;
    let [importer, other] = &table.players;
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(5);
    for (moves, claim, expected, count) in [
        ("1. e4 e5", "1-0", (FIRST_WINS, "recorded"), 2),
        ("1. f3 e5 2. g4 Qh4#", "1-0", (SECOND_WINS, "checkmate"), 4),
        (&format!("{shuffle} e4"), "0-1", (SECOND_WINS, "recorded"), 21),
    ] {
        let text = format!("[Event \"Rated game\"]\n[White \"Ada\"]\n[Result \"{claim}\"]\n\n{moves}");
        let request = json!({"text": text, "seats": [{"playerId": "me"}, {"playerId": other.id}]});
        let id = importer.call::<ImportGamesRequest>(request).await.unwrap().games.remove(0).id;
        let game = importer.script(&id, "0: a3 -> GAME_OVER").await;
        assert_eq!((result(&game), game.history.len(), game.rated), (expected, count, false));
        assert_eq!(game.seats[0].recorded_name, "Ada");
    }
    assert_eq!(other.games().await.len(), 1, "a file puts no game in another player's history");

    // Once a later result has been counted, an earlier one would have been too.
    table.script("a1 a2, 1: resign").await;
    assert_eq!((&*importer.first_rating().await.rating_pool, importer.ratings().await.len()), ("gomoku", 1));
}

#[tokio::test]
async fn bad_games_are_reported_by_number_line_and_move_while_the_rest_are_imported() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let file = [
        "[Variant \"Standard\"]\n1. e4 (1. Ke8 {unchecked}) e5 *",
        "[Event \"Illegal\"]\n1. e4 e5 2. Ke3 *",
        "[Variant \"Chess960\"]\n1. e4 *",
        "[Variant \"From Position\"] [FEN \"8/P6k/8/8/8/8/8/K7 w - - 0 1\"]\n1. a8Q *",
        "[FEN \"4k3/8/8/8/8/8/8/K3K3 w - - 0 1\"]\n*",
        "[GameType \"go\"]\nd4 *",
        "[GameType \"gomoku\"]\nH8 i9 *",
        &format!("[Event \"Deep\"]\n1. e4 {}{} *", "(".repeat(1001), ")".repeat(1001)),
    ];
    let ImportGamesResponse { games, problems } = player.import(&file.join("\n\n")).await.unwrap();
    assert_eq!(games.iter().map(|game| game.moves.join(" ")).collect::<Vec<_>>(), ["e2e4 e7e5", "a7a8q", "h8 i9"]);
    let reported: Vec<_> = problems.iter().map(|bad| (bad.game_number, bad.line, &*bad.r#move, &*bad.reason)).collect();
    let expected = [
        (2, 5, "Ke3", "ILLEGAL_MOVE"),
        (3, 7, "", "UNSUPPORTED_VARIANT"),
        (5, 13, "", "INVALID_POSITION"),
        (6, 16, "", "UNKNOWN_GAME_TYPE"),
        (8, 23, "", "GAME_TOO_LONG"),
    ];
    assert_eq!(reported, expected);
    assert!(problems[1].message.contains("Chess960"), "{:?}", problems[1]);
    assert_eq!(player.games().await.len(), 3);

    let two_seats = json!({"text": "[GameType \"mnk-4x4-3-3p\"] a1", "seats": [{"playerId": "me"}, {}]});
    assert_eq!(player.call::<ImportGamesRequest>(two_seats).await.unwrap().problems[0].reason, "INVALID_SEATS");
}

#[tokio::test]
async fn a_file_gives_the_same_game_in_every_usual_encoding() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let text = "Club night\r\n\r\n[White \"Réti\"]\r\n\r\n1. e4 $1 e5 {a note} 2. Nf3 Nc6\r\n\r\n3. Bc4 Bc5 4. 0-0\r\n";
    let marked = format!("\u{feff}{text}");
    for (encoding, bytes) in [
        ("UTF-8", text.as_bytes().to_vec()),
        ("UTF-8 with a mark", marked.as_bytes().to_vec()),
        ("Latin-1", text.chars().map(|character| character as u8).collect()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ] {
        for transport in Transport::ALL {
            let wire = deployment.wire(transport).with_token(player.token());
            let reply = wire.call("ImportGames", json!({"data": BASE64_STANDARD.encode(&bytes)})).await.unwrap();
            let game = &reply["games"][0];
            let read = (&game["seats"][0]["recordedName"], &game["moves"][6]);
            assert_eq!(read, (&json!("Réti"), &json!("e1g1")), "{encoding} over {transport:?}");
        }
    }
}

#[tokio::test]
async fn an_import_is_private_unless_it_is_made_public() {
    let deployment = Deployment::shared().await;
    let (owner, stranger) = (deployment.guest().await, deployment.guest().await);
    let import = async |more| owner.call::<ImportGamesRequest>(with_fields(json!({"text": "1. e4"}), more)).await;
    for (more, is_seen) in [(json!({}), false), (json!({"private": true}), false), (json!({"public": true}), true)] {
        let this_game = json!({"gameId": import(more).await.unwrap().games[0].id});
        let refusal = stranger.call::<GetGameRequest>(this_game).await.err().map(|error| error.reason().to_owned());
        assert_eq!(refusal.as_deref(), (!is_seen).then_some("GAME_PRIVATE"));
    }
    assert_eq!(reason(import(json!({"private": true, "public": true})).await), "INVALID_FIELD");
}

#[tokio::test]
async fn a_file_is_read_up_to_the_limits_and_refused_whole_past_them() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let padded = |bytes: usize| format!("1. e4 {{{}}} e5", "x".repeat(bytes));
    let short_game = "[Event \"?\"]\n1. e4 1-0\n\n";
    for (expected, text) in [
        ("UNREADABLE_FILE", ""),
        ("UNREADABLE_FILE", "PK\u{3}\u{4} an archive"),
        ("MESSAGE_TOO_LARGE", &padded(4 << 20)),
        ("MESSAGE_TOO_LARGE", &short_game.repeat(5001)),
    ] {
        assert_eq!(reason(player.import(text).await), expected);
    }
    assert_eq!(reason(deployment.passer_by().await.import("1. e4").await), "TOKEN_MISSING");
    assert_eq!(player.games().await, []);

    for transport in Transport::ALL {
        let wire = deployment.wire(transport).with_token(player.token());
        let reply = wire.call("ImportGames", json!({"text": padded((4 << 20) - 1000)})).await.unwrap();
        assert_eq!(reply["games"][0]["moves"], json!(["e2e4", "e7e5"]), "over {transport:?}");
    }
    assert_eq!(player.import(&short_game.repeat(5000)).await.unwrap().games.len(), 5000);
}
