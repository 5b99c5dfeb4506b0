//! The RPCs that players and their programs call.

use std::sync::Arc;

use futures_util::{Stream, TryStreamExt};
use tonic::{Request, Response, Status};
use turnhall_domain::decide::{Action, Command};
use turnhall_domain::game::{self as domain, OfferKind, Viewer, access};
use turnhall_domain::time::Moment;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::rpc::{Arrival, Replies, Reply, with_heartbeats};
use turnhall_runtime::{ids, wire};

use super::request::{self, read_number, read_seat};
use super::{game_types, import, setup};
use crate::chat::Access;
use crate::engine::Engine;
use crate::error::Error;
use crate::exports::File;
use crate::feeds::{self, Watch};
use crate::view::{Detail, Reader};

pub struct PublicApi(pub Arc<Engine>);

impl PublicApi {
    /// Referees a command, and returns the game after it.
    async fn command(
        &self,
        caller: &Caller,
        game_id: &str,
        request_id: String,
        action: Action,
        legal_moves: bool,
    ) -> Result<Game, Status> {
        let game = self.0.referee.command(game_id, read_command(caller, request_id, action)?, None).await?.game;
        Ok(self.shown(game_id, &game, Viewer::of(&game, caller.player_id(), None), Detail::write(legal_moves)).await)
    }

    async fn shown(&self, id: &str, game: &domain::Game, viewer: Viewer, detail: Detail) -> Game {
        self.0.names.filled(self.0.log.view(id, game, viewer).game(detail)).await
    }

    /// The caller as a viewer of the game. Refuses a `seat` that is not theirs.
    fn viewer(game: &domain::Game, caller: &Caller, seat: Option<i32>) -> Result<Viewer, Status> {
        let seat = read_seat(seat)?;
        access::admit_to_seat(game, caller.player_id(), seat).map_err(Error::from)?;
        Ok(Viewer::of(game, caller.player_id(), seat))
    }

    /// Sends `heartbeat` whenever the stream is idle, and ends the stream at shutdown.
    fn stream<U: Clone + Send + 'static, R: Send + 'static>(
        &self,
        updates: impl Stream<Item = Result<U, Error>> + Send + 'static,
        heartbeat: U,
        reply: impl Fn(U) -> R + Send + 'static,
    ) -> Response<Replies<R>> {
        Response::new(self.0.context.lifecycle.until_stopping(with_heartbeats(updates.err_into(), heartbeat, reply)))
    }
}

fn read_command(caller: &Caller, request_id: String, action: Action) -> Result<Command, Status> {
    Ok(Command { player: caller.signed_in()?.to_owned(), request_id: ids::request_id(request_id)?, action })
}

fn stamp_of<T>(request: &Request<T>) -> Option<Moment> {
    request.extensions().get::<Arrival>().map(|arrival| arrival.0)
}

#[tonic::async_trait]
impl GameService for PublicApi {
    async fn list_game_types(&self, request: Request<ListGameTypesRequest>) -> Reply<ListGameTypesResponse> {
        game_types::list(&self.0, &request.into_inner()).map(Response::new)
    }

    async fn get_game_type(&self, request: Request<GetGameTypeRequest>) -> Reply<GetGameTypeResponse> {
        game_types::get(&self.0, request.into_inner()).await.map(Response::new)
    }

    async fn list_queues(&self, _: Request<ListQueuesRequest>) -> Reply<ListQueuesResponse> {
        Ok(Response::new(ListQueuesResponse { queues: self.0.queues.all().await? }))
    }

    async fn create_game(&self, request: Request<CreateGameRequest>) -> Reply<CreateGameResponse> {
        let (caller, request) = Caller::of(request);
        let (creator, request_id) = (caller.signed_in()?, ids::request_id(request.request_id.clone())?);
        let step = setup::read_requested(&self.0, creator, &request).await;
        let (id, game) = self.0.creation.create_requested(creator, request_id, step).await?;
        let game = self
            .shown(&id, &game, Viewer::of(&game, caller.player_id(), None), Detail::write(request.include_legal_moves))
            .await;
        Ok(Response::new(CreateGameResponse { game: Some(game) }))
    }

    async fn get_game(&self, request: Request<GetGameRequest>) -> Reply<GetGameResponse> {
        let (caller, request) = Caller::of(request);
        let cached = self.0.log.cached(&request.game_id).await?;
        let game = self.0.referee.admit(&cached, caller.player_id(), &request.invite_code).await?;
        let (viewer, detail) = (Self::viewer(&game, &caller, request.seat)?, Detail::read(request.include_legal_moves));
        let shown = self.0.log.show(&request.game_id, &game, viewer, move |view| view.game(detail)).await;
        Ok(Response::new(GetGameResponse {
            presence: self.0.presence.show_to(&cached, &game, caller.player_id()).await,
            game: Some(self.0.names.filled(shown).await),
            server_time: Some(wire::timestamp(self.0.context.clock.now())),
        }))
    }

