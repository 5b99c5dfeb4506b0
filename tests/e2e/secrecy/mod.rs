//! No secret appears where it may not: in a reply, a stream, a log, a trace, or a bot's job in Redis.

mod rows;
mod subjects;

use std::collections::BTreeSet;

use futures_util::future::join_all;
use rows::{When, own_pool, rows};
use serde_json::{Value, json};
use subjects::Subject;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use turnhall_sdk::v1::*;
use turnhall_testkit::ADMIN_KEY;

use crate::harness::{Deployment, Player, Replies, Transport, Wire, contract, eventually, soon, until};
use crate::monitoring::collector::Collector;

/// The people of a game for four, whose last seat is a bot's, and then a spectator and someone with no token.
const CALLERS: [&str; 5] = ["seat 0", "seat 1", "seat 2", "a spectator", "nobody"];
const PEOPLE: usize = 3;
/// The seats of bots: in that game, in each caller's own game for three, and in the tournament's game for two.
const BOTS: [&str; 5] = ["4-3", "3-1", "3-2", "2-0", "2-1"];

/// Whose secrets a text has, such as `4-1`.
fn owners(text: &str) -> BTreeSet<String> {
    text.split("secret-").skip(1).map(|rest| Vec::from_iter(rest.split('-').take(2)).join("-")).collect()
}

/// Who has seen whose secrets, and where.
#[derive(Default)]
struct Sightings {
    leaks: BTreeSet<String>,
    allowed: BTreeSet<String>,
}

impl Sightings {
    fn note(&mut self, place: &str, text: &str, allowed: &[&str]) {
        for owner in owners(text) {
            let list = if allowed.contains(&&*owner) { &mut self.allowed } else { &mut self.leaks };
            list.insert(format!("{owner} in {place}"));
        }
    }

    fn note_for(&mut self, caller: usize, place: &str, text: &str) {
        let own = format!("4-{caller}");
        let allowed: &[&str] = match CALLERS[caller] {
            "nobody" => &[],
            "a spectator" => &["3-0"],
            _ => &[&own, "3-0"],
        };
        self.note(&format!("{place} for {}", CALLERS[caller]), text, allowed);
    }
}

/// Games over one transport.
struct Scene {
    transport: Transport,
    subject: Subject,
    /// All but the last caller.
    players: Vec<Player>,
    wires: Vec<Wire>,
    admin: Wire,
    /// What a request may name.
    known: Value,
}

impl Scene {
    async fn set(deployment: &Deployment, transport: Transport, subject: Subject) -> Self {
        let players = deployment.guests(CALLERS.len() - 1).await;
        let tokens = players.iter().map(|player| Some(player.token())).chain([None]);
        let wires = tokens.map(|token| deployment.wire(transport).with_token(token)).collect();
        let host = &players[0];
        // So that the spectator has a notification to be sent, as the others have.
        host.open(json!({"seats": [{"playerId": "me"}, {"playerId": players[PEOPLE].id}]})).await.unwrap();
        let ticket =
            host.call::<JoinQueueRequest>(own_pool(subject.game_type, transport, 0)).await.unwrap().ticket.unwrap();
        let known =
            json!({"playerId": host.id, "ticketId": ticket.id, "tournamentId": between_bots(host, &subject).await});
        let admin = deployment.wire(transport).with_token(ADMIN_KEY.to_owned());
        let mut scene = Self { transport, subject, players, wires, admin, known };
        scene.deal().await;
        scene
    }

    async fn deal(&mut self) {
        let [host, second, third, _] = &self.players[..] else { unreachable!() };
        let seats = json!([{"playerId": "me"}, {"playerId": second.id}, {"playerId": third.id}, {"bot": "medium"}]);
        let game = host.open(json!({"gameType": format!("{}-4p", self.subject.game_type), "seats": seats, "options": self.subject.options})).await;
        self.known["gameId"] = game.unwrap().id.into();
        for guest in [second, third] {
            guest.call::<JoinGameRequest>(self.request("JoinGame", json!({}))).await.unwrap();
        }
    }

    fn request(&self, name: &str, mut request: Value) -> Value {
        for field in contract::method(name).input().fields() {
            if let (None, Some(value)) = (request.get(field.json_name()), self.known.get(field.json_name())) {
                request[field.json_name()] = value.clone();
            }
        }
        request
    }

    fn game_id(&self) -> &str {
        self.known["gameId"].as_str().unwrap()
    }

