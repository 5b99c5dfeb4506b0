//! Routes, commands, flags, variables and error reasons. A release may add to them, and takes away only those in [`REMOVED`].

use std::collections::BTreeSet;
use std::path::Path;

use turnhall_runtime::Reason;

use crate::harness::openapi::OpenApi;
use crate::harness::{InProcess, server_command};

const FILE: &str = "surface.txt";
/// The changelog gives the upgrade step for each.
const REMOVED: [&str; 1] = [
    // It told anyone whether an address was registered.
    "reason EMAIL_TAKEN AlreadyExists",
];

pub async fn record(folder: &Path) {
    std::fs::write(folder.join(FILE), surface().await.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
}

async fn surface() -> BTreeSet<String> {
    let turnhall = InProcess::start(&[]).await;
    let api = OpenApi::fetch(turnhall.server.address()).await;
    let routes = api.operations().map(|it| format!("route {} {} {}", it.verb, it.path, it.name()));
    let reasons = Reason::ALL.iter().map(|reason| format!("reason {} {:?}", reason.name(), reason.code()));
    routes.chain(reasons).chain(command_line(&[])).collect()
}

/// What `--help` shows of a command and of those under it.
fn command_line(path: &[&str]) -> Vec<String> {
    let help = String::from_utf8(server_command().args(path).arg("--help").output().unwrap().stdout).unwrap();
    let command = [&["turnhall"], path].concat().join(" ");
    let mut lines = vec![format!("command {command}")];
    let headings = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    for heading in headings {
        let flags = heading.split_whitespace().take_while(|word| word.starts_with('-'));
        lines.extend(flags.map(|flag| format!("flag {command} {}", flag.split([',', '[']).next().unwrap())));
    }
    let variables = help.split("[env:").skip(1).map(|rest| rest.split(['=', ']']).next().unwrap().trim());
    lines.extend(variables.map(|variable| format!("variable {command} {variable}")));
    for name in turnhall_testkit::commands_in(&help) {
        lines.extend(command_line(&[path, &[name]].concat()));
    }
    lines
}

#[tokio::test]
async fn every_name_that_was_released_is_still_there() {
    let today = surface().await;
    for release in super::releases() {
        let released = std::fs::read_to_string(release.join(FILE)).unwrap();
        let gone: Vec<_> = released.lines().filter(|line| !today.contains(*line) && !REMOVED.contains(line)).collect();
        assert!(gone.is_empty(), "{} has {gone:#?}", release.display());
    }
}
