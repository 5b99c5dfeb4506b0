//! A worker with a stand-in for the engine, and a game that keeps a search busy or makes it panic.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use prost::Message;
use tokio::sync::mpsc;
use tonic::{Request, Status};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};
use turnhall_proto::internal::v1::make_bot_move_request::Action;
use turnhall_proto::internal::v1::{BotJob, MakeBotMoveRequest, MakeBotMoveResponse};
use turnhall_proto::v1::ai_service_server::AiService;
use turnhall_proto::v1::{SuggestMoveRequest, SuggestMoveResponse};
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::live::Job;
use turnhall_testkit::{Stores, answering, context, until};

use crate::Parts;
use crate::bots::Bots;
use crate::question::{Knowledge, Question};
use crate::schedule::{Claim, Kind};
use crate::service::Hints;

/// Every move is legal, and the game outlasts any search. Reading a position panics.
#[derive(Clone, Default)]
pub struct Endless {
    /// How many of the next searches panic.
    pub panics: Arc<AtomicUsize>,
    pub is_searched: Arc<AtomicBool>,
    /// Of the thread that last searched it.
    pub niceness: Arc<AtomicI32>,
}

/// Of the calling thread.
pub fn niceness() -> i32 {
    #[cfg(target_os = "linux")]
    return rustix::process::getpriority_process(None).unwrap();
    #[cfg(not(target_os = "linux"))]
    0
}

impl Rules for Endless {
    type State = Vec<u8>;
    type Move = u8;

    fn name(&self) -> String {
        "endless".into()
    }
    fn title(&self) -> String {
        self.name()
    }
    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }
    fn start(&self) -> Vec<u8> {
        Vec::new()
    }
    fn parse_position(&self, _: &str) -> Result<Vec<u8>, PositionError> {
        panic!("a fault in reading")
    }
    fn format_position(&self, played: &Vec<u8>) -> String {
        format!("{played:?}")
    }
    fn turn(&self, played: &Vec<u8>) -> usize {
        played.len() % 2
    }
    fn legal_moves(&self, played: &Vec<u8>) -> Vec<u8> {
        // Only a search looks beyond the first move.
        if !played.is_empty() {
            self.niceness.store(niceness(), Relaxed);
            self.is_searched.store(true, Relaxed);
            let is_due = self.panics.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
            assert!(!is_due, "a fault in the search");
        }
        (0..10).collect()
    }
    fn parse_move(&self, _: &Vec<u8>, text: &str) -> Result<u8, MoveError> {
        Ok(text.parse().unwrap())
    }
    fn format_move(&self, digit: &u8) -> String {
        digit.to_string()
    }
    fn play(&self, played: &mut Vec<u8>, digit: &u8) {
        played.push(*digit);
    }
    fn outcome(&self, played: &Vec<u8>) -> Option<Outcome> {
        let first_wins = || f64::from(played.iter().fold(0, |sum, digit| sum ^ digit) % 2);
        (played.len() == 40).then(|| Outcome::new(vec![first_wins(), 1.0 - first_wins()], "parity"))
    }
}

pub struct Rig {
    pub bots: Arc<Bots>,
    pub hints: Arc<Hints>,
    pub endless: Endless,
    /// What the worker sends to the engine.
    pub sent: mpsc::UnboundedReceiver<MakeBotMoveRequest>,
}

impl Rig {
    /// A worker with one thread, which does not drain the queue yet.
    pub async fn new(stores: &Stores) -> Self {
        let (send, sent) = mpsc::unbounded_channel();
        let engine = answering("MakeBotMove", move |request: MakeBotMoveRequest| {
            let game_id = request.game_id.clone();
            send.send(request).unwrap();
            async move {
                match &*game_id {
                    "unanswered" => std::future::pending().await,
                    "refused" => Err(Status::unavailable("the engine is down")),
                    _ => Ok(MakeBotMoveResponse::default()),
                }
            }
        });
        let (context, mut registry, endless) =
            (context(&Clock::manual(), engine), Registry::standard(), Endless::default());
        registry.register(endless.clone()).unwrap();
        let (live, threads) = (stores.live(&context.lifecycle).await, NonZeroUsize::MIN);
        let catalog = turnhall_script::Catalog::new(registry, context.peers.clone());
        let parts = Parts { catalog, live, threads, think_time: Duration::from_millis(100), seed: None };
        let (bots, hints) = crate::wire(&context, parts).unwrap();
        Self { bots, hints, endless, sent }
    }

    pub async fn draining(stores: &Stores) -> Self {
        let rig = Self::new(stores).await;
        rig.bots.lifecycle.spawn(rig.bots.clone().drain_queues());
        rig
    }

    pub fn queue(&self, job: BotJob) {
        let live = &self.bots.live;
        let queue = if job.bot_only { live.bot_only_queue() } else { live.bot_queue() };
        queue.push(Job { key: ids::new_id(), version: 1, payload: job.encode_to_vec(), owner: job.owner });
    }

    pub async fn next_game(&mut self) -> String {
        self.sent.recv().await.unwrap().game_id
    }

    /// A job with this many milliseconds to go.
    pub fn job(&self, game_id: &str, game_type: &str, millis: u64) -> BotJob {
        BotJob {
            game_id: game_id.into(),
            sequence: 5,
            rules_version: 1,
            game_type: game_type.into(),
            level: "hard".into(),
            deadline: Some(wire::timestamp(self.bots.turns.clock.now() + Duration::from_millis(millis))),
            ..Default::default()
        }
    }

    pub async fn decide(&self, job: BotJob) -> Action {
        self.bots.turns.decide(&job).await.unwrap()
    }

    pub async fn suggest(&self, game_type: &str) -> Result<SuggestMoveResponse, Status> {
        let request = SuggestMoveRequest { game_type: game_type.into(), ..Default::default() };
        Ok(self.hints.suggest_move(Request::new(request)).await?.into_inner())
    }

    /// A question of Ann's, with an hour to go.
    pub fn question(&self, game_type: &str, kind: Kind) -> Question {
        let knowledge = Knowledge::Position(self.hints.registry.resolve(game_type).unwrap().start());
        let deadline = Instant::now() + Duration::from_secs(3600);
        Question {
            knowledge,
            level: BotLevel::Hard,
            seed: 0,
            claim: Claim { kind, owner: "ann".into(), deadline, is_counted: false },
        }
    }

    /// A search that ends only if it is stopped.
    pub fn endless_search(&self, kind: Kind) -> tokio::task::JoinHandle<()> {
        let (pool, question) = (self.hints.pool.clone(), self.question("endless", kind));
        tokio::spawn(async move { drop(pool.search(question).await.unwrap()) })
    }

    /// Waits for the endless game to be searched from now on.
    pub async fn await_search(&self) {
        self.endless.is_searched.store(false, Relaxed);
        until("a search to run", async || self.endless.is_searched.load(Relaxed)).await;
    }
}
