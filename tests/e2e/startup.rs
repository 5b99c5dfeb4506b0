//! Starts that must fail.

use std::net::SocketAddr;
use std::path::Path;

use tempfile::TempDir;
use turnhall::Server;

use crate::harness::{server_command, soon};

/// What a server says as it refuses to start.
async fn refusal(address: SocketAddr, data_dir: &Path) -> String {
    let mut command = tokio::process::Command::from(server_command(address, data_dir));
    let output = soon("the server to give up", command.kill_on_drop(true).output()).await.unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_data_directory_or_a_port_that_is_in_use_is_refused_with_the_cause() {
    let (used, unused) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
    let server = Server::builder().listen(any_port).data_dir(used.path()).start().await.unwrap();

    let said = refusal(any_port, used.path()).await;
    assert!(said.contains(used.path().to_str().unwrap()) && said.contains("--data-dir"), "{said}");
    let said = refusal(server.address(), unused.path()).await;
    assert!(said.contains(&server.address().to_string()) && said.contains("in use"), "{said}");
    server.shut_down().await;
}
