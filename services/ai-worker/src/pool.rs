//! The search threads, which keep searches off the async runtime.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::rules::Position;
use turnhall_runtime::Reason;
use turnhall_runtime::error::internal;
use turnhall_search::Answer;

/// How many searches may wait for each thread.
pub const WAITING_FOR_EACH_THREAD: usize = 16;

pub struct Question {
    pub position: Position,
    pub level: BotLevel,
    /// Time spent waiting for a thread counts. Past it, the answer is the best move so far.
    pub deadline: Instant,
}

struct Task {
    question: Question,
    answer: oneshot::Sender<Option<Answer>>,
    _thread: OwnedSemaphorePermit,
}

pub struct SearchPool {
    /// Holds no more tasks than there are threads, because each has a permit.
    tasks: mpsc::Sender<Task>,
    threads: Arc<Semaphore>,
    waiting_room: Semaphore,
}

/// The right to use a thread now.
pub struct FreeThread(OwnedSemaphorePermit);

impl SearchPool {
    /// The threads end when the pool is dropped.
    pub fn start(threads: NonZeroUsize) -> std::io::Result<Self> {
        let (tasks, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        for number in 1..=threads.get() {
            let queue = queue.clone();
            let next = move || queue.lock().ok()?.recv().ok();
            std::thread::Builder::new()
                .name(format!("search-{number}"))
                .spawn(|| std::iter::from_fn(next).for_each(run))?;
        }
        let waiting_room = Semaphore::new(threads.get() * WAITING_FOR_EACH_THREAD);
        Ok(Self { tasks, threads: Arc::new(Semaphore::new(threads.get())), waiting_room })
    }

    /// Waits its turn for a thread.
    pub async fn free_thread(&self) -> Result<FreeThread, Status> {
        self.threads.clone().acquire_owned().await.map(FreeThread).map_err(internal)
    }

    /// Like [`Self::free_thread`], but refuses at once if too many are waiting.
    pub async fn free_thread_soon(&self) -> Result<FreeThread, Status> {
        let _place = self
            .waiting_room
            .try_acquire()
            .map_err(|_| Reason::Overloaded.because("Every search thread is busy. Try again."))?;
        self.free_thread().await
    }

    /// `None` means that the position is finished. Dropping the future frees the thread.
    pub async fn search(&self, thread: FreeThread, question: Question) -> Result<Option<Answer>, Status> {
        let (answer, answered) = oneshot::channel();
        self.tasks.send(Task { question, answer, _thread: thread.0 }).map_err(internal)?;
        answered.await.map_err(|_| internal("a search panicked"))
    }
}

fn run(Task { question, answer, _thread }: Task) {
    let mut stop = |_| answer.is_closed() || Instant::now() >= question.deadline;
    let search = || {
        turnhall_search::Searcher::default().search(&question.position, question.level, fastrand::u64(..), &mut stop)
    };
    // A plugged-in game's panic costs this search, and not the thread.
    if let Ok(found) = catch_unwind(AssertUnwindSafe(search)) {
        let _ = answer.send(found);
    }
}
