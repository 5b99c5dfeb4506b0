//! Each kind of bad input has its own reason, is refused in the same words on every transport, and changes nothing.

use serde_json::json;

use crate::harness::{Deployment, Table, Transport};

#[tokio::test]
async fn bad_input_is_refused_alike_on_every_transport() {
    let deployment = Deployment::start().await;
    let table = Table::matched(&deployment, "tic-tac-toe").await;
    table.play("b2").await;
    let [waiting, mover] = &table.players;
    let stranger = deployment.guest().await;
    let over = mover.resign(&mover.create("chess", &["me", "easy"], "").await.unwrap().id).await.unwrap();
    let before = mover.games().await;

    let moving = |number: i32, text: &str| json!({"gameId": table.id, "moveNumber": number, "move": text});
    let creating = |game_type: &str, position: &str, bot: &str| json!({"gameType": game_type, "startPosition": position, "seats": [{"playerId": "me"}, {"bot": bot}]});
    let (me, forged) = (Some(mover.token()), Some(format!("{}x", mover.token())));
    let rated_practice = json!({"gameType": "chess", "rated": true, "seats": [{"playerId": "me"}, {"playerId": "me"}]});
    let only_increment = json!({"gameType": "chess", "timeControl": {"increment": "2s"}});
    let table = [
        ("ILLEGAL_MOVE", "b2 is already taken", &me, "MakeMove", moving(2, "b2")),
        ("MALFORMED_MOVE", "mitté 100%", &me, "MakeMove", moving(2, "mitté 100%")),
        ("NOT_YOUR_TURN", "wait", &Some(waiting.token()), "MakeMove", moving(2, "a1")),
        ("STALE_MOVE", "move 2", &me, "MakeMove", moving(7, "a1")),
        ("NOT_SEATED", "not playing", &Some(stranger.token()), "MakeMove", moving(2, "a1")),
        ("GAME_OVER", "resignation", &me, "MakeMove", json!({"gameId": over.id, "moveNumber": 1, "move": "e4"})),
        ("GAME_NOT_FOUND", "game", &me, "GetGame", json!({"gameId": "nothing"})),
        ("PLAYER_NOT_FOUND", "player", &me, "GetPlayer", json!({"playerId": "nobody"})),
        ("TICKET_NOT_FOUND", "ticket", &me, "LeaveQueue", json!({"ticketId": "nothing"})),
        ("UNKNOWN_GAME_TYPE", "gomoku", &me, "CreateGame", creating("go", "", "easy")),
        ("UNKNOWN_GAME_TYPE", "25", &me, "JoinQueue", json!({"gameType": "mnk-99x3-3"})),
        ("UNKNOWN_BOT_LEVEL", "medium", &me, "CreateGame", creating("chess", "", "grandmaster")),
        ("INVALID_POSITION", "king", &me, "CreateGame", creating("chess", "8/8/8/8/8/8/8/8 w - - 0 1", "easy")),
        ("INVALID_POSITION", "FEN", &None, "SuggestMove", json!({"gameType": "chess", "startPosition": "?"})),
        ("INVALID_SEATS", "seat", &me, "CreateGame", creating("mnk-5x5-4-3p", "", "easy")),
        ("INVALID_TIME_CONTROL", "", &me, "JoinQueue", only_increment),
        ("CANNOT_BE_RATED", "different people", &me, "CreateGame", rated_practice),
        ("INVALID_FIELD", "pageSize", &me, "ListGames", json!({"pageSize": -1})),
        ("TOKEN_MISSING", "Bearer", &None, "MakeMove", moving(2, "a1")),
        ("TOKEN_INVALID", "Sign in", &forged, "MakeMove", moving(2, "a1")),
        ("TOKEN_INVALID", "Sign in", &forged, "ListGames", json!({})),
        ("TOKEN_INVALID", "Sign in", &Some(mover.client.session().unwrap().refresh_token), "ListGames", json!({})),
        ("MESSAGE_TOO_LARGE", "65536", &me, "MakeMove", moving(2, &"a".repeat(66_000))),
        ("MESSAGE_TOO_LARGE", "65536", &me, "MakeMove", moving(2, &"a".repeat(5_000_000))),
    ];
    for (reason, hint, token, name, request) in table {
        let mut refusals = Vec::new();
        for transport in Transport::ALL {
            let outcome = deployment.wire(transport).with_token(token.clone()).call(name, request.clone()).await;
            refusals.push(outcome.expect_err(reason));
        }
        assert!(refusals[0].reason == reason && refusals[0].message.contains(hint), "{reason}: {:?}", refusals[0]);
        assert!(refusals.iter().all(|refusal| *refusal == refusals[0]), "{refusals:#?}");
    }
    assert_eq!(mover.games().await, before);
    assert!(mover.join("gomoku").await.is_ok(), "no refused call left a ticket behind");
}

#[tokio::test]
async fn a_request_that_cannot_be_read_is_refused_with_the_cause() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let json: &[(&[u8], &str)] = &[
        (br#"{"gameType": chess}"#, "valid JSON"),
        (br#"{"gameType": "chess", "colour": "white"}"#, "colour"),
        (br#"{"gameType": "chess", "seats": [{"robot": "easy"}]}"#, "robot"),
        (br#"{"rated": "maybe"}"#, "rated"),
    ];
    let protobuf: &[(&[u8], &str)] = &[
        (b"\x0a\x7fchess", "underflow"),
        (b"\x0a\x05chess\x98\x06\x01", "CreateGameRequest has no field number 99"),
        (b"\x12\x03\x98\x06\x01", "SeatRequest has no field number 99"),
        (b"\x0a\x01\xff", "UTF-8"),
    ];
    for transport in Transport::ALL {
        let wire = deployment.wire(transport).with_token(player.token());
        for (request, cause) in if transport.speaks_json() { json } else { protobuf } {
            let refusal = wire.call_with_bytes("CreateGame", request).await.unwrap_err();
            assert!(refusal.reason == "MALFORMED_REQUEST" && refusal.message.contains(cause), "{cause}: {refusal:?}");
        }
    }
    assert_eq!(player.games().await, []);
}

#[tokio::test]
async fn a_stream_that_cannot_open_is_refused_like_any_call() {
    let deployment = Deployment::shared().await;
    for transport in Transport::STREAMING {
        for (reason, name) in [("GAME_NOT_FOUND", "WatchGame"), ("TOKEN_MISSING", "WatchTicket")] {
            let outcome = deployment.wire(transport).watch(name, json!({})).await.next().await;
            assert_eq!(outcome.unwrap_err().reason, reason, "over {transport:?}");
        }
    }
}
