/// A service behind the gateway.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    Accounts,
    Matchmaking,
    GameEngine,
    AiWorker,
    Tournament,
}

impl Service {
    pub const ALL: [Service; 5] =
        [Self::Accounts, Self::Matchmaking, Self::GameEngine, Self::AiWorker, Self::Tournament];

    /// The name of its role.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accounts => "accounts",
            Self::Matchmaking => "matchmaking",
            Self::GameEngine => "game-engine",
            Self::AiWorker => "ai-worker",
            Self::Tournament => "tournament",
        }
    }

    /// The service that answers a gRPC service, public or internal, given by its full name.
    pub fn answering(grpc_service: &str) -> Option<Service> {
        match grpc_service.strip_prefix("turnhall.")? {
            "v1.AccountService" | "v1.PlayerAdminService" | "internal.v1.InternalAccountService" => {
                Some(Self::Accounts)
            }
            "v1.CommunityService" | "v1.SignInService" | "v1.ModerationAdminService" => Some(Self::Accounts),
            // The tournament service may not have the admin key.
            "v1.FeedAdminService" | "v1.TournamentAdminService" => Some(Self::Accounts),
            "v1.MatchmakingService" | "internal.v1.InternalMatchmakingService" => Some(Self::Matchmaking),
            "v1.GameService" | "v1.GameAdminService" | "internal.v1.InternalGameService" => Some(Self::GameEngine),
            "v1.AiService" => Some(Self::AiWorker),
            "v1.TournamentService" | "internal.v1.InternalTournamentService" => Some(Self::Tournament),
            _ => None,
        }
    }
}
