//! Starting games.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};
use turnhall_domain::game::{Game, Occupant, Phase, Step};
use turnhall_runtime::{Lifecycle, ids};
use turnhall_store::{Database, GroupRead};

use crate::error::Error;
use crate::log::{Append, CachedGame, Log, Verdict};
use crate::names::Names;
use crate::presence::Presence;
use crate::quota::Quota;
use crate::referee::{BotGames, Publisher};
use crate::requests::REQUESTS;

const MOST_OPEN_ROOMS: i64 = 20;
const ROOM_LOCKS: usize = 1024;

pub enum Stored {
    New(Arc<CachedGame>),
    /// The game with this id exists already.
    Before(String),
}

pub struct Creation {
    pub database: Database,
    pub log: Arc<Log>,
    pub publisher: Arc<Publisher>,
    pub bot_games: Arc<BotGames>,
    pub presence: Arc<Presence>,
    pub quota: Arc<Quota>,
    pub names: Arc<Names>,
    pub open_rooms: OpenRooms,
}

/// Counts each player's waiting rooms.
pub struct OpenRooms {
    counts: GroupRead,
    /// One player's rooms open one at a time under these locks, so that a burst cannot exceed the limit.
    locks: Vec<Arc<Mutex<()>>>,
    hasher: RandomState,
}

impl OpenRooms {
    pub fn new(database: &Database, lifecycle: &Lifecycle) -> Self {
        let count = "SELECT COUNT(*) FROM games WHERE creator = column1 AND state = 'waiting'";
        Self {
            counts: GroupRead::start(database.clone(), count, lifecycle),
            locks: (0..ROOM_LOCKS).map(|_| Arc::default()).collect(),
            hasher: RandomState::new(),
        }
    }

    /// The count cannot grow on this replica while the lock is held.
    async fn count(&self, creator: &str) -> Result<(i64, OwnedMutexGuard<()>), Error> {
        let lock = self.locks[self.hasher.hash_one(creator) as usize % ROOM_LOCKS].clone().lock_owned().await;
        Ok((self.counts.get(creator).await?, lock))
    }
}

impl Creation {
    /// Creates the game `id` with its first step. If it exists, or `request_id` has made another, returns that game
    /// with its id instead.
    pub async fn create(
        &self,
        id: String,
        step: Step,
        request_id: Option<String>,
    ) -> Result<(String, Arc<Game>), Error> {
        let Self { log, quota, presence, .. } = self;
        let creator = step.game.setup().creator.clone();
        if let Some(creator) = &creator {
            self.unless_repeat(quota.check(creator).await, creator, request_id.as_deref()).await?;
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
        let publisher = &self.publisher;
        let creator = step.game.setup().creator.clone();
        let (mut locks, mut earlier_rooms) = (Vec::new(), 0);
        if let Some(creator) = creator.as_deref().filter(|_| step.game.phase() == Phase::Waiting) {
            self.check_invitations(&step.game).await?;
            let (count, lock) = self.open_rooms.count(creator).await?;
            locks.push(Arc::new(lock));
            earlier_rooms = count;
            let room = if earlier_rooms < MOST_OPEN_ROOMS { Ok(()) } else { Err(Error::TooManyRooms(MOST_OPEN_ROOMS)) };
            self.unless_repeat(room, creator, request_id.as_deref()).await?;
        }

        locks.extend(self.bot_games.admit(&step.game, request_id.as_deref()).await?);

        let admin = step.game.setup().by_admin.then(|| ids::ADMIN.to_owned());
        let creation_request = creator.or(admin).zip(request_id);
        let append = Box::new(Append { creation_request, earlier_rooms, locks, ..publisher.first(id.clone(), step) });
        let created = append.cached.clone();
        Ok(match publisher.commit(append).await? {
            Verdict::Won => Stored::New(created),
            Verdict::Lost => Stored::Before(id),
            Verdict::MadeBefore(earlier) => Stored::Before(earlier),
        })
    }

    /// The game that an earlier request has made, with its id.
    pub async fn made_by(&self, creator: &str, request_id: &str) -> Result<Option<(String, Arc<Game>)>, Error> {
        let Some(id) = REQUESTS.find(&self.database, creator, request_id).await? else { return Ok(None) };
        self.log.current(&id).await.map(|game| Some((id, game)))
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

    /// Ignores a failed `check` if the request is a retry, since a retry creates nothing.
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
