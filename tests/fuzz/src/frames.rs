//! WebSocket frames, and the JSON of the requests in them.

use std::sync::LazyLock;

use serde_json::Value;
use turnhall_gateway::Echo;

use crate::{Target, check_refusal};

pub const FRAMES: Target = Target {
    name: "frames",
    seeds: &[
        r#"{"id": "1", "token": "a.b.c"}"#,
        r#"{"id": "\u00e9\"", "cancel": true}"#,
        r#"{"id": "2", "method": "turnhall.v1.GameService/ListGameTypes"}"#,
        r#"{"id": "3", "method": "turnhall.v1.GameService/MakeMove",
            "body": {"gameId": "G", "moveNumber": 1, "move": "b2", "expected_sequence": "7"}}"#,
        r#"{"id": "4", "method": "turnhall.v1.GameService/CreateGame", "body": {"seats": [{"playerId": "me"}, {}],
            "timeControl": {"initial": "300s", "increment": "0.5s"}, "rated": true, "awayTimeout": null}}"#,
        r#"{"id": "5", "method": "turnhall.v1.GameService/ListGames", "body": {"state": "GAME_STATE_ACTIVE"}}"#,
        r#"{"id": "6", "method": "turnhall.v1.GameService/ImportGames", "body": {"data": "MS4gZTQ="}}"#,
        r#"{"id": "7", "method": "turnhall.v1.AiService/SuggestMove", "body": {"moves": ["h8"], "seed": "12"}}"#,
        r#"{"id": "8", "method": "turnhall.v1.TournamentService/CreateTournament",
            "body": {"name": "Cup", "startTime": "2030-01-01T12:00:00.5+01:00"}}"#,
    ],
    check,
};

static GATEWAY: LazyLock<Echo> = LazyLock::new(|| Echo::new().unwrap());

/// Every frame is answered with a frame, and no refusal is the server's fault.
fn check(input: &[u8]) -> bool {
    let answer: Value = serde_json::from_slice(&GATEWAY.answer(input)).unwrap();
    assert!(answer["id"].is_string() && answer["end"] == true, "{answer}");
    let Some(error) = answer.get("error") else { return true };
    assert!(error["reason"] == "MALFORMED_REQUEST" || error["reason"] == "UNKNOWN_METHOD", "{answer}");
    check_refusal(error["message"].as_str().unwrap());
    false
}
