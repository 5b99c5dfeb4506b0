//! The events that a watcher has missed, a page at a time, so that one who does not read holds no whole log.

use tonic::Status;
use turnhall_domain::game::{Event, Game};
use turnhall_proto::v1::{GameEvent, game_event};

use crate::convert::Detail;
use crate::{Engine, convert};

pub const EVENTS_IN_A_PAGE: u32 = 32;

pub struct CatchUp {
    cursor: u32,
    last: u32,
    /// The game at the cursor, once a page has been read.
    folded: Option<Box<Game>>,
}

impl CatchUp {
    /// The events after `cursor`, up to `last`.
    pub fn new(cursor: u32, last: u32) -> Self {
        Self { cursor, last, folded: None }
    }

    /// Empty once there are no more.
    pub async fn next_page(&mut self, engine: &Engine, id: &str) -> Result<Vec<GameEvent>, Status> {
        let (mut page, after, folded) = (Vec::new(), self.cursor, self.folded.take());
        if after >= self.last {
            return Ok(page);
        }
        self.cursor = self.last.min(after + EVENTS_IN_A_PAGE);
        let visit = |event: &Event, game: &Game| {
            if game.sequence() == 1 && after == 0 {
                let kind = Some(game_event::Kind::Created(engine.shown(id, game, Detail::read(false))));
                page.push(GameEvent { kind, ..convert::event(event, game) });
            } else if game.sequence() > after {
                page.push(convert::event(event, game));
            }
        };
        self.folded = Some(Box::new(engine.fold(id, folded.map(|game| *game), self.cursor, visit).await?));
        Ok(page)
    }
}
