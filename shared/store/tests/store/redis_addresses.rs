//! The forms of `--redis-url`.

use std::process::Command;
use std::sync::Arc;

use parking_lot::Mutex;
use turnhall_runtime::Lifecycle;
use turnhall_store::live;
use turnhall_testkit::{Certificates, Port, Redis, RedisOptions, Sentinels, until};

use crate::redis_faults::Pair;

/// Waits for a connection to fail because of `cause`, and checks that the password `hunter2` is not told.
async fn check_failure(url: &str, cause: &str) {
    let (redis, told) = (live::Redis::connect(url, &Lifecycle::default()).unwrap(), Mutex::new(String::new()));
    tokio::select! {
        () = redis.wait(|cause| *told.lock() += &cause.to_lowercase()) => panic!("{url} connects"),
        () = until("a cause", async || !told.lock().is_empty()) => {}
    }
    let told = told.into_inner();
    assert!(told.contains(cause) && !told.contains("hunter2"), "{url}: {told}");
}

#[tokio::test]
async fn a_malformed_url_is_refused_with_the_proper_form() {
    for url in [
        "",
        "hunter2",
        "http://:hunter2@127.0.0.1",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2@127.0.0.1/first",
        "redis://:hunter2@127.0.0.1,",
        "redis://:hunter2@127.0.0.1?prefix=",
        "redis://:hunter2@127.0.0.1?prefix={a}",
        "redis+sentinel://:hunter2@127.0.0.1",
        "redis+sentinel://:hunter2@127.0.0.1/",
        "redis+sentinel://:hunter2@/master",
        "redis+sentinel://:hunter2@127.0.0.1,/master",
        "redis+sentinel://:hunter2@127.0.0.1:port/master",
        "redis+sentinel://:hunter2@127.0.0.1/master/first",
        "redis+sentinel://127.0.0.1/master?password=hunter2",
        "redis+sentinel://127.0.0.1/master/0?password=hunter2",
    ] {
        // Stopped, so that a URL which is wrongly accepted is never dialled.
        let lifecycle = Lifecycle::default();
        lifecycle.abort();
        let problem = live::Redis::connect(url, &lifecycle).err().unwrap_or_else(|| panic!("{url} is accepted"));
        assert!(problem.starts_with("must look like") && !problem.contains("hunter2"));
    }
}

#[tokio::test]
async fn a_url_gives_passwords_a_database_and_sentinels_to_try_in_turn() {
    let set = Sentinels::start_with(RedisOptions { password: Some("p@ss/word"), ..Default::default() });
    let (master, sentinel, dead) = (set.master().address(), set.sentinel().address(), Port::reserve());
    let (password, dead) = ("p%40ss%2Fword", dead.address());
    for (url, database) in [
        (format!("redis://:{password}@{master}"), "db0"),
        (format!("redis://default:{password}@{master}/1"), "db1"),
        (format!("redis+sentinel://:{password}@{sentinel}/turnhall/2?sentinel_password={password}"), "db2"),
        (format!("redis+sentinel://:{password}@{dead},{sentinel}/turnhall/3?sentinel_password={password}"), "db3"),
        (format!("redis+sentinel://:{password}@{sentinel}/turnhall/4?sentinel_password={password}&prefix=a"), "db4"),
        (format!("redis://:{password}@{dead},{master}/5"), "db5"),
    ] {
        Pair::connect(&url).await;
        assert!(set.master().command(&["INFO", "keyspace"]).contains(database), "{url}");
    }
}

#[tokio::test]
async fn a_failure_to_connect_gives_the_cause_and_never_the_password() {
    let set = Sentinels::start_with(RedisOptions { password: Some("right"), ..Default::default() });
    let (master, sentinel, dead) = (set.master().address(), set.sentinel().address(), Port::reserve());
    for (url, cause) in [
        (format!("redis://:hunter2@{}", dead.address()), "refused"),
        (format!("redis://:hunter2@{master}"), "password"),
        (format!("redis://{master}"), "auth"),
        (format!("redis+sentinel://:right@{sentinel}/turnhall?sentinel_password=hunter2"), "password"),
        (format!("redis+sentinel://:hunter2@{sentinel}/turnhall?sentinel_password=right"), "password"),
        (format!("redis+sentinel://:hunter2@{sentinel}/other?sentinel_password=right"), "master"),
    ] {
        check_failure(&url, cause).await;
    }
}

#[tokio::test]
async fn tls_works_through_the_url_and_checks_the_certificate() {
    // Trust is set by the environment, so the client that has it is this test again, in a process of its own.
    const URLS: &str = "TURNHALL_TEST_REDIS_URLS";
    if let Ok(urls) = std::env::var(URLS) {
        for url in urls.split(' ') {
            Pair::connect(url).await;
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let certificates = Arc::new(Certificates::create(folder.path()));
    let options = RedisOptions { password: Some("hunter2"), tls: Some(certificates.clone()) };
    let (alone, set) = (Redis::start_with(options.clone()), Sentinels::start_with(options));
    check_failure(&alone.url(), "certificate").await;

    let mut client = Command::new(std::env::current_exe().unwrap());
    client.args(["--exact", "redis_addresses::tls_works_through_the_url_and_checks_the_certificate"]);
    client.env(URLS, [alone.url(), set.url()].join(" ")).env("SSL_CERT_FILE", &certificates.authority);
    let report = String::from_utf8(client.output().unwrap().stdout).unwrap();
    assert!(report.contains("1 passed"), "{report}");
}
