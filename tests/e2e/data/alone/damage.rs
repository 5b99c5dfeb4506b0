//! Data folders that have lost something, and those that only look as if they had.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::FileExt;

use serde_json::json;
use turnhall_sdk::v1::ListChatMessagesRequest;
use turnhall_store::{Database, sql};
use turnhall_testkit::Port;

use crate::data::{Home, assert_says};
use crate::harness::Player;
use crate::play::chat::say;

const DATABASE: &str = "turnhall.db";
const WAL: &str = "turnhall.db-wal";
const PAGE: usize = 4096;
const SERVE: &str = "serve --listen 127.0.0.1:0";

type Files = BTreeMap<String, Vec<u8>>;

impl Home {
    fn files(&self) -> Files {
        let read = |name: String| (name.clone(), fs::read(self.data_dir().join(name)).unwrap());
        crate::data::names_in(&self.data_dir()).into_iter().map(read).collect()
    }

    fn set_files(&self, files: &Files) {
        let _ = fs::remove_dir_all(self.data_dir());
        fs::create_dir(self.data_dir()).unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(self.data_dir().join(name), bytes).unwrap());
    }
}

/// `files`, with one replaced or taken away.
fn with(files: &Files, name: &str, bytes: Option<&[u8]>) -> Files {
    let mut files = files.clone();
    files.remove(name);
    files.extend(bytes.map(|bytes| (name.to_owned(), bytes.to_vec())));
    files
}

/// A server's files after a kill and after a clean stop, and a player who has a game there. The backup is `saved`.
async fn used(home: &Home) -> (Files, Files, Player) {
    let mut deployment = home.serve().await;
    // The scrub that follows a start empties the WAL, so this goes on until a kill leaves one.
    let player = deployment.guest().await;
    let killed = loop {
        player.practice("chess", "").await;
        deployment.kill();
        let files = home.files();
        deployment.restart().await;
        if files[WAL].len() > PAGE {
            break files;
        }
    };
    home.run("backup saved").await;
    deployment.terminate().await;
    (killed, home.files(), player)
}

async fn foreign_database(home: &Home) -> Vec<u8> {
    let database = Database::sqlite(&home.path("recipes.db")).await.unwrap();
    database.execute(sql!("CREATE TABLE recipes (name TEXT)")).await.unwrap();
    database.close().await;
    fs::read(home.path("recipes.db")).unwrap()
}

#[tokio::test]
async fn every_command_refuses_a_damaged_database_and_changes_nothing_until_it_is_restored() {
    let home = Home::new();
    let (killed, stopped, player) = used(&home).await;
    let foreign = foreign_database(&home).await;
    let mut cases = vec![
        (with(&with(&killed, "secret", None), DATABASE, None), "missing"),
        (with(&killed, WAL, Some(&[7; 3 * PAGE])), "write-ahead log is garbled"),
        (with(&stopped, DATABASE, Some(&foreign)), "not Turnhall's"),
        (with(&stopped, DATABASE, Some(&stopped[DATABASE][..stopped[DATABASE].len() - 1])), "cut short"),
    ];
    for files in [&killed, &stopped] {
        let whole = &files[DATABASE];
        let half = whole.len() / PAGE / 2 * PAGE;
        let zeroed = [&whole[..PAGE], &vec![0; whole.len() - PAGE][..]].concat();
        for (bytes, cause) in [
            (None, "missing"),
            (Some(&whole[..0]), "empty"),
            (Some(&whole[..half]), "cut short"),
            (Some(&whole[..half + 1000]), "cut short"),
            (Some(&b"1. e4 e5 *"[..]), "not a database"),
            (Some(&zeroed[..]), "malformed"),
        ] {
            cases.push((with(files, DATABASE, bytes), cause));
        }
    }
    let nobody = Port::reserve();
    let moving = format!("move-to-postgres --database-url postgres://{}/turnhall", nobody.address());
    for (number, (files, cause)) in cases.iter().enumerate() {
        home.set_files(files);
        for command in [SERVE, "migrate", "backup other", "admin new-epoch", &moving] {
            let said = format!("case {number}, {command}: {}", home.refusal(command).await);
            assert_says(&said, &["turnhall-data/turnhall.db", cause, "turnhall restore FILE --replace"]);
            assert!(home.files() == *files, "the folder was changed in {said}");
        }
        home.run("restore saved --replace").await;
    }
    let deployment = home.serve().await;
    assert!(!deployment.tab(&player).await.games().await.is_empty());
}