    /// A bot may have ended the game already.
    async fn make_move(&self, number: usize, seen: &mut Sightings) {
        let (seat, is_last) = (self.subject.order[number], number + 1 == self.subject.order.len());
        let is_due = |game: &Game| game.movers.contains(&(seat as i32)) || game.result.is_some();
        let game = self.players[seat].await_game(self.game_id(), "a turn", is_due).await;
        let Some(text) = (if is_last { game.legal_moves.last() } else { game.legal_moves.first() }) else { return };
        let made = json!({"moveNumber": game.moves.len() + 1, "move": text, "includeLegalMoves": true});
        let reply = self.wires[seat].call("MakeMove", self.request("MakeMove", made)).await.unwrap();
        seen.note_for(seat, "a move's reply", &reply.to_string());
    }

    /// All that one call says: of a stream, its first message, or a game's every event so far.
    async fn answer(&self, caller: usize, name: &str, request: Value) -> String {
        let (wire, request) = (&self.wires[caller], self.request(name, request));
        if !contract::method(name).is_server_streaming() {
            return format!("{:?}", wire.call(name, request).await);
        }
        if self.transport == Transport::Rest {
            return String::new();
        }
        let events = if name == "WatchGame" && request["afterSequence"] == 0 {
            self.players[0].game(self.game_id()).await.sequence
        } else {
            1
        };
        read(&mut wire.watch(name, request).await, events).await
    }

    async fn call_rows(&self, times: &[When], seen: &mut Sightings) {
        let calls = async |caller| {
            let mut answers = Vec::new();
            for (name, _, request) in rows(self.subject.game_type, self.transport, caller)
                .into_iter()
                .filter(|(_, when, _)| times.contains(when))
            {
                answers.push((caller, name, self.answer(caller, name, request).await));
            }
            answers
        };
        for (caller, name, text) in join_all((0..CALLERS.len()).map(calls)).await.concat() {
            seen.note_for(caller, &format!("{name} over {:?}", self.transport), &text);
        }
    }

    async fn play(&self, seen: &mut Sightings) {
        let mut streams = Vec::new();
        for wire in self.wires.iter().filter(|_| self.transport != Transport::Rest) {
            let request = self.request("WatchGame", json!({"afterSequence": 0, "includeLegalMoves": true}));
            streams.push(wire.watch("WatchGame", request).await);
        }
        self.make_move(0, seen).await;
        self.call_rows(&[When::Once, When::Twice], seen).await;
        // A backend is shown a running game as a spectator is.
        for name in ["GetAnyGame", "ListAllGames", "LabelGame", "ListEvents"] {
            let request =
                self.request(name, if name == "ListAllGames" { json!({"tournamentId": ""}) } else { json!({}) });
            seen.note(name, &self.admin.call(name, request).await.unwrap().to_string(), &[]);
        }
        for number in 1..self.subject.order.len() {
            self.make_move(number, seen).await;
        }
        let last = self.players[0].await_end(self.game_id()).await.sequence;
        for (caller, stream) in streams.iter_mut().enumerate() {
            seen.note_for(caller, &format!("a live stream over {:?}", self.transport), &read(stream, last).await);
        }
        self.call_rows(&[When::Twice, When::After], seen).await;
        let whole = self.admin.call("ExportWholeGame", self.request("ExportWholeGame", json!({}))).await.unwrap();
        seen.note("the admin's export", &whole.to_string(), &["4-0", "4-1", "4-2", "4-3"]);
    }

    async fn leave(mut self, seen: &mut Sightings) {
        self.deal().await;
        let aborted = self.request("AbortGame", json!({}));
        self.call_rows(&[When::Last], seen).await;
        seen.note("AbortGame", &format!("{:?}", self.admin.call("AbortGame", aborted).await), &[]);
    }
}

async fn read(stream: &mut Replies, messages: i32) -> String {
    let mut text = String::new();
    for _ in 0..messages {
        text += &format!("{:?}", stream.next().await);
    }
    text
}

/// A tournament that two bots have played.
async fn between_bots(organiser: &Player, subject: &Subject) -> String {
    let cup =
        json!({"name": "Cup", "gameType": subject.game_type, "format": "knockout", "options": subject.brief_options});
    let id = organiser.call::<CreateTournamentRequest>(cup).await.unwrap().tournament.unwrap().id;
    for bot in ["easy", "medium"] {
        organiser.call::<JoinTournamentRequest>(json!({"tournamentId": id, "bot": bot})).await.unwrap();
    }
    organiser.call::<StartTournamentRequest>(json!({"tournamentId": id})).await.unwrap();
    until("the bots' tournament to end", async || {
        let read = organiser.call::<GetTournamentRequest>(json!({"tournamentId": id})).await.unwrap();
        read.tournament.unwrap().end_reason == "completed"
    })
    .await;
    let file = organiser.call::<ExportTournamentRequest>(json!({"tournamentId": id})).await.unwrap().text;
    assert!(serde_json::from_str::<Value>(&file).unwrap()["steps"].as_array().unwrap().len() >= 2, "{file}");
    id
}

