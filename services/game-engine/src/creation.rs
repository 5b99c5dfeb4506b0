//! Starting games.

use std::sync::Arc;

use turnhall_domain::game::{Game, Occupant, Phase, Step};
use turnhall_runtime::ids;
use turnhall_store::Database;

use crate::error::Error;
use crate::game_count::GameCount;
use crate::log::{Append, CachedGame, Log, Verdict};
use crate::names::Names;
use crate::presence::Presence;
use crate::quota::Quota;
use crate::referee::{BotGames, Publisher};
use crate::requests::REQUESTS;

const MOST_OPEN_ROOMS: i64 = 20;
pub const OPEN_ROOMS: &str = "SELECT COUNT(*) FROM games WHERE creator = column1 AND state = 'waiting'";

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
    pub open_rooms: GameCount,
}

impl Creation {
    /// Creates the game that a request asks for, unless reading the request has refused it. A retry gets the game that it
    /// made even then, since a mute, a ban or a retirement may have come in between.
    pub async fn create_requested<E: From<Error>>(
        &self,
        creator: &str,
        request_id: Option<String>,
        step: Result<Step, E>,
    ) -> Result<(String, Arc<Game>), E> {
        let (refusal, request_id) = match (step, request_id) {
            (Ok(step), request_id) => return Ok(self.create(ids::new_id(), step, request_id).await?),
            (Err(refusal), Some(request_id)) => (refusal, request_id),
            (Err(refusal), None) => return Err(refusal),
        };
        let id = REQUESTS.find(&self.database, creator, &request_id).await.map_err(Error::from)?.ok_or(refusal)?;
        Ok(self.log.current(&id).await.map(|game| (id, game))?)
    }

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
            let (count, lock) = self.open_rooms.hold(creator).await?;
            locks.push(lock);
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
