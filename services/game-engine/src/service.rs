//! The public RPCs: each reads its request, and hands it to the engine.

use std::sync::Arc;

use tonic::{Request, Response, Status};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game::{Action, Command, Setup};
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::rpc::{Replies, Reply};
use turnhall_runtime::{ids, wire};

use crate::{Engine, convert};

pub struct Service(pub Arc<Engine>);

impl Service {
    /// Referees a player's command, and returns the game after it.
    async fn command(
        &self,
        caller: &Caller,
        game_id: &str,
        request_id: String,
        action: Action,
        include_legal_moves: bool,
    ) -> Result<Option<Game>, Status> {
        let command =
            Command { player: caller.signed_in()?.to_owned(), request_id: ids::request_id(request_id)?, action };
        let ruling = self.0.referee(game_id, |game, now| game.decide(&command, now)).await?;
        Ok(Some(convert::game(game_id, &self.0.epoch, &ruling.game, include_legal_moves)))
    }
}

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
        let creator = caller.signed_in()?;
        let game_type = wire::read_game_type(&self.0.registry, &request.game_type)?;
        let start = wire::read_position(&game_type, &request.start_position)?;
        let mut seats = request
            .seats
            .iter()
            .map(|seat| convert::read_requested_seat(seat, creator))
            .collect::<Result<Vec<_>, _>>()?;
        if request.shuffle_seats {
            fastrand::shuffle(&mut seats);
        }
        let setup = Setup {
            time_control: wire::read_time_control(request.time_control)?,
            rated: request.rated,
            creator: Some(creator.to_owned()),
            ..Setup::new(&start, seats)
        };
        let (id, game) = self.0.create(ids::new_id(), &game_type, setup, ids::request_id(request.request_id)?).await?;
        let game = Some(convert::game(&id, &self.0.epoch, &game, request.include_legal_moves));
        Ok(Response::new(CreateGameResponse { game }))
    }

    async fn get_game(&self, request: Request<GetGameRequest>) -> Reply<GetGameResponse> {
        let request = request.into_inner();
        let game = self.0.current_game(&request.game_id).await?;
        let game = Some(convert::game(&request.game_id, &self.0.epoch, &game, request.include_legal_moves));
        Ok(Response::new(GetGameResponse { game }))
    }

    async fn list_games(&self, request: Request<ListGamesRequest>) -> Reply<ListGamesResponse> {
        let (caller, request) = Caller::of(request);
        self.0.list(&caller, request).await.map(Response::new)
    }

    async fn make_move(&self, request: Request<MakeMoveRequest>) -> Reply<MakeMoveResponse> {
        let (caller, request) = Caller::of(request);
        let expected_sequence = request.expected_sequence.map(u32::try_from).transpose();
        let action = Action::Move {
            // A missing number is stale like any other, and so the answer names the right one.
            number: request.move_number.try_into().unwrap_or(0),
            text: request.r#move,
            expected_sequence: expected_sequence
                .map_err(|_| invalid_field("expectedSequence", "must not be negative"))?,
        };
        let game =
            self.command(&caller, &request.game_id, request.request_id, action, request.include_legal_moves).await?;
        Ok(Response::new(MakeMoveResponse { game }))
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Reply<ResignResponse> {
        let (caller, request) = Caller::of(request);
        let game = self.command(&caller, &request.game_id, request.request_id, Action::Resign, false).await?;
        Ok(Response::new(ResignResponse { game }))
    }

    type WatchGameStream = Replies<WatchGameResponse>;

    async fn watch_game(&self, request: Request<WatchGameRequest>) -> Reply<Self::WatchGameStream> {
        self.0.watch(request.into_inner()).await.map(Response::new)
    }
}
