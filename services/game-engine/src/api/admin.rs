//! The RPCs that need the admin key or a role.

use std::sync::Arc;

use tonic::{Request, Response, Status};
use turnhall_domain::decide::{Action, Command};
use turnhall_domain::game::{self as domain, Viewer};
use turnhall_domain::metadata::Edit;
use turnhall_proto::v1::game_admin_service_server::GameAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Actor;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::rpc::Reply;
use turnhall_runtime::{ids, wire};
use turnhall_script::Script;

use super::game_types::{self, read_name};
use super::request::{read_game_type_filter, read_state_filter};
use super::{queues, setup};
use crate::directory::Filter;
use crate::engine::Engine;
use crate::error::Error;
use crate::exports::File;
use crate::view::Detail;

pub struct AdminApi(pub Arc<Engine>);

impl AdminApi {
    async fn command(&self, id: &str, request_id: String, action: Action) -> Result<Arc<domain::Game>, Status> {
        let command = Command { player: ids::ADMIN.to_owned(), request_id: ids::request_id(request_id)?, action };
        Ok(self.0.referee.command(id, command, None).await?.game)
    }

    async fn as_a_spectator(&self, id: &str, game: &Arc<domain::Game>, detail: Detail) -> Game {
        self.0.names.filled(self.0.log.show(id, game, Viewer::SPECTATOR, move |view| view.game(detail)).await).await
    }

    async fn check_not_own(&self, actor: &Actor, game_id: &str) -> Result<(), Error> {
        match actor.moderator() {
            Some(moderator) if self.0.log.current(game_id).await?.seats().has_player(moderator) => {
                Err(Error::StaffProtected)
            }
            _ => Ok(()),
        }
    }

    /// Also finds a deleted player who still has games, so that staff can list and void a cheater's games.
    async fn resolve_even_deleted(&self, named: NamedPlayer) -> Result<String, Error> {
        if named.external_id.is_empty() && self.0.voids.has_games(&named.player_id).await? {
            return Ok(named.player_id);
        }
        Ok(self.0.names.resolve(vec![named], false).await?.concat())
    }

    async fn add_external_ids(&self, games: &mut [Game]) -> Result<(), Error> {
        let seats = games.iter_mut().flat_map(|game| &mut game.seats);
        self.0.names.add_external_ids(seats.map(|seat| (&seat.player_id, &mut seat.external_id)).collect()).await
    }

    async fn shown(&self, id: &str, game: &Arc<domain::Game>, detail: Detail) -> Result<Option<Game>, Error> {
        let mut game = self.as_a_spectator(id, game, detail).await;
        self.add_external_ids(std::slice::from_mut(&mut game)).await.map(|()| Some(game))
    }
}

#[tonic::async_trait]
impl GameAdminService for AdminApi {
    async fn start_game(&self, request: Request<StartGameRequest>) -> Reply<StartGameResponse> {
        let request_id = ids::request_id(request.get_ref().request_id.clone())?;
        let step = setup::read_started(&self.0, request.into_inner()).await;
        let (id, game) = self.0.creation.create_requested(ids::ADMIN, request_id, step).await?;
        Ok(Response::new(StartGameResponse { game: self.shown(&id, &game, Detail::default()).await? }))
    }

    async fn get_any_game(&self, request: Request<GetAnyGameRequest>) -> Reply<GetAnyGameResponse> {
        let id = request.into_inner().game_id;
        let game = self.0.referee.current(&self.0.log.cached(&id).await?).await?;
        Ok(Response::new(GetAnyGameResponse { game: self.shown(&id, &game, Detail::read(false)).await? }))
    }

    async fn list_all_games(&self, request: Request<ListAllGamesRequest>) -> Reply<ListAllGamesResponse> {
        let request = request.into_inner();
        let page = Page::new(request.page_size, &request.page_token)?;
        let named = NamedPlayer { player_id: request.player_id, external_id: request.external_id };
        let player = match named == NamedPlayer::default() {
            true => String::new(),
            false => self.resolve_even_deleted(named).await?,
        };
        let filter = Filter {
            is_admin: true,
            player: &player,
            tournament: &request.tournament_id,
            phases: read_state_filter(request.state, &request.states)?,
            game_type: read_game_type_filter(&self.0.registry, &request.game_type)?,
            rated: request.rated,
            ..Filter::default()
        };
        if !filter.tournament.is_empty() && !ids::is_id(filter.tournament) {
            return Ok(Response::new(ListAllGamesResponse::default()));
        }
        let (mut games, last) = self.0.listing.list(&filter, &page, request.summary).await?;
        self.add_external_ids(&mut games).await?;
        let next_page_token = last.as_deref().map(paging::token).unwrap_or_default();
        Ok(Response::new(ListAllGamesResponse { games, next_page_token }))
    }

