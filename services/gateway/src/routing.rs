//! The routing table: where each unary RPC is found over REST, and whatever else sets an RPC apart.
//!
//! A streaming RPC needs no row.

use http::Method;

use crate::Switch;
use crate::rates::Class;

/// In bytes as sent, whether JSON or protobuf.
pub const DEFAULT_REQUEST_LIMIT: usize = 64 * 1024;
const FILE_LIMIT: usize = 4 * 1024 * 1024;

pub const ROUTES: &[Route] = &[
    post("/v1/guests", "AccountService/CreateGuest")
        .starting_a_session()
        .limited_as(Class::Registration)
        .behind(Switch::Guests),
    post("/v1/sessions/refresh", "AccountService/RefreshSession").starting_a_session(),
    post("/v1/players", "AccountService/Register").limited_as(Class::Registration).behind(Switch::Passwords),
    post("/v1/sessions", "AccountService/Login")
        .starting_a_session()
        .limited_as(Class::SignIn)
        .behind(Switch::Passwords),
    post("/v1/sessions/logout", "AccountService/Logout"),
    get("/v1/players", "AccountService/ListPlayers"),
    get("/v1/players/{player_id}", "AccountService/GetPlayer"),
    patch("/v1/players/{player_id}", "AccountService/UpdatePlayer").limited_as(Class::SignIn),
    delete("/v1/players/{player_id}", "AccountService/DeletePlayer").with_body().limited_as(Class::SignIn),
    get("/v1/players/{player_id}/rating-changes", "AccountService/ListRatingChanges"),
    get("/v1/leaderboards/{rating_pool}", "AccountService/GetLeaderboard"),
    get("/v1/notifications", "AccountService/ListNotifications"),
    post("/v1/notifications/read", "AccountService/MarkNotificationsRead"),
    //
    post("/v1/players/me/blocks", "CommunityService/BlockPlayer").storing(),
    get("/v1/players/me/blocks", "CommunityService/ListBlocks"),
    delete("/v1/players/me/blocks/{player_id}", "CommunityService/UnblockPlayer"),
    post("/v1/reports", "CommunityService/CreateReport").limited_as(Class::Report),
    get("/v1/players/me/export", "CommunityService/ExportPlayer"),
    //
    get("/v1/sign-in", "SignInService/GetSignInMethods"),
    post("/v1/sign-in/{provider}/start", "SignInService/StartProviderSignIn").limited_as(Class::SignIn),
    post("/v1/sign-in/{provider}/finish", "SignInService/FinishProviderSignIn").limited_as(Class::Registration),
    delete("/v1/players/me/providers/{provider}", "SignInService/UnlinkProvider"),
    post("/v1/mail/verification", "SignInService/SendVerificationMail").limited_as(Class::Mail),
    post("/v1/players/me/verify-email", "SignInService/VerifyEmail").limited_as(Class::SignIn),
    post("/v1/mail/reset", "SignInService/SendResetMail")
        .starting_a_session()
        .limited_as(Class::Mail)
        .behind(Switch::Passwords),
    post("/v1/sessions/recover", "SignInService/RecoverAccount")
        .starting_a_session()
        .limited_as(Class::SignIn)
        .behind(Switch::Passwords),
    //
    post("/v1/tickets", "MatchmakingService/JoinQueue").storing(),
    get("/v1/tickets", "MatchmakingService/ListTickets"),
    get("/v1/tickets/{ticket_id}", "MatchmakingService/GetTicket"),
    delete("/v1/tickets/{ticket_id}", "MatchmakingService/LeaveQueue"),
    //
    get("/v1/game-types", "GameService/ListGameTypes"),
    get("/v1/game-types/{game_type}", "GameService/GetGameType"),
    get("/v1/queues", "GameService/ListQueues"),
    post("/v1/games", "GameService/CreateGame").storing().behind(Switch::Games),
    get("/v1/games", "GameService/ListGames"),
    get("/v1/games/{game_id}", "GameService/GetGame"),
    delete("/v1/games/{game_id}", "GameService/DeleteGame"),
    post("/v1/games/{game_id}/moves", "GameService/MakeMove"),
    post("/v1/games/{game_id}/resign", "GameService/Resign"),
    post("/v1/games/{game_id}/join", "GameService/JoinGame"),
    post("/v1/games/{game_id}/leave", "GameService/LeaveGame"),
    post("/v1/games/{game_id}/offers", "GameService/MakeOffer").behind(Switch::Rematches),
    post("/v1/games/{game_id}/offers/{offer_id}/answer", "GameService/AnswerOffer"),
    post("/v1/games/{game_id}/claim-draw", "GameService/ClaimDraw"),
    post("/v1/games/{game_id}/undo", "GameService/Undo"),
    post("/v1/games/{game_id}/redo", "GameService/Redo"),
    post("/v1/games/{game_id}/chat", "GameService/SendChatMessage").limited_as(Class::Chat).storing(),
    get("/v1/games/{game_id}/chat", "GameService/ListChatMessages"),
    get("/v1/games/{game_id}/export", "GameService/ExportGame"),
    post("/v1/games/import", "GameService/ImportGames")
        .taking_a_file()
        .limited_as(Class::Import)
        .storing()
        .behind(Switch::Imports)
        .behind(Switch::SeatedImports),
    //
    post("/v1/tournaments", "TournamentService/CreateTournament").storing().behind(Switch::Tournaments),
    get("/v1/tournaments", "TournamentService/ListTournaments"),
    get("/v1/tournaments/{tournament_id}", "TournamentService/GetTournament"),
    post("/v1/tournaments/{tournament_id}/join", "TournamentService/JoinTournament").storing(),
    post("/v1/tournaments/{tournament_id}/withdraw", "TournamentService/WithdrawTournament"),
    post("/v1/tournaments/{tournament_id}/start", "TournamentService/StartTournament"),
    post("/v1/tournaments/{tournament_id}/cancel", "TournamentService/CancelTournament"),
    get("/v1/tournaments/{tournament_id}/standings", "TournamentService/ListStandings"),
    get("/v1/tournaments/{tournament_id}/boards", "TournamentService/ListBoards"),
    get("/v1/tournaments/{tournament_id}/export", "TournamentService/ExportTournament"),
    //
    post("/v1/ai/suggest-move", "AiService/SuggestMove").limited_as(Class::SuggestMove),
    //
    post("/v1/admin/sessions", "PlayerAdminService/CreateExternalSession").behind(Switch::ExternalSessions),
    get("/v1/admin/players", "PlayerAdminService/FindPlayers"),
    get("/v1/admin/players/{player_id}", "PlayerAdminService/GetAnyPlayer"),
    patch("/v1/admin/players/{player_id}", "PlayerAdminService/EditPlayer"),
    post("/v1/admin/players/{player_id}/ban", "PlayerAdminService/BanPlayer"),
    post("/v1/admin/players/{player_id}/unban", "PlayerAdminService/UnbanPlayer"),
    post("/v1/admin/players/{player_id}/reset-password", "PlayerAdminService/ResetPassword"),
    post("/v1/admin/players/{player_id}/mute", "ModerationAdminService/MutePlayer"),
    post("/v1/admin/players/{player_id}/unmute", "ModerationAdminService/UnmutePlayer"),
    put("/v1/admin/players/{player_id}/role", "ModerationAdminService/SetRole"),
    get("/v1/admin/staff", "ModerationAdminService/ListStaff"),
    get("/v1/admin/reports", "ModerationAdminService/ListReports"),
    get("/v1/admin/reports/{report_id}", "ModerationAdminService/GetReport"),
    post("/v1/admin/reports/{report_id}/resolve", "ModerationAdminService/ResolveReport"),
    get("/v1/admin/audit-entries", "ModerationAdminService/ListAuditEntries"),
    post("/v1/admin/players/{player_id}/void-games", "GameAdminService/VoidPlayerGames"),
    post("/v1/admin/games/{game_id}/void", "GameAdminService/VoidGame"),
    post("/v1/admin/games/{game_id}/chat/{sequence}/remove", "GameAdminService/RemoveChatMessage"),
    post("/v1/admin/games", "GameAdminService/StartGame"),
    get("/v1/admin/games", "GameAdminService/ListAllGames"),
    get("/v1/admin/games/{game_id}", "GameAdminService/GetAnyGame"),
    patch("/v1/admin/games/{game_id}", "GameAdminService/LabelGame"),
    get("/v1/admin/games/{game_id}/chat", "GameAdminService/ListAllChatMessages"),
    post("/v1/admin/games/{game_id}/abort", "GameAdminService/AbortGame"),
    get("/v1/admin/games/{game_id}/export", "GameAdminService/ExportWholeGame"),
    post("/v1/admin/game-types", "GameAdminService/PublishGameType").taking_a_file(),
    get("/v1/admin/game-types", "GameAdminService/ListGameTypeVersions"),
    post("/v1/admin/game-types/{name}/activate", "GameAdminService/ActivateGameType"),
    post("/v1/admin/game-types/{name}/retire", "GameAdminService/RetireGameType"),
    put("/v1/admin/queues/{name}", "GameAdminService/PutQueue"),
    delete("/v1/admin/queues/{name}", "GameAdminService/DeleteQueue"),
    post("/v1/admin/tournaments", "TournamentAdminService/ArrangeTournament"),
    get("/v1/admin/tournaments/{tournament_id}", "TournamentAdminService/GetAnyTournament"),
    patch("/v1/admin/tournaments/{tournament_id}", "TournamentAdminService/LabelTournament"),
    post("/v1/admin/tournaments/{tournament_id}/enter", "TournamentAdminService/EnterPlayers"),
    post("/v1/admin/tournaments/{tournament_id}/start", "TournamentAdminService/StartAnyTournament"),
    post("/v1/admin/tournaments/{tournament_id}/cancel", "TournamentAdminService/CancelAnyTournament"),
    get("/v1/admin/events", "FeedAdminService/ListEvents"),
    post("/v1/admin/webhooks", "FeedAdminService/CreateWebhook"),
    get("/v1/admin/webhooks", "FeedAdminService/ListWebhooks"),
    delete("/v1/admin/webhooks/{webhook_id}", "FeedAdminService/DeleteWebhook"),
    get("/v1/admin/webhooks/{webhook_id}/failures", "FeedAdminService/ListWebhookFailures"),
    post("/v1/admin/webhooks/{webhook_id}/replay", "FeedAdminService/ReplayWebhook"),
];

