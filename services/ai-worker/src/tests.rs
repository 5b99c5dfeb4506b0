use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{FutureExt, poll};
use prost::Message;
use tokio::sync::mpsc;
use tonic::{Request, Status};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Registry, Rules};
use turnhall_proto::internal::v1::{BotJob, MakeBotMoveRequest, MakeBotMoveResponse};
use turnhall_proto::v1::ai_service_server::AiService;
use turnhall_proto::v1::{SuggestMoveRequest, SuggestMoveResponse};
use turnhall_runtime::{Clock, Reason};
use turnhall_testkit::{Stores, answering, context, on_both_back_ends, refusal, until};

use crate::pool::{Question, SearchPool, WAITING_FOR_EACH_THREAD};
use crate::{Parts, Worker};

/// A plug-in that panics when it reads any position, and when it lists its moves.
struct Faulty;

impl Rules for Faulty {
    type State = ();
    type Move = ();

    fn name(&self) -> String {
        "faulty".into()
    }
    fn title(&self) -> String {
        self.name()
    }
    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }
    fn start(&self) {}
    fn parse_position(&self, _: &str) -> Result<(), PositionError> {
        panic!("a fault in reading")
    }
    fn format_position(&self, (): &()) -> String {
        String::new()
    }
    fn turn(&self, (): &()) -> usize {
        0
    }
    fn legal_moves(&self, (): &()) -> Vec<()> {
        panic!("a fault in the search")
    }
    fn parse_move(&self, (): &(), _: &str) -> Result<(), MoveError> {
        Ok(())
    }
    fn format_move(&self, (): &()) -> String {
        "pass".into()
    }
    fn play(&self, (): &mut (), (): &()) {}
    fn outcome(&self, (): &()) -> Option<Outcome> {
        None
    }
}

/// A worker, and the moves that it sends to the engine.
struct Rig {
    worker: Arc<Worker>,
    moves: mpsc::UnboundedReceiver<MakeBotMoveRequest>,
}

impl Rig {
    async fn new(stores: &Stores, threads: usize) -> Self {
        let (sent, moves) = mpsc::unbounded_channel();
        let engine = answering("MakeBotMove", move |request: MakeBotMoveRequest| {
            let game_id = request.game_id.clone();
            sent.send(request).unwrap();
            async move {
                match &*game_id {
                    "unanswered" => std::future::pending().await,
                    "refused" => Err(Status::unavailable("the engine is down")),
                    _ => Ok(MakeBotMoveResponse::default()),
                }
            }
        });
        let (context, mut registry) = (context(&Clock::manual(), engine), Registry::standard());
        registry.register(Faulty).unwrap();
        let (bot_queue, threads) = (stores.live(&context.lifecycle).await.bot_queue(), threads.try_into().unwrap());
        let parts = Parts { registry, bot_queue, threads, think_time: Duration::ZERO };
        Self { worker: Arc::new(Worker { pool: SearchPool::start(threads).unwrap(), context, parts }), moves }
    }

    fn drain(&self) {
        self.worker.context.lifecycle.spawn(self.worker.clone().drain_bot_queue());
    }

    fn queue(&self, job: BotJob) {
        self.worker.parts.bot_queue.push(job.encode_to_vec());
    }

    async fn next_game(&mut self) -> String {
        self.moves.recv().await.unwrap().game_id
    }

    async fn suggest(&self, game_type: &str) -> Result<SuggestMoveResponse, Status> {
        let request = SuggestMoveRequest { game_type: game_type.into(), ..Default::default() };
        Ok(self.worker.suggest_move(Request::new(request)).await?.into_inner())
    }
}

/// A turn whose deadline has passed, and in which `a3` wins at once.
fn job(game_id: &str) -> BotJob {
    BotJob {
        game_id: game_id.into(),
        sequence: 5,
        game_type: "tic-tac-toe".into(),
        moves: ["a1", "b1", "a2", "b2"].map(str::to_owned).into(),
        level: "hard".into(),
        ..Default::default()
    }
}

on_both_back_ends!(
    a_late_job_still_gets_a_real_move_for_its_sequence,
    a_worker_with_no_free_thread_leaves_jobs_to_the_others,
    a_job_in_hand_at_shutdown_goes_to_another_worker,
);

