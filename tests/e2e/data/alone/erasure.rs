//! What the files hold of a deleted player.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::json;
use turnhall_sdk::v1::{DeletePlayerRequest, SendChatMessageRequest, UpdatePlayerRequest};

use crate::data::world::{FIRST_WINS, PASSWORD};
use crate::data::{Home, names_in};
use crate::harness::{Table, until};
use crate::play::chat::say;

/// In lower case, as the keys of names and emails are.
const PERSONAL: [&str; 5] = ["quixotte", "zephyrus", "first@ockham", "second@ockham", "i live in surrey"];
const KEPT: &str = "well played";

fn found_in(bytes: &[u8]) -> Vec<&'static str> {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    PERSONAL.into_iter().chain([KEPT]).filter(|word| text.contains(word)).collect()
}

#[tokio::test]
async fn a_deleted_players_names_emails_and_chat_leave_the_files_and_later_backups() {
    let home = Home::new();
    let deployment = home.serve().await;
    let (ada, bob) = (deployment.guest().await, deployment.guest().await);
    ada.client.register("Quixotte", PASSWORD, Some("first@ockham.example")).await.unwrap();
    let table = Table::between([ada.clone(), bob.clone()], "tic-tac-toe").await;
    let line = json!({"gameId": table.id, "text": "I live in Surrey", "requestId": "line"});
    ada.call::<SendChatMessageRequest>(line).await.unwrap();
    say(&bob, &table.id, KEPT).await.unwrap();
    table.play(FIRST_WINS).await;
    ada.first_rating().await;
    let in_files = || {
        let read = |name: String| fs::read(home.data_dir().join(name)).unwrap();
        found_in(&names_in(&home.data_dir()).into_iter().flat_map(read).collect::<Vec<_>>())
    };
    until("the name and the chat in the files", async || in_files().len() == 4).await;
    let changes = json!({
        "playerId": "me", "name": "Zephyrus", "email": "second@ockham.example", "currentPassword": PASSWORD,
        "requestId": "rename",
    });
    ada.call::<UpdatePlayerRequest>(changes).await.unwrap();

    ada.call::<DeletePlayerRequest>(json!({"playerId": "me", "currentPassword": PASSWORD})).await.unwrap();
    until("the files to be scrubbed", async || in_files() == [KEPT]).await;
    home.run("backup saved").await;
    let mut backup = Vec::new();
    GzDecoder::new(fs::File::open(home.path("saved")).unwrap()).read_to_end(&mut backup).unwrap();
    assert_eq!(found_in(&backup), [KEPT]);
}
