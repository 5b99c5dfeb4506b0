//! `turnhall game`, as an author and an operator use it. The browser's tests have `dev`.

use std::fs;

use crate::{Running, output_of, shell, turnhall};

#[tokio::test]
async fn a_new_game_is_checked_published_changed_taken_back_and_retired() {
    let server = Running::start().await;
    let (folder, rules) = (server.folder.path(), server.folder.path().join("high-card/rules.js"));
    let run = async |arguments: &str| {
        let mut command = turnhall(folder);
        let output =
            output_of(command.arg("game").args(arguments.split(' ')).env("TURNHALL_SERVER", &server.address)).await;
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    };
    run("new high-card").await.unwrap();
    for (name, words) in [("high-card", "not empty"), ("../up", "kebab-case"), ("chess", "is taken")] {
        assert!(run(&format!("new {name}")).await.unwrap_err().contains(words), "{name}");
    }
    assert!(run("check high-card").await.unwrap().starts_with("high-card passed: "));
    assert_eq!(run("publish high-card").await.unwrap(), "New games of high-card get version 1.\n");

    let source = fs::read_to_string(&rules).unwrap();
    fs::write(&rules, format!("\n\nMath.random();\n{source}")).unwrap();
    for command in ["check high-card", "publish high-card/rules.js"] {
        assert!(run(command).await.unwrap_err().starts_with("error: high-card/rules.js:3: TypeError: Math.random"));
    }
    fs::write(&rules, source.replace("High card", "Highest card")).unwrap();
    assert_eq!(run("publish high-card").await.unwrap(), "New games of high-card get version 2.\n");

    let statuses = async || {
        let listed = run("versions").await.unwrap();
        Vec::from_iter(listed.lines().skip(1).map(|line| line[..16].trim().to_owned()))
    };
    run("activate high-card 1").await.unwrap();
    assert_eq!(statuses().await, ["2", "1  active"]);
    run("retire high-card").await.unwrap();
    assert_eq!(statuses().await, ["2", "1  retired"]);
    assert!(run("activate high-card 3").await.unwrap_err().contains("no version 3 of a script named \"high-card\""));
}

#[tokio::test]
async fn a_server_has_no_workbench() {
    let server = Running::start().await;
    for path in ["workbench", "workbench/index.html", "workbench/api/game"] {
        let status = shell(&format!("curl -s -o /dev/null -w '%{{http_code}}' http://{}/{path}", server.address)).await;
        assert_eq!(status, "404", "{path}");
    }
}
