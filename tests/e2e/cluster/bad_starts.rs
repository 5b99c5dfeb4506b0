//! A start that cannot work stops and names its flag, and nothing that is printed holds a secret.

use std::collections::BTreeMap;

use tempfile::TempDir;
use turnhall_testkit::{Port, Postgres, Redis, RedisOptions};

use crate::harness::cluster::{SERVICE_KEY, SIGNING_KEY};
use crate::harness::{Deployment, http, server_command, soon, variable_of};

/// Every password and secret here holds this.
const HIDDEN: &str = "hunter2";
/// It begins like a flag, as one random secret in 64 does.
const SECRET: &str = "--hunter2-hunter2-hunter2-hunter2-hunter2";
const LEFT_OUT: &str = "left out";

/// A role, a flag, and a value of it that must stop the start.
const BAD_STARTS: &[(&str, &str, &str)] = &[
    ("accounts", "database-url", LEFT_OUT),
    ("matchmaking", "database-url", LEFT_OUT),
    ("matchmaking", "redis-url", LEFT_OUT),
    ("game-engine", "database-url", LEFT_OUT),
    ("game-engine", "redis-url", LEFT_OUT),
    ("ai-worker", "redis-url", LEFT_OUT),
    ("ai-worker", "game-engine-url", LEFT_OUT),
    ("tournament", "database-url", LEFT_OUT),
    ("game-engine", "tournament-url", LEFT_OUT),
    ("gateway", "matchmaking-url", LEFT_OUT),
    ("gateway", "secret", LEFT_OUT),
    ("accounts", "secret", LEFT_OUT),
    ("gateway", "roles", "referee"),
    ("accounts", "database-url", "mysql://turnhall:hunter2@127.0.0.1/turnhall"),
    ("accounts", "database-url", "postgres://turnhall:hunter2@127.0.0.1:port/turnhall"),
    ("accounts", "database-url", "host=127.0.0.1 password=hunter2"),
    ("ai-worker", "redis-url", "http://:hunter2@127.0.0.1"),
    ("ai-worker", "redis-url", "redis://:hunter2@127.0.0.1:port"),
    ("ai-worker", "redis-url", "redis+sentinel://:hunter2@127.0.0.1"),
    ("gateway", "accounts-url", "127.0.0.1:8080"),
    ("gateway", "accounts-url", "http://turnhall:hunter2@127.0.0.1:8080"),
    ("gateway", "secret", "hunter2"),
    ("gateway", "service-key", "hunter2"),
    ("gateway", "token-public-keys", SECRET),
    ("accounts", "token-signing-key", "--hunter2"),
];

/// Settings with which any role starts. `nowhere` is a port on which nothing listens.
fn good_settings(nowhere: &Port) -> BTreeMap<&'static str, String> {
    let address = nowhere.address();
    let services = ["accounts-url", "matchmaking-url", "game-engine-url", "ai-worker-url", "tournament-url"];
    let mut settings = BTreeMap::from(services.map(|flag| (flag, format!("http://{address}"))));
    settings.insert("listen", "127.0.0.1:0".to_owned());
    settings.insert("database-url", format!("postgres://turnhall:{HIDDEN}@{address}/turnhall"));
    settings.insert("redis-url", format!("redis://:{HIDDEN}@{address}"));
    settings.insert("secret", SECRET.to_owned());
    settings
}

/// Whether the program succeeded, and all that it printed.
async fn run(arguments: &[&str], variables: &BTreeMap<&str, String>) -> (bool, String) {
    let folder = TempDir::new().unwrap();
    let mut command = tokio::process::Command::from(server_command());
    command.args(arguments).envs(variables.iter().map(|(flag, value)| (variable_of(flag), value)));
    let output = soon("the program to end", command.current_dir(&folder).kill_on_drop(true).output()).await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[tokio::test]
async fn a_bad_flag_or_variable_stops_the_start_and_is_named_without_its_secret() {
    let nowhere = Port::reserve();
    for &(role, flag, value) in BAD_STARTS {
        let mut settings = good_settings(&nowhere);
        settings.extend([("roles", role.to_owned()), (flag, value.to_owned())]);
        settings.retain(|_, value| value != LEFT_OUT);
        let flags: Vec<_> = settings.iter().flat_map(|(flag, value)| [format!("--{flag}"), value.clone()]).collect();
        let arguments: Vec<_> = std::iter::once("serve").chain(flags.iter().map(String::as_str)).collect();
        for (succeeded, said) in [run(&arguments, &BTreeMap::new()).await, run(&["serve"], &settings).await] {
            let is_right = !succeeded && said.contains(&format!("--{flag}")) && !said.contains(HIDDEN);
            assert!(is_right, "{role} with --{flag} {value}: {said}");
        }
    }
}

#[tokio::test]
async fn help_shows_no_secret_from_the_environment() {
    let nowhere = Port::reserve();
    let mut variables = good_settings(&nowhere);
    variables.extend(BAD_STARTS.iter().filter(|row| row.2.contains(HIDDEN)).map(|row| (row.1, row.2.to_owned())));
    for arguments in [&["--help"][..], &["-h"], &["serve", "--help"], &["help", "serve"]] {
        let (succeeded, said) = run(arguments, &variables).await;
        let variable = if arguments == ["-h"] { "TURNHALL_DATA_DIR" } else { "TURNHALL_SECRET" };
        assert!(succeeded && said.contains(variable) && !said.contains(HIDDEN), "{said}");
    }
}

#[tokio::test]
async fn no_log_or_readiness_report_holds_a_secret_whether_the_passwords_are_wrong_or_right() {
    let postgres = Postgres::start();
    let hba = postgres.folder().join("data/pg_hba.conf");
    let redis = Redis::start_with(RedisOptions { password: Some("hunter2-right"), tls: None });
    let mut cluster = Deployment::plan_on(postgres, redis, 1, "");
    std::fs::write(hba, "host all all 127.0.0.1/32 scram-sha-256\n").unwrap();
    cluster.sql("ALTER ROLE turnhall PASSWORD 'hunter2-right'; SELECT pg_reload_conf()");
    cluster.processes.iter_mut().for_each(|process| process.set_variable("RUST_LOG", "debug"));
    let use_password = |cluster: &mut Deployment, password: &str| {
        let (postgres, redis) = (cluster.postgres().address(), cluster.redis().address());
        // libpq knows `sslpassword`, and sqlx does not.
        cluster
            .set("database-url", &format!("postgres://turnhall:{password}@{postgres}/postgres?sslpassword={password}"));
        cluster.set("redis-url", &format!("redis://:{password}@{redis}"));
    };

    use_password(&mut cluster, "hunter2-wrong");
    cluster.spawn();
    let engine = cluster.replica("game-engine", 0);
    engine.await_obstacle("password authentication failed").await;
    engine.await_obstacle("waiting for Redis").await;
    let mut printed = http().get(format!("{}/readyz", engine.url())).send().await.unwrap().text().await.unwrap();

    use_password(&mut cluster, "hunter2-right");
    cluster.restart().await;
    cluster.assert_it_works().await;
    let player = cluster.guest().await;
    player.ratings().await;
    cluster.terminate().await;
    printed.extend(cluster.processes.iter().map(|process| process.log()));
    let session = player.client.session().unwrap();
    for secret in [HIDDEN, SERVICE_KEY, SIGNING_KEY, "Bearer ", &session.access_token, &session.refresh_token] {
        assert_eq!(printed.lines().find(|line| line.contains(secret)), None);
    }
}
