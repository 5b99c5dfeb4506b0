//! What only a cluster can get wrong. These tests build their own, and so belong to the cluster pass alone.
//!
//! A scenario with a bound in seconds returns how long it took, and only its slow test looks at that.

mod bad_starts;
mod clocks;
mod engines;
mod failover;
mod internal;
mod local_cluster;
mod managed_postgres;
mod matchmaking;
mod operations;
mod postgres;
mod redis;
mod redis_setups;
mod traffic;
mod upgrade;
mod workers;
mod wrong_clocks;

use std::ops::RangeInclusive;
use std::time::Duration;

use turnhall_sdk::v1::{Game, JoinQueueRequest, Ticket, WatchGameResponse};
use turnhall_sdk::{Client, Watch};

use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, move_text, moves};
use crate::harness::{Deployment, OUT_OF_BOOK, Player, Process, Table, eventually, next_event, pool, result, watch};

impl Deployment {
    /// Makes every process log each call that it takes, for [`Process::calls`].
    fn log_calls(&mut self) {
        self.processes.iter_mut().for_each(|process| process.set_variable("RUST_LOG", "turnhall=debug"));
    }

    async fn restart_logging(&mut self) {
        self.log_calls();
        self.restart().await;
    }

    /// Gives each gateway one engine. Otherwise both would send a game's calls to the same.
    fn split_engines(&mut self) {
        for index in 0..2 {
            let url = self.replica("game-engine", index).url();
            self.replica("gateway", index).set("game-engine-url", url);
        }
    }

    /// Sets a flag of every process.
    fn set(&mut self, flag: &str, value: &str) {
        self.processes.iter_mut().for_each(|process| process.set(flag, value));
    }

    /// Runs SQL, and returns a line for each row.
    fn sql(&self, statement: &str) -> String {
        self.postgres().sql(statement)
    }

    /// A client that knows only one gateway.
    async fn client_of(&self, gateway: usize) -> Client {
        Client::connect(self.addresses()[gateway]).await.unwrap()
    }

    /// Puts every role to work: two guests meet, play and are rated, and a bot moves.
    async fn assert_it_works(&self) {
        let table = Table::matched(self, GAME_TYPE).await;
        assert_eq!(result(&table.play(&moves(1..=LAST_MOVE)).await), (&[1.0, 0.0][..], "line"));
        let winner = &table.players[0];
        assert_eq!(winner.first_rating().await.rating, 1520);
        bots_move(winner, &bots_turn(winner, "easy").await).await;
    }
}

impl Process {
    /// How often it has been called by this name.
    fn calls(&self, name: &str) -> usize {
        self.traces(name).len()
    }

    /// The trace id of its first call by this name.
    fn trace_of(&self, name: &str) -> String {
        self.traces(name).remove(0)
    }

    fn traces(&self, name: &str) -> Vec<String> {
        let marker = format!("{name} trace_id=");
        let trace = |line: &str| Some(line.split_once(" called ")?.1.split_once(&marker)?.1.to_owned());
        self.log().lines().filter_map(trace).collect()
    }
}

/// Two tickets in one pool whose players may not meet. Matchmakers keep trying to pair them, and index them each time.
/// A lone ticket is indexed only once, and misses Redis if its matchmaker has not yet found the new master.
struct UnmatchedPair([(Player, Ticket); 2]);

impl UnmatchedPair {
    async fn join(deployment: &Deployment) -> Self {
        let (first, second) = (deployment.guest().await, deployment.guest().await);
        let avoiding = JoinQueueRequest { avoid_player_ids: vec![first.id.clone()], ..pool("chess") };
        let tickets = (first.join("chess").await.unwrap(), second.client.call(avoiding).await.unwrap().ticket.unwrap());
        Self([(first, tickets.0), (second, tickets.1)])
    }

    async fn leave(self) {
        for (player, ticket) in self.0 {
            player.leave(&ticket.id).await;
        }
    }
}

/// A new game in which a bot is to move.
async fn bots_turn(opponent: &Player, level: &str) -> Game {
    opponent.create("chess", &[level, "me"], OUT_OF_BOOK).await.unwrap()
}

async fn bots_move(opponent: &Player, game: &Game) {
    eventually("the bot's move", async || opponent.game(&game.id).await.moves.pop()).await;
}

/// Asserts that these moves of the long game come next, each once and in order.
async fn expect_moves(stream: &mut Watch<WatchGameResponse>, numbers: RangeInclusive<usize>) {
    for number in numbers {
        assert_eq!(next_event(stream).await, (number as i32 + 1, move_text(number)));
    }
}

#[track_caller]
fn assert_within(seconds: u64, what: &str, taken: Duration) {
    println!("{what}: {taken:.2?}");
    assert!(taken < Duration::from_secs(seconds), "{what} took {taken:?}");
}
