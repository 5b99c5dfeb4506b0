//! Origins, and the headers that browsers act on.

use http::Method;
use serde_json::json;
use tokio_tungstenite::connect_async;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;

use crate::harness::openapi::OpenApi;
use crate::harness::{Deployment, http};

#[tokio::test]
async fn with_a_list_only_its_origins_may_call_or_open_a_websocket() {
    let deployment = Deployment::with_flags("--cors-origins https://game.example,http://localhost:5173").await;
    let address = deployment.address();
    let open_socket = async |origin: &str| {
        let request = ClientRequestBuilder::new(format!("ws://{address}/v1/ws").parse().unwrap());
        match connect_async(request.with_header("origin", origin)).await {
            Ok((_, response)) => response.status(),
            Err(Error::Http(response)) => response.status(),
            Err(other) => panic!("{other}"),
        }
    };
    for (origin, allowed) in [("https://game.example", true), ("https://game.example.org", false), ("null", false)] {
        for verb in [Method::OPTIONS, Method::GET] {
            let request = http().request(verb, format!("http://{address}/v1/game-types")).header("origin", origin);
            let response = request.header("access-control-request-method", "GET").send().await.unwrap();
            let named = response.headers().get("access-control-allow-origin").map(|value| value.to_str().unwrap());
            assert_eq!(named, allowed.then_some(origin));
        }
        assert_eq!(open_socket(origin).await, if allowed { 101 } else { 403 }, "{origin}");
    }
    assert_eq!(open_socket(&format!("http://{address}")).await, 101, "the server's own pages");
    connect_async(format!("ws://{address}/v1/ws")).await.expect("a program, which names no origin");
}

#[tokio::test]
async fn every_response_has_the_security_headers_and_a_page_can_read_a_refusal() {
    let deployment = Deployment::with_flags("--rate-limits address=4/4h").await;
    for (verb, path, status) in [
        (Method::GET, "openapi.json", 200),
        (Method::POST, "v1/guests", 200),
        (Method::GET, "nowhere", 404),
        (Method::PUT, "v1/guests", 405),
        (Method::OPTIONS, "v1/guests", 200),
        (Method::GET, "healthz", 200),
        (Method::GET, "v1/game-types", 429),
    ] {
        let request = http().request(verb, format!("http://{}/{path}", deployment.address()));
        let response = request.header("origin", "https://game.example").send().await.unwrap();
        assert_eq!(response.status(), status, "{path}");
        for (name, value) in [
            ("x-content-type-options", "nosniff"),
            ("content-security-policy", "default-src 'none'; frame-ancestors 'none'"),
            ("x-frame-options", "DENY"),
            ("referrer-policy", "no-referrer"),
            ("cache-control", "no-store"),
            ("access-control-allow-origin", "*"),
        ] {
            assert_eq!(response.headers()[name], value, "{path}");
        }
        assert!(!response.headers().contains_key("strict-transport-security"));
    }
}

#[tokio::test]
async fn the_openapi_document_asks_for_the_admin_key_on_the_admin_routes_alone() {
    let deployment = Deployment::shared().await;
    let api = OpenApi::fetch(deployment.address()).await;
    assert_eq!(api.0["components"]["securitySchemes"]["adminKey"]["scheme"], "bearer");
    for operation in api.operations() {
        let asks = operation.description["security"] == json!([{"adminKey": []}]);
        assert_eq!(asks, operation.path.starts_with("/v1/admin/"), "{}", operation.path);
    }
}
