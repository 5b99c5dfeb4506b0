//! `turnhall admin`, as an operator runs it.

use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use turnhall_testkit::{Certificates, Port};

use super::site::{ADMIN_KEY, NEW_PASSWORD, OK, PASSWORD, Site, text};
use crate::harness::{Process, Transport, Wire, server_command, soon};

const SECRET: &str = "--hunter2-hunter2-hunter2-hunter2-hunter2";

#[derive(Debug)]
pub struct Ran {
    code: Option<i32>,
    output: String,
    errors: String,
}

impl Ran {
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.code == Some(0) && self.errors.is_empty(), "{self:?}");
        self.output
    }

    #[track_caller]
    pub fn assert_fails(self, code: i32, cause: &str) {
        assert!(self.code == Some(code) && self.output.is_empty() && self.errors.contains(cause), "{self:?}");
        assert!(!self.errors.contains(['\u{1b}', '\u{202E}']) && !self.errors.contains("hunter2"), "{self:?}");
    }
}

/// Runs in an empty folder, which it must leave empty.
pub async fn turnhall_admin(arguments: &[&str], variables: &[(&str, &str)], input: &str) -> Ran {
    let (folder, mut command) = (TempDir::new().unwrap(), tokio::process::Command::from(server_command()));
    command.arg("admin").args(arguments).envs(variables.iter().copied()).current_dir(&folder).kill_on_drop(true);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
    let ended = soon("the command to end", child.wait_with_output()).await.unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    let [output, errors] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: ended.status.code(), output, errors }
}

pub async fn run(site: &Site, arguments: &[&str], input: &str) -> Ran {
    let server = site.deployment.address().to_string();
    turnhall_admin(arguments, &[("TURNHALL_SERVER", &server), ("TURNHALL_ADMIN_KEY", ADMIN_KEY)], input).await
}

#[tokio::test]
async fn find_ban_and_unban_take_an_id_or_an_exact_name() {
    let site = Site::start().await;
    let (ada, adam) = (site.member("Ada L", "ada@example.org").await, site.member("Ada Lé", "").await);
    let admin = async |arguments: &[&str]| run(&site, arguments, "").await;
    assert_eq!(admin(&["ban", "Ada L"]).await.success(), format!("Banned Ada L ({}).\n", ada.id));

    let listed = admin(&["find", "ada"]).await.success();
    let lines: Vec<_> = listed.lines().collect();
    assert!(lines.len() == 3 && lines[0].starts_with("ID ") && !listed.contains("example.org"), "{listed}");
    for (line, user, status, name) in [(lines[1], &ada, "banned", "Ada L"), (lines[2], &adam, "member", "Ada Lé")] {
        let created = text(&site.nobody.player(&user.id).await["createTime"]);
        let start = format!("{}  {status}  {}Z", user.id, &created[..19]);
        assert!(line.starts_with(&start) && line[lines[0].find("NAME").unwrap()..] == *name, "{listed}");
    }

    admin(&["unban", &ada.id]).await.success();
    assert_eq!(site.login_outcome("Ada L", PASSWORD).await, OK);
    for inexact in ["Ada", "ada@example.org", "\u{1b}[2J\u{202E}"] {
        admin(&["ban", inexact]).await.assert_fails(1, "no player has the id or exact name");
    }
    admin(&["find", "zed"]).await.assert_fails(1, "no player matches");

    let impostor = site.member(&adam.id, "").await;
    admin(&["ban", &adam.id]).await.success();
    assert_eq!([site.refresh_outcome(&adam).await, site.refresh_outcome(&impostor).await], ["PLAYER_BANNED", OK]);
}

#[tokio::test]
async fn reset_password_prints_a_generated_one_or_reads_one_and_signs_the_player_out() {
    let site = Site::start().await;
    let ada = site.member("ada", "").await;
    let printed = run(&site, &["reset-password", "ada"], "").await.success();
    site.assert_signed_out(&ada).await;
    assert_eq!(site.login_outcome("ada", PASSWORD).await, "WRONG_CREDENTIALS");
    assert_eq!(site.login_outcome("ada", printed.lines().last().unwrap()).await, OK);

    let from_input = ["reset-password", "ada", "--password-stdin"];
    assert!(!run(&site, &from_input, &format!("{NEW_PASSWORD}\r\n")).await.success().contains(NEW_PASSWORD));
    for too_short in ["", "hunter2\n"] {
        run(&site, &from_input, too_short).await.assert_fails(1, "8 to 256 characters");
    }
    assert_eq!(site.login_outcome("ada", NEW_PASSWORD).await, OK);
    run(&site, &["reset-password", &site.guest().await.id], "").await.assert_fails(1, "NOT_REGISTERED");
}

