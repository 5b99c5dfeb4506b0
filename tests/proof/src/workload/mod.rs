//! Seeded play through the public API, from clients that retry, send twice and race themselves.
//!
//! It speaks the bare protocols, since an SDK would hide what the server really sent. The seed fixes each client's
//! choices; the order in which they meet is up to the server and the scheduler.

mod backend;
mod cards;
mod choice;
mod client;
mod feed;
mod follow;
mod grpc;
mod moderator;
mod person;
mod probes;
mod quick_match;
mod reading;
mod rooms;
mod seat;
mod table;
mod tournaments;
mod visitors;
mod websocket;

use std::sync::Arc;
use std::time::Duration;

use backend::Backend;
use fastrand::Rng;
use parking_lot::Mutex;
use table::Table;
use tokio::sync::broadcast;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::history::{History, Recorder, now};

const ADMIN_KEY: &str = "the-admin-key-of-a-run-with-faults-01";

/// What the workload needs of every server process: no limits on one address, cheap bots, tokens that expire in the
/// course of a run, quick matches whatever the ratings and however many were missed, the example scripts, and an admin
/// key that it knows.
#[rustfmt::skip]
pub const SERVER_FLAGS: &[&str] = &[
    "--rate-limits", "off",
    "--bot-think-time", "50ms",
    "--ai-threads", "1",
    "--access-token-ttl", "20s",
    "--match-window", "2000",
    "--abort-wait", "0s",
    "--admin-key", ADMIN_KEY,
    "--games", concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"),
];

#[derive(Clone, Debug)]
pub struct Plan {
    /// URLs such as `http://127.0.0.1:8080`, which stay the same for the whole run.
    pub gateways: Vec<String>,
    pub seed: u64,
    /// How many games are played at once, besides a tournament, the probes, Hearts, liar's dice and one on a short clock.
    pub tables: usize,
    /// The mean pause before a move.
    pub pace: Duration,
}

impl Plan {
    pub fn new(gateways: Vec<String>, seed: u64) -> Self {
        Self { gateways, seed, tables: 12, pace: Duration::from_millis(50) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Moves that players have seen, each once.
    pub moves: u64,
    /// Games that players have seen end.
    pub games: u64,
    pub calls: u64,
    /// Calls that met an outage. Those that a client broke off on purpose are left out.
    pub failed_calls: u64,
}

/// What every table shares.
struct Scene {
    plan: Plan,
    recorder: Recorder,
    progress: Mutex<Progress>,
    /// Once cancelled, nothing new is begun and nobody pauses.
    calm: CancellationToken,
    /// The id of each game that counts for ratings, as soon as a player has seen it end.
    rated_ends: broadcast::Sender<String>,
}

/// The reason for which the server refused a request, and would refuse it again.
type Refusal = String;

pub struct Workload {
    scene: Arc<Scene>,
    cards: Arc<Scene>,
    backend: Option<Backend>,
    start: crate::history::Time,
    tables: Vec<(String, JoinHandle<()>)>,
}

impl Workload {
    /// Begins to play, on the current tokio runtime.
    pub async fn start(plan: Plan) -> Result<Self, String> {
        let (mut rng, tables) = (Rng::with_seed(plan.seed), plan.tables);
        let backend = Backend::start(plan.clone(), rng.fork()).await;
        let backend = Some(backend.map_err(|reason| format!("the webhook could not be created: {reason}"))?);
        let (scene, cards) = (Scene::new(plan.clone()), Scene::new(plan));
        let mut workload = Self { scene, cards, backend, start: now(), tables: Vec::new() };
        for number in 0..tables {
            match number % 6 {
                0 | 3 => {
                    workload.open(format!("queue {number}a"), &mut rng, quick_match::run);
                    workload.open(format!("queue {number}b"), &mut rng, quick_match::run);
                }
                2 => workload.open(format!("bots {number}"), &mut rng, rooms::against_bots),
                _ => workload.open(format!("room {number}"), &mut rng, rooms::between_people),
            }
        }
        workload.open("tournament".to_owned(), &mut rng, tournaments::run);
        workload.open("probes".to_owned(), &mut rng, probes::run);
        workload.open("bullet".to_owned(), &mut rng, rooms::on_a_short_clock);
        workload.open("visitors".to_owned(), &mut rng, visitors::run);
        for game_type in cards::GAME_TYPES {
            workload.open_in(workload.cards.clone(), game_type.to_owned(), &mut rng, cards::run);
        }
        workload.open("moderator".to_owned(), &mut rng, moderator::run);
        Ok(workload)
    }

    pub fn recorder(&self) -> Recorder {
        self.scene.recorder.clone()
    }

    pub fn progress(&self) -> Progress {
        *self.scene.progress.lock()
    }

    /// Plays everything to its end, and takes the final reading. Call it once every fault is mended.
    pub async fn finish(mut self, patience: Duration) -> History {
        let (calm, deadline) = (now(), Instant::now() + patience);
        self.scene.calm.cancel();
        self.cards.calm.cancel();
        let backend = self.backend.take().inspect(Backend::calm);
        let mut stuck = Vec::new();
        for (name, task) in &mut self.tables {
            if !matches!(timeout_at(deadline, task).await, Ok(Ok(()))) {
                stuck.push(name.clone());
            }
        }
        let (plan, start, recorded) = (self.scene.plan.clone(), self.start, self.scene.recorder.take());
        let cards = Some(Box::new(History { start, calm, ..self.cards.recorder.take() }));
        drop(self);
        let mut history = History { seed: plan.seed, start, calm, stuck, cards, ..recorded };
        // The reading is no part of the play, so it has a scene and a recorder of its own.
        let reader = Table::new(Scene::new(plan), "reading".to_owned(), Rng::with_seed(history.seed));
        history.reading = reading::take(&reader, &history, patience).await;
        if let Some(backend) = backend {
            history.backend = backend.finish(patience).await;
        }
        history
    }

    fn open<F>(&mut self, name: String, rng: &mut Rng, run: fn(Arc<Table>) -> F)
    where
        F: Future<Output = Result<(), Refusal>> + Send + 'static,
    {
        self.open_in(self.scene.clone(), name, rng, run);
    }

    /// A table whose people are refused starts again with new ones. The refusal is on record for the checker.
    fn open_in<F>(&mut self, scene: Arc<Scene>, name: String, rng: &mut Rng, run: fn(Arc<Table>) -> F)
    where
        F: Future<Output = Result<(), Refusal>> + Send + 'static,
    {
        let table = Table::new(scene, name.clone(), rng.fork());
        let task = tokio::spawn(async move {
            while run(table.clone()).await.is_err() && table.rest(Duration::from_secs(1)).await {}
        });
        self.tables.push((name, task));
    }
}

impl Drop for Workload {
    fn drop(&mut self) {
        self.tables.iter().for_each(|(_, task)| task.abort());
    }
}

impl Scene {
    fn new(plan: Plan) -> Arc<Self> {
        Arc::new(Self {
            plan,
            recorder: Recorder::default(),
            progress: Mutex::default(),
            calm: CancellationToken::new(),
            rated_ends: broadcast::Sender::new(256),
        })
    }
}
