//! A small installation from each release, on each database, and the replies that it gave.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use turnhall::Clock;
use turnhall_testkit::{ADMIN_KEY, Postgres, Redis};

use super::studio;
use crate::data::world::{NAME, PASSWORD, World};
use crate::data::{Home, bash, success};
use crate::harness::{InProcess, Transport, Wire, contract, result};

const BACKUP: &str = "backup.tar.gz";
const DUMP: &str = "postgres.sql.gz";
const REPLIES: &str = "replies.json";
/// The year 2100. A test's clock only goes forward, and nothing in the data may have aged when it is opened.
const START: i64 = 4_102_444_800_000;
/// These differ from one start or restore to the next.
const PASSING: [&str; 4] = ["cursor", "epoch", "presence", "serverTime"];

async fn start_at(moment: i64, settings: &[(&str, &str)]) -> InProcess {
    let clock = Clock::manual();
    clock.advance(Duration::from_millis((moment - clock.now().0).try_into().unwrap()));
    InProcess::start_on(clock, &[settings, &[("admin-key", ADMIN_KEY)]].concat()).await
}

fn wire(turnhall: &InProcess) -> Wire {
    Wire::new(Transport::WebSocket, turnhall.server.address())
}

pub async fn record(folder: &Path) {
    let home = Home::new();
    let turnhall = start_at(START, &[("data-dir", home.data_dir().to_str().unwrap())]).await;
    let (turnhall, pair) = super::history::play(turnhall).await;
    let four_guests = async || join_all([(); 4].map(|()| turnhall.guest())).await;
    let world = World::make(four_guests().await).await;
    let (admin, customers) = (wire(&turnhall).with_token(ADMIN_KEY.to_owned()), four_guests().await);
    let wires = Vec::from_iter(customers.iter().map(|player| wire(&turnhall).with_token(player.token())));
    let general_games = studio::make(&home, &admin, &customers, &wires).await;
    home.await_deliveries().await;

    let mut players = Vec::new();
    for player in world.players.iter().chain(&pair).chain(&customers) {
        // A call renews a token that has run out.
        player.games().await;
        let calls = read_everything(&wire(&turnhall).with_token(player.token())).await;
        players.push(json!({"refreshToken": player.client.session().unwrap().refresh_token, "calls": calls}));
    }
    let mut calls = Vec::new();
    for (method, request) in studio::admin_reads(&customers) {
        calls.push(json!({"method": method, "request": request, "reply": ask(&admin, method, &request).await}));
    }
    let secret = std::fs::read_to_string(home.data_dir().join("secret")).unwrap();
    let replies = json!({
        "time": turnhall.now(), "secret": secret, "players": players, "admin": {"calls": calls},
        "unfinished": world.unfinished, "unfinishedGeneral": general_games,
    });
    assert_has_every_kind_of_event(&replies);
    std::fs::write(folder.join(REPLIES), replies.to_string() + "\n").unwrap();
    turnhall.server.shut_down().await;

    let postgres = Postgres::start();
    home.run(&format!("move-to-postgres --database-url {}", postgres.url())).await;
    let [backup, dump] = [BACKUP, DUMP].map(|name| folder.join(name).display().to_string());
    let url = postgres.url();
    let script = format!("turnhall backup '{backup}'\npg_dump --no-owner --inserts '{url}' | gzip -n > '{dump}'");
    success(bash(&postgres, &home, &script)).await;
}

/// Every read that concerns a player, as `{method, request, reply}`.
async fn read_everything(wire: &Wire) -> Vec<Value> {
    let mut calls = Vec::new();
    let mut read = async |method: &str, request: Value| {
        let reply = ask(wire, method, &request).await;
        calls.push(json!({"method": method, "request": request, "reply": reply}));
        reply
    };
    let listed = |reply: Value, name: &str| reply[name].as_array().unwrap().clone();
    read("GetPlayer", json!({"playerId": "me"})).await;
    read("ListRatingChanges", json!({"playerId": "me"})).await;
    read("ListNotifications", json!({})).await;
    read("ListBlocks", json!({})).await;
    read("ListQueues", json!({})).await;
    read("GetLeaderboard", json!({"ratingPool": "tic-tac-toe"})).await;
    for game in listed(read("ListGames", json!({"playerId": "me", "pageSize": 100})).await, "games") {
        for method in ["GetGame", "WatchGame", "ListChatMessages", "ExportGame"] {
            read(method, json!({"gameId": game["id"]})).await;
        }
    }
    for tournament in listed(read("ListTournaments", json!({})).await, "tournaments") {
        for method in ["GetTournament", "ListStandings", "ListBoards"] {
            read(method, json!({"tournamentId": tournament["id"]})).await;
        }
    }
    calls
}

/// WatchGame gives the whole log.
async fn ask(wire: &Wire, method: &str, request: &Value) -> Value {
    if method != "WatchGame" {
        return wire.call(method, request.clone()).await.expect(method);
    }
    let last = wire.call("GetGame", request.clone()).await.unwrap()["game"]["sequence"].clone();
    let mut stream = wire.watch(method, json!({"gameId": request["gameId"], "afterSequence": 0})).await;
    let mut events: Vec<Value> = Vec::new();
    while events.last().is_none_or(|event| event["sequence"] != last) {
        events.extend(stream.next().await.unwrap().unwrap().get("event").cloned());
    }
    events.into()
}

fn calls_of(caller: &Value) -> impl Iterator<Item = &Value> {
    caller["calls"].as_array().unwrap().iter()
}

async fn assert_answers_alike(wire: &Wire, caller: &Value) {
    for call in calls_of(caller) {
        let today = ask(wire, call["method"].as_str().unwrap(), &call["request"]).await;
        assert_eq!(difference(&call["reply"], &today), None, "{} of {}", call["method"], call["request"]);
    }
}

