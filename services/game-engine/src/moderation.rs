//! What is done to games from outside: an admin's abort, and the removal of a banned or deleted player.

use std::sync::Arc;

use tonic::{Request, Response, Status};
use turnhall_domain::game::{Action, Command, Refusal};
use turnhall_proto::internal::v1::Removal;
use turnhall_proto::v1::game_admin_service_server::GameAdminService;
use turnhall_proto::v1::{AbortGameRequest, AbortGameResponse};
use turnhall_runtime::ids;
use turnhall_runtime::rpc::Reply;
use turnhall_store::sql;

use crate::Engine;
use crate::referee::Via;

/// Stands for the admin in a log. No player has this id.
const ADMIN: &str = "admin";

pub struct AdminService(pub Arc<Engine>);

#[tonic::async_trait]
impl GameAdminService for AdminService {
    async fn abort_game(&self, request: Request<AbortGameRequest>) -> Reply<AbortGameResponse> {
        let AbortGameRequest { game_id, request_id } = request.into_inner();
        let command =
            Command { player: ADMIN.to_owned(), request_id: ids::request_id(request_id)?, action: Action::Abort };
        let ruling = self
            .0
            .referee(&self.0.live_game(&game_id).await?, Via::Gateway, |game, now| game.decide(&command, now))
            .await?;
        Ok(Response::new(AbortGameResponse { game: Some(self.0.shown(&game_id, &ruling.game, Default::default())) }))
    }
}

impl Engine {
    pub async fn remove_player(&self, Removal { player_id, deleted }: Removal) -> Result<(), Status> {
        if deleted {
            self.erase_chat_of(&player_id).await?;
        }
        let unfinished = sql!(
            "SELECT id FROM game_players JOIN games ON id = game_id WHERE player_id = $1 AND state <> 'finished'",
            &player_id
        );
        let command = Command { player: player_id, request_id: None, action: Action::Leave };
        let leave = |game: &turnhall_domain::game::Game, now| match game.decide(&command, now) {
            Err(Refusal::NotSeated | Refusal::GameOver(_)) => Ok(None),
            decided => decided,
        };
        for (id,) in self.database.fetch::<(String,)>(unfinished).await? {
            let live = self.live_game(&id).await?;
            // One seat at a time.
            while self.referee(&live, Via::Service, leave).await?.changed {}
        }
        Ok(())
    }
}
