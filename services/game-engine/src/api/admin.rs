//! The RPCs that need the admin key.

use std::sync::Arc;

use tonic::{Request, Response};
use turnhall_domain::game::{Action, Command, Viewer};
use turnhall_proto::v1::game_admin_service_server::GameAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::ids;
use turnhall_runtime::rpc::Reply;
use turnhall_script::Script;

use super::game_types::{self, read_name};
use crate::engine::Engine;
use crate::error::Error;
use crate::exports::File;
use crate::view::Detail;

/// Stands for the admin in a log. No player has this id.
const ADMIN: &str = "admin";

pub struct AdminApi(pub Arc<Engine>);

#[tonic::async_trait]
impl GameAdminService for AdminApi {
    async fn abort_game(&self, request: Request<AbortGameRequest>) -> Reply<AbortGameResponse> {
        let (Engine { referee, log, names, .. }, request) = (&*self.0, request.into_inner());
        let request_id = ids::request_id(request.request_id)?;
        let command = Command { player: ADMIN.to_owned(), request_id, action: Action::Abort };
        let game = referee.command(&request.game_id, command, None).await?.game;
        let shown = names.filled(log.view(&request.game_id, &game, Viewer::SPECTATOR).game(Detail::default())).await;
        Ok(Response::new(AbortGameResponse { game: Some(shown) }))
    }

    async fn export_whole_game(&self, request: Request<ExportWholeGameRequest>) -> Reply<ExportWholeGameResponse> {
        let File { text, media_type, file_name } = self.0.exports.of_whole_game(&request.into_inner().game_id).await?;
        Ok(Response::new(ExportWholeGameResponse { text, media_type, file_name }))
    }

    async fn publish_game_type(&self, request: Request<PublishGameTypeRequest>) -> Reply<PublishGameTypeResponse> {
        let PublishGameTypeRequest { source, board, request_id } = request.into_inner();
        let request_id = ids::request_id(request_id)?;
        let script = Script::new(&source, &board).map_err(Error::from)?;
        Ok(Response::new(PublishGameTypeResponse { version: Some(self.0.scripts.publish(&script, request_id).await?) }))
    }

    async fn list_game_type_versions(
        &self,
        request: Request<ListGameTypeVersionsRequest>,
    ) -> Reply<ListGameTypeVersionsResponse> {
        game_types::list_versions(&self.0, request.get_ref()).await.map(Response::new)
    }

    async fn activate_game_type(&self, request: Request<ActivateGameTypeRequest>) -> Reply<ActivateGameTypeResponse> {
        let ActivateGameTypeRequest { name, rules_version, request_id } = request.into_inner();
        let request_id = ids::request_id(request_id)?;
        let version =
            self.0.scripts.activate(read_name(&name)?, Some(rules_version).filter(|&it| it > 0), request_id).await?;
        Ok(Response::new(ActivateGameTypeResponse { version: Some(version) }))
    }

    async fn retire_game_type(&self, request: Request<RetireGameTypeRequest>) -> Reply<RetireGameTypeResponse> {
        let RetireGameTypeRequest { name, request_id } = request.into_inner();
        let request_id = ids::request_id(request_id)?;
        Ok(Response::new(RetireGameTypeResponse {
            version: Some(self.0.scripts.retire(read_name(&name)?, request_id).await?),
        }))
    }
}
