//! The public rooms. A replica keeps one copy while anyone watches, and each watcher is sent how it differs from theirs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::Stream;
use tokio::sync::{Mutex, Notify, watch};
use turnhall_proto::v1;
use turnhall_proto::v1::watch_lobby_response::Update;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_store::live::Bus;
use turnhall_store::{Database, sql};

use crate::error::{Error, contained};
use crate::log::Log;
use crate::names::Names;
use crate::referee::Publisher;
use crate::view::Detail;

const MOST_ROOMS: usize = 500;
/// For the changes whose announcements were lost.
const POLL: Duration = Duration::from_secs(1);
/// A busy lobby is read no more often than this.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

type Rooms = Arc<BTreeMap<String, Arc<v1::Game>>>;

pub struct Lobby {
    database: Database,
    log: Arc<Log>,
    names: Arc<Names>,
    rooms: watch::Sender<Rooms>,
    /// Held during a read, so that an older one cannot replace a newer.
    reading: Mutex<()>,
}

impl Lobby {
    pub fn new(database: Database, log: Arc<Log>, names: Arc<Names>) -> Arc<Self> {
        Arc::new(Self { database, log, names, rooms: Default::default(), reading: Mutex::default() })
    }

    pub async fn keep_up_to_date(self: Arc<Self>, bus: Bus) {
        let changed = Arc::new(Notify::new());
        let waker = changed.clone();
        let _announcements = bus.subscribe(Publisher::LOBBY_TOPIC.to_owned(), move |_| waker.notify_one());
        let mut failures = FailureLog::new("reading the lobby");
        loop {
            let _ = tokio::time::timeout(POLL, changed.notified()).await;
            if self.rooms.receiver_count() > 0 {
                failures.note(self.read().await);
            }
            tokio::time::sleep(SHORTEST_PAUSE).await;
        }
    }

    pub async fn watch(
        &self,
        game_type: Option<String>,
    ) -> Result<impl Stream<Item = Result<Update, Error>> + use<>, Error> {
        let is_wanted = move |room: &v1::Game| game_type.as_ref().is_none_or(|wanted| *wanted == room.game_type);
        let mut rooms = self.rooms.subscribe();
        self.read().await?;

        let names = self.names.clone();
        Ok(async_stream::try_stream! {
            let mut sent = rooms.borrow_and_update().clone();
            let snapshot = sent.values().rev().filter(|room| is_wanted(room)).map(|room| v1::Game::clone(room));
            let mut snapshot: Vec<_> = snapshot.collect();
            names.fill(&mut snapshot).await;
            yield Update::Lobby(v1::Lobby { rooms: snapshot });
            while rooms.changed().await.is_ok() {
                let current = rooms.borrow_and_update().clone();
                for (id, _) in sent.iter().filter(|(id, room)| is_wanted(room) && !current.contains_key(*id)) {
                    yield Update::RemovedGameId(id.clone());
                }
                for (id, room) in current.iter().filter(|(_, room)| is_wanted(room)) {
                    if sent.get(id).is_none_or(|old| old.sequence != room.sequence) {
                        yield Update::Room(names.filled(v1::Game::clone(room)).await);
                    }
                }
                sent = current;
            }
        })
    }

    async fn read(&self) -> Result<(), Error> {
        let _lock = self.reading.lock().await;
        let read = sql!("SELECT id, sequence FROM games WHERE in_lobby = 1 ORDER BY id DESC LIMIT $1", MOST_ROOMS);
        let (old, mut rooms) = (self.rooms.borrow().clone(), BTreeMap::new());
        for (id, sequence) in self.database.fetch::<(String, i64)>(read).await? {
            let room = match old.get(&id).filter(|room| i64::from(room.sequence) >= sequence) {
                Some(room) => room.clone(),
                None => match contained(self.read_room(&id, sequence)).await {
                    Ok(Some(room)) => Arc::new(room),
                    Err(error) if !error.is_of_one_game() => return Err(error),
                    _ => continue,
                },
            };
            rooms.insert(id, room);
        }
        let unchanged =
            rooms.len() == old.len() && rooms.values().zip(old.values()).all(|(new, old)| Arc::ptr_eq(new, old));
        if !unchanged {
            self.rooms.send_replace(Arc::new(rooms));
        }
        Ok(())
    }

    /// The game at `sequence` or later, if it is still in the lobby.
    async fn read_room(&self, id: &str, sequence: i64) -> Result<Option<v1::Game>, Error> {
        let game = self.log.at_least(id, sequence).await?;
        Ok(game.is_in_lobby().then(|| self.log.view(id, &game).game(Detail::default())))
    }
}
