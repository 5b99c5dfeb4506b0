//! What is done to games from outside: an admin's abort, and the removal of a banned or deleted player.

use std::sync::Arc;

use tonic::{Code, Request, Response, Status};
use turnhall_domain::game::{Action, Command};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::Removal;
use turnhall_proto::v1::game_admin_service_server::GameAdminService;
use turnhall_proto::v1::{AbortGameRequest, AbortGameResponse};
use turnhall_runtime::ids;
use turnhall_runtime::rpc::Reply;
use turnhall_store::outbox::Message;
use turnhall_store::sql;

use crate::Engine;
use crate::faults::{contained, is_of_one_game};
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
        Ok(Response::new(AbortGameResponse {
            game: Some(self.0.named(&game_id, &ruling.game, Default::default()).await),
        }))
    }
}

impl Engine {
    pub async fn remove_player(&self, Removal { player_id, deleted }: Removal) -> Result<(), Status> {
        if deleted {
            self.delete_imports_of(&player_id).await?;
            self.erase_chat_of(&player_id).await?;
        }
        // A finished game has a deadline only while a rematch is on offer.
        let open = "SELECT id FROM game_players JOIN games ON id = game_id \
                    WHERE player_id = $1 AND (state <> 'finished' OR check_at < $2)";
        for (id,) in self.database.fetch::<(String,)>(sql!(open, &player_id, Moment::NEVER)).await? {
            match contained(self.remove_from(&id, &player_id)).await {
                Err(status) if is_of_one_game(&status) => self.put_off_removal(&id, &player_id).await?,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Takes over the retries for one game. Accounts would repeat its whole batch, and never get to the next.
    async fn put_off_removal(&self, id: &str, player_id: &str) -> Result<(), Status> {
        let message = Message { id: ids::new_id(), payload: format!("{id} {player_id}").into_bytes() };
        let mut transaction = self.database.begin().await?;
        self.removals.put(&mut transaction, vec![message]).await?;
        transaction.commit().await?;
        Ok(())
    }

    /// Returns the removals that need no further try.
    pub async fn retry_removals(self: Arc<Self>, removals: Vec<Message>) -> Result<Vec<String>, Status> {
        let mut done = Vec::new();
        for Message { id, payload } in removals {
            let Some((game_id, player_id)) = str::from_utf8(&payload).ok().and_then(|text| text.split_once(' ')) else {
                continue;
            };
            match contained(self.remove_from(game_id, player_id)).await {
                Err(status) if status.code() != Code::NotFound => {
                    tracing::warn!("player {player_id} cannot leave game {game_id} yet: {}", status.message());
                }
                _ => done.push(id),
            }
        }
        Ok(done)
    }

    async fn remove_from(&self, id: &str, player_id: &str) -> Result<(), Status> {
        let live = self.live_game(id).await?;
        while self.referee(&live, Via::Service, |game, now| game.remove_player(player_id, now)).await?.changed {}
        Ok(())
    }
}
