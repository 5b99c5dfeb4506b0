//! The RPCs that the workload uses, each known by its request.

use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, MethodDescriptor};
use turnhall_proto::v1::*;

pub trait Rpc: Message + Default + Clone + 'static {
    /// Such as `GameService/MakeMove`.
    const METHOD: &'static str;
    type Reply: Message + Default;
}

/// A request that its id makes safe to repeat.
pub trait Write: Rpc {
    fn request_id(&mut self) -> &mut String;
}

/// The contract of a method, by which its messages become JSON.
pub fn describe(method: &str) -> Option<MethodDescriptor> {
    static CONTRACTS: LazyLock<Option<DescriptorPool>> =
        LazyLock::new(|| DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).ok());
    let (service, name) = method.split_once('/')?;
    let service = CONTRACTS.as_ref()?.get_service_by_name(&format!("turnhall.v1.{service}"))?;
    service.methods().find(|method| method.name() == name)
}

macro_rules! rpcs {
    ($($method:literal $request:ident -> $reply:ident $(, $id:ident)?;)*) => {$(
        impl Rpc for $request {
            const METHOD: &'static str = $method;
            type Reply = $reply;
        }
        $(impl Write for $request {
            fn request_id(&mut self) -> &mut String {
                &mut self.$id
            }
        })?
    )*};
}

rpcs! {
    "AccountService/CreateGuest" CreateGuestRequest -> CreateGuestResponse;
    "AccountService/Register" RegisterRequest -> RegisterResponse;
    "AccountService/Login" LoginRequest -> LoginResponse;
    "AccountService/RefreshSession" RefreshSessionRequest -> RefreshSessionResponse;
    "AccountService/GetPlayer" GetPlayerRequest -> GetPlayerResponse;
    "AccountService/ListRatingChanges" ListRatingChangesRequest -> ListRatingChangesResponse;
    "AccountService/GetLeaderboard" GetLeaderboardRequest -> GetLeaderboardResponse;

    "MatchmakingService/JoinQueue" JoinQueueRequest -> JoinQueueResponse, request_id;
    "MatchmakingService/LeaveQueue" LeaveQueueRequest -> LeaveQueueResponse, request_id;
    "MatchmakingService/GetTicket" GetTicketRequest -> GetTicketResponse;
    "MatchmakingService/WatchTicket" WatchTicketRequest -> WatchTicketResponse;

    "GameService/CreateGame" CreateGameRequest -> CreateGameResponse, request_id;
    "GameService/JoinGame" JoinGameRequest -> JoinGameResponse, request_id;
    "GameService/MakeMove" MakeMoveRequest -> MakeMoveResponse, request_id;
    "GameService/Resign" ResignRequest -> ResignResponse, request_id;
    "GameService/MakeOffer" MakeOfferRequest -> MakeOfferResponse, request_id;
    "GameService/AnswerOffer" AnswerOfferRequest -> AnswerOfferResponse, request_id;
    "GameService/Undo" UndoRequest -> UndoResponse, request_id;
    "GameService/GetGame" GetGameRequest -> GetGameResponse;
    "GameService/ListGames" ListGamesRequest -> ListGamesResponse;
    "GameService/WatchGame" WatchGameRequest -> WatchGameResponse;

    "TournamentService/CreateTournament" CreateTournamentRequest -> CreateTournamentResponse, request_id;
    "TournamentService/JoinTournament" JoinTournamentRequest -> JoinTournamentResponse, request_id;
    "TournamentService/StartTournament" StartTournamentRequest -> StartTournamentResponse, request_id;
    "TournamentService/GetTournament" GetTournamentRequest -> GetTournamentResponse;
    "TournamentService/ListBoards" ListBoardsRequest -> ListBoardsResponse;
    "TournamentService/WatchTournament" WatchTournamentRequest -> WatchTournamentResponse;

    "GameAdminService/GetAnyGame" GetAnyGameRequest -> GetAnyGameResponse;
    "GameAdminService/ListAllGames" ListAllGamesRequest -> ListAllGamesResponse;
    "GameAdminService/VoidGame" VoidGameRequest -> VoidGameResponse, request_id;
    "FeedAdminService/CreateWebhook" CreateWebhookRequest -> CreateWebhookResponse;
    "FeedAdminService/ListEvents" ListEventsRequest -> ListEventsResponse;
    "FeedAdminService/WatchEvents" WatchEventsRequest -> WatchEventsResponse;
}