#[tokio::test]
async fn a_first_start_that_was_killed_at_any_step_is_taken_up_again() {
    let home = Home::new();
    Database::sqlite(&home.path("new.db")).await.unwrap().close().await;
    let first_page = fs::read(home.path("new.db")).unwrap();
    home.run("migrate").await;
    let migrated = home.files();

    let mut files = Files::new();
    for (name, bytes) in [
        ("lock", Some(&b""[..])),
        (DATABASE, Some(b"")),
        ("turnhall.db-journal", Some(&[0; 512])),
        (DATABASE, Some(&first_page)),
        ("turnhall.db-journal", None),
        ("secret.new", Some(b"half")),
        ("secret", Some(&[b's'; 64])),
        (WAL, Some(b"")),
        ("turnhall.db-shm", Some(b"")),
    ] {
        files = with(&files, name, bytes);
        home.set_files(&files);
        home.serve().await.guest().await;
    }
    home.set_files(&migrated);
    home.serve().await.guest().await;
}

#[tokio::test]
async fn a_lost_secret_is_not_replaced_unasked() {
    let home = Home::new();
    let (killed, stopped, player) = used(&home).await;
    for files in [&stopped, &killed] {
        for (bytes, state) in [(Some(&b"\n"[..]), "secret is empty"), (None, "secret is missing")] {
            let files = with(files, "secret", bytes);
            home.set_files(&files);
            assert_says(&home.refusal(SERVE).await, &[state, "--secret", "tar -xzf BACKUP", "openssl rand"]);
            assert!(home.files() == files, "the folder was changed");
        }
    }
    let mut given = crate::harness::Process::new("", &format!("--data-dir {}", home.data_dir().display()));
    given.set("secret", String::from_utf8_lossy(&killed["secret"]));
    given.restart().await;
    given.terminate().await;

    fs::write(home.data_dir().join("secret"), "").unwrap();
    assert_says(&home.refusal("backup other").await, &["secret must be"]);
    let mut tar = std::process::Command::new("tar");
    tar.args(["-xzf", "saved", "-C", "turnhall-data", "secret"]).current_dir(home.path(""));
    crate::data::success(tar).await;
    let deployment = home.serve().await;
    assert!(!deployment.tab(&player).await.games().await.is_empty());
}

#[tokio::test]
async fn damage_that_is_met_later_is_logged_as_an_error_and_ends_readiness() {
    let home = Home::new();
    let mut deployment = home.serve().await;
    let player = deployment.guest().await;
    let game = player.practice("chess", "").await;
    say(&player, &game.id, "hello").await.unwrap();
    deployment.terminate().await;
    let database = home.database().await;
    let index = sql!("SELECT rootpage FROM sqlite_schema WHERE name = 'sqlite_autoindex_chat_messages_1'");
    let (page,) = database.fetch_optional::<(i64,)>(index).await.unwrap().unwrap();
    database.close().await;
    let file = fs::File::options().write(true).open(home.data_dir().join(DATABASE)).unwrap();
    file.write_all_at(&[7; PAGE], (page as u64 - 1) * PAGE as u64).unwrap();

    // The check at the start reads no index, but the scrub that follows does.
    deployment.spawn();
    let server = &mut deployment.processes[0];
    server.await_obstacle("the SQLite database is damaged").await;
    let read = player.call::<ListChatMessagesRequest>(json!({"gameId": game.id})).await;
    assert_eq!(crate::harness::reason(read), "INTERNAL");
    let log = server.log();
    let line = log.lines().find(|line| line.contains("turnhall restore")).unwrap();
    assert_says(line, &["ERROR", "the database is damaged", "malformed"]);
}