/// Every command that a cluster's Redis gets from now on, up to one that has the word `enough`.
async fn monitor(deployment: &Deployment) -> tokio::task::JoinHandle<String> {
    let mut socket = TcpStream::connect(deployment.redis().address()).await.unwrap();
    socket.write_all(b"MONITOR\r\n").await.unwrap();
    let mut lines = BufReader::new(socket).lines();
    lines.next_line().await.unwrap();
    tokio::spawn(async move {
        let mut text = String::new();
        while let Some(line) = lines.next_line().await.unwrap().filter(|line| !line.contains("enough")) {
            text += &line;
        }
        text
    })
}

async fn sightings(games: &[(Transport, Subject)]) -> Sightings {
    let (collector, mut seen) = (Collector::start().await, Sightings::default());
    let variables = [("OTEL_EXPORTER_OTLP_ENDPOINT", &*collector.url()), ("RUST_LOG", "trace")];
    let scripts = tempfile::tempdir().unwrap();
    if games.iter().any(|(_, subject)| subject.game_type == "liars-dice") {
        std::fs::write(scripts.path().join("dice.js"), subjects::marked_liars_dice()).unwrap();
    }
    let flags = format!("--admin-key {ADMIN_KEY} --bot-think-time 100ms --games {}", scripts.path().display());
    let mut deployment = Deployment::with_variables(&flags, &variables).await;
    let commands = if deployment.is_cluster() { Some(monitor(&deployment).await) } else { None };
    let mut scenes = Vec::new();
    for (transport, subject) in games {
        let scene = Scene::set(&deployment, *transport, subject.clone()).await;
        scene.play(&mut seen).await;
        scenes.push(scene);
    }
    // From here on bots take people's seats over, and are rightly told their secrets.
    if let Some(commands) = commands {
        deployment.redis().command(&["ECHO", "enough"]);
        seen.note("Redis", &soon("Redis's commands", commands).await.unwrap(), &BOTS);
        assert!(seen.allowed.contains("4-3 in Redis"), "the bot's jobs were not seen");
    }
    for scene in scenes {
        scene.leave(&mut seen).await;
    }

    deployment.terminate().await;
    deployment.processes.iter().for_each(|process| seen.note("the log", &process.log(), &[]));
    let has_a_bots_turn = async || Some(collector.spans()).filter(|spans| spans.iter().any(|it| it.name == "bot-turn"));
    eventually("the traces", has_a_bots_turn).await.iter().for_each(|span| seen.note("a trace", &span.text, &[]));
    seen
}

/// Returns where secrets were rightly seen.
async fn assert_no_leak(subject: Subject) -> BTreeSet<String> {
    let Sightings { leaks, allowed } = sightings(&Transport::ALL.map(|transport| (transport, subject.clone()))).await;
    assert_eq!(leaks, BTreeSet::new());
    // Or the search would have been in the wrong places.
    for own in [
        "4-1 in GetGame over Rest for seat 1",
        "4-0 in ListGames over GrpcWeb for seat 0",
        "4-2 in a live stream over WebSocket for seat 2",
        "4-2 in ExportGame over Grpc for seat 2",
        "3-0 in CreateGame over Grpc for a spectator",
    ] {
        assert!(allowed.contains(own), "no {own} among {allowed:#?}");
    }
    allowed
}

#[tokio::test]
async fn no_secret_appears_where_it_may_not() {
    assert!(assert_no_leak(Subject::whispers("none")).await.contains("4-3 in the admin's export"));
}

#[tokio::test]
async fn no_secret_of_a_script_appears_where_it_may_not() {
    assert_no_leak(Subject::liars_dice()).await;
}

#[tokio::test]
async fn a_deliberate_leak_is_caught() {
    let leaks = sightings(&["view", "move", "log"].map(|leak| (Transport::Grpc, Subject::whispers(leak)))).await.leaks;
    for leak in ["4-stock in GetGame over Grpc for nobody", "4-1 in WatchGame over Grpc for seat 0", "4-2 in the log"] {
        assert!(leaks.contains(leak), "no {leak} among {leaks:#?}");
    }
}

mod cluster {
    use super::*;

    #[tokio::test]
    async fn no_secret_reaches_redis_or_the_log_of_another_role() {
        let games = [Subject::whispers("none"), Subject::liars_dice()].map(|subject| (Transport::Grpc, subject));
        let Sightings { leaks, allowed } = sightings(&games).await;
        assert_eq!(leaks, BTreeSet::new());
        assert!(allowed.contains("4-3 in Redis"), "this test needs TURNHALL_TEST_MODE=cluster");
    }
}
