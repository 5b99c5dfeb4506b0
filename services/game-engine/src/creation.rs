//! Starting games.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use tokio::sync::Mutex;
use turnhall_domain::game::{Game, Occupant, Phase, Step};
use turnhall_runtime::{Lifecycle, ids};
use turnhall_store::{Database, GroupRead};

use crate::error::Error;
use crate::log::{Append, REQUESTS, Verdict};
use crate::names::Names;
use crate::referee::Referee;

const MOST_OPEN_ROOMS: i64 = 20;
const ROOM_LOCKS: usize = 1024;

pub struct Creation {
    database: Database,
    referee: Arc<Referee>,
    names: Arc<Names>,
    open_rooms: GroupRead,
    /// They make one player's rooms open one at a time, so that a burst cannot slip past the limit.
    room_locks: Vec<Mutex<()>>,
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
            room_locks: (0..ROOM_LOCKS).map(|_| Mutex::default()).collect(),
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
        let mut _lock = None;
        if let Some(creator) = creator.as_deref().filter(|_| step.game.phase() == Phase::Waiting) {
            self.check_invitations(&step.game).await?;
            _lock = Some(self.room_locks[self.hasher.hash_one(creator) as usize % ROOM_LOCKS].lock().await);
            self.check_open_rooms(creator, request_id.as_deref()).await?;
        }

        let _place = self.referee.bot_games.admit(&step.game, request_id.as_deref()).await?;

        let creation_request = creator.clone().zip(request_id);
        let append = Box::new(Append { creation_request, ..publisher.first(id.clone(), step) });
        let created = append.cached.clone();
        let existing = match publisher.commit(append).await? {
            Verdict::Won => {
                let cached = log.keep(created).await?;
                presence.note_creation(&cached, creator.as_deref());
                return Ok((id, cached.game()));
            }
            Verdict::Lost => id,
            Verdict::MadeBefore(earlier) => earlier,
        };
        let game = log.current(&existing).await?;
        Ok((existing, game))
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

    async fn check_open_rooms(&self, creator: &str, request_id: Option<&str>) -> Result<(), Error> {
        if self.open_rooms.get(creator).await? < MOST_OPEN_ROOMS {
            return Ok(());
        }
        // A repeat opens nothing.
        if let Some(request_id) = request_id
            && REQUESTS.find(&self.database, creator, request_id).await?.is_some()
        {
            return Ok(());
        }
        Err(Error::TooManyRooms(MOST_OPEN_ROOMS))
    }
}
