//! Redis as operators run it: other versions, Cluster, an ACL, and servers that answer but refuse the work.

use std::collections::BTreeSet;

use serde_json::json;
use turnhall_sdk::v1::ListGamesRequest;
use turnhall_testkit::{Port, Redis, RedisCluster};

use super::{UnmatchedPair, bots_move, bots_turn, watch};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, moves};
use crate::harness::{Deployment, Table, Transport, http, result, until};

const MANUAL: &str = include_str!("../../../docs/redis.md");
/// High enough to refuse nothing, and slow enough that the counters last.
const COUNTED: &str = "--rate-limits registration=1000/24h";

#[tokio::test]
async fn the_acl_in_the_manual_is_enough() {
    let redis = Redis::start();
    check_setup(&[&redis], 1).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn slow_everything_works_on_a_cluster_before_and_after_a_failover() {
    check_cluster(RedisCluster::start()).await;
}

#[tokio::test]
#[ignore = "slow"]
async fn slow_the_oldest_and_newest_redis_and_valkey_work_alone_and_as_a_cluster() {
    for program in Redis::other_programs() {
        println!("{}", program.display());
        check_setup(&[&Redis::start_program(&program)], 1).await;
        check_cluster(RedisCluster::start_program(&program)).await;
    }
}

async fn check_cluster(redis: RedisCluster) {
    let deployment = check_setup(&redis.nodes(), 0).await;
    // It is the one node that the URL names.
    redis.kill_first_master();
    for process in &deployment.processes {
        process.await_log("Redis works again").await;
    }
    use_all_live_state(&deployment, &redis.nodes(), 0).await;
}

/// Runs a deployment as the manual's user, with a prefix, on these nodes.
async fn check_setup(nodes: &[&Redis], database: u8) -> Deployment {
    let acl =
        MANUAL.lines().find(|line| line.starts_with("ACL SETUSER")).unwrap().replace("~*", "~staging:* ~{staging:*");
    nodes.iter().for_each(|node| drop(node.command(&acl.split(' ').collect::<Vec<_>>())));
    let mut deployment = Deployment::plan(1, COUNTED);
    deployment.set("redis-url", &format!("redis://turnhall:PASSWORD@{}/{database}?prefix=staging", nodes[0].address()));
    deployment.restart().await;
    use_all_live_state(&deployment, nodes, database).await;

    for process in &deployment.processes {
        assert_eq!(process.log().lines().find(|line| line.contains("WARN") && line.contains("Redis")), None);
    }
    for node in nodes {
        // The client library gives its name, and ignores a refusal.
        let denials = node.command(&["ACL", "LOG", "128"]);
        assert!(denials.split("object\n").skip(1).all(|denial| denial.starts_with("client")), "{denials}");
    }
    deployment
}

/// Most things work with no Redis at all, so this also looks for each kind of live state in it.
async fn use_all_live_state(deployment: &Deployment, nodes: &[&Redis], database: u8) {
    let ask = |node: &Redis, command: &[&str]| node.command(&[&["-n", &database.to_string()], command].concat());
    let ask_all = |command: &[&str]| nodes.iter().map(|node| ask(node, command) + "\n").collect::<String>();
    ask_all(&["CONFIG", "RESETSTAT"]);
    let player = deployment.guest().await;
    // Enough games that a batch of them spans the slots of a Cluster.
    let (mut wanted, mut streams) = (Vec::new(), Vec::new());
    for _ in 0..6 {
        let id = player.practice("chess", "").await.id;
        streams.push(watch(&player.client, &id).await);
        wanted.extend(
            ["staging:preview", "staging:presence", &format!("turnhall:{database}:staging:events")]
                .map(|it| format!("{it}:{id}")),
        );
    }
    let waiting = UnmatchedPair::join(deployment).await;
    wanted.extend(["staging:pool:", "staging:rate:", "staging:bot-jobs", "cmdstat_hget:"].map(str::to_owned));
    let mut missing = BTreeSet::from_iter(wanted);
    until("every kind of live state", async || {
        let list = ListGamesRequest { player_id: "me".into(), summary: true, ..Default::default() };
        assert_eq!(player.client.call(list).await.unwrap().games.len(), 6);
        let found = [&["KEYS", "*"], &["PUBSUB", "CHANNELS"], &["INFO", "commandstats"]].map(|it| ask_all(it)).concat();
        missing.retain(|name| !found.contains(name));
        missing.is_empty()
    })
    .await;
    waiting.leave().await;
    deployment.assert_it_works().await;
}

#[tokio::test]
async fn a_redis_that_refuses_work_is_reported_once_and_stops_no_game_between_people() {
    let mut deployment = Deployment::plan(1, "");
    let ports = ["game-engine", "ai-worker"].map(|role| {
        let port = Port::reserve();
        deployment.replica(role, 0).set("metrics-listen", port.address());
        port
    });
    deployment.restart().await;
    let [engine, worker] = ["game-engine", "ai-worker"].map(|role| deployment.replicas(role).next().unwrap());
    let command = |text: &str| deployment.redis().command(&text.split(' ').collect::<Vec<_>>());
    let get = async |url: String| {
        let reply = http().get(url).send().await.unwrap();
        (reply.status().as_u16(), reply.text().await.unwrap())
    };
    let await_up = async |value: u8| {
        for port in &ports {
            let (url, line) = (format!("http://{}/metrics", port.address()), format!("\nturnhall_redis_up {value}\n"));
            until(&line, async || get(url.clone()).await.1.contains(&line)).await;
        }
    };
    let nobody = Port::reserve();
    let follow_nobody = format!("REPLICAOF 127.0.0.1 {}", nobody.number());

    for (fault, repair, cause, workers_status) in [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "is out of memory", 503),
        (&follow_nobody, "REPLICAOF NO ONE", "is read-only", 503),
        ("ACL SETUSER default resetchannels", "ACL SETUSER default allchannels", "forbids pub/sub", 200),
    ] {
        command(fault);
        await_up(0).await;
        for (process, status) in [(engine, 200), (worker, workers_status)] {
            until(cause, async || {
                let readiness = get(format!("{}/readyz", process.url())).await;
                readiness.0 == status && readiness.1.contains(cause)
            })
            .await;
        }
        let table = Table::matched(&deployment, GAME_TYPE).await;
        assert_eq!(result(&table.play(&moves(1..=LAST_MOVE)).await).1, "line");
        let wire = deployment.wire(Transport::Rest).with_token(table.players[0].token());
        wire.call("SuggestMove", json!({"gameType": "tic-tac-toe", "level": "easy"})).await.unwrap();
        let game = bots_turn(&table.players[0], "easy").await;

        command(repair);
        await_up(1).await;
        bots_move(&table.players[0], &game).await;
        for process in [engine, worker] {
            until("readiness", async || get(format!("{}/readyz", process.url())).await == (200, "ready\n".into()))
                .await;
            let log = process.log();
            let warnings: Vec<_> = log.lines().filter(|it| it.contains("WARN") && it.contains("Redis")).collect();
            assert_eq!(warnings.iter().filter(|line| line.contains(cause)).count(), 1, "{log}");
            assert!(warnings.iter().all(|line| !line.contains("is failing")), "{log}");
        }
    }
}