async fn a_late_job_still_gets_a_real_move_for_its_sequence(stores: Stores) {
    let mut rig = Rig::new(&stores, 1).await;
    rig.drain();
    rig.queue(job("game"));
    let sent = rig.moves.recv().await.unwrap();
    assert_eq!((&*sent.game_id, sent.sequence, &*sent.r#move), ("game", 5, "a3"));
}

async fn a_worker_with_no_free_thread_leaves_jobs_to_the_others(stores: Stores) {
    let (mut busy, mut idle) = (Rig::new(&stores, 1).await, Rig::new(&stores, 1).await);
    let thread = busy.worker.pool.free_thread().await.unwrap();
    busy.drain();
    idle.drain();
    for game in ["first", "second", "third"] {
        busy.queue(job(game));
        assert_eq!(idle.next_game().await, game);
    }
    // With the other worker's thread taken in turn, it is this one that has room.
    let _taken = idle.worker.pool.free_thread().await.unwrap();
    drop(thread);
    (0..2).for_each(|_| busy.queue(job("later")));
    assert_eq!(busy.next_game().await, "later");
}

async fn a_job_in_hand_at_shutdown_goes_to_another_worker(stores: Stores) {
    let (mut leaving, heir) = (Rig::new(&stores, 1).await, Rig::new(&stores, 1).await);
    leaving.drain();
    heir.queue(job("unanswered"));
    assert_eq!(leaving.next_game().await, "unanswered");
    leaving.worker.context.lifecycle.shut_down(Duration::MAX).await;
    assert_eq!(heir.worker.parts.bot_queue.pull().await.payload, job("unanswered").encode_to_vec());
}

#[tokio::test]
async fn a_job_that_cannot_be_done_costs_only_itself_and_leaves_the_queue() {
    let stores = Stores::cluster();
    let mut rig = Rig::new(&stores, 1).await;
    rig.drain();
    rig.worker.parts.bot_queue.push(vec![255]);
    let faulty = BotJob { game_type: "faulty".into(), moves: Vec::new(), ..job("bad") };
    for job in [
        BotJob { start_position: "any".into(), ..faulty.clone() },
        faulty,
        BotJob { game_type: "unknown".into(), ..job("bad") },
        BotJob { level: "unknown".into(), ..job("bad") },
        job("refused"),
        job("good"),
    ] {
        rig.queue(job);
    }
    assert_eq!([rig.next_game().await, rig.next_game().await], ["refused", "good"]);
    until("the queue to empty", async || stores.redis().command(&["XLEN", "bot-jobs"]) == "0").await;
}

#[tokio::test]
async fn a_plug_in_that_panics_costs_one_hint_and_no_thread() {
    let rig = Rig::new(&Stores::embedded(), 1).await;
    assert_eq!(refusal(rig.suggest("faulty").await), Reason::Internal);
    assert!(!rig.suggest("chess").await.unwrap().r#move.is_empty());
}

#[tokio::test]
async fn hints_past_the_waiting_room_are_refused_and_the_others_answered() {
    let rig = Rig::new(&Stores::embedded(), 1).await;
    let thread = rig.worker.pool.free_thread().await.unwrap();
    let mut waiting = Box::pin(join_all((0..WAITING_FOR_EACH_THREAD).map(|_| rig.suggest("tic-tac-toe"))));
    assert!(poll!(&mut waiting).is_pending());
    assert_eq!(refusal(rig.suggest("tic-tac-toe").await), Reason::Overloaded);
    drop(thread);
    assert!(waiting.await.iter().all(Result::is_ok));
}

#[tokio::test]
async fn searches_are_bounded_by_the_threads_and_cancelling_one_frees_its_thread() {
    let pool = SearchPool::start(NonZeroUsize::new(2).unwrap()).unwrap();
    let mut searches = Vec::new();
    for _ in 0..2 {
        let position = Registry::standard().resolve("chess").unwrap().start();
        let endless =
            Question { position, level: BotLevel::Hard, deadline: Instant::now() + Duration::from_secs(3600) };
        let mut search = Box::pin(pool.search(pool.free_thread().await.unwrap(), endless));
        assert!(poll!(&mut search).is_pending());
        searches.push(search);
    }
    assert!(pool.free_thread().now_or_never().is_none());
    searches.pop();
    let _freed = pool.free_thread().await.unwrap();
    assert!(pool.free_thread().now_or_never().is_none());
}
