//! An event on its way to a game's watchers. It is encoded once for each form in which some watcher wants it.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use turnhall_domain::game::{Event, Game, Viewer};
use turnhall_domain::time::Moment;
use turnhall_proto::server::LARGE_REPLY;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{GameEvent, WatchGameResponse};
use turnhall_runtime::rpc::{Encode, Format};
use turnhall_runtime::wire;

use crate::view::View;

/// All that makes one watcher's message differ from another's.
#[derive(Clone, Copy, PartialEq)]
pub struct Form {
    pub viewer: Viewer,
    pub legal_moves: bool,
}

/// The log that an event is from.
pub struct Source {
    pub game_id: String,
    pub epoch: Arc<str>,
}

pub struct SharedEvent {
    pub event: Event,
    /// The game after the event.
    pub game: Arc<Game>,
    source: Arc<Source>,
    server_time: Moment,
    encodings: Mutex<Vec<((Form, Format), Bytes)>>,
}

impl SharedEvent {
    pub fn new(event: Event, game: Arc<Game>, source: Arc<Source>, server_time: Moment) -> Arc<Self> {
        Arc::new(Self { event, game, source, server_time, encodings: Mutex::default() })
    }

    pub fn shown(&self, Form { viewer, legal_moves }: Form) -> GameEvent {
        View::new(&self.source.game_id, &self.source.epoch, &self.game, viewer).event(&self.event, legal_moves)
    }

    fn encoded(&self, form: Form, format: Format) -> Bytes {
        let mut encodings = self.encodings.lock();
        if let Some((_, bytes)) = encodings.iter().find(|(known, _)| *known == (form, format)) {
            return bytes.clone();
        }
        let bytes = response(Update::Event(self.shown(form)), self.server_time).encoded(format);
        encodings.push(((form, format), bytes.clone()));
        bytes
    }
}

/// One message of a watcher's stream.
#[derive(Clone)]
pub enum Message {
    Shared(Arc<SharedEvent>, Form),
    /// Made for this watcher alone, at this time.
    Own(Box<Update>, Moment),
}

impl Encode for Message {
    fn is_large(&self) -> bool {
        matches!(self, Self::Own(update, _) if update.encoded_len() > LARGE_REPLY)
    }

    fn encoded(&self, format: Format) -> Bytes {
        match self {
            Self::Shared(event, form) => event.encoded(*form, format),
            Self::Own(update, time) => response(Update::clone(update), *time).encoded(format),
        }
    }
}

fn response(update: Update, server_time: Moment) -> WatchGameResponse {
    WatchGameResponse { update: Some(update), server_time: Some(wire::timestamp(server_time)) }
}
