//! What a start prints, and the starts that are refused.

use tempfile::TempDir;

use crate::{Running, output_of, shell, turnhall};

/// What a server says as it refuses to start.
async fn refusal(flags: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    let output = output_of(turnhall(folder.path()).arg("serve").args(flags)).await;
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn the_banner_gives_the_address_and_curl_commands_that_work() {
    check_banner("curl", &["accessToken", "bestLine"]).await;
}

#[tokio::test]
async fn the_banner_gives_a_grpcurl_command_that_works() {
    check_banner("grpcurl", &["turnhall.v1.GameService"]).await;
}

#[tokio::test]
async fn the_banner_names_the_data_folder_and_the_description_of_the_api() {
    let server = Running::start().await;
    let after = |words| server.banner.lines().find_map(|line| line.strip_prefix(words)).expect(words);
    let named = std::fs::canonicalize(after("Its data is in ")).unwrap();
    assert_eq!(named, server.folder.path().join("turnhall-data").canonicalize().unwrap());
    assert!(shell(&format!("curl -sf {}", after("Its API is described at "))).await.contains("/v1/guests"));
}

/// Runs the banner's commands for one program, each of which must print its text.
async fn check_banner(program: &str, expected: &[&str]) {
    let server = Running::start().await;
    let mut commands: Vec<_> = server.banner.lines().filter(|line| line.starts_with("  ")).collect();
    assert_eq!(commands.len(), 3, "every command has a test: {}", server.banner);
    commands.retain(|command| command.starts_with(&format!("  {program} ")));
    assert_eq!(commands.len(), expected.len(), "{}", server.banner);
    for (command, expected) in commands.into_iter().zip(expected) {
        assert!(command.contains(&server.address), "{command}");
        let printed = shell(command).await;
        assert!(printed.contains(expected), "{command}: {printed}");
    }
}

#[tokio::test]
async fn a_second_server_on_the_same_data_directory_is_refused_with_the_cause() {
    let server = Running::start().await;
    let data_dir = server.folder.path().join("turnhall-data").display().to_string();
    let said = refusal(&["--listen", "127.0.0.1:0", "--data-dir", &data_dir]).await;
    assert!(["another Turnhall server", &data_dir, "--data-dir"].iter().all(|part| said.contains(part)), "{said}");
    assert_eq!(shell(&format!("curl -sf http://{}/readyz", server.address)).await, "ready\n");
}

#[tokio::test]
async fn a_busy_port_is_refused_with_the_cause() {
    let server = Running::start().await;
    let said = refusal(&["--listen", &server.address]).await;
    assert!([&server.address, "in use", "--listen"].iter().all(|part| said.contains(part)), "{said}");
}
