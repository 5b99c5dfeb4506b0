//! Starting games.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use tokio::sync::Mutex;
use tonic::Status;
use turnhall_domain::game::{Game, Occupant, Phase, Setup, Step};
use turnhall_domain::rules::GameType;
use turnhall_runtime::error::quoted;
use turnhall_runtime::{Reason, ids};

use crate::append::{Append, Verdict};
use crate::{Engine, REQUESTS, convert};

pub const OPEN_ROOMS: &str = "SELECT COUNT(*) FROM games WHERE creator = column1 AND state = 'waiting'";
const MOST_OPEN_ROOMS: i64 = 20;
const ROOM_TURNS: usize = 1024;

/// Makes one player's rooms open one at a time, so that a burst cannot slip past the limit.
pub struct RoomTurns {
    hasher: RandomState,
    turns: Vec<Mutex<()>>,
}

impl Default for RoomTurns {
    fn default() -> Self {
        Self { hasher: RandomState::new(), turns: (0..ROOM_TURNS).map(|_| Mutex::default()).collect() }
    }
}

impl Engine {
    /// Creates the game `id`. If it exists, or `request_id` has made another, returns that game with its id instead.
    pub async fn create(
        &self,
        id: String,
        game_type: &GameType,
        setup: Setup,
        request_id: Option<String>,
    ) -> Result<(String, Arc<Game>), Status> {
        let step = setup.create(game_type, self.context.clock.now()).map_err(convert::refusal)?;
        self.commit_new(id, step, request_id).await
    }

    /// The second half of [`Self::create`].
    pub async fn commit_new(
        &self,
        id: String,
        step: Step,
        request_id: Option<String>,
    ) -> Result<(String, Arc<Game>), Status> {
        let creator = step.game.setup().creator.clone();
        let request = creator.clone().zip(request_id);
        let mut _turn = None;
        if let Some(creator) = creator.as_deref().filter(|_| step.game.phase() == Phase::Waiting) {
            self.check_invitations(&step.game).await?;
            let RoomTurns { hasher, turns } = &self.room_turns;
            _turn = Some(turns[hasher.hash_one(creator) as usize % turns.len()].lock().await);
            self.check_open_rooms(creator, request.as_ref().map(|(_, id)| id.as_str())).await?;
        }

        let append = Append::first(id.clone(), step, request);
        let live = append.live();
        let existing = match self.commit(append).await? {
            Verdict::Won => {
                // A listing may be loading it already. A wait that blocked this thread could keep that from ending.
                let live = self.cache.get_or_insert_async(&id, async { Ok::<_, Status>(live) }).await?;
                self.presence.note_creation(&live, creator.as_deref());
                return Ok((id, live.game()));
            }
            Verdict::Lost => id,
            Verdict::MadeBefore(earlier) => earlier,
        };
        let game = self.current_game(&existing).await?;
        Ok((existing, game))
    }

    async fn check_invitations(&self, game: &Game) -> Result<(), Status> {
        let invited = game.seats().iter().filter(|seat| matches!(seat.occupant, Occupant::Invited(_)));
        let invited: Vec<_> = invited.filter_map(|seat| seat.occupant.member()).collect();
        let names = self.names_of(invited.iter().copied().filter(|id| ids::is_id(id))).await?;
        match invited.into_iter().find(|&id| !names.contains_key(id)) {
            Some(id) => {
                Err(Reason::PlayerNotFound
                    .because(format!("There is no player {} to invite. Check the id.", quoted(id))))
            }
            None => Ok(()),
        }
    }

    async fn check_open_rooms(&self, creator: &str, request_id: Option<&str>) -> Result<(), Status> {
        if self.open_rooms.get(creator).await? < MOST_OPEN_ROOMS {
            return Ok(());
        }
        // A repeat opens nothing.
        if let Some(request_id) = request_id
            && REQUESTS.find(&self.database, creator, request_id).await?.is_some()
        {
            return Ok(());
        }
        Err(Reason::TooManyRooms.because(format!("You have {MOST_OPEN_ROOMS} rooms waiting. Close one before you open another: LeaveGame frees your seat, and then closes the empty room.")))
    }
}
