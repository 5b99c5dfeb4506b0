//! The README's examples, run as they are written.

use serde_json::{Value, json};

use crate::{Running, page, shell};

const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";

/// Runs the example under a heading, and checks that it prints the result that the README promises.
async fn run_example(heading: &str) -> Value {
    let readme = page("README.md");
    let section = readme.split_once(&format!("# {heading}\n")).expect(heading).1.split("\n##").next().unwrap();
    let (script, after) =
        section.split_once("```sh\n").and_then(|(_, rest)| rest.split_once("```")).expect("an example");
    assert!(script.contains(DEFAULT_ADDRESS), "{script}");

    let server = Running::start().await;
    let printed = shell(&script.replace(DEFAULT_ADDRESS, &server.address)).await;
    let result: Value = serde_json::from_str(printed.lines().last().expect("a result")).unwrap();
    let promised = after.split('`').nth(1).expect("a promised result");
    assert_eq!(result, serde_json::from_str::<Value>(promised).unwrap());
    result
}

#[tokio::test]
async fn the_curl_example_plays_a_game_to_its_result() {
    assert_eq!(run_example("With curl").await, json!({"scores": [1, 0], "reason": "line", "points": []}));
}

#[tokio::test]
async fn the_grpcurl_example_plays_a_game_to_its_result() {
    assert_eq!(run_example("With grpcurl").await, json!({"scores": [0, 1], "reason": "checkmate"}));
}

#[test]
fn the_index_lists_every_page() {
    let index = page("docs/README.md");
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_page = name.ends_with(".md") && name != "README.md";
        assert!(!is_page || index.contains(&format!("]({name})")), "docs/{name}");
    }
}
