//! Redis can be stopped, wiped and replaced.

use prost::Message;
use rustix::process::Signal;
use serde_json::json;
use turnhall_sdk::v1::{Game, ListGamesRequest, TicketState};
use turnhall_testkit::{Proxy, Redis, Sentinels};

use super::{UnmatchedPair, bots_move, bots_turn, expect_moves, watch};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, moves};
use crate::harness::{Deployment, Player, Table, Transport, eventually, result, until};

#[tokio::test]
async fn games_between_people_go_on_while_redis_is_frozen_or_stopped() {
    let mut cluster = Deployment::plan(2, "--ticket-ttl 10m");
    cluster.split_engines();
    cluster.restart().await;
    let table = Table::matched(&cluster, GAME_TYPE).await;
    let mut stream = watch(&table.players[0].client, &table.id).await;

    cluster.redis().pause();
    table.play(&moves(1..=8)).await;
    expect_moves(&mut stream, 1..=8).await;
    cluster.redis().stop();
    let game = table.play(&moves(9..=LAST_MOVE)).await;
    expect_moves(&mut stream, 9..=LAST_MOVE).await;
    let listed = table.players[1].games().await;
    assert_eq!(listed, [Game { history: listed[0].history.clone(), ..game }]);
    assert_eq!(listed[0].history.len(), LAST_MOVE);
    assert_eq!(table.players[0].first_rating().await.rating, 1520);

    let newcomers = Table::matched(&cluster, "tic-tac-toe").await;
    assert_eq!(result(&newcomers.play("a1 a2 b1 b2 c1").await).1, "line");
    let waiting = bots_turn(&table.players[0], "easy").await;
    let early = newcomers.players[0].join("gomoku").await.unwrap();
    cluster.redis().resume();
    bots_move(&table.players[0], &waiting).await;

    // No round puts the early ticket into the new index until a second ticket arrives.
    for matchmaker in cluster.replicas("matchmaking") {
        matchmaker.await_log("Redis works again").await;
    }
    let late = newcomers.players[1].join("gomoku").await.unwrap();
    assert_eq!(newcomers.players[0].await_match(&early.id).await, newcomers.players[1].await_match(&late.id).await);
}

#[tokio::test]
async fn after_flushall_waiting_tickets_are_matched_and_waiting_bots_move() {
    let cluster = Deployment::cluster("--ticket-ttl 10m").await;
    let (redis, players) = (cluster.redis(), cluster.guests(2).await);
    let first = players[0].join("gomoku").await.unwrap();
    let pool =
        eventually("the pool", async || redis.command(&["KEYS", "pool:*"]).lines().next().map(str::to_owned)).await;
    // The pool's lease keeps the tickets waiting, and frozen workers the bot.
    let lease = pool.replacen("pool", "pool-lease", 1);
    until("the lease", async || redis.command(&["SET", &lease, "the test", "NX"]) == "OK").await;
    let second = players[1].join("gomoku").await.unwrap();
    cluster.replicas("ai-worker").for_each(|worker| worker.signal(Signal::STOP));
    until("the workers' reads to end", async || redis.command(&["INFO"]).contains("\nblocked_clients:0")).await;
    let game = bots_turn(&players[0], "easy").await;
    until("the bot's job", async || redis.command(&["XLEN", "bot-jobs"]) != "0").await;
    assert_eq!(players[1].ticket(&second.id).await.state(), TicketState::Waiting);

    redis.command(&["FLUSHALL"]);
    cluster.replicas("ai-worker").for_each(|worker| worker.signal(Signal::CONT));
    assert_eq!(players[0].await_match(&first.id).await, players[1].await_match(&second.id).await);
    bots_move(&players[0], &game).await;
}

#[tokio::test]
async fn a_list_shows_a_games_preview_unless_that_is_behind_the_log_or_gone() {
    let mut cluster = Deployment::plan(1, "");
    cluster.restart().await;
    let (redis, player) = (cluster.redis(), cluster.guest().await);
    let game = player.play(player.practice("tic-tac-toe", "").await, "b2").await;
    let (key, sequence) = (format!("preview:{}", game.id), game.sequence.to_string());
    let written = async || until("the preview", async || redis.command(&["HGET", &key, "sequence"]) == sequence).await;

    written().await;
    let listed = async || summaries(&player).await.remove(0).position;
    // In protobuf, a field that is given again replaces its first value.
    let plant = "redis.call('HSET', KEYS[1], 'summary', redis.call('HGET', KEYS[1], 'summary') .. ARGV[1])";
    let planted = String::from_utf8(Game { position: "planted".into(), ..Game::default() }.encode_to_vec()).unwrap();
    until("the preview to be listed", async || {
        redis.command(&["EVAL", plant, "1", &key, &planted]);
        listed().await == "planted"
    })
    .await;
    redis.command(&["DEL", &key]);
    assert_eq!(listed().await, game.position);

    written().await;
    // An engine never replaces a preview that claims to be newer, so this one stays behind.
    redis.command(&["HSET", &key, "sequence", "99"]);
    let game = player.play(game.clone(), "a1").await;
    assert_eq!(listed().await, game.position);
}

