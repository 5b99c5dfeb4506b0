//! The events that a watcher has missed, a page at a time, so that one who does not read holds no whole log.

use tonic::Status;
use turnhall_domain::game::{Event, Game};
use turnhall_proto::v1::{GameEvent, game_event};
use turnhall_runtime::wire;

use crate::convert::Detail;
use crate::{Engine, convert};

pub const EVENTS_IN_A_PAGE: u32 = 32;
/// Reading a backlog, and sending it on, happens after the gateway has let a stream in. Without a bound of its own, a
/// crowd that asks for whole games would take every connection and every core.
pub const CONCURRENT_BACKLOGS: usize = 2;

pub struct CatchUp {
    cursor: u32,
    last: u32,
    legal_moves: bool,
    /// Whether it is more than a page, which is more than a player who reconnects has missed.
    pub is_backlog: bool,
    /// The game at the cursor, once a page has been read.
    folded: Option<Box<Game>>,
}

impl CatchUp {
    /// The events after `cursor`, up to `last`.
    pub fn new(cursor: u32, last: u32, legal_moves: bool) -> Self {
        Self { cursor, last, legal_moves, is_backlog: last - cursor > EVENTS_IN_A_PAGE, folded: None }
    }

    pub fn is_done(&self) -> bool {
        self.cursor >= self.last
    }

    pub async fn next_page(&mut self, engine: &Engine, id: &str) -> Result<Vec<GameEvent>, Status> {
        let (mut page, after, folded) = (Vec::new(), self.cursor, self.folded.take());
        if self.is_done() {
            return Ok(page);
        }
        let _turn = if self.is_backlog { engine.backlog_turns.acquire().await.ok() } else { None };
        self.cursor = self.last.min(after + EVENTS_IN_A_PAGE);
        let visit = |event: &Event, game: &Game| {
            if game.sequence() == 1 && after == 0 {
                let kind = Some(game_event::Kind::Created(engine.shown(id, game, Detail::read(self.legal_moves))));
                page.push(GameEvent { kind, ..convert::event(event, game, self.legal_moves) });
            } else if game.sequence() > after {
                page.push(convert::event(event, game, self.legal_moves));
            }
        };
        let game = engine.fold(id, folded.map(|game| *game), self.cursor, visit).await?;
        for event in &mut page {
            engine.seat_names.fill_event(id, &wire::rating_pool(game.game_type()), event).await;
        }
        self.folded = Some(Box::new(game));
        Ok(page)
    }
}