    async fn list_games(&self, request: Request<ListGamesRequest>) -> Reply<ListGamesResponse> {
        let (caller, request) = Caller::of(request);
        let page = Page::new(request.page_size, &request.page_token)?;
        let Some(filter) = request::read_filter(&self.0.registry, &caller, &request)? else {
            return Ok(Response::new(ListGamesResponse::default()));
        };
        let (games, last) = self.0.listing.list(&filter, &page, request.summary).await?;
        Ok(Response::new(ListGamesResponse {
            games,
            next_page_token: last.as_deref().map(paging::token).unwrap_or_default(),
        }))
    }

    async fn make_move(&self, request: Request<MakeMoveRequest>) -> Reply<MakeMoveResponse> {
        let (stamp, (caller, request)) = (stamp_of(&request), Caller::of(request));
        let seat = read_seat(request.seat)?;
        let action = Action::Move {
            seat,
            // A missing number is refused as stale, so the error tells the caller the right one.
            number: request.move_number.try_into().unwrap_or(0),
            text: request.r#move,
            expected_sequence: request
                .expected_sequence
                .map(|number| read_number("expectedSequence", number))
                .transpose()?,
        };
        let command = read_command(&caller, request.request_id, action)?;
        let after = self.0.referee.command(&request.game_id, command, stamp).await?;
        let game = match request.brief {
            true => None,
            false => {
                let (viewer, detail) =
                    (Viewer::of(&after.game, caller.player_id(), seat), Detail::write(request.include_legal_moves));
                Some(Box::pin(self.shown(&request.game_id, &after.game, viewer, detail)).await)
            }
        };
        Ok(Response::new(MakeMoveResponse {
            game,
            sequence: wire::count(after.event.unwrap_or(after.game.sequence())),
        }))
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Reply<ResignResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Resign;
        let game = self.command(&caller, &request.game_id, request.request_id, action, false).await?;
        Ok(Response::new(ResignResponse { game: Some(game) }))
    }

    type WatchGameStream = Replies<feeds::Message>;

    async fn watch_game(&self, request: Request<WatchGameRequest>) -> Reply<Self::WatchGameStream> {
        let (caller, request) = Caller::of(request);
        let watch = Watch {
            game_id: &request.game_id,
            reader: Reader { player_id: caller.player_id().map(str::to_owned), seat: read_seat(request.seat)? },
            invite_code: &request.invite_code,
            cursor: request.after_sequence.map(|after| read_number("afterSequence", after)).transpose()?,
            epoch: &request.epoch,
            legal_moves: request.include_legal_moves,
        };
        let feeds = self.0.feeds.clone();
        let messages = feeds.watch(watch).await?.map_ok(Some);
        let heartbeat = move || feeds.own(watch_game_response::Update::Heartbeat(Heartbeat {}));
        Ok(self.stream(messages, None, move |message| message.unwrap_or_else(&heartbeat)))
    }

    async fn delete_game(&self, request: Request<DeleteGameRequest>) -> Reply<DeleteGameResponse> {
        let (caller, request) = Caller::of(request);
        self.0.deletion.delete_for(caller.signed_in()?, &request.game_id).await?;
        Ok(Response::new(DeleteGameResponse {}))
    }

