//! A data folder that another release has written.

use crate::data::{Home, RELEASE, assert_says, names_in};

#[tokio::test]
async fn a_newer_releases_database_is_used_until_one_of_its_steps_shuts_this_release_out() {
    let home = Home::new();
    assert_says(&home.run("migrate").await, &["SQLite database is now up to date"]);
    assert_says(&home.run("migrate").await, &["was up to date"]);
    // As a later release would write it: this row's form is frozen.
    let step = "INSERT INTO game_migrations (step, checksum, applied_by, oldest_release) \
                SELECT MAX(step) + 1, x'00', '99.1.0', '0.0.0' FROM game_migrations";
    home.change(&["ALTER TABLE games ADD COLUMN later BIGINT NOT NULL DEFAULT 0", step]).await;
    assert_says(&home.run("migrate").await, &["99.1.0", "can use"]);
    let mut deployment = home.serve().await;
    let player = deployment.guest().await;
    assert_eq!(player.play(player.practice("chess", "").await, "e4").await.moves, ["e2e4"]);
    assert_says(&home.refusal("migrate").await, &["another Turnhall server"]);
    deployment.terminate().await;

    home.change(&["UPDATE game_migrations SET oldest_release = '98.0.0' WHERE applied_by = '99.1.0'"]).await;
    home.run("backup saved").await;
    let both = format!("written by Turnhall 99.1.0 and needs 98.0.0 or later, but this is Turnhall {RELEASE}");
    for command in ["serve --listen 127.0.0.1:0", "migrate", "restore saved --data-dir new"] {
        assert_says(&home.refusal(command).await, &[&both]);
    }
    assert_eq!(names_in(&home.path("new")), ["lock"]);
}
