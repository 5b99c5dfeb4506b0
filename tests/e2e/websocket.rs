//! The frames of `/v1/ws`.

use futures_util::SinkExt;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use crate::harness::{Deployment, Socket};

#[tokio::test]
async fn one_socket_carries_many_calls_and_a_cancelled_stream_falls_silent() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let game = player.practice("tic-tac-toe", "").await;
    let mut socket = Socket::connect(deployment.address()).await;
    assert_eq!(socket.set_token(&player.token()).await, json!({"id": "token", "end": true}));
    for id in ["kept", "cancelled"] {
        socket.start(id, "WatchGame", json!({"gameId": game.id})).await;
        let frame = socket.receive().await;
        assert_eq!((&frame["id"], &frame["body"]["game"]["id"], frame.get("end")), (&json!(id), &json!(game.id), None));
    }
    socket.send(json!({"id": "cancelled", "cancel": true})).await;

    for (number, text) in [(1, "a1"), (2, "b2"), (3, "c3")] {
        socket.start("move", "MakeMove", json!({"gameId": game.id, "moveNumber": number, "move": text})).await;
        let mut frames = [socket.receive().await, socket.receive().await];
        frames.sort_by_key(|frame| frame["id"] == "move");
        let [event, reply] = frames;
        assert_eq!((&event["id"], &event["body"]["event"]["move"]["move"]), (&json!("kept"), &json!(text)));
        assert_eq!((&reply["body"]["game"]["sequence"], &reply["end"]), (&json!(number + 1), &json!(true)));
    }
}

#[tokio::test]
async fn bad_frames_are_answered_and_the_connection_goes_on() {
    let deployment = Deployment::start().await;
    let mut socket = Socket::connect(deployment.address()).await;
    let method = "turnhall.v1.GameService/ListGames";
    let oversized = json!({"id": "big", "method": method, "body": {"pageToken": "x".repeat(1 << 20)}});
    for (frame, id, reason) in [
        ("{".to_owned(), "", "MALFORMED_REQUEST"),
        (json!({"method": method}).to_string(), "", "MALFORMED_REQUEST"),
        (json!({"id": "bare"}).to_string(), "bare", "MALFORMED_REQUEST"),
        (json!({"id": "\"", "method": method, "bdoy": {}}).to_string(), "\"", "MALFORMED_REQUEST"),
        (json!({"id": "short", "method": "ListGames"}).to_string(), "short", "UNKNOWN_METHOD"),
        (oversized.to_string(), "big", "MESSAGE_TOO_LARGE"),
    ] {
        socket.send(frame).await;
        let answer = socket.receive().await;
        assert_eq!(
            (&answer["id"], &answer["error"]["reason"], &answer["end"]),
            (&json!(id), &json!(reason), &json!(true))
        );
    }
    socket.send(json!({"id": "fine", "method": method})).await;
    assert_eq!(socket.receive().await, json!({"id": "fine", "body": {"games": [], "nextPageToken": ""}, "end": true}));
}

#[tokio::test]
async fn a_frame_past_the_hard_cap_closes_the_connection() {
    let deployment = Deployment::shared().await;
    let mut socket = Socket::connect(deployment.address()).await;
    // Only the header of a masked text frame: the server must not wait for the rest.
    let header = [&[0x81, 0xff][..], &(9u64 << 20).to_be_bytes(), &[0; 4]].concat();
    socket.0.get_mut().write_all(&header).await.unwrap();
    assert_eq!(socket.close_code().await, 1009);
}

#[tokio::test]
async fn text_that_is_not_utf8_closes_the_connection_with_1007() {
    let deployment = Deployment::shared().await;
    // Masked with zeros: a text frame, the same in two parts, a close frame's reason, and an opcode that does not exist.
    for (frames, code) in [
        (&b"\x81\x82\0\0\0\0\xc3\x28"[..], 1007),
        (b"\x01\x81\0\0\0\0\xc3\x80\x81\0\0\0\0\x28", 1007),
        (b"\x88\x83\0\0\0\0\x03\xe8\xff", 1007),
        (b"\x83\x80\0\0\0\0", 1002),
    ] {
        let mut socket = Socket::connect(deployment.address()).await;
        socket.0.get_mut().write_all(frames).await.unwrap();
        assert_eq!(socket.close_code().await, code, "{frames:?}");
    }
}

#[tokio::test]
async fn the_token_comes_from_the_handshake_or_the_latest_token_frame() {
    let deployment = Deployment::shared().await;
    let (first, second) = (deployment.guest().await, deployment.guest().await);
    let mut handshake = format!("ws://{}/v1/ws", deployment.address()).into_client_request().unwrap();
    handshake.headers_mut().insert("authorization", format!("Bearer {}", first.token()).parse().unwrap());
    let mut socket = Socket(tokio_tungstenite::connect_async(handshake).await.unwrap().0);
    let who_am_i = async |socket: &mut Socket| {
        socket.start("who", "GetPlayer", json!({"playerId": "me"})).await;
        socket.receive().await
    };

    assert_eq!(who_am_i(&mut socket).await["body"]["player"]["id"], first.id);
    assert_eq!(socket.set_token("forged").await["error"]["reason"], "TOKEN_INVALID");
    assert_eq!(who_am_i(&mut socket).await["error"]["reason"], "TOKEN_INVALID");
    socket.set_token(&second.token()).await;
    assert_eq!(who_am_i(&mut socket).await["body"]["player"]["id"], second.id);

    let goodbye = CloseFrame { code: 1000.into(), reason: "".into() };
    socket.0.send(Message::Close(Some(goodbye))).await.unwrap();
    assert_eq!(socket.close_code().await, 1000, "the server completes the closing handshake");
}

#[tokio::test]
async fn games_are_created_while_the_same_connection_lists_them() {
    let deployment = Deployment::start().await;
    let mut socket = Socket::connect(deployment.address()).await;
    socket.set_token(&deployment.guest().await.token()).await;
    let practice = json!({"gameType": "tic-tac-toe", "seats": [{"playerId": "me"}, {"playerId": "me"}]});
    let page = json!({"pageSize": 20});
    let mut unserved: Vec<_> = (0..100).flat_map(|pair| [format!("create {pair}"), format!("list {pair}")]).collect();
    // So much at once makes a heavy caller, who may have to send some calls again.
    while !unserved.is_empty() {
        for id in &unserved {
            let (method, body) =
                if id.starts_with("create") { ("CreateGame", &practice) } else { ("ListGames", &page) };
            socket.start(id, method, body).await;
        }
        for _ in std::mem::take(&mut unserved) {
            let reply = socket.receive().await;
            if !reply["body"].is_object() {
                assert_eq!(reply["error"]["reason"], "OVERLOADED", "{reply}");
                unserved.push(reply["id"].as_str().unwrap().to_owned());
            }
        }
    }
}
