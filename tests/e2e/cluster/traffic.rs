//! Players who keep every role at work while a test operates on the cluster.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;
use tokio::time::sleep;
use turnhall_sdk::Watch;
use turnhall_sdk::v1::{ListTournamentsRequest, SuggestMoveRequest, WatchGameResponse};

use super::expect_moves;
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, move_text};
use crate::harness::{Deployment, OUT_OF_BOOK, Player, SERVER, Table, next_event, until, watch};

/// The rating window is wide because the two players' ratings drift apart. A slow match would look like a slow replica.
pub const FLAGS: &str = "--ai-threads 1 --match-window 2000";
const PACE: Duration = Duration::from_millis(20);
const WAITS: [&str; 6] = [MATCH, MOVE, BOT, SIGN_IN, HINT, TOURNAMENTS];
const MATCH: &str = "a match";
const MOVE: &str = "a move to reach the opponent";
const BOT: &str = "a bot's move";
const SIGN_IN: &str = "a sign-in";
const HINT: &str = "a hint";
const TOURNAMENTS: &str = "the list of tournaments";

/// The SDK has its defaults, and bots think for as long as they do by default. Any call that fails, fails the test.
/// `tables` more games run beside those that keep each role at work.
pub async fn under_traffic(
    mut cluster: Deployment,
    tables: usize,
    operate: impl AsyncFnOnce(&mut Deployment, &Traffic),
) {
    let (players, crowd, traffic) = (cluster.guests(5).await, cluster.guests(2 * tables).await, Traffic::default());
    let operating = async {
        traffic.await_everything().await;
        operate(&mut cluster, &traffic).await;
    };
    tokio::select! {
        _ = traffic.meet_and_play([players[0].clone(), players[1].clone()]) => unreachable!(),
        // One for each worker.
        _ = join_all(players[2..4].iter().map(|player| traffic.play_bots(player))) => unreachable!(),
        _ = traffic.look_around(&players[4]) => unreachable!(),
        _ = join_all(crowd.as_chunks().0.iter().map(|pair| traffic.play_on_the_clock(pair))), if tables > 0 => unreachable!(),
        () = operating => {}
    }
    traffic.assert_no_move_is_lost(&players[0]).await;
}

#[derive(Default)]
pub struct Traffic {
    /// What a player waited for, from when and until when.
    waits: RefCell<Vec<(&'static str, Instant, Instant)>>,
    /// How many moves of each game were acknowledged.
    made: RefCell<BTreeMap<String, usize>>,
    /// For each game that is under way, when it began or a move last reached the opponent.
    last_sights: RefCell<BTreeMap<String, Instant>>,
}

impl Traffic {
    async fn meet_and_play(&self, players: [Player; 2]) {
        loop {
            let table = self.timed(MATCH, Table::between(players.clone(), GAME_TYPE)).await;
            let mut stream = watch(&table.players[1].client, &table.id).await;
            self.play(&table, async |number| expect_moves(&mut stream, number..=number).await).await;
        }
    }

    async fn play_on_the_clock(&self, players: &[Player; 2]) {
        let settings = json!({"gameType": GAME_TYPE, "timeControl": {"initial": "600s"}});
        loop {
            let table = Table::seat(players.clone(), settings.clone()).await;
            let mut stream = watch(&table.players[1].client, &table.id).await;
            self.play(&table, async |number| assert_eq!(next_move(&mut stream).await, move_text(number))).await;
        }
    }

    /// `await_sight` returns once the opponent has the move of that number.
    async fn play(&self, table: &Table, mut await_sight: impl AsyncFnMut(usize)) {
        self.last_sights.borrow_mut().insert(table.id.clone(), Instant::now());
        for (number, mover) in (1..=LAST_MOVE).zip(table.players.iter().cycle()) {
            let made = async { mover.make_move(&table.id, number, &move_text(number)).await.unwrap() };
            self.timed(MOVE, async { tokio::join!(made, await_sight(number)) }).await;
            self.made.borrow_mut().insert(table.id.clone(), number);
            self.last_sights.borrow_mut().insert(table.id.clone(), Instant::now());
        }
        self.last_sights.borrow_mut().remove(&table.id);
    }

    async fn play_bots(&self, player: &Player) {
        loop {
            let game = player.create("chess", &["me", "hard"], OUT_OF_BOOK).await.unwrap();
            let mut stream = watch(&player.client, &game.id).await;
            let answered = async {
                player.make_move(&game.id, 1, "Be3").await.unwrap();
                assert_eq!([next_event(&mut stream).await.0, next_event(&mut stream).await.0], [2, 3]);
            };
            self.timed(BOT, answered).await;
            player.resign(&game.id).await.unwrap();
        }
    }

    async fn look_around(&self, Player { client, .. }: &Player) {
        let hint = SuggestMoveRequest { game_type: "tic-tac-toe".into(), level: "easy".into(), ..Default::default() };
        loop {
            self.timed(SIGN_IN, client.with_session(None).sign_in_as_guest()).await.unwrap();
            self.timed(HINT, client.call(hint.clone())).await.unwrap();
            self.timed(TOURNAMENTS, client.call(ListTournamentsRequest::default())).await.unwrap();
        }
    }

    async fn assert_no_move_is_lost(&self, reader: &Player) {
        let made = self.made.take();
        for (id, &count) in &made {
            let stored = reader.game(id).await.moves.into_iter().take(count);
            assert_eq!(Vec::from_iter(stored), Vec::from_iter((1..=count).map(move_text)), "in game {id}");
        }
        println!("No call failed, and {} games hold their {} moves", made.len(), made.values().sum::<usize>());
    }

    async fn timed<T>(&self, what: &'static str, wait: impl Future<Output = T>) -> T {
        sleep(PACE).await;
        let start = Instant::now();
        let outcome = wait.await;
        self.waits.borrow_mut().push((what, start, Instant::now()));
        outcome
    }

    /// Stops each replica of these roles in turn, and starts today's program in its place.
    pub async fn replace_in_turn(&self, cluster: &mut Deployment, roles: [&'static str; 6]) {
        for (role, index) in each_replica(roles) {
            let replica = cluster.replica(role, index);
            replica.terminate().await;
            replica.set_program(SERVER.as_ref());
            replica.restart().await;
            self.await_everything().await;
        }
    }

    /// Waits until each kind of thing has been asked for again and has come, and every game has moved on.
    pub async fn await_everything(&self) {
        let now = Instant::now();
        for wanted in WAITS {
            until(wanted, async || self.waits.borrow().iter().any(|&(what, from, _)| what == wanted && from > now))
                .await;
        }
        // `waits` has only the waits that have ended, so it does not show a game that is stuck.
        let now = Instant::now();
        until("a move in every game", async || self.last_sights.borrow().values().all(|&sight| sight > now)).await;
    }

    /// A wait that had begun by then counts from `moment`.
    pub fn longest_wait_after(&self, moment: Instant) -> (Duration, &'static str) {
        let length = |&(what, from, until): &(_, Instant, Instant)| (until.duration_since(from.max(moment)), what);
        self.waits.borrow().iter().map(length).max().unwrap()
    }
}

pub fn each_replica(roles: [&'static str; 6]) -> impl Iterator<Item = (&'static str, usize)> {
    roles.into_iter().flat_map(|role| [(role, 0), (role, 1)])
}

/// Passes over other events, such as time that is given back after an outage.
async fn next_move(stream: &mut Watch<WatchGameResponse>) -> String {
    loop {
        let (_, text) = next_event(stream).await;
        if !text.is_empty() {
            return text;
        }
    }
}
