//! The public RPCs: each reads its request, and hands it to the engine.

use std::sync::Arc;

use tonic::{Request, Response};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game::Action;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::ids;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::rpc::{Replies, Reply};

use crate::Engine;
use crate::convert::{self, read_number};

pub struct Service(pub Arc<Engine>);

#[tonic::async_trait]
impl GameService for Service {
    async fn list_game_types(&self, request: Request<ListGameTypesRequest>) -> Reply<ListGameTypesResponse> {
        let request = request.into_inner();
        let page = Page::new(request.page_size, &request.page_token)?;
        let mut game_types: Vec<_> = self.0.registry.list().iter().map(convert::game_type).collect();
        if let Some(after) = &page.after {
            let last =
                game_types.iter().position(|game_type| game_type.name == *after).ok_or_else(paging::bad_token)?;
            game_types.drain(..=last);
        }
        let next_page_token = page.close(&mut game_types, |game_type| game_type.name.clone());
        let bot_levels = BotLevel::ALL.map(|level| level.name().to_owned()).into();
        Ok(Response::new(ListGameTypesResponse { game_types, bot_levels, next_page_token }))
    }

    async fn create_game(&self, request: Request<CreateGameRequest>) -> Reply<CreateGameResponse> {
        let (caller, request) = Caller::of(request);
        Ok(Response::new(CreateGameResponse { game: Some(self.0.create_for(&caller, request).await?) }))
    }

    async fn get_game(&self, request: Request<GetGameRequest>) -> Reply<GetGameResponse> {
        let (caller, request) = Caller::of(request);
        self.0.read(&caller, request).await.map(Response::new)
    }

    async fn list_games(&self, request: Request<ListGamesRequest>) -> Reply<ListGamesResponse> {
        let (caller, request) = Caller::of(request);
        self.0.list(&caller, request).await.map(Response::new)
    }

    async fn make_move(&self, request: Request<MakeMoveRequest>) -> Reply<MakeMoveResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Move {
            // A missing number is stale like any other, and so the answer names the right one.
            number: request.move_number.try_into().unwrap_or(0),
            text: request.r#move,
            expected_sequence: request
                .expected_sequence
                .map(|number| read_number("expectedSequence", number))
                .transpose()?,
        };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(MakeMoveResponse { game: Some(game) }))
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Reply<ResignResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Resign;
        let game = self.0.command(&caller, &request.game_id, request.request_id, action, false).await?;
        Ok(Response::new(ResignResponse { game: Some(game) }))
    }

    type WatchGameStream = Replies<WatchGameResponse>;

    async fn watch_game(&self, request: Request<WatchGameRequest>) -> Reply<Self::WatchGameStream> {
        let (caller, request) = Caller::of(request);
        self.0.watch(&caller, request).await.map(Response::new)
    }

    async fn delete_game(&self, request: Request<DeleteGameRequest>) -> Reply<DeleteGameResponse> {
        let (caller, request) = Caller::of(request);
        self.0.delete_for(&caller, &request.game_id).await?;
        Ok(Response::new(DeleteGameResponse {}))
    }

    async fn join_game(&self, request: Request<JoinGameRequest>) -> Reply<JoinGameResponse> {
        let (caller, request) = Caller::of(request);
        let seat = request.seat.map(|seat| read_number("seat", seat)).transpose()?;
        let away = self.0.hosts_away(&caller, &request.game_id).await?;
        let action = Action::Join { seat, invite_code: request.invite_code, away };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(JoinGameResponse { game: Some(game) }))
    }

    async fn leave_game(&self, request: Request<LeaveGameRequest>) -> Reply<LeaveGameResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Leave { abort_only: request.abort_only };
        let game = self.0.command(&caller, &request.game_id, request.request_id, action, false).await?;
        Ok(Response::new(LeaveGameResponse { game: Some(game) }))
    }

    type WatchLobbyStream = Replies<WatchLobbyResponse>;

    async fn watch_lobby(&self, request: Request<WatchLobbyRequest>) -> Reply<Self::WatchLobbyStream> {
        self.0.clone().watch_lobby(request.into_inner()).await.map(Response::new)
    }

    async fn make_offer(&self, request: Request<MakeOfferRequest>) -> Reply<MakeOfferResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Offer { kind: convert::read_offer_kind(&request.kind)?, rematch_id: ids::new_id() };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(MakeOfferResponse { game: Some(game) }))
    }

    async fn answer_offer(&self, request: Request<AnswerOfferRequest>) -> Reply<AnswerOfferResponse> {
        let (caller, request) = Caller::of(request);
        // No offer has the id 0.
        let offer = request.offer_id.parse().unwrap_or(0);
        let action = Action::Answer { offer, accept: request.accept, rematch_id: ids::new_id() };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(AnswerOfferResponse { game: Some(game) }))
    }

    async fn claim_draw(&self, request: Request<ClaimDrawRequest>) -> Reply<ClaimDrawResponse> {
        let (caller, request) = Caller::of(request);
        let number = Some(read_number("moveNumber", request.move_number)?).filter(|&number| number > 0);
        let action = Action::ClaimDraw { with_move: (!request.r#move.is_empty()).then_some((number, request.r#move)) };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(ClaimDrawResponse { game: Some(game) }))
    }

    async fn undo(&self, request: Request<UndoRequest>) -> Reply<UndoResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Undo { steps: read_number::<usize>("steps", request.steps)?.max(1) };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(UndoResponse { game: Some(game) }))
    }

    async fn redo(&self, request: Request<RedoRequest>) -> Reply<RedoResponse> {
        let (caller, request) = Caller::of(request);
        let action = Action::Redo { steps: read_number::<usize>("steps", request.steps)?.max(1) };
        let game =
            self.0.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(RedoResponse { game: Some(game) }))
    }

    async fn send_chat_message(&self, request: Request<SendChatMessageRequest>) -> Reply<SendChatMessageResponse> {
        let (caller, request) = Caller::of(request);
        Ok(Response::new(SendChatMessageResponse { message: Some(self.0.send_chat(&caller, request).await?) }))
    }

    async fn list_chat_messages(&self, request: Request<ListChatMessagesRequest>) -> Reply<ListChatMessagesResponse> {
        let (caller, request) = Caller::of(request);
        self.0.list_chat(&caller, request).await.map(Response::new)
    }

    type WatchChatStream = Replies<WatchChatResponse>;

    async fn watch_chat(&self, request: Request<WatchChatRequest>) -> Reply<Self::WatchChatStream> {
        let (caller, request) = Caller::of(request);
        self.0.watch_chat(caller, request).await.map(Response::new)
    }

    async fn export_game(&self, request: Request<ExportGameRequest>) -> Reply<ExportGameResponse> {
        let (caller, request) = Caller::of(request);
        self.0.export(&caller, request).await.map(Response::new)
    }

    async fn import_games(&self, request: Request<ImportGamesRequest>) -> Reply<ImportGamesResponse> {
        let (caller, request) = Caller::of(request);
        self.0.import(&caller, request).await.map(Response::new)
    }
}