    async fn join_game(&self, request: Request<JoinGameRequest>) -> Reply<JoinGameResponse> {
        let (caller, request) = Caller::of(request);
        let seat = read_seat(request.seat)?;
        self.0.blocks.check_join(&request.game_id, caller.signed_in()?, &request.invite_code).await?;
        let away = self.0.referee.hosts_away(&request.game_id, caller.signed_in()?).await?;
        let action = Action::Join { seat, invite_code: request.invite_code, away };
        let game =
            self.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(JoinGameResponse { game: Some(game) }))
    }

    async fn leave_game(&self, request: Request<LeaveGameRequest>) -> Reply<LeaveGameResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Leave { abort_only: request.abort_only };
        let game = self.command(&caller, &request.game_id, request.request_id, action, false).await?;
        Ok(Response::new(LeaveGameResponse { game: Some(game) }))
    }

    type WatchLobbyStream = Replies<WatchLobbyResponse>;

    async fn watch_lobby(&self, request: Request<WatchLobbyRequest>) -> Reply<Self::WatchLobbyStream> {
        let game_type = request::read_game_type_filter(&self.0.registry, &request.into_inner().game_type)?;
        let heartbeat = watch_lobby_response::Update::Heartbeat(Heartbeat {});
        Ok(self.stream(self.0.lobby.watch(game_type).await?, heartbeat, |update| WatchLobbyResponse {
            update: Some(update),
        }))
    }

    async fn make_offer(&self, request: Request<MakeOfferRequest>) -> Reply<MakeOfferResponse> {
        let (caller, request) = Caller::of(request);
        let kind = request::read_offer_kind(&request.kind)?;
        if kind == OfferKind::Rematch {
            self.0.blocks.check_rematch(&request.game_id, caller.signed_in()?).await?;
        }
        let action = Action::Offer { kind, rematch_id: ids::new_id() };
        let game =
            self.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(MakeOfferResponse { game: Some(game) }))
    }

    async fn answer_offer(&self, request: Request<AnswerOfferRequest>) -> Reply<AnswerOfferResponse> {
        let (caller, request) = Caller::of(request);
        if request.accept {
            self.0.blocks.check_rematch(&request.game_id, caller.signed_in()?).await?;
        }
        // No offer has the id 0.
        let offer = request.offer_id.parse().unwrap_or(0);
        let action = Action::Answer { offer, accept: request.accept, rematch_id: ids::new_id() };
        let game =
            self.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(AnswerOfferResponse { game: Some(game) }))
    }

    async fn claim_draw(&self, request: Request<ClaimDrawRequest>) -> Reply<ClaimDrawResponse> {
        let (stamp, (caller, request)) = (stamp_of(&request), Caller::of(request));
        let number = Some(read_number("moveNumber", request.move_number)?).filter(|&number| number > 0);
        let action = Action::ClaimDraw { with_move: (!request.r#move.is_empty()).then_some((number, request.r#move)) };
        let command = read_command(&caller, request.request_id, action)?;
        let after = self.0.referee.command(&request.game_id, command, stamp).await?;
        let viewer = Viewer::of(&after.game, caller.player_id(), None);
        let game = self.shown(&request.game_id, &after.game, viewer, Detail::write(request.include_legal_moves)).await;
        Ok(Response::new(ClaimDrawResponse { game: Some(game) }))
    }

    async fn undo(&self, request: Request<UndoRequest>) -> Reply<UndoResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Undo { steps: read_number::<usize>("steps", request.steps)?.max(1) };
        let game =
            self.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(UndoResponse { game: Some(game) }))
    }

    async fn redo(&self, request: Request<RedoRequest>) -> Reply<RedoResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Redo { steps: read_number::<usize>("steps", request.steps)?.max(1) };
        let game =
            self.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(RedoResponse { game: Some(game) }))
    }

    async fn send_chat_message(&self, request: Request<SendChatMessageRequest>) -> Reply<SendChatMessageResponse> {
        let (caller, request) = Caller::of(request);
        let (player_id, request_id) = (caller.signed_in()?, ids::request_id(request.request_id)?);
        let access = Access { game_id: &request.game_id, invite_code: &request.invite_code };
        let message = self.0.chat.send(access, player_id, request::read_chat_text(&request.text)?, request_id).await?;
        Ok(Response::new(SendChatMessageResponse { message: Some(message) }))
    }

    async fn list_chat_messages(&self, request: Request<ListChatMessagesRequest>) -> Reply<ListChatMessagesResponse> {
        let (caller, request) = Caller::of(request);
        read_number::<u32>("afterSequence", request.after_sequence)?;
        let page = Page::new(request.page_size, &request.page_token)?;
        let access = Access { game_id: &request.game_id, invite_code: &request.invite_code };
        let after = page.after_or(request.after_sequence)?;
        let mut messages = self.0.chat.list(access, caller.player_id(), after, page.limit()).await?;
        let next_page_token = page.close(&mut messages, |message| message.sequence.to_string());
        let (restricted, reader) = (self.0.blocks.of(caller.player_id()).await, caller.player_id().unwrap_or_default());
        messages.retain(|message| !restricted.blocks(reader, &message.player_id));
        Ok(Response::new(ListChatMessagesResponse { messages, next_page_token }))
    }

    type WatchChatStream = Replies<WatchChatResponse>;

    async fn watch_chat(&self, request: Request<WatchChatRequest>) -> Reply<Self::WatchChatStream> {
        let (caller, request) = Caller::of(request);
        read_number::<u32>("afterSequence", request.after_sequence)?;
        let access = Access { game_id: &request.game_id, invite_code: &request.invite_code };
        let updates = self.0.chat.watch(access, caller.player_id().map(str::to_owned), request.after_sequence).await?;
        let heartbeat = watch_chat_response::Update::Heartbeat(Heartbeat {});
        Ok(self.stream(updates, heartbeat, |update| WatchChatResponse { update: Some(update) }))
    }

    async fn export_game(&self, request: Request<ExportGameRequest>) -> Reply<ExportGameResponse> {
        let (caller, request) = Caller::of(request);
        let id = &request.game_id;
        let game =
            self.0.referee.admit(&self.0.log.cached(id).await?, caller.player_id(), &request.invite_code).await?;
        let viewer = Self::viewer(&game, &caller, request.seat)?;
        let File { text, media_type, file_name } = self.0.exports.of_game(id, &game, viewer).await?;
        Ok(Response::new(ExportGameResponse { text, media_type, file_name }))
    }

    async fn import_games(&self, request: Request<ImportGamesRequest>) -> Reply<ImportGamesResponse> {
        let (caller, request) = Caller::of(request);
        import::import(&self.0, &caller, request).await.map(Response::new)
    }
}
