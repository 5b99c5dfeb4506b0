//! Starting games.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use tokio::sync::Mutex;
use turnhall_domain::game::{Game, Occupant, Phase, Step};
use turnhall_runtime::{Lifecycle, ids};
use turnhall_store::{Database, GroupRead};

use crate::error::Error;
use crate::log::{Append, CachedGame, REQUESTS, Verdict};
use crate::names::Names;
use crate::referee::Referee;

const MOST_OPEN_ROOMS: i64 = 20;
const ROOM_LOCKS: usize = 1024;

pub enum Stored {
    New(Arc<CachedGame>),
    /// The game with this id exists already.
    Before(String),
}

pub struct Creation {
    database: Database,
    referee: Arc<Referee>,
    names: Arc<Names>,
    open_rooms: GroupRead,
    /// They make one player's rooms open one at a time, so that a burst cannot slip past the limit.
    room_locks: Vec<Arc<Mutex<()>>>,
    hasher: RandomState,
}

impl Creation {
    pub fn new(database: &Database, referee: Arc<Referee>, names: Arc<Names>, lifecycle: &Lifecycle) -> Arc<Self> {
        let open_rooms = "SELECT COUNT(*) FROM games WHERE creator = column1 AND state = 'waiting'";
        Arc::new(Self {
            database: database.clone(),
            referee,
            names,
            open_rooms: GroupRead::start(database.clone(), open_rooms, lifecycle),
            room_locks: (0..ROOM_LOCKS).map(|_| Arc::default()).collect(),
            hasher: RandomState::new(),
        })
    }

    /// Creates the game `id` with its first step. If it exists, or `request_id` has made another, returns that game
    /// with its id instead.
    pub async fn create(
        &self,
        id: String,
        step: Step,
        request_id: Option<String>,
    ) -> Result<(String, Arc<Game>), Error> {
        let Referee { log, publisher, presence, .. } = &*self.referee;
        let creator = step.game.setup().creator.clone();
        if let Some(creator) = &creator {
            self.unless_repeat(publisher.quota.check(creator).await, creator, request_id.as_deref()).await?;
        }
        match self.store(id, step, request_id).await? {
            Stored::New(created) => {
                let cached = log.keep(created).await?;
                presence.note_creation(&cached, creator.as_deref());
                Ok((cached.id.clone(), cached.game()))
            }
            Stored::Before(id) => log.current(&id).await.map(|game| (id, game)),
        }
    }

    /// Like [`Self::create`], but leaves the game out of the cache, and the quota to the caller.
    pub async fn store(&self, id: String, step: Step, request_id: Option<String>) -> Result<Stored, Error> {
        let publisher = &self.referee.publisher;
        let creator = step.game.setup().creator.clone();
        let (mut locks, mut earlier_rooms) = (Vec::new(), 0);
        if let Some(creator) = creator.as_deref().filter(|_| step.game.phase() == Phase::Waiting) {
            self.check_invitations(&step.game).await?;
            let lock = self.room_locks[self.hasher.hash_one(creator) as usize % ROOM_LOCKS].clone();
            locks.push(Arc::new(lock.lock_owned().await));
            earlier_rooms = self.open_rooms.get(creator).await?;
            let room = if earlier_rooms < MOST_OPEN_ROOMS { Ok(()) } else { Err(Error::TooManyRooms(MOST_OPEN_ROOMS)) };
            self.unless_repeat(room, creator, request_id.as_deref()).await?;
        }

        locks.extend(self.referee.bot_games.admit(&step.game, request_id.as_deref()).await?);

        let creation_request = creator.zip(request_id);
        let append = Box::new(Append { creation_request, earlier_rooms, locks, ..publisher.first(id.clone(), step) });
        let created = append.cached.clone();
        Ok(match publisher.commit(append).await? {
            Verdict::Won => Stored::New(created),
            Verdict::Lost => Stored::Before(id),
            Verdict::MadeBefore(earlier) => Stored::Before(earlier),
        })
    }

    async fn check_invitations(&self, game: &Game) -> Result<(), Error> {
        let invited = game.seats().iter().filter(|seat| matches!(seat.occupant, Occupant::Invited(_)));
        let invited: Vec<_> = invited.filter_map(|seat| seat.occupant.member()).collect();
        let names = self.names.of(invited.iter().copied().filter(|id| ids::is_id(id))).await?;
        match invited.into_iter().find(|&id| !names.contains_key(id)) {
            Some(id) => Err(Error::PlayerNotFound(id.to_owned())),
            None => Ok(()),
        }
    }

    /// A repeated request makes nothing, so no limit refuses it.
    async fn unless_repeat(
        &self,
        check: Result<(), Error>,
        creator: &str,
        request_id: Option<&str>,
    ) -> Result<(), Error> {
        match request_id.filter(|_| check.is_err()) {
            Some(request_id) if REQUESTS.find(&self.database, creator, request_id).await?.is_some() => Ok(()),
            _ => check,
        }
    }
}
