//! Several matchmakers share the pools, and any of them, or the engine, may fail at the worst moment.

use std::collections::HashSet;

use futures_util::future::join_all;
use turnhall_sdk::v1::TicketState;

use crate::harness::{Deployment, until};

#[tokio::test]
async fn two_matchmakers_pair_two_hundred_tickets_once_each_though_one_is_killed() {
    let mut cluster = Deployment::plan(2, "--ticket-ttl 10m");
    cluster.restart_logging().await;
    cluster.replica("gateway", 0).await_log("matchmaking: 2 of 2 replicas are ready").await;
    let players = cluster.guests(200).await;
    let queueing = join_all(players.iter().map(async |player| {
        let ticket = player.join("gomoku").await.unwrap();
        player.client.watch_ticket(&ticket.id).await.unwrap()
    }));
    let killing = async {
        let all_at_work =
            async || cluster.replicas("matchmaking").all(|matchmaker| matchmaker.calls("JoinQueue") >= 20);
        until("both matchmakers to be at work", all_at_work).await;
        cluster.replica("matchmaking", 0).kill();
    };
    let (streams, ()) = tokio::join!(queueing, killing);

    let mut games = HashSet::new();
    for (player, mut stream) in players.iter().zip(streams) {
        let ticket = stream.message().await.unwrap().unwrap().ticket.unwrap();
        games.insert(player.await_match(&ticket.id).await);
    }
    assert_eq!(games.len(), 100);
    let seated = cluster.sql("SELECT count(*), count(DISTINCT player_id), count(DISTINCT game_id) FROM game_players");
    assert_eq!(seated, "200|200|100");
}

/// Holds the claims of a matchmaker named `slow`, before they lock anything, for as long as `stall` has a row.
const STALL: &str = "
    CREATE TABLE stall AS SELECT 1;
    CREATE FUNCTION stall() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
        WHILE current_setting('application_name') = 'slow'
            AND current_query() LIKE '%SELECT id, player_id, create_time%' AND EXISTS (SELECT FROM stall)
        LOOP PERFORM pg_sleep(0.02); END LOOP;
        RETURN true;
    END $$;
    ALTER TABLE tickets RENAME TO stored_tickets;
    CREATE VIEW tickets AS SELECT * FROM stored_tickets WHERE stall()";

#[tokio::test]
async fn a_stalled_matchmakers_claim_fails_whole_once_another_has_taken_one_of_its_tickets() {
    let mut cluster = Deployment::plan(2, "--ticket-ttl 10m");
    let named = format!("{}?application_name=slow", cluster.postgres().url());
    cluster.replica("matchmaking", 0).set("database-url", named);
    cluster.restart().await;
    cluster.replica("matchmaking", 1).kill();
    cluster.sql(STALL);
    let [a, b, c, d] = &cluster.guests(4).await[..] else { unreachable!() };
    // C is nearer to A than B is.
    cluster.sql(&format!("INSERT INTO ratings VALUES ('{}', 'chess', 1550, 1550, 0, 1, 0, 0, 1, 1)", b.id));

    let (a_ticket, b_ticket) = (a.join("chess").await.unwrap(), b.join("chess").await.unwrap());
    let claims = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'slow' AND state <> 'idle' \
                  AND query LIKE '%SELECT id, player_id, create_time%'";
    until("the claim of A and B to stall", async || cluster.sql(claims) != "0").await;
    let c_ticket = c.join("chess").await.unwrap();
    cluster.replica("matchmaking", 1).restart().await;
    assert_eq!(a.await_match(&a_ticket.id).await, c.await_match(&c_ticket.id).await);

    cluster.sql("DELETE FROM stall");
    until("the stalled claim to end", async || cluster.sql(claims) == "0").await;
    assert_eq!(b.ticket(&b_ticket.id).await.state(), TicketState::Waiting);
    assert_eq!(d.quick_match("chess").await.id, b.await_match(&b_ticket.id).await);
    assert_eq!(cluster.sql("SELECT count(*) FROM games"), "2");
}

#[tokio::test]
async fn a_pairing_made_while_the_engines_are_down_becomes_one_game_once_they_are_back() {
    let mut cluster = Deployment::cluster("").await;
    let players = cluster.guests(2).await;
    (0..2).for_each(|index| cluster.replica("game-engine", index).kill());
    let tickets = [players[0].join("chess").await.unwrap(), players[1].join("chess").await.unwrap()];
    until("the pairing", async || cluster.sql("SELECT count(*) FROM matchmaking_outbox") == "1").await;
    let shown = players[0].ticket(&tickets[0].id).await;
    assert_eq!((shown.state(), &*shown.game_id), (TicketState::Waiting, ""), "no game is named before it exists");

    // The matchmaker that made the pairing does not live to see it through.
    for role in ["matchmaking", "game-engine"] {
        (0..2).for_each(|index| cluster.replica(role, index).spawn());
    }
    for (player, ticket) in players.iter().zip(&tickets) {
        assert_eq!(player.await_match(&ticket.id).await, cluster.sql("SELECT id FROM games"));
    }
    until("the outbox to empty", async || cluster.sql("SELECT count(*) FROM matchmaking_outbox") == "0").await;
    assert_eq!(cluster.sql("SELECT count(*) FROM game_events"), "1");
}