#[tokio::test]
async fn a_watcher_gets_the_last_move_when_its_subscription_drops_or_goes_silent() {
    let mut cluster = Deployment::plan(2, "");
    let proxy = Proxy::to(cluster.redis().address()).await;
    let url = cluster.redis().url_through(proxy.address());
    cluster.replica("game-engine", 1).set("redis-url", url);
    cluster.split_engines();
    cluster.restart().await;
    let (player, spectator) = (Player::sign_in(cluster.client_of(0).await).await, cluster.client_of(1).await);

    for fault in [Proxy::stop, Proxy::go_silent] {
        let game = player.play(player.practice(GAME_TYPE, "").await, &moves(1..=LAST_MOVE - 1)).await;
        let mut stream = watch(&spectator, &game.id).await;
        await_subscription(cluster.redis(), &game.id).await;
        fault(&proxy);
        player.play(game, &moves(LAST_MOVE..=LAST_MOVE)).await;
        expect_moves(&mut stream, LAST_MOVE..=LAST_MOVE).await;
        proxy.resume();
    }
    let game = player.practice(GAME_TYPE, "").await;
    let _stream = watch(&spectator, &game.id).await;
    await_subscription(cluster.redis(), &game.id).await;
}

#[tokio::test]
async fn a_copy_with_the_same_games_on_the_same_redis_reaches_no_watcher_and_jams_no_game() {
    let mut production = Deployment::plan(1, "");
    production.restart().await;
    let player = production.guest().await;
    let game = player.practice(GAME_TYPE, "").await;
    // Even its epoch and its Redis database are production's.
    production.kill();
    let mut staging = Deployment::plan(1, "");
    let dump = turnhall_testkit::run(std::process::Command::new("pg_dump").arg(production.postgres().url()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, dump).unwrap();
    turnhall_testkit::run(std::process::Command::new("psql").arg("-qf").arg(file.path()).arg(staging.postgres().url()));
    staging.set("redis-url", &production.redis().url());
    tokio::join!(production.restart(), staging.restart());

    let mut stream = watch(&player.client, &game.id).await;
    await_subscription(production.redis(), &game.id).await;
    let on_staging = staging.wire(Transport::Rest).with_token(player.token());
    on_staging.call("Resign", json!({"gameId": game.id})).await.unwrap();
    // Staging's engine writes this some time after it has announced the event.
    let preview = format!("preview:{}", game.id);
    until("the preview", async || production.redis().command(&["HGET", &preview, "sequence"]) == "2").await;
    assert_eq!(summaries(&player).await[0].result, None);

    player.play(game, &moves(1..=LAST_MOVE)).await;
    expect_moves(&mut stream, 1..=LAST_MOVE).await;
}

#[tokio::test]
async fn work_resumes_after_script_flush_and_failovers_with_the_old_master_alive_and_dead() {
    let sentinels = Sentinels::start();
    let mut cluster = Deployment::plan(2, "");
    cluster.set("redis-url", &sentinels.url());
    cluster.restart().await;
    assert_it_works_on(&cluster, sentinels.master()).await;

    sentinels.master().command(&["SCRIPT", "FLUSH"]);
    assert_it_works_on(&cluster, sentinels.master()).await;
    sentinels.fail_over();
    assert_it_works_on(&cluster, sentinels.master()).await;
    sentinels.kill_master();
    assert_it_works_on(&cluster, sentinels.master()).await;
}

/// Most things work with no Redis at all, so this also looks for each kind of live state in `master`.
async fn assert_it_works_on(cluster: &Deployment, master: &Redis) {
    let player = cluster.guest().await;
    let game = player.practice("chess", "").await;
    let _stream = watch(&player.client, &game.id).await;
    await_subscription(master, &game.id).await;
    until("a preview", async || {
        // Listing writes the previews that it misses.
        summaries(&player).await;
        master.command(&["EXISTS", &format!("preview:{}", game.id)]) == "1"
    })
    .await;
    let waiting = UnmatchedPair::join(cluster).await;
    until("the tickets to be indexed", async || {
        let pools = master.command(&["KEYS", "pool:*"]);
        let indexed: String = pools.lines().map(|pool| master.command(&["ZRANGE", pool, "0", "-1"])).collect();
        waiting.0.iter().all(|(_, ticket)| indexed.contains(&ticket.id))
    })
    .await;
    waiting.leave().await;
    cluster.assert_it_works().await;
}

async fn summaries(player: &Player) -> Vec<Game> {
    let request = ListGamesRequest { player_id: "me".into(), summary: true, ..Default::default() };
    player.client.call(request).await.unwrap().games
}

async fn await_subscription(redis: &Redis, game_id: &str) {
    let topic = format!("turnhall:0:events:{game_id}");
    until("a subscription", async || redis.command(&["PUBSUB", "CHANNELS", &topic]) == topic).await;
}
