//! One watcher's stream: a snapshot or the events that it missed, and then each event as it is committed.

pub mod audience;
mod broadcasts;
pub mod catch_up;
mod ratings;
mod shared_event;

use std::sync::Arc;

use broadcasts::Broadcast;
pub use broadcasts::Broadcasts;
use catch_up::CatchUp;
use futures_util::Stream;
use futures_util::future::OptionFuture;
use ratings::AwaitedChanges;
pub use ratings::Ratings;
pub use shared_event::Message;
use shared_event::{Form, SharedEvent};
use tokio::sync::Semaphore;
use turnhall_domain::game::{EventKind, Game, access};
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{GameEvent, RatingChanges};
use turnhall_runtime::Clock;

use crate::error::Error;
use crate::log::{CachedGame, Followed, Log};
use crate::metrics::Metrics;
use crate::names::Names;
use crate::presence::{Presence, Visit};
use crate::referee::Referee;
use crate::view::{Detail, Reader};

/// Backlogs are read after the gateway has admitted a stream, so its load shedding does not cover them. Without this
/// limit, a crowd that asks for whole games or chats would take every connection and every core.
pub const CONCURRENT_BACKLOGS: usize = 2;

/// What a watcher asks for.
pub struct Watch<'a> {
    pub game_id: &'a str,
    pub reader: Reader,
    pub invite_code: &'a str,
    /// The last event that the watcher has.
    pub cursor: Option<u32>,
    /// The epoch that `cursor` belongs to, or empty.
    pub epoch: &'a str,
    pub legal_moves: bool,
}

enum News {
    Event(Arc<SharedEvent>),
    Presence,
    Ratings(RatingChanges),
}

pub struct Feeds {
    pub log: Arc<Log>,
    pub followed: Arc<Followed>,
    pub referee: Arc<Referee>,
    pub presence: Arc<Presence>,
    pub names: Arc<Names>,
    pub ratings: Arc<Ratings>,
    pub broadcasts: Arc<Broadcasts>,
    pub backlog_reads: Arc<Semaphore>,
    pub clock: Clock,
    pub metrics: Arc<Metrics>,
}

impl Feeds {
    pub async fn watch(
        self: &Arc<Self>,
        Watch { game_id, reader, invite_code, cursor, epoch, legal_moves }: Watch<'_>,
    ) -> Result<impl Stream<Item = Result<Message, Error>> + use<>, Error> {
        let following = self.followed.follow(game_id).await?;
        let (cached, player_id) = (&following.cached, reader.player_id.as_deref());
        let admitted = self.referee.admit(cached, player_id, invite_code).await?;
        access::admit_to_seat(&admitted, player_id, reader.seat)?;
        let mut visit = self.presence.open_stream(cached, player_id);
        let (game, mut feed, broadcast) = self.broadcasts.join(cached, player_id);
        if cached.is_deleted() {
            return Err(Error::GameNotFound(game_id.to_owned()));
        }

        // A cursor from another epoch, or past the end of the log, is from before a restore.
        let same_epoch = epoch.is_empty() || *epoch == **self.log.epoch();
        let cursor = cursor.filter(|&cursor| same_epoch && cursor <= game.sequence());
        let mut catch_up =
            CatchUp::new(cached, cursor.unwrap_or(game.sequence()), game.sequence(), reader.clone(), legal_moves);
        let mut page = match cursor {
            None => {
                let (viewer, detail) = (reader.viewer(&game), Detail::read(legal_moves));
                let snapshot = self.log.show(game_id, &game, viewer, move |view| view.game(detail)).await;
                vec![Update::Game(self.names.filled(snapshot).await)]
            }
            Some(_) if catch_up.is_backlog => Vec::new(),
            Some(_) => self.next_page(&mut catch_up, cached).await?,
        };

        let (feeds, mut rating_changes) = (self.clone(), self.await_ratings(&broadcast, game_id, &game));
        // Reads are boxed, since the stream would otherwise reserve space for their futures for as long as it is open.
        Ok(async_stream::try_stream! {
            let cached = &following.cached;
            loop {
                for message in page.into_iter().map(|update| feeds.own(update)) {
                    yield message;
                }
                if catch_up.is_done() {
                    break;
                }
                page = Box::pin(feeds.next_page(&mut catch_up, cached)).await?;
            }
            drop(catch_up);
            visit.shown.mark_changed();
            let mut presence_changed = visit.changed();
            loop {
                let news = tokio::select! {
                    biased;
                    event = feed.next() => event.map(News::Event).ok_or_else(|| why_closed(cached)),
                    () = &mut presence_changed => Ok(News::Presence),
                    Some(changes) = OptionFuture::from(rating_changes.as_mut()) => Ok(News::Ratings(changes)),
                }?;
                let message = match news {
                    News::Event(event) => {
                        feeds.note_delivery(&event, &visit);
                        if event.event.result.is_some() {
                            rating_changes = feeds.await_ratings(&broadcast, &cached.id, &event.game);
                        }
                        let form = Form { viewer: reader.viewer(&event.game), legal_moves };
                        Some(feeds.message(cached, event, form).await)
                    }
                    News::Presence => {
                        let shown = visit.shown.borrow_and_update().clone();
                        presence_changed = visit.changed();
                        shown.map(|shown| feeds.own(Update::Presence(shown)))
                    }
                    News::Ratings(changes) => {
                        rating_changes = None;
                        Some(feeds.own(Update::RatingChanges(changes)))
                    }
                };
                if let Some(message) = message {
                    yield message;
                }
            }
        })
    }

    /// A message for one watcher, with the server's time.
    pub fn own(&self, update: Update) -> Message {
        Message::Own(Box::new(update), self.clock.now())
    }

    fn await_ratings(&self, broadcast: &Broadcast, id: &str, game: &Arc<Game>) -> Option<AwaitedChanges> {
        let begin = || self.ratings.clone().await_changes(id.to_owned(), game.clone());
        game.is_rateable().then(|| broadcast.rating_changes.get_or_init(begin).clone())
    }

    async fn message(&self, cached: &CachedGame, event: Arc<SharedEvent>, form: Form) -> Message {
        // The log holds only the joiner's id, so their name must be looked up.
        if matches!(event.event.kind, EventKind::Joined { .. }) {
            return Box::pin(async { self.own(self.named(cached, event.shown(form)).await) }).await;
        }
        Message::Shared(event, form)
    }

    async fn next_page(&self, catch_up: &mut CatchUp, cached: &CachedGame) -> Result<Vec<Update>, Error> {
        let mut page = Vec::new();
        for event in catch_up.next_page(&self.log, &cached.id, &self.backlog_reads).await? {
            page.push(self.named(cached, event).await);
        }
        Ok(page)
    }

    async fn named(&self, cached: &CachedGame, mut event: GameEvent) -> Update {
        self.names.fill_event(&cached.id, cached.game().rating_pool(), &mut event).await;
        Update::Event(event)
    }

    fn note_delivery(&self, SharedEvent { event, .. }: &SharedEvent, visit: &Visit) {
        let is_move = matches!(event.kind, EventKind::Moved { .. });
        if is_move {
            self.metrics.delivery.record(self.clock.now().since(event.time));
        }
        // A plain move changes the presence shown only if some player is away.
        if !is_move || event.result.is_some() || visit.misses_a_player() {
            visit.renew();
        }
    }
}

fn why_closed(cached: &CachedGame) -> Error {
    if cached.is_deleted() { Error::GameNotFound(cached.id.clone()) } else { Error::SlowReader }
}
