//! `turnhall backup` and `turnhall restore`.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use serde_json::json;
use turnhall::{Clock, Server};
use turnhall_sdk::Client;
use turnhall_testkit::Port;

use crate::accounts::site::{ADMIN_KEY, User};
use crate::data::{Home, Site, assert_says, failure, names_in, output, scenarios, success};
use crate::harness::{Deployment, Player, Table, eventually, remaining};
use crate::scripts::{count, counting};

struct Alone(Deployment, Home);

impl Alone {
    async fn start() -> Self {
        let home = Home::new();
        Self(home.serve().await, home)
    }
}

impl Site for Alone {
    fn deployment(&self) -> &Deployment {
        &self.0
    }

    async fn back_up(&self) {
        self.1.run("backup saved.tar.gz").await;
    }

    /// After a crash, which leaves SQLite's log in the folder.
    async fn restore(&mut self) {
        self.0.kill();
        self.1.run("restore saved.tar.gz --replace").await;
        self.0.restart().await;
    }
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_whole() {
    scenarios::a_backup_taken_under_load_restores_whole(Alone::start().await).await;
}

#[tokio::test]
async fn whoever_is_ahead_of_a_restored_database_starts_afresh() {
    scenarios::whoever_is_ahead_of_a_restored_database_starts_afresh(Alone::start().await).await;
}

#[tokio::test]
async fn a_game_that_ends_again_after_a_restore_is_a_new_event() {
    let home = Home::new();
    let flags = format!("--data-dir {} --admin-key {ADMIN_KEY}", home.data_dir().display());
    let mut site = Alone(Deployment::alone(&flags).await, home);
    let table = site.0.table(json!({})).await;
    table.play("e4 e5").await;
    site.back_up().await;
    let mut ids = Vec::new();
    for loser in &table.players {
        loser.resign(&table.id).await.unwrap();
        let admin = User::bearing(&site.0, Some(ADMIN_KEY));
        let ending =
            async || admin.ok("ListEvents", json!({"types": ["game.finished"]})).await["events"].get(0).cloned();
        ids.push(eventually("the game's end in the feed", ending).await["id"].clone());
        site.restore().await;
    }
    assert_ne!(ids[0], ids[1]);
}

#[tokio::test]
async fn a_backup_holds_every_version_of_a_script() {
    let mut site = Alone::start().await;
    let publish = async |site: &Alone, step| {
        std::fs::write(site.1.path("rules.js"), counting(step, "")).unwrap();
        site.1.run(&format!("game publish rules.js --server {}", site.0.address())).await
    };
    let (player, mut games) = (site.0.guest().await, Vec::new());
    for step in [1, 10] {
        publish(&site, step).await;
        games.push(player.play(player.practice("counting", "").await, "up").await);
    }
    site.back_up().await;
    publish(&site, 20).await;
    site.restore().await;
    assert!(publish(&site, 30).await.starts_with("New games of counting get version 3.\n"));
    games.push(player.practice("counting", "").await);
    for (game, expected) in games.into_iter().zip([2, 20, 30]) {
        assert_eq!(count(&player.play(game, "up").await), expected);
    }
}

#[tokio::test]
async fn a_restored_tournament_is_shown_as_it_was_and_as_it_goes_on() {
    scenarios::a_restored_tournament_is_shown_as_it_was_and_as_it_goes_on(Alone::start().await).await;
}

#[tokio::test]
async fn a_backup_goes_through_pipes_to_another_machine_where_tokens_and_clocks_hold() {
    let (here, there, clock, port) = (Home::new(), Home::new(), Clock::manual(), Port::reserve());
    let start = async |home: &Home| {
        let builder = Server::builder().listen(port.address()).data_dir(home.data_dir()).clock(clock.clone());
        builder.start().await.unwrap()
    };
    let server = start(&here).await;
    let guest = async || Player::sign_in(Client::connect(port.address()).await.unwrap()).await;
    let table = Table::seat([guest().await, guest().await], json!({"timeControl": {"initial": "30s"}})).await;
    table.play("e4 e5").await;
    let (session, backup) = (table.players[0].client.session(), output(here.command("backup -")).await);
    assert_eq!(String::from_utf8_lossy(&backup.stderr), "Copying the database\nCompressing it\n");
    server.shut_down().await;

    clock.advance(Duration::from_secs(600));
    fs::write(there.path("piped"), backup.stdout).unwrap();
    let mut restore = there.command("restore -");
    restore.stdin(File::open(there.path("piped")).unwrap());
    assert_says(&success(restore).await, &["Restored turnhall-data as it was at 20"]);
    let _server = start(&there).await;
    let game = table.play("Nf3").await;
    assert_eq!((&game.result, remaining(&game.clock)), (&None, vec![30_000; 2]));
    assert_eq!(table.players[0].client.session(), session, "the old token worked, with no refresh");
}

#[tokio::test]
async fn a_backup_is_private_and_replaces_no_file_unasked() {
    let home = Home::new();
    assert_says(&home.refusal("backup saved").await, &["--data-dir", "turnhall-data/turnhall.db"]);
    assert_eq!(names_in(&home.path("")), [""; 0]);
    home.run("migrate").await;
    fs::write(home.path("saved"), "yesterday's").unwrap();
    for (arguments, cause) in [
        ("backup saved", "--replace"),
        ("backup nowhere/saved", "No such file"),
        ("backup turnhall-data --replace", "is not a file"),
        ("backup turnhall-data/../turnhall-data/turnhall.db --replace", "the server's own"),
    ] {
        assert_says(&home.refusal(arguments).await, &[cause]);
    }
    let mut in_a_cluster = home.command("backup saved --replace");
    in_a_cluster.env("TURNHALL_DATABASE_URL", "postgres://127.0.0.1/turnhall");
    assert_says(&failure(in_a_cluster).await, &["pg_dump"]);
    assert_eq!(fs::read(home.path("saved")).unwrap(), b"yesterday's");

    assert_says(&home.run("backup saved --replace").await, &["Wrote saved"]);
    assert_eq!(fs::metadata(home.path("saved")).unwrap().permissions().mode() & 0o777, 0o600);
    assert_says(&home.run("restore saved --data-dir elsewhere").await, &["holds no secret"]);

    let good = fs::read(home.path("saved")).unwrap();
    fs::write(home.data_dir().join("turnhall.db"), [7; 8192]).unwrap();
    assert_says(&home.refusal("backup saved --replace").await, &["not a database"]);
    assert_eq!(fs::read(home.path("saved")).unwrap(), good);
    assert_eq!(names_in(&home.path("")), ["elsewhere", "saved", "turnhall-data"]);
}

#[tokio::test]
async fn a_restore_waits_for_the_server_to_stop_and_keeps_what_it_replaces() {
    let Alone(mut deployment, home) = Alone::start().await;
    let player = deployment.guest().await;
    home.run("backup saved").await;
    let later = player.practice("chess", "").await;
    assert_says(&home.refusal("restore saved --replace").await, &["another Turnhall server"]);
    deployment.kill();
    assert_says(&home.refusal("restore saved").await, &["holds data", "--replace"]);

    let said = home.run("restore saved --replace").await;
    let kept = names_in(&home.data_dir()).into_iter().find(|name| name.starts_with("replaced-")).unwrap();
    assert_says(&said, &[&kept]);
    assert_eq!(names_in(&home.data_dir()), ["lock", &kept, "secret", "turnhall.db"]);
    let old = Deployment::alone(&format!("--data-dir {}", home.data_dir().join(kept).display())).await;
    assert_eq!(old.tab(&player).await.games().await[0].id, later.id);
}

#[tokio::test]
async fn a_new_epoch_reaches_a_running_server_and_its_watchers() {
    let Alone(deployment, home) = Alone::start().await;
    let player = deployment.guest().await;
    let game = player.create("tic-tac-toe", &["me", "easy"], "").await.unwrap();
    let mut watcher = crate::harness::watch(&player.client, &game.id).await;
    let said = home.run("admin new-epoch").await;
    let epoch = crate::harness::next_snapshot(&mut watcher).await.epoch;
    assert!(epoch != game.epoch && said.contains(&epoch), "{said}");
    assert!(player.play_out(&game.id).await.result.is_some());
}
