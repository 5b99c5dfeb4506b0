//! The table of RPCs: a row for each, which is all that the client knows of it.

use crate::cursor::Cursor;
use crate::v1::*;

/// The request of a unary RPC, for [`Client::call`](crate::Client::call).
///
/// It is sealed. Only `Response` is for callers; the items of its supertrait may change.
pub trait Request: sealed::Unary {
    /// What the RPC answers.
    type Response: prost::Message + Default + 'static;
}

/// The request of a streaming RPC, for [`Client::watch`](crate::Client::watch).
///
/// It is sealed. Only `Response` is for callers; the items of its supertraits may change.
pub trait WatchRequest: sealed::Streaming + Cursor<Self::Response> {
    /// What the stream holds.
    type Response: prost::Message + Default + 'static;
}

pub mod sealed {
    /// What a call carries as its bearer token.
    #[derive(Clone, Copy, PartialEq)]
    pub enum Bearer {
        Nothing,
        AccessToken,
        AdminKey,
    }

    pub trait Unary: prost::Message + Clone + 'static {
        const PATH: &'static str;
        const BEARER: Bearer = Bearer::AccessToken;
        const ENDS_SESSION: bool = false;

        fn request_id(&mut self) -> Option<&mut String> {
            None
        }
    }

    pub trait Streaming: prost::Message + Clone + 'static {
        const PATH: &'static str;
        const BEARER: Bearer = Bearer::AccessToken;
    }
}

/// A row's kind is `read`; `write`, which is given a request id; `session`, which is sent without a token; `last`,
/// a write that ends the session; `admin_read` or `admin_write`, which carry the admin key if there is one; or `stream` or
/// `admin_stream`, whose request also needs a [`Cursor`].
macro_rules! rpcs {
    ($($kind:ident $name:literal $request:ident -> $response:ident;)*) => {
        $(rpcs!(@$kind $request $response concat!("/turnhall.v1.", $name));)*

        #[cfg(test)]
        const ROWS: &[[&str; 3]] = &[$([stringify!($kind), $name, stringify!($request)],)*];
    };
    (@stream $request:ident $response:ident $path:expr $(, $extra:item)?) => {
        impl WatchRequest for $request {
            type Response = $response;
        }
        impl sealed::Streaming for $request {
            const PATH: &'static str = $path;
            $($extra)?
        }
    };
    (@admin_stream $request:ident $response:ident $path:expr) => {
        rpcs!(@stream $request $response $path, const BEARER: sealed::Bearer = sealed::Bearer::AdminKey;);
    };
    (@read $request:ident $response:ident $path:expr $(, $extra:item)*) => {
        impl Request for $request {
            type Response = $response;
        }
        impl sealed::Unary for $request {
            const PATH: &'static str = $path;
            $($extra)*
        }
    };
    (@write $request:ident $response:ident $path:expr $(, $extra:item)?) => {
        rpcs!(@read $request $response $path, fn request_id(&mut self) -> Option<&mut String> {
            Some(&mut self.request_id)
        } $(, $extra)?);
    };
    (@session $request:ident $response:ident $path:expr) => {
        rpcs!(@read $request $response $path, const BEARER: sealed::Bearer = sealed::Bearer::Nothing;);
    };
    (@last $request:ident $response:ident $path:expr) => {
        rpcs!(@write $request $response $path, const ENDS_SESSION: bool = true;);
    };
    (@admin_read $request:ident $response:ident $path:expr) => {
        rpcs!(@read $request $response $path, const BEARER: sealed::Bearer = sealed::Bearer::AdminKey;);
    };
    (@admin_write $request:ident $response:ident $path:expr) => {
        rpcs!(@write $request $response $path, const BEARER: sealed::Bearer = sealed::Bearer::AdminKey;);
    };
}

