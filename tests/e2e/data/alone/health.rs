//! `turnhall health`.

use std::net::TcpListener;

use turnhall_testkit::{Certificates, Port};

use crate::data::{Home, assert_says, output, success};
use crate::harness::{Process, until};

#[tokio::test]
async fn a_ready_server_is_found_on_loopback_with_tls_or_without() {
    let home = Home::new();
    let (certificates, mut plain, mut secure) =
        (Certificates::create(&home.path("")), Process::new("", ""), Process::new("", ""));
    secure.set("tls-cert", certificates.certificate.display());
    secure.set("tls-key", certificates.key.display());
    for server in [&mut plain, &mut secure] {
        server.spawn();
        let port = server.address().port();
        let probe = || {
            let mut probe = home.command("health");
            probe.env("TURNHALL_LISTEN", format!("0.0.0.0:{port}"));
            probe
        };
        until("a healthy server", async || output(probe()).await.status.success()).await;
        assert_eq!(success(probe()).await, "ready\n");
    }
}

#[tokio::test]
async fn a_server_that_is_unready_gone_or_silent_fails_the_probe_with_the_cause() {
    let (home, nobody, silent) = (Home::new(), Port::reserve(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut worker = Process::new("ai-worker", "--roles ai-worker");
    worker.set("secret", "a secret of at least thirty-two characters");
    worker.set("redis-url", format!("redis://{}", nobody.address()));
    worker.set("game-engine-url", format!("http://{}", nobody.address()));
    worker.spawn();
    worker.await_obstacle("waiting for Redis").await;

    assert_eq!(home.run(&format!("health --live --timeout 60s --listen {}", worker.address())).await, "ok\n");
    for (address, flags, cause) in [
        (worker.address(), "--timeout 60s", "waiting for Redis"),
        (nobody.address(), "", "refused"),
        (silent.local_addr().unwrap(), "--timeout 50ms", "timed out"),
    ] {
        assert_says(&home.refusal(&format!("health --listen {address} {flags}")).await, &[&address.to_string(), cause]);
    }
}
