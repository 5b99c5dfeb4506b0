//! One replica's copy of one game, and the feed of its events.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use tokio::sync::SetOnce;
use turnhall_domain::game::{Event, Game, LogError, Step};

use crate::audience::{Audience, Feed};

const MOVES_OF_A_SHORT_GAME: u64 = 32;

/// Only committed events are applied, one after another, so a feed has no gap and no repeat however they arrive.
pub struct LiveGame {
    pub id: String,
    /// Taken while a command is decided and appended, so that this replica's commands do not race each other.
    pub turn: tokio::sync::Mutex<()>,
    /// Whether it has been asked for since idle games were last dropped.
    pub used: AtomicBool,
    pub deleted: SetOnce<()>,
    state: Mutex<State>,
    /// Fixed, as the cache requires.
    weight: u64,
}

struct State {
    game: Arc<Game>,
    watchers: Option<Audience>,
}

impl LiveGame {
    pub fn new(id: String, game: Game) -> Arc<Self> {
        let weight = 1 + game.plies().len() as u64 / MOVES_OF_A_SHORT_GAME;
        Arc::new(Self {
            weight,
            id,
            turn: Default::default(),
            used: AtomicBool::new(true),
            deleted: SetOnce::new(),
            state: Mutex::new(State { game: Arc::new(game), watchers: None }),
        })
    }

    pub fn game(&self) -> Arc<Game> {
        self.state.lock().game.clone()
    }

    /// The game now, and every event after it.
    pub fn follow(&self, player: Option<&str>, legal_moves: bool) -> (Arc<Game>, Feed) {
        let state = &mut *self.state.lock();
        let is_player = player.is_some_and(|player| state.game.has_player(player));
        let watchers = state.watchers.get_or_insert_with(Audience::new);
        watchers.wants_legal_moves |= legal_moves;
        (state.game.clone(), watchers.seat(is_player, state.game.sequence()))
    }

    /// Ends the game's feeds.
    pub fn mark_deleted(&self) {
        let _ = self.deleted.set(());
        self.state.lock().watchers = None;
    }

    /// Applies the event with this sequence, if it is the next one.
    pub fn apply(&self, sequence: u32, event: &Event) -> Result<(), LogError> {
        let game = self.game();
        if sequence == game.sequence() + 1 {
            self.advance(Step { game: Game::clone(&game).after(event)?, event: event.clone() });
        }
        Ok(())
    }

    /// Takes a committed step, if it is the next one.
    pub fn advance(&self, Step { event, game }: Step) {
        let mut state = self.state.lock();
        if game.sequence() != state.game.sequence() + 1 {
            return;
        }
        state.watchers.take_if(|watchers| watchers.is_empty());
        if let Some(watchers) = &state.watchers {
            watchers.tell(crate::convert::event(&event, &game, watchers.wants_legal_moves));
        }
        state.game = Arc::new(game);
    }
}

/// Weighs a game by its length as it enters the cache, so that long imported games cannot fill the memory.
#[derive(Clone)]
pub struct ByLength;

impl quick_cache::Weighter<String, Arc<LiveGame>> for ByLength {
    fn weight(&self, _: &String, live: &Arc<LiveGame>) -> u64 {
        live.weight
    }
}
