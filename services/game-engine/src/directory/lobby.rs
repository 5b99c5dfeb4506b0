//! The public rooms. A replica keeps one list for each filter that is watched, and sends each watcher the changes.
//!
//! A lobby that is too full chooses every host's first room before any host's second, so a few hosts cannot fill it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::Stream;
use tokio::sync::{Mutex, Notify, watch};
use turnhall_domain::game::{Viewer, access};
use turnhall_proto::v1;
use turnhall_proto::v1::watch_lobby_response::Update;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_store::live::Bus;
use turnhall_store::{Database, row, sql};

use crate::error::{Error, contained};
use crate::log::Log;
use crate::names::Names;
use crate::referee::Publisher;
use crate::view::Detail;

const MOST_ROOMS: usize = 500;
/// Polling finds the changes whose announcements were lost.
const POLL: Duration = Duration::from_secs(1);
/// A busy lobby is read no more often than this.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
/// After a slow read the pause is this many times as long as the read.
const PAUSE_PER_READ: u32 = 4;

type Rooms = Arc<BTreeMap<String, Arc<v1::Game>>>;
/// A room's id, sequence and game type.
type Listed = (String, i64, String);
/// By the game type that they are filtered for.
type Copies = HashMap<Option<String>, watch::Sender<Rooms>>;

pub struct Lobby {
    database: Database,
    log: Arc<Log>,
    names: Arc<Names>,
    /// Locked during a read, so that an older read cannot overwrite a newer one.
    copies: Mutex<Copies>,
}

impl Lobby {
    pub fn new(database: Database, log: Arc<Log>, names: Arc<Names>) -> Arc<Self> {
        Arc::new(Self { database, log, names, copies: Mutex::default() })
    }

    pub async fn keep_up_to_date(self: Arc<Self>, bus: Bus) {
        let changed = Arc::new(Notify::new());
        let waker = changed.clone();
        let _announcements = bus.subscribe(Publisher::LOBBY_TOPIC.to_owned(), move |_| waker.notify_one());
        let mut failures = FailureLog::new("reading the lobby");
        loop {
            let _ = tokio::time::timeout(POLL, changed.notified()).await;
            let (mut copies, start) = (self.copies.lock().await, Instant::now());
            if copies.values().all(|copy| copy.receiver_count() == 0) {
                copies.clear();
            } else {
                copies.retain(|game_type, copy| game_type.is_none() || copy.receiver_count() > 0);
                let game_types = copies.keys().flatten().cloned().collect();
                failures.note(self.read(&mut copies, game_types).await);
            }
            drop(copies);
            tokio::time::sleep((start.elapsed() * PAUSE_PER_READ).clamp(SHORTEST_PAUSE, POLL)).await;
        }
    }

    pub async fn watch(
        &self,
        game_type: Option<String>,
    ) -> Result<impl Stream<Item = Result<Update, Error>> + use<>, Error> {
        let mut copies = self.copies.lock().await;
        let mut rooms = copies.entry(game_type.clone()).or_default().subscribe();
        self.read(&mut copies, Vec::from_iter(game_type)).await?;
        drop(copies);

        let names = self.names.clone();
        Ok(async_stream::try_stream! {
            let mut sent = rooms.borrow_and_update().clone();
            let mut snapshot: Vec<_> = sent.values().rev().map(|room| v1::Game::clone(room)).collect();
            names.fill(&mut snapshot).await;
            yield Update::Lobby(v1::Lobby { rooms: snapshot });
            while rooms.changed().await.is_ok() {
                let current = rooms.borrow_and_update().clone();
                for id in sent.keys().filter(|id| !current.contains_key(*id)) {
                    yield Update::RemovedGameId(id.clone());
                }
                for (id, room) in current.iter() {
                    if sent.get(id).is_none_or(|old| old.sequence != room.sequence) {
                        yield Update::Room(names.filled(v1::Game::clone(room)).await);
                    }
                }
                sent = current;
            }
        })
    }

    /// Brings the unfiltered copy up to date, and those of `game_types`.
    async fn read(&self, copies: &mut Copies, game_types: Vec<String>) -> Result<(), Error> {
        let chosen = self.choose(None).await?;
        self.update(copies.entry(None).or_default(), &chosen).await?;
        // Unless the unfiltered list is full, it holds every room, and the filtered lists need no query.
        let cut_short = if chosen.len() < MOST_ROOMS { HashSet::new() } else { self.with_rooms(&game_types).await? };
        for game_type in game_types {
            let own = if cut_short.contains(&game_type) { Some(self.choose(Some(&game_type)).await?) } else { None };
            let listed = own.as_ref().unwrap_or(&chosen).iter().filter(|room| room.2 == game_type).cloned();
            let listed: Vec<_> = listed.collect();
            self.update(copies.entry(Some(game_type)).or_default(), &listed).await?;
        }
        Ok(())
    }

    async fn choose(&self, game_type: Option<&str>) -> Result<Vec<Listed>, Error> {
        let mut read = sql!("SELECT id, sequence, game_type FROM games WHERE in_lobby = 1");
        if let Some(game_type) = game_type {
            read = read.then("AND game_type =").value(game_type);
        }
        Ok(self.database.fetch(read.then("ORDER BY earlier_rooms, id DESC LIMIT").value(MOST_ROOMS)).await?)
    }

    /// Those of the game types that have a room.
    async fn with_rooms(&self, game_types: &[String]) -> Result<HashSet<String>, Error> {
        let Some(asked) = self.database.rows(game_types.iter().map(|name| row![name])) else {
            return Ok(HashSet::new());
        };
        let has_room = "WHERE (SELECT MIN(earlier_rooms) FROM games WHERE in_lobby = 1 AND game_type = column1) >= 0";
        let found = self.database.fetch(sql!("SELECT column1 FROM").and(asked).then(has_room)).await?;
        Ok(found.into_iter().map(|(name,)| name).collect())
    }

    async fn update(&self, copy: &watch::Sender<Rooms>, listed: &[Listed]) -> Result<(), Error> {
        let (old, mut rooms) = (copy.borrow().clone(), BTreeMap::new());
        for (id, sequence, _) in listed {
            let room = match old.get(id).filter(|room| i64::from(room.sequence) >= *sequence) {
                Some(room) => room.clone(),
                None => match contained(self.read_room(id, *sequence)).await {
                    Ok(Some(room)) => Arc::new(room),
                    Err(error) if !error.is_of_one_game() => return Err(error),
                    _ => continue,
                },
            };
            rooms.insert(id.clone(), room);
        }
        let unchanged =
            rooms.len() == old.len() && rooms.values().zip(old.values()).all(|(new, old)| Arc::ptr_eq(new, old));
        if !unchanged {
            copy.send_replace(Arc::new(rooms));
        }
        Ok(())
    }

    /// The game at `sequence` or later, if it is still in the lobby.
    async fn read_room(&self, id: &str, sequence: i64) -> Result<Option<v1::Game>, Error> {
        let game = self.log.at_least(id, sequence).await?;
        Ok(access::is_in_lobby(&game).then(|| self.log.view(id, &game, Viewer::SPECTATOR).game(Detail::default())))
    }
}
