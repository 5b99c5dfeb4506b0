//! What only plain HTTP has: statuses, headers and URLs.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::{Deployment, http};

#[tokio::test]
async fn a_game_is_played_as_curl_would_play_it() {
    let deployment = Deployment::shared().await;
    let url = |path: &str| format!("http://{}/v1/{path}", deployment.address());
    let guest: Value = http().post(url("guests")).send().await.unwrap().json().await.unwrap();
    let send = async |request: reqwest::RequestBuilder| -> Value {
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        let response = request.bearer_auth(guest["session"]["accessToken"].as_str().unwrap()).send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "application/json");
        response.error_for_status().unwrap().json().await.unwrap()
    };

    let board = r#"{"game_type": "tic-tac-toe", "seats": [{"playerId": "me"}, {"player_id": "me"}]}"#;
    let game = send(http().post(url("games")).body(board)).await["game"].take();
    assert_eq!((&game["turn"], &game["moves"], &game["rated"]), (&json!(0), &json!([]), &json!(false)));
    let id = game["id"].as_str().unwrap();
    let moves = url(&format!("games/{id}/moves?include_legal_moves=true"));
    let game = send(http().post(moves).body(r#"{"moveNumber": 1, "move": "b2"}"#)).await["game"].take();
    assert_eq!((&game["position"], game["legalMoves"].as_array().unwrap().len()), (&json!(".../.x./... o"), 8));

    let listed = send(http().get(url("games?playerId=me&state=GAME_STATE_ACTIVE&page_size=1"))).await;
    assert_eq!((&listed["games"][0]["id"], &listed["nextPageToken"]), (&game["id"], &json!("")));
    assert_eq!(send(http().get(url("players/me"))).await["player"]["id"], guest["player"]["id"]);
}

#[tokio::test]
async fn errors_have_their_http_status_and_one_body() {
    let deployment = Deployment::shared().await;
    let oversized = " ".repeat(70_000);
    for (call, body, status, reason) in [
        ("GET /nowhere", "", 404, "UNKNOWN_METHOD"),
        ("GET /v1/games/nothing", "", 404, "GAME_NOT_FOUND"),
        ("GET /v1/games/%00", "", 404, "GAME_NOT_FOUND"),
        ("GET /v1/games/%ff", "", 400, "MALFORMED_REQUEST"),
        ("GET /v1/games?pageSize=many", "", 400, "MALFORMED_REQUEST"),
        ("GET /v1/games?state=ASLEEP", "", 400, "MALFORMED_REQUEST"),
        ("GET /v1/games?colour=red", "", 400, "MALFORMED_REQUEST"),
        ("GET /v1/ws", "", 400, "MALFORMED_REQUEST"),
        ("GET /v1/players/me", "", 401, "TOKEN_MISSING"),
        ("POST /v1/games/one/resign", r#"{"gameId": "another"}"#, 400, "MALFORMED_REQUEST"),
        ("POST /v1/guests", &oversized, 413, "MESSAGE_TOO_LARGE"),
        ("GET /v1/guests", "", 405, "WRONG_HTTP_METHOD"),
        ("POST /readyz", "", 405, "WRONG_HTTP_METHOD"),
    ] {
        let (verb, path) = call.split_once(' ').unwrap();
        let request = http().request(verb.parse().unwrap(), format!("http://{}{path}", deployment.address()));
        let response = request.body(body.to_owned()).send().await.unwrap();
        assert_eq!(response.status(), status, "{call}");
        assert_eq!(response.headers().contains_key("allow"), status == 405, "{call}");
        let error = response.json::<Value>().await.unwrap()["error"].take();
        assert_eq!((&error["code"], &error["reason"]), (&json!(status), &json!(reason)), "{call}");
        assert_eq!(error["details"][0]["@type"], "type.googleapis.com/google.rpc.ErrorInfo");
    }
}

#[tokio::test]
async fn a_page_from_any_origin_may_call() {
    let deployment = Deployment::shared().await;
    let grpc_web = "turnhall.v1.GameService/ListGameTypes";
    let from_page = |verb, path: &str| {
        http().request(verb, format!("http://{}/{path}", deployment.address())).header("origin", "https://game.example")
    };
    for path in ["v1/games", grpc_web] {
        let preflight = from_page(http::Method::OPTIONS, path)
            .header("access-control-request-method", "POST")
            .header("access-control-request-headers", "authorization,x-grpc-web");
        let response = preflight.send().await.unwrap().error_for_status().unwrap();
        assert_eq!(response.headers()["access-control-allow-origin"], "*");
        assert_eq!(response.headers()["access-control-allow-headers"], "authorization,x-grpc-web");
    }

    let text = "application/grpc-web-text";
    let call = from_page(http::Method::POST, grpc_web).header("content-type", text).header("accept", text);
    let response = call.body(BASE64_STANDARD.encode([0; 5])).send().await.unwrap();
    assert!(response.headers()["access-control-expose-headers"].to_str().unwrap().contains("grpc-status-details-bin"));
    let body = response.bytes().await.unwrap();
    // Each frame is padded by itself.
    let frames: Vec<_> = body.chunks(4).flat_map(|group| BASE64_STANDARD.decode(group).unwrap()).collect();
    let frames = String::from_utf8_lossy(&frames);
    assert!(frames.contains("gomoku") && frames.contains("grpc-status:0"), "{frames}");
}
