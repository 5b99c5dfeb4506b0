//! The public rooms. A replica keeps one copy while anyone watches, and each watcher is sent how it differs from theirs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, Notify, watch};
use tonic::Status;
use turnhall_proto::v1::watch_lobby_response::Update;
use turnhall_proto::v1::{self, Heartbeat, WatchLobbyRequest, WatchLobbyResponse};
use turnhall_runtime::rpc::{Replies, with_heartbeats};
use turnhall_runtime::telemetry::Trouble;
use turnhall_runtime::wire;
use turnhall_store::live::Bus;
use turnhall_store::sql;

use crate::Engine;
use crate::faults::{contained, is_of_one_game};

const TOPIC: &str = "lobby";
const MOST_ROOMS: usize = 500;
/// For the changes whose hints were lost.
const POLL: Duration = Duration::from_secs(1);
/// A busy lobby is read no more often than this.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

type Rooms = Arc<BTreeMap<String, Arc<v1::Game>>>;

#[derive(Default)]
pub struct Lobby {
    rooms: watch::Sender<Rooms>,
    /// Held during a read, so that an older one cannot replace a newer.
    reading: Mutex<()>,
}

pub fn announce(bus: &Bus) {
    bus.publish(TOPIC, &[]);
}

impl Engine {
    pub async fn keep_lobby(self: Arc<Self>) {
        let hint = Arc::new(Notify::new());
        let waker = hint.clone();
        let _hints = self.bus.subscribe(TOPIC.to_owned(), move |_| waker.notify_one());
        let mut trouble = Trouble::new("reading the lobby");
        loop {
            let _ = tokio::time::timeout(POLL, hint.notified()).await;
            if self.lobby.rooms.receiver_count() > 0 {
                trouble.note(self.read_lobby().await);
            }
            tokio::time::sleep(SHORTEST_PAUSE).await;
        }
    }

    pub async fn watch_lobby(
        self: Arc<Self>,
        request: WatchLobbyRequest,
    ) -> Result<Replies<WatchLobbyResponse>, Status> {
        let wanted = (!request.game_type.is_empty())
            .then(|| wire::read_game_type(&self.registry, &request.game_type))
            .transpose()?;
        let is_wanted = move |room: &v1::Game| wanted.as_ref().is_none_or(|wanted| wanted.name() == room.game_type);
        let mut rooms = self.lobby.rooms.subscribe();
        self.read_lobby().await?;

        let engine = self.clone();
        let updates = async_stream::try_stream! {
            let mut sent = rooms.borrow_and_update().clone();
            let snapshot = sent.values().rev().filter(|room| is_wanted(room)).map(|room| v1::Game::clone(room));
            let mut snapshot: Vec<_> = snapshot.collect();
            engine.seat_names.fill(&mut snapshot).await;
            yield Update::Lobby(v1::Lobby { rooms: snapshot });
            while rooms.changed().await.is_ok() {
                let current = rooms.borrow_and_update().clone();
                for (id, _) in sent.iter().filter(|(id, room)| is_wanted(room) && !current.contains_key(*id)) {
                    yield Update::RemovedGameId(id.clone());
                }
                for (id, room) in current.iter().filter(|(_, room)| is_wanted(room)) {
                    if sent.get(id).is_none_or(|old| old.sequence != room.sequence) {
                        yield Update::Room(engine.seat_names.filled(v1::Game::clone(room)).await);
                    }
                }
                sent = current;
            }
        };
        let reply = |update| WatchLobbyResponse { update: Some(update) };
        Ok(self.context.lifecycle.until_stopping(with_heartbeats(updates, Update::Heartbeat(Heartbeat {}), reply)))
    }

    async fn read_lobby(&self) -> Result<(), Status> {
        let _turn = self.lobby.reading.lock().await;
        let read = sql!("SELECT id, sequence FROM games WHERE in_lobby = 1 ORDER BY id DESC LIMIT $1", MOST_ROOMS);
        let (old, mut rooms) = (self.lobby.rooms.borrow().clone(), BTreeMap::new());
        for (id, sequence) in self.database.fetch::<(String, i64)>(read).await? {
            let room = match old.get(&id).filter(|room| i64::from(room.sequence) >= sequence) {
                Some(room) => room.clone(),
                None => match contained(self.read_room(&id, sequence)).await {
                    Ok(Some(room)) => Arc::new(room),
                    Err(status) if !is_of_one_game(&status) => return Err(status),
                    _ => continue,
                },
            };
            rooms.insert(id, room);
        }
        let unchanged =
            rooms.len() == old.len() && rooms.values().zip(old.values()).all(|(new, old)| Arc::ptr_eq(new, old));
        if !unchanged {
            self.lobby.rooms.send_replace(Arc::new(rooms));
        }
        Ok(())
    }

    /// The game at `sequence` or later, if it is still in the lobby.
    async fn read_room(&self, id: &str, sequence: i64) -> Result<Option<v1::Game>, Status> {
        let game = self.game_at(id, sequence).await?;
        Ok(game.is_in_lobby().then(|| self.shown(id, &game, Default::default())))
    }
}
