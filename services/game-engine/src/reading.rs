//! Reading one game for a caller.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tonic::Status;
use turnhall_domain::game::Game;
use turnhall_proto::internal::v1::GetNamesRequest;
use turnhall_proto::v1::{self, GetGameRequest, GetGameResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::explained;
use turnhall_runtime::wire;

use crate::Engine;
use crate::convert::{self, Detail};
use crate::live_game::LiveGame;
use crate::presence::Attendance;
use crate::referee::Via;

/// A reply goes without presence rather than wait longer for it.
const PRESENCE_TIMEOUT: Duration = Duration::from_millis(100);

impl Engine {
    pub fn shown(&self, id: &str, game: &Game, detail: Detail) -> v1::Game {
        convert::game(id, &self.epoch, game, detail)
    }

    /// With its players' names and ratings.
    pub async fn named(&self, id: &str, game: &Game, detail: Detail) -> v1::Game {
        self.seat_names.filled(self.shown(id, game, detail)).await
    }

    /// Who is at a game, if that can be told at once.
    pub async fn attendance_now(&self, live: &Arc<LiveGame>, timeout: Duration) -> Option<Attendance> {
        tokio::time::timeout(timeout, self.presence.attendance(live)).await.ok()?.ok()
    }

    /// The game as it is now, if the caller may see it.
    pub async fn admitted(
        &self,
        live: &Arc<LiveGame>,
        caller: &Caller,
        invite_code: &str,
    ) -> Result<Arc<Game>, Status> {
        let game = self.settled(live, Via::Gateway).await?;
        game.admit(caller.player_id(), invite_code).map_err(convert::refusal)?;
        Ok(game)
    }

    pub async fn read(&self, caller: &Caller, request: GetGameRequest) -> Result<GetGameResponse, Status> {
        let live = self.live_game(&request.game_id).await?;
        let game = self.admitted(&live, caller, &request.invite_code).await?;
        let mut attendance = None;
        if game.ending().is_none() {
            self.presence.note_call(&live, caller.player_id());
            attendance = self.attendance_now(&live, PRESENCE_TIMEOUT).await;
        }
        let shown = self.named(&request.game_id, &game, Detail::read(request.include_legal_moves)).await;
        let now = self.context.clock.now();
        Ok(GetGameResponse {
            game: Some(shown),
            presence: attendance.map(|attendance| attendance.shown(&game, &self.pulse.uptime(), now)),
            server_time: Some(wire::timestamp(now)),
        })
    }

    /// The names of those of the players who exist. A log holds only ids.
    pub async fn names_of(&self, players: impl Iterator<Item = &str>) -> Result<HashMap<String, String>, Status> {
        let player_ids: Vec<_> = players.map(str::to_owned).collect();
        if player_ids.is_empty() {
            return Ok(HashMap::new());
        }
        Ok(self
            .context
            .peers
            .accounts()
            .get_names(GetNamesRequest { player_ids })
            .await
            .map_err(explained)?
            .into_inner()
            .names)
    }
}
