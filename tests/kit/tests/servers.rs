//! The servers start in each of their forms, and do not outlive a test.

#![allow(clippy::unwrap_used)]

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::Arc;

use turnhall_testkit::{Certificates, Postgres, Redis, RedisOptions, Sentinels, until};

#[test]
fn a_replica_takes_over_with_tls_and_a_password() {
    let folder = tempfile::tempdir().unwrap();
    let tls = Some(Arc::new(Certificates::create(folder.path())));
    let set = Sentinels::start_with(RedisOptions { password: Some("secret"), tls });
    let first = set.master().address();
    set.fail_over();
    assert_ne!(set.master().address(), first);
    assert_eq!(set.master().command(&["SET", "key", "value"]), "OK");
}

#[tokio::test]
async fn servers_die_with_a_test_that_is_killed() {
    const ROLE: &str = "TURNHALL_TEST_VICTIM";
    if std::env::var_os(ROLE).is_some() {
        let (postgres, redis) = (Postgres::start_with_tls(), Redis::start());
        redis.pause();
        eprintln!("{}\n{}\n{}", postgres.address(), redis.address(), postgres.folder().display());
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }

    let mut victim = Command::new(std::env::current_exe().unwrap());
    victim.args(["--nocapture", "servers_die_with_a_test_that_is_killed"]).env(ROLE, "1");
    let mut victim = victim.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines: Vec<String> = BufReader::new(victim.stderr.take().unwrap()).lines().take(3).flatten().collect();
    let connections = lines[..2].iter().map(|address| TcpStream::connect(address).unwrap()).collect::<Vec<_>>();
    victim.kill().unwrap();
    victim.wait().unwrap();
    for connection in connections {
        connection.set_nonblocking(true).unwrap();
        let is_open = || connection.peek(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock);
        until("the server to go", async || !is_open()).await;
    }
    std::fs::remove_dir_all(&lines[2]).unwrap();
}