rpcs! {
    session "AccountService/CreateGuest" CreateGuestRequest -> CreateGuestResponse;
    session "AccountService/RefreshSession" RefreshSessionRequest -> RefreshSessionResponse;
    read "AccountService/GetPlayer" GetPlayerRequest -> GetPlayerResponse;
    read "AccountService/ListPlayers" ListPlayersRequest -> ListPlayersResponse;
    write "AccountService/Register" RegisterRequest -> RegisterResponse;
    session "AccountService/Login" LoginRequest -> LoginResponse;
    last "AccountService/Logout" LogoutRequest -> LogoutResponse;
    write "AccountService/UpdatePlayer" UpdatePlayerRequest -> UpdatePlayerResponse;
    last "AccountService/DeletePlayer" DeletePlayerRequest -> DeletePlayerResponse;
    read "AccountService/ListRatingChanges" ListRatingChangesRequest -> ListRatingChangesResponse;
    read "AccountService/GetLeaderboard" GetLeaderboardRequest -> GetLeaderboardResponse;
    read "AccountService/ListNotifications" ListNotificationsRequest -> ListNotificationsResponse;
    write "AccountService/MarkNotificationsRead" MarkNotificationsReadRequest -> MarkNotificationsReadResponse;
    stream "AccountService/WatchNotifications" WatchNotificationsRequest -> WatchNotificationsResponse;

    write "CommunityService/BlockPlayer" BlockPlayerRequest -> BlockPlayerResponse;
    write "CommunityService/UnblockPlayer" UnblockPlayerRequest -> UnblockPlayerResponse;
    read "CommunityService/ListBlocks" ListBlocksRequest -> ListBlocksResponse;
    write "CommunityService/CreateReport" CreateReportRequest -> CreateReportResponse;
    read "CommunityService/ExportPlayer" ExportPlayerRequest -> ExportPlayerResponse;

    read "SignInService/GetSignInMethods" GetSignInMethodsRequest -> GetSignInMethodsResponse;
    write "SignInService/StartProviderSignIn" StartProviderSignInRequest -> StartProviderSignInResponse;
    write "SignInService/FinishProviderSignIn" FinishProviderSignInRequest -> FinishProviderSignInResponse;
    write "SignInService/UnlinkProvider" UnlinkProviderRequest -> UnlinkProviderResponse;
    write "SignInService/SendVerificationMail" SendVerificationMailRequest -> SendVerificationMailResponse;
    write "SignInService/VerifyEmail" VerifyEmailRequest -> VerifyEmailResponse;
    session "SignInService/SendResetMail" SendResetMailRequest -> SendResetMailResponse;
    session "SignInService/RecoverAccount" RecoverAccountRequest -> RecoverAccountResponse;

    admin_read "ModerationAdminService/ListReports" ListReportsRequest -> ListReportsResponse;
    admin_read "ModerationAdminService/GetReport" GetReportRequest -> GetReportResponse;
    admin_write "ModerationAdminService/ResolveReport" ResolveReportRequest -> ResolveReportResponse;
    admin_write "ModerationAdminService/MutePlayer" MutePlayerRequest -> MutePlayerResponse;
    admin_write "ModerationAdminService/UnmutePlayer" UnmutePlayerRequest -> UnmutePlayerResponse;
    admin_write "ModerationAdminService/SetRole" SetRoleRequest -> SetRoleResponse;
    admin_read "ModerationAdminService/ListStaff" ListStaffRequest -> ListStaffResponse;
    admin_read "ModerationAdminService/ListAuditEntries" ListAuditEntriesRequest -> ListAuditEntriesResponse;

    admin_write "GameAdminService/VoidGame" VoidGameRequest -> VoidGameResponse;
    admin_write "GameAdminService/VoidPlayerGames" VoidPlayerGamesRequest -> VoidPlayerGamesResponse;
    admin_write "GameAdminService/RemoveChatMessage" RemoveChatMessageRequest -> RemoveChatMessageResponse;

    write "MatchmakingService/JoinQueue" JoinQueueRequest -> JoinQueueResponse;
    read "MatchmakingService/GetTicket" GetTicketRequest -> GetTicketResponse;
    read "MatchmakingService/ListTickets" ListTicketsRequest -> ListTicketsResponse;
    write "MatchmakingService/LeaveQueue" LeaveQueueRequest -> LeaveQueueResponse;
    stream "MatchmakingService/WatchTicket" WatchTicketRequest -> WatchTicketResponse;

    read "GameService/ListGameTypes" ListGameTypesRequest -> ListGameTypesResponse;
    read "GameService/GetGameType" GetGameTypeRequest -> GetGameTypeResponse;
    read "GameService/ListQueues" ListQueuesRequest -> ListQueuesResponse;
    write "GameService/CreateGame" CreateGameRequest -> CreateGameResponse;
    read "GameService/GetGame" GetGameRequest -> GetGameResponse;
    read "GameService/ListGames" ListGamesRequest -> ListGamesResponse;
    write "GameService/MakeMove" MakeMoveRequest -> MakeMoveResponse;
    write "GameService/Resign" ResignRequest -> ResignResponse;
    stream "GameService/WatchGame" WatchGameRequest -> WatchGameResponse;
    write "GameService/DeleteGame" DeleteGameRequest -> DeleteGameResponse;
    write "GameService/JoinGame" JoinGameRequest -> JoinGameResponse;
    write "GameService/LeaveGame" LeaveGameRequest -> LeaveGameResponse;
    write "GameService/MakeOffer" MakeOfferRequest -> MakeOfferResponse;
    write "GameService/AnswerOffer" AnswerOfferRequest -> AnswerOfferResponse;
    write "GameService/ClaimDraw" ClaimDrawRequest -> ClaimDrawResponse;
    write "GameService/Undo" UndoRequest -> UndoResponse;
    write "GameService/Redo" RedoRequest -> RedoResponse;
    write "GameService/SendChatMessage" SendChatMessageRequest -> SendChatMessageResponse;
    read "GameService/ListChatMessages" ListChatMessagesRequest -> ListChatMessagesResponse;
    read "GameService/ExportGame" ExportGameRequest -> ExportGameResponse;
    write "GameService/ImportGames" ImportGamesRequest -> ImportGamesResponse;
    stream "GameService/WatchLobby" WatchLobbyRequest -> WatchLobbyResponse;
    stream "GameService/WatchChat" WatchChatRequest -> WatchChatResponse;

    write "TournamentService/CreateTournament" CreateTournamentRequest -> CreateTournamentResponse;
    read "TournamentService/GetTournament" GetTournamentRequest -> GetTournamentResponse;
    read "TournamentService/ListTournaments" ListTournamentsRequest -> ListTournamentsResponse;
    write "TournamentService/JoinTournament" JoinTournamentRequest -> JoinTournamentResponse;
    write "TournamentService/WithdrawTournament" WithdrawTournamentRequest -> WithdrawTournamentResponse;
    write "TournamentService/StartTournament" StartTournamentRequest -> StartTournamentResponse;
    write "TournamentService/CancelTournament" CancelTournamentRequest -> CancelTournamentResponse;
    stream "TournamentService/WatchTournament" WatchTournamentRequest -> WatchTournamentResponse;
    read "TournamentService/ListStandings" ListStandingsRequest -> ListStandingsResponse;
    read "TournamentService/ListBoards" ListBoardsRequest -> ListBoardsResponse;
    read "TournamentService/ExportTournament" ExportTournamentRequest -> ExportTournamentResponse;

    read "AiService/SuggestMove" SuggestMoveRequest -> SuggestMoveResponse;

    admin_write "PlayerAdminService/CreateExternalSession" CreateExternalSessionRequest -> CreateExternalSessionResponse;
    admin_read "PlayerAdminService/FindPlayers" FindPlayersRequest -> FindPlayersResponse;
    admin_read "PlayerAdminService/GetAnyPlayer" GetAnyPlayerRequest -> GetAnyPlayerResponse;
    admin_write "PlayerAdminService/EditPlayer" EditPlayerRequest -> EditPlayerResponse;
    admin_write "PlayerAdminService/BanPlayer" BanPlayerRequest -> BanPlayerResponse;
    admin_write "PlayerAdminService/UnbanPlayer" UnbanPlayerRequest -> UnbanPlayerResponse;
    admin_write "PlayerAdminService/ResetPassword" ResetPasswordRequest -> ResetPasswordResponse;
    admin_write "GameAdminService/StartGame" StartGameRequest -> StartGameResponse;
    admin_write "GameAdminService/LabelGame" LabelGameRequest -> LabelGameResponse;
    admin_write "GameAdminService/PutQueue" PutQueueRequest -> PutQueueResponse;
    admin_write "GameAdminService/DeleteQueue" DeleteQueueRequest -> DeleteQueueResponse;
    admin_read "GameAdminService/GetAnyGame" GetAnyGameRequest -> GetAnyGameResponse;
    admin_read "GameAdminService/ListAllGames" ListAllGamesRequest -> ListAllGamesResponse;
    admin_read "GameAdminService/ListAllChatMessages" ListAllChatMessagesRequest -> ListAllChatMessagesResponse;
    admin_write "GameAdminService/AbortGame" AbortGameRequest -> AbortGameResponse;
    admin_read "GameAdminService/ExportWholeGame" ExportWholeGameRequest -> ExportWholeGameResponse;
    admin_write "GameAdminService/PublishGameType" PublishGameTypeRequest -> PublishGameTypeResponse;
    admin_read "GameAdminService/ListGameTypeVersions" ListGameTypeVersionsRequest -> ListGameTypeVersionsResponse;
    admin_write "GameAdminService/ActivateGameType" ActivateGameTypeRequest -> ActivateGameTypeResponse;
    admin_write "GameAdminService/RetireGameType" RetireGameTypeRequest -> RetireGameTypeResponse;
    admin_write "TournamentAdminService/ArrangeTournament" ArrangeTournamentRequest -> ArrangeTournamentResponse;
    admin_write "TournamentAdminService/EnterPlayers" EnterPlayersRequest -> EnterPlayersResponse;
    admin_write "TournamentAdminService/StartAnyTournament" StartAnyTournamentRequest -> StartAnyTournamentResponse;
    admin_write "TournamentAdminService/CancelAnyTournament" CancelAnyTournamentRequest -> CancelAnyTournamentResponse;
    admin_write "TournamentAdminService/LabelTournament" LabelTournamentRequest -> LabelTournamentResponse;
    admin_read "TournamentAdminService/GetAnyTournament" GetAnyTournamentRequest -> GetAnyTournamentResponse;
    admin_read "FeedAdminService/ListEvents" ListEventsRequest -> ListEventsResponse;
    admin_read "FeedAdminService/ListWebhooks" ListWebhooksRequest -> ListWebhooksResponse;
    admin_read "FeedAdminService/ListWebhookFailures" ListWebhookFailuresRequest -> ListWebhookFailuresResponse;
    admin_stream "FeedAdminService/WatchEvents" WatchEventsRequest -> WatchEventsResponse;
    admin_write "FeedAdminService/CreateWebhook" CreateWebhookRequest -> CreateWebhookResponse;
    admin_write "FeedAdminService/DeleteWebhook" DeleteWebhookRequest -> DeleteWebhookResponse;
    admin_write "FeedAdminService/ReplayWebhook" ReplayWebhookRequest -> ReplayWebhookResponse;
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::ROWS;

    #[test]
    fn every_rpc_has_a_row_of_the_right_kind() {
        let files = prost_types::FileDescriptorSet::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap().file;
        let messages: Vec<_> = files.iter().flat_map(|file| &file.message_type).collect();
        for service in files.iter().flat_map(|file| &file.service) {
            for method in &service.method {
                let name = format!("{}/{}", service.name(), method.name());
                let [kind, _, request] = ROWS.iter().find(|row| row[1] == name).expect(&name);
                assert_eq!(method.input_type(), format!(".turnhall.v1.{request}"));
                let fields = &messages.iter().find(|message| message.name() == *request).unwrap().field;
                let kinds: &[&str] = match fields.iter().any(|field| field.name() == "request_id") {
                    _ if method.server_streaming() && name.contains("AdminService/") => &["admin_stream"],
                    _ if method.server_streaming() => &["stream"],
                    true if name.contains("AdminService/") => &["admin_write"],
                    false if name.contains("AdminService/") => &["admin_read"],
                    true => &["write", "session", "last"],
                    false => &["read"],
                };
                assert!(kinds.contains(kind), "{name} must be one of {kinds:?}");
            }
        }
    }
}
