//! Starting games.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::game::{Game, Setup};
use turnhall_domain::rules::GameType;

use crate::append::{Append, Verdict};
use crate::live_game::LiveGame;
use crate::{Engine, convert};

impl Engine {
    /// Creates the game `id`. If it exists, or `request_id` has made another, returns that game with its id instead.
    pub async fn create(
        &self,
        id: String,
        game_type: &GameType,
        setup: Setup,
        request_id: Option<String>,
    ) -> Result<(String, Arc<Game>), Status> {
        let request = setup.creator.clone().zip(request_id);
        let step = setup.create(game_type, self.context.clock.now()).map_err(convert::refusal)?;
        let live = LiveGame::new(id.clone(), step.game.clone());
        let existing = match self.appends.submit(Append::new(live.clone(), step, request)).await? {
            Verdict::Won => {
                let live = self.cache.get_or_insert_with(&id, || Ok::<_, Status>(live))?;
                return Ok((id, live.game()));
            }
            Verdict::Lost => id,
            Verdict::MadeBefore(earlier) => earlier,
        };
        let game = self.current_game(&existing).await?;
        Ok((existing, game))
    }
}
