//! `--retention`, on a clock that the test moves. Old data is looked for at each start, and then every ten minutes.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use turnhall::{Clock, Server};
use turnhall_sdk::Client;
use turnhall_sdk::v1::*;
use turnhall_store::sql;
use turnhall_testkit::Port;

use crate::data::world::World;
use crate::data::{Home, assert_says, output};
use crate::harness::{Player, until};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[tokio::test]
async fn what_ended_long_ago_goes_and_ratings_and_all_that_is_unfinished_stay() {
    let (home, clock, port) = (Home::new(), Clock::manual(), Port::reserve());
    let start = async |retention: &str| {
        let builder = Server::builder().listen(port.address()).data_dir(home.data_dir()).clock(clock.clone());
        builder.setting("rate-limits", "off").setting("retention", retention).start().await.unwrap()
    };
    let mut server = Some(start("off").await);
    let mut restart = async |after: Duration, retention: &str| {
        server.take().unwrap().shut_down().await;
        clock.advance(after);
        server = Some(start(retention).await);
    };
    let guest = async |_| Player::sign_in(Client::connect(port.address()).await.unwrap()).await;
    let world = World::make(join_all((0..4).map(guest)).await).await;
    let (reader, database) = (&world.players[0], home.database().await);
    let (ratings, old_games) = (reader.ratings().await, reader.games().await);
    let standings = world.cup(&world.running_cup).await.standings;

    restart(31 * DAY, "off").await;
    let recent = reader.resign(&reader.create("chess", &["me", "easy"], "").await.unwrap().id).await.unwrap();
    assert_eq!(reader.games().await.len(), old_games.len() + 1);
    let count = async |query| database.fetch_optional::<(i64,)>(sql!(query)).await.unwrap().unwrap().0;
    restart(DAY, "30d").await;
    until("the old cup to go", async || {
        count("SELECT COUNT(DISTINCT tournament_id) FROM tournament_entrants").await == 1
    })
    .await;
    restart(DAY, "30d").await;
    let kept = old_games.iter().filter(|game| game.tournament_id == world.running_cup);
    let kept: Vec<_> = [&recent].into_iter().chain(kept).map(|game| game.id.clone()).collect();
    assert_eq!((old_games.len(), kept.len()), (3, 2));
    until("the old games to go", async || reader.games().await.into_iter().map(|game| game.id).eq(kept.clone())).await;

    for orphans in [
        "SELECT COUNT(*) FROM game_events WHERE game_id NOT IN (SELECT id FROM games)",
        "SELECT COUNT(*) FROM game_players WHERE game_id NOT IN (SELECT id FROM games)",
        "SELECT COUNT(*) FROM chat_messages",
        "SELECT COUNT(*) FROM tournament_games WHERE tournament_id NOT IN (SELECT id FROM tournaments)",
        "SELECT COUNT(*) FROM tournament_boards WHERE tournament_id NOT IN (SELECT id FROM tournaments)",
    ] {
        assert_eq!(count(orphans).await, 0, "{orphans}");
    }
    let old_cup = reader.call::<GetTournamentRequest>(json!({"tournamentId": world.finished_cup})).await;
    assert_eq!(old_cup.unwrap_err().reason(), "TOURNAMENT_NOT_FOUND");
    let history = reader.call::<ListRatingChangesRequest>(json!({"playerId": "me"})).await.unwrap();
    assert_eq!((reader.ratings().await, history.rating_changes.len()), (ratings, 1));
    assert_eq!(world.cup(&world.running_cup).await.standings, standings);
    world.play_on().await;
}

#[tokio::test]
async fn a_retention_shorter_than_the_memory_of_requests_is_refused() {
    let refused = output(Home::new().command("serve --listen 127.0.0.1:0 --retention 30m")).await;
    assert_says(&String::from_utf8_lossy(&refused.stderr), &["--retention", "from 2days"]);
}