/// How many calls of an RPC one lane of the shedder lets through at a time.
pub const USUAL_WIDTH: u32 = 32;
/// Enough to fill the engine's batches.
pub const WIDE: u32 = 512;
const NARROW: u32 = 8;
pub const OTHER_WIDTHS: &[(&str, u32)] = &[
    ("GameService/MakeMove", WIDE),
    // A hint is slow by design, and its service does its own load shedding.
    ("AiService/SuggestMove", WIDE),
    // These wait for a provider, and one that hangs must leave room for the others.
    ("SignInService/StartProviderSignIn", WIDE),
    ("SignInService/FinishProviderSignIn", WIDE),
    // These are CPU-bound, so running more at once would only make them queue for the cores.
    ("GameService/ExportGame", NARROW),
    ("CommunityService/ExportPlayer", NARROW),
    ("GameAdminService/ExportWholeGame", NARROW),
    ("TournamentService/ExportTournament", NARROW),
];

/// The RPCs that can play a move. The gateway stamps their arrival, which is when the mover's clock stops.
pub const MOVES: [&str; 2] = ["GameService/MakeMove", "GameService/ClaimDraw"];

pub struct Route {
    pub verb: Method,
    /// Each `{name}` is a field of the request.
    pub path: &'static str,
    /// `Service/Method`, within the public package.
    pub rpc: &'static str,
    pub request_limit: usize,
    /// Whether the fields that are not in the path are described as a body, and not as a query.
    pub has_body: bool,
    /// A WebSocket's token is left off such a call, so that a client whose token has expired can get another.
    pub starts_session: bool,
    /// The rate limits that it has besides those of every call.
    pub class: Option<Class>,
    /// Whether it adds to what is stored, and so counts against its address's `storage-address` limit.
    pub stores: bool,
    pub switches: [Option<Switch>; 2],
}

