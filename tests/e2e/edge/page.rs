//! The web client, as the gateway serves it.

use std::io::Read;

use flate2::read::GzDecoder;
use http::Method;
use reqwest::Response;
use tokio_tungstenite::connect_async;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;

use crate::harness::{Deployment, http};

const BROWSER: (&str, &str) = ("accept", "text/html,application/xhtml+xml,*/*;q=0.8");

async fn send(deployment: &Deployment, verb: Method, path: &str, (name, value): (&str, &str)) -> Response {
    http().request(verb, format!("http://{}{path}", deployment.address())).header(name, value).send().await.unwrap()
}

fn header<'a>(response: &'a Response, name: &str) -> &'a str {
    response.headers().get(name).map_or("", |value| value.to_str().unwrap())
}

#[tokio::test]
async fn every_file_is_served_in_both_encodings_with_its_type_and_its_caching() {
    let deployment = Deployment::shared().await;
    for (extension, media_type) in [(".js", "text/javascript"), (".css", "text/css"), (".wasm", "application/wasm")] {
        let (path, _) = turnhall_web::FILES.iter().find(|(path, _)| path.ends_with(extension)).expect(extension);
        assert!(header(&send(&deployment, Method::GET, path, BROWSER).await, "content-type").starts_with(media_type));
    }
    // Only `turnhall game dev` serves the workbench.
    for (path, _) in turnhall_web::FILES.iter().filter(|(path, _)| !path.starts_with("/workbench")) {
        let zipped = send(&deployment, Method::GET, path, ("accept-encoding", "br, gzip;q=0.5")).await;
        let plain = send(&deployment, Method::GET, path, ("accept-encoding", "br, gzip;q=0")).await;
        let head = send(&deployment, Method::HEAD, path, BROWSER).await;
        assert_eq!((header(&zipped, "content-encoding"), header(&plain, "content-encoding")), ("gzip", ""));
        assert_ne!(header(&plain, "content-type"), "application/octet-stream", "{path}");
        assert_eq!(header(&head, "content-length"), header(&plain, "content-length"));
        let varies = zipped.headers().get_all("vary").iter().any(|it| it.to_str().unwrap().contains("accept-encoding"));
        let caching = if path.starts_with("/assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
        assert_eq!((varies, header(&zipped, "cache-control")), (true, caching), "{path}");
        let mut unzipped = Vec::new();
        GzDecoder::new(&*zipped.bytes().await.unwrap()).read_to_end(&mut unzipped).unwrap();
        assert!(unzipped == plain.bytes().await.unwrap(), "{path}");
    }
}

#[tokio::test]
async fn the_page_is_revalidated_and_runs_only_its_own_scripts() {
    let deployment = Deployment::shared().await;
    let page = send(&deployment, Method::GET, "/", ("if-none-match", "W/\"older\"")).await;
    let again = send(&deployment, Method::GET, "/", ("if-none-match", header(&page, "etag"))).await;
    assert_eq!((page.status().as_u16(), again.status().as_u16()), (200, 304));
    // A browser takes over the headers of a 304.
    for response in [&page, &again] {
        let policy = header(response, "content-security-policy");
        assert!(policy.starts_with("default-src 'self'; script-src 'self' 'wasm-unsafe-eval';"), "{policy}");
    }
    let html = page.text().await.unwrap();
    let scripts: Vec<_> = html.split("<script").skip(1).map(|rest| rest.split('>').next().unwrap()).collect();
    assert!(!scripts.is_empty() && scripts.iter().all(|script| script.contains(" src=\"/")), "{scripts:?}");
}

#[tokio::test]
async fn the_apps_urls_open_the_page_and_the_api_keeps_its_errors() {
    let deployment = Deployment::shared().await;
    let page = send(&deployment, Method::GET, "/", BROWSER).await.text().await.unwrap();
    for path in ["/games/7?code=x", "/tournaments/7", "/players/j.doe", "/practice"] {
        assert_eq!(send(&deployment, Method::GET, path, BROWSER).await.text().await.unwrap(), page, "{path}");
    }
    for (verb, path, accept) in [
        (Method::GET, "/v1/nowhere", BROWSER),
        (Method::GET, "/assets/gone.js", BROWSER),
        (Method::GET, "/favicon.ico", BROWSER),
        (Method::GET, "/turnhall.v1.GameService/GetGame", BROWSER),
        (Method::POST, "/games/7", BROWSER),
        (Method::GET, "/games/7", ("accept", "*/*")),
    ] {
        let response = send(&deployment, verb, path, accept).await;
        assert_eq!(response.status(), 404, "{path}");
        assert!(header(&response, "content-security-policy").starts_with("default-src 'none'"));
        assert!(response.text().await.unwrap().contains("UNKNOWN_METHOD"));
    }
}

#[tokio::test]
async fn the_page_may_open_its_websocket_through_a_proxy_that_rewrites_the_host() {
    let deployment = Deployment::with_flags("--cors-origins https://game.example").await;
    for (origin, allowed) in [("https://hall.example", true), ("https://other.example", false)] {
        let request = ClientRequestBuilder::new(format!("ws://{}/v1/ws", deployment.address()).parse().unwrap());
        let request = request.with_header("origin", origin).with_header("x-forwarded-host", "hall.example, inner");
        assert_eq!(connect_async(request).await.is_ok(), allowed, "{origin}");
    }
}
