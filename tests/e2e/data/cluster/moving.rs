//! `turnhall move-to-postgres`.

use turnhall_testkit::Postgres;

use super::all_in_one;
use crate::data::world::{NAME, PASSWORD, World};
use crate::data::{Home, assert_says};
use crate::harness::{Table, eventually};

const TABLES: &str = "SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'";

#[tokio::test]
async fn an_installation_that_is_moved_keeps_every_player_game_rating_and_tournament_and_play_goes_on() {
    let (home, postgres) = (Home::new(), Postgres::start());
    let (mut alone, command) = (home.serve().await, format!("move-to-postgres --database-url {}", postgres.url()));
    let mut world = World::make(alone.guests(4).await).await;
    home.await_deliveries().await;
    let before = world.read().await;
    assert_says(&home.refusal(&command).await, &["another Turnhall server"]);
    alone.kill();

    assert_says(&home.run(&command).await, &["Copied and verified", "turnhall-data/secret"]);
    assert_says(&home.refusal(&command).await, &["not empty"]);
    let mut cluster = all_in_one(postgres, &std::fs::read_to_string(home.data_dir().join("secret")).unwrap());
    cluster.restart().await;
    world.visit(&cluster).await;
    assert_eq!(world.read().await, before);

    assert_eq!(cluster.client().await.login(NAME, PASSWORD).await.unwrap().id, world.players[0].id);
    world.play_on().await;
    let rematch = Table::between([world.players[0].clone(), world.players[1].clone()], "tic-tac-toe").await;
    rematch.play(crate::data::world::FIRST_WINS).await;
    eventually("a second rating", async || world.players[0].ratings().await.pop().filter(|it| it.games == 2)).await;
}

#[tokio::test]
async fn a_move_is_all_or_nothing() {
    let (home, postgres) = (Home::new(), Postgres::start());
    let command = format!("move-to-postgres --database-url {}", postgres.url());
    assert_says(&home.refusal(&command).await, &["--data-dir", "turnhall.db"]);
    home.run("migrate").await;
    // More rows than one statement takes, with and without nulls.
    let sessions = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500) \
                    INSERT INTO sessions SELECT 's' || i, 'p', i, 9223372036854775807, NULLIF(i % 3, 0) FROM n";
    home.change(&[sessions]).await;

    for (spoil, mend, cause) in [
        ("CREATE TABLE notes (text TEXT)", "DROP TABLE notes", "\"notes\" is not Turnhall's"),
        (
            "INSERT INTO tournament_organisers VALUES ('a' || char(0))",
            "DELETE FROM tournament_organisers",
            "tournament_organisers",
        ),
        (
            "INSERT INTO game_migrations VALUES (1000, x'00', '99.1.0', '0.0.0')",
            "DELETE FROM game_migrations WHERE step = 1000",
            "99.1.0",
        ),
    ] {
        home.change(&[spoil]).await;
        assert_says(&home.refusal(&command).await, &[cause]);
        assert_eq!(postgres.sql(TABLES).trim(), "0", "after {spoil}");
        home.change(&[mend]).await;
    }

    // A job may have migrated the target already. This one then alters what it is given.
    home.run(&format!("migrate --database-url {}", postgres.url())).await;
    postgres.sql(
        "CREATE FUNCTION meddle() RETURNS trigger AS 'BEGIN NEW.revoke_time = NULL; RETURN NEW; END' LANGUAGE plpgsql; \
         CREATE TRIGGER meddle BEFORE INSERT ON sessions FOR EACH ROW WHEN (NEW.id = 's2000') EXECUTE FUNCTION meddle()",
    );
    assert_says(&home.refusal(&command).await, &["\"sessions\" differs"]);
    postgres.sql("DROP FUNCTION meddle CASCADE");
    assert_says(&home.run(&command).await, &["2500 rows"]);
    assert_eq!(
        postgres.sql("SELECT COUNT(*), COUNT(revoke_time), MIN(expire_time) FROM sessions").trim(),
        "2500|1667|9223372036854775807"
    );
}