const fn get(path: &'static str, rpc: &'static str) -> Route {
    Route::new(Method::GET, path, rpc)
}

const fn post(path: &'static str, rpc: &'static str) -> Route {
    Route::new(Method::POST, path, rpc).with_body()
}

const fn patch(path: &'static str, rpc: &'static str) -> Route {
    Route::new(Method::PATCH, path, rpc).with_body()
}

const fn put(path: &'static str, rpc: &'static str) -> Route {
    Route::new(Method::PUT, path, rpc).with_body()
}

const fn delete(path: &'static str, rpc: &'static str) -> Route {
    Route::new(Method::DELETE, path, rpc)
}

impl Route {
    const fn new(verb: Method, path: &'static str, rpc: &'static str) -> Self {
        let request_limit = DEFAULT_REQUEST_LIMIT;
        Self {
            verb,
            path,
            rpc,
            request_limit,
            has_body: false,
            starts_session: false,
            class: None,
            stores: false,
            switches: [None; 2],
        }
    }

    const fn with_body(mut self) -> Self {
        self.has_body = true;
        self
    }

    const fn taking_a_file(mut self) -> Self {
        self.request_limit = FILE_LIMIT;
        self
    }

    const fn starting_a_session(mut self) -> Self {
        self.starts_session = true;
        self
    }

    const fn storing(mut self) -> Self {
        self.stores = true;
        self
    }

    const fn behind(mut self, switch: Switch) -> Self {
        self.switches = [self.switches[1], Some(switch)];
        self
    }

    const fn limited_as(mut self, class: Class) -> Self {
        self.class = Some(class);
        self
    }

    pub fn path_fields(&self) -> impl Iterator<Item = &'static str> {
        self.path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
    }
}