#[tokio::test]
async fn abort_ends_a_game_once() {
    let site = Site::start().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let id = ada.play(&bob, "e4 e5").await;
    assert_eq!(run(&site, &["abort", &id], "").await.success(), format!("Aborted the chess game {id}.\n"));
    assert_eq!(ada.game(&id).await["result"], json!({"scores": [], "reason": "aborted-by-admin", "points": []}));
    run(&site, &["abort", &id], "").await.assert_fails(1, "GAME_OVER");
    run(&site, &["abort", "\u{1b}[2J\u{202E}"], "").await.assert_fails(1, "GAME_NOT_FOUND");
    run(&site, &["abort"], "").await.assert_fails(2, "<GAME>");
}

#[tokio::test]
async fn the_key_comes_from_its_flag_the_secret_or_the_data_folder_and_is_never_printed() {
    let data = TempDir::new().unwrap();
    let folder = data.path().to_str().unwrap();
    let mut server = Process::new("", "");
    server.set("data-dir", folder);
    server.restart().await;
    let (url, secret) = (server.url(), std::fs::read_to_string(data.path().join("secret")).unwrap());
    let nowhere = Port::reserve();
    let unreachable = nowhere.address().to_string();
    // Only the right key gets as far as finding nobody.
    for (flags, cause) in [
        (&["--data-dir", folder][..], "no player matches"),
        (&["--secret", &secret], "no player matches"),
        (&["--secret", SECRET, "--data-dir", folder], "refused the key"),
        (&["--admin-key", SECRET, "--secret", &secret], "refused the key"),
        (&["--admin-key", "hunter2"], "--admin-key (TURNHALL_ADMIN_KEY) must be at least 32"),
        (&[], "--admin-key (TURNHALL_ADMIN_KEY) is needed"),
        (&["--data-dir", folder, "--server", &unreachable], "cannot be reached"),
    ] {
        for arguments in [[flags, &["find", "ada"]].concat(), [&["find", "ada"], flags].concat()] {
            turnhall_admin(&arguments, &[("TURNHALL_SERVER", &url)], "").await.assert_fails(1, cause);
        }
    }

    let public_key = turnhall_admin(&["public-key"], &[("TURNHALL_DATA_DIR", folder)], "").await.success();
    let guest = Wire::new(Transport::Grpc, server.address()).call("CreateGuest", json!({})).await.unwrap();
    server.set("token-signing-key", SECRET);
    server.set("token-public-keys", public_key.trim());
    server.restart().await;
    let wire = Wire::new(Transport::Grpc, server.address()).with_token(text(&guest["session"]["accessToken"]));
    wire.call("GetPlayer", json!({"playerId": "me"})).await.expect("the printed key to check the folder's tokens");

    let secrets = ["TURNHALL_SECRET", "TURNHALL_ADMIN_KEY", "TURNHALL_TOKEN_SIGNING_KEY"].map(|name| (name, SECRET));
    for arguments in [&["--help"][..], &["ban", "--help"]] {
        let help = turnhall_admin(arguments, &secrets, "").await.success();
        assert!(help.contains("TURNHALL_ADMIN_KEY") && !help.contains("hunter2"), "{help}");
    }
}

#[tokio::test]
async fn an_https_server_is_reached_only_if_its_authority_is_trusted() {
    let folders = [(); 2].map(|()| TempDir::new().unwrap());
    let [ours, others] = folders.each_ref().map(|folder| Certificates::create(folder.path()));
    let mut server = Process::new("", &format!("--secret {SECRET}"));
    server.set("tls-cert", ours.certificate.display());
    server.set("tls-key", ours.key.display());
    server.spawn();
    server.await_log("Ctrl-C").await;
    let url = format!("https://{}", server.address());
    for (authority, cause) in [(&ours.authority, "no player matches"), (&others.authority, "certificate")] {
        let variables = [("SSL_CERT_FILE", authority.to_str().unwrap()), ("TURNHALL_SECRET", SECRET)];
        turnhall_admin(&["--server", &url, "find", "ada"], &variables, "").await.assert_fails(1, cause);
    }
}