fn assert_has_every_kind_of_event(replies: &Value) {
    let logs = replies["players"].as_array().unwrap().iter().flat_map(calls_of).filter_map(|it| it["reply"].as_array());
    let fields: BTreeSet<_> = logs.flatten().flat_map(|event| event.as_object().unwrap().keys().cloned()).collect();
    let event = contract::method("WatchGame").parent_pool().get_message_by_name("turnhall.v1.GameEvent").unwrap();
    for kind in event.oneofs().find(|oneof| oneof.name() == "kind").unwrap().fields() {
        assert!(fields.contains(kind.json_name()), "no game has a `{}` event", kind.name());
    }
}

/// Where `today` first lacks something of `released`. It may have more fields.
fn difference(released: &Value, today: &Value) -> Option<String> {
    match (released, today) {
        (Value::Object(fields), _) => (fields.iter().filter(|(name, _)| !PASSING.contains(&name.as_str())))
            .find_map(|(name, value)| Some(format!(".{name}{}", difference(value, &today[name])?))),
        (Value::Array(items), Value::Array(now)) if items.len() == now.len() => (items.iter().zip(now).enumerate())
            .find_map(|(index, (item, now))| Some(format!("[{index}]{}", difference(item, now)?))),
        _ => (released != today).then(|| format!(" was {released}, and is {today}")),
    }
}

fn replies_of(release: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(release.join(REPLIES)).unwrap()).unwrap()
}

/// Old sessions and passwords work, every read gives what it gave, and unfinished games go on.
async fn assert_opens(replies: &Value, settings: &[(&str, &str)]) {
    let turnhall = start_at(replies["time"].as_i64().unwrap(), settings).await;
    // Release 0.1.0 recorded no admin's reads.
    if let Some(admin) = replies.get("admin") {
        assert_answers_alike(&wire(&turnhall).with_token(ADMIN_KEY.to_owned()), admin).await;
    }
    let mut wires = Vec::new();
    for player in replies["players"].as_array().unwrap() {
        let renewed = ask(&wire(&turnhall), "RefreshSession", &json!({"refreshToken": player["refreshToken"]})).await;
        let wire = wire(&turnhall).with_token(renewed["session"]["accessToken"].as_str().unwrap().to_owned());
        assert_answers_alike(&wire, player).await;
        wires.push(wire);
    }
    let visitor = turnhall.guest().await;
    visitor.client.login(NAME, PASSWORD).await.unwrap();
    let game = &replies["unfinished"];
    for (number, text) in (3..).zip(["Bc4", "Nc6", "Qh5", "Nf6", "Qxf7"]) {
        let mover = &wires[2 + (number + 1) % 2];
        ask(mover, "MakeMove", &json!({"gameId": game, "moveNumber": number, "move": text})).await;
    }
    assert_eq!(result(&visitor.game(game.as_str().unwrap()).await), (&[1.0, 0.0][..], "checkmate"));
    for id in replies["unfinishedGeneral"].as_array().into_iter().flatten() {
        assert!(studio::play_on(&wires[wires.len() - 4..], id.as_str().unwrap(), usize::MAX).await, "{id} goes on");
    }
    super::upgrades::assert_study_boards_are_known(&wires).await;
    super::upgrades::assert_public_rating_changes_are_shown(&wires[0], &wire(&turnhall)).await;
    super::upgrades::assert_an_import_goes_with_its_account(&wires[2], &wires[3]).await;
    turnhall.server.shut_down().await;
}

pub async fn assert_sqlite_opens(release: &Path) {
    let home = Home::new();
    std::fs::copy(release.join(BACKUP), home.path(BACKUP)).unwrap();
    home.run(&format!("restore {BACKUP}")).await;
    assert_opens(&replies_of(release), &[("data-dir", home.data_dir().to_str().unwrap())]).await;
}

pub async fn assert_postgres_opens(release: &Path) {
    let (home, postgres, replies) = (Home::new(), Postgres::start(), replies_of(release));
    let (dump, url) = (release.join(DUMP).display().to_string(), postgres.url());
    // An older PostgreSQL does not know the settings and psql commands that a newer one writes.
    let load = format!(r"gzip -d < '{dump}' | grep -Ev '^(SET |\\)' | psql --quiet --set=ON_ERROR_STOP=1 '{url}'");
    success(bash(&postgres, &home, &load)).await;
    home.run(&format!("migrate --database-url {url}")).await;
    let (redis, secret) = (Redis::start(), replies["secret"].as_str().unwrap());
    assert_opens(&replies, &[("database-url", &url), ("redis-url", &redis.url()), ("secret", secret)]).await;
}

#[tokio::test]
async fn a_backup_from_each_release_opens_whole() {
    for release in super::releases() {
        assert_sqlite_opens(&release).await;
    }
}

#[tokio::test]
async fn a_postgres_database_from_each_release_opens_whole() {
    for release in super::releases() {
        assert_postgres_opens(&release).await;
    }
}

#[test]
fn a_reply_may_gain_a_field_and_nothing_else() {
    let released = json!({"epoch": "1", "moves": [{"move": "a1"}]});
    assert_eq!(difference(&released, &json!({"epoch": "2", "moves": [{"move": "a1", "new": 1}]})), None);
    let changed = difference(&released, &json!({"moves": [{"move": "a2"}]}));
    assert_eq!(changed.unwrap(), r#".moves[0].move was "a1", and is "a2""#);
    for today in [json!({}), json!({"moves": []}), json!({"moves": [{}]})] {
        assert!(difference(&released, &today).is_some(), "{today}");
    }
}