    async fn list_all_chat_messages(
        &self,
        request: Request<ListAllChatMessagesRequest>,
    ) -> Reply<ListAllChatMessagesResponse> {
        let (actor, ListAllChatMessagesRequest { game_id, page_size, page_token }) = Actor::of(request);
        let page = Page::new(page_size, &page_token)?;
        let mut messages = self.0.transcripts.for_staff(&game_id, actor.id(), page.after_or(0)?, page.limit()).await?;
        let next_page_token = page.close(&mut messages, |message| message.sequence.to_string());
        let authors = messages.iter_mut().map(|message| (&message.player_id, &mut message.external_id));
        self.0.names.add_external_ids(authors.collect()).await?;
        Ok(Response::new(ListAllChatMessagesResponse { messages, next_page_token }))
    }

    async fn label_game(&self, request: Request<LabelGameRequest>) -> Reply<LabelGameResponse> {
        let LabelGameRequest { game_id, metadata, trusted_metadata, request_id } = request.into_inner();
        let action = Action::Label(Box::new(Edit { own: metadata, trusted: trusted_metadata }));
        let game = self.command(&game_id, request_id, action).await?;
        Ok(Response::new(LabelGameResponse { game: self.shown(&game_id, &game, Detail::default()).await? }))
    }

    async fn abort_game(&self, request: Request<AbortGameRequest>) -> Reply<AbortGameResponse> {
        let (actor, AbortGameRequest { game_id, request_id }) = Actor::of(request);
        self.check_not_own(&actor, &game_id).await?;
        let game = self.command(&game_id, request_id, Action::Abort).await?;
        let mut game = self.as_a_spectator(&game_id, &game, Detail::default()).await;
        // An operator must be able to end a game while the accounts service is down.
        let _ = self.add_external_ids(std::slice::from_mut(&mut game)).await;
        Ok(Response::new(AbortGameResponse { game: Some(game) }))
    }

    async fn void_game(&self, request: Request<VoidGameRequest>) -> Reply<VoidGameResponse> {
        let (actor, VoidGameRequest { game_id, request_id, .. }) = Actor::of(request);
        self.check_not_own(&actor, &game_id).await?;
        let game = self.command(&game_id, request_id, Action::Void).await?;
        Ok(Response::new(VoidGameResponse { game: self.shown(&game_id, &game, Detail::default()).await? }))
    }

    async fn void_player_games(&self, request: Request<VoidPlayerGamesRequest>) -> Reply<VoidPlayerGamesResponse> {
        let (actor, VoidPlayerGamesRequest { player_id, .. }) = Actor::of(request);
        let player_id = self.resolve_even_deleted(NamedPlayer { player_id, ..Default::default() }).await?;
        if actor.moderator().is_some() && self.0.names.is_staff(&player_id).await? {
            return Err(Error::StaffProtected.into());
        }
        let game_count = wire::count(self.0.voids.void_games_of(&player_id).await.map_err(Error::from)?);
        Ok(Response::new(VoidPlayerGamesResponse { player_id, game_count }))
    }

    async fn remove_chat_message(
        &self,
        request: Request<RemoveChatMessageRequest>,
    ) -> Reply<RemoveChatMessageResponse> {
        let (actor, RemoveChatMessageRequest { game_id, sequence, .. }) = Actor::of(request);
        Ok(Response::new(RemoveChatMessageResponse {
            player_id: self.0.chat.remove(&game_id, sequence, actor.moderator()).await?,
        }))
    }

    async fn put_queue(&self, request: Request<PutQueueRequest>) -> Reply<PutQueueResponse> {
        Ok(Response::new(PutQueueResponse { queue: Some(queues::put(&self.0, request.into_inner()).await?) }))
    }

    async fn delete_queue(&self, request: Request<DeleteQueueRequest>) -> Reply<DeleteQueueResponse> {
        queues::delete(&self.0, request.into_inner()).await?;
        Ok(Response::new(DeleteQueueResponse {}))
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
