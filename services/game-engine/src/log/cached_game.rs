//! One replica's copy of one game.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::SetOnce;
use turnhall_domain::game::{Event, Game, Step};

use super::checkpoints::Checkpoints;

const MOVES_OF_A_SHORT_GAME: u64 = 32;

/// Is told of each event that is applied to a [`CachedGame`], in order. It runs under that game's lock, so it must be
/// quick and must not call back into the game.
pub trait Listener: Send + Sync {
    fn hear(&self, event: Event, after: Arc<Game>);

    fn hear_of_deletion(&self);
}

/// Only committed events are applied, and only in sequence. So a listener sees no gap and no repeat, in whatever order
/// events arrive.
pub struct CachedGame {
    pub id: String,
    /// Held while a command is decided and appended, so that this replica's commands do not race each other.
    pub command_lock: Arc<tokio::sync::Mutex<()>>,
    /// Whether the game has been used since idle games were last dropped.
    used: AtomicBool,
    deleted: SetOnce<()>,
    state: Mutex<State>,
    /// Set once, since the cache requires that an entry's weight never changes.
    weight: u64,
}

struct State {
    game: Arc<Game>,
    checkpoints: Checkpoints,
    listener: Option<Weak<dyn Listener>>,
}

impl CachedGame {
    pub fn new(id: String, game: Game) -> Arc<Self> {
        Self::with_checkpoints(id, game, Checkpoints::default())
    }

    pub(super) fn with_checkpoints(id: String, game: Game, checkpoints: Checkpoints) -> Arc<Self> {
        Arc::new(Self {
            weight: 1 + game.plies().len() as u64 / MOVES_OF_A_SHORT_GAME,
            id,
            command_lock: Default::default(),
            used: AtomicBool::new(true),
            deleted: SetOnce::new(),
            state: Mutex::new(State { game: Arc::new(game), checkpoints, listener: None }),
        })
    }

    pub fn game(&self) -> Arc<Game> {
        self.state.lock().game.clone()
    }

    /// The latest checkpoint at or before `sequence`, if any. It is not ready to be shown, only to fold later events
    /// onto.
    pub fn checkpoint(&self, sequence: u32) -> Option<Arc<Game>> {
        self.state.lock().checkpoints.at_or_before(sequence).cloned()
    }

    /// Replaces the listener, and calls `begin` with the current game. No event can be applied between the two.
    pub fn listen<T>(&self, listener: Weak<dyn Listener>, begin: impl FnOnce(&Arc<Game>) -> T) -> T {
        let mut state = self.state.lock();
        state.listener = Some(listener);
        begin(&state.game)
    }

    /// Applies a committed step if it is the next in sequence, and otherwise ignores it.
    pub fn advance(&self, Step { event, game }: Step) {
        let (game, mut state) = (Arc::new(game), self.state.lock());
        if game.sequence() != state.game.sequence() + 1 {
            return;
        }
        state.checkpoints.offer(game.sequence(), || game.unevaluated());
        state.game = game.clone();
        if let Some(listener) = state.listener.as_ref().and_then(Weak::upgrade) {
            listener.hear(event, game);
        }
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted.initialized()
    }

    /// Resolves once the game has been deleted.
    pub async fn deleted(&self) {
        self.deleted.wait().await;
    }

    pub(super) fn mark_deleted(&self) {
        let _ = self.deleted.set(());
        let listener = self.state.lock().listener.as_ref().and_then(Weak::upgrade);
        listener.inspect(|listener| listener.hear_of_deletion());
    }

    pub(super) fn mark_used(&self) {
        self.used.store(true, Relaxed);
    }

    pub(super) fn take_used(&self) -> bool {
        self.used.swap(false, Relaxed)
    }
}

/// Weighs a game by its length as it enters the cache, so that long imported games cannot fill the memory.
#[derive(Clone)]
pub struct ByLength;

impl quick_cache::Weighter<String, Arc<CachedGame>> for ByLength {
    fn weight(&self, _: &String, cached: &Arc<CachedGame>) -> u64 {
        cached.weight
    }
}
