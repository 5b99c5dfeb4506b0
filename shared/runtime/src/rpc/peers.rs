use http::HeaderValue;
use http::header::AUTHORIZATION;
use turnhall_proto::internal::v1::internal_account_service_client::InternalAccountServiceClient;
use turnhall_proto::internal::v1::internal_game_service_client::InternalGameServiceClient;
use turnhall_proto::internal::v1::internal_matchmaking_service_client::InternalMatchmakingServiceClient;

use super::{Channel, outbound};
use crate::auth::ServiceToken;

/// A service behind the gateway.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    Accounts,
    Matchmaking,
    GameEngine,
    AiWorker,
}

impl Service {
    pub const ALL: [Service; 4] = [Self::Accounts, Self::Matchmaking, Self::GameEngine, Self::AiWorker];

    /// The name of its role.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accounts => "accounts",
            Self::Matchmaking => "matchmaking",
            Self::GameEngine => "game-engine",
            Self::AiWorker => "ai-worker",
        }
    }

    /// The service that answers a gRPC service, public or internal, given by its full name.
    pub fn answering(grpc_service: &str) -> Option<Service> {
        match grpc_service.strip_prefix("turnhall.")? {
            "v1.AccountService" | "v1.PlayerAdminService" | "internal.v1.InternalAccountService" => {
                Some(Self::Accounts)
            }
            "v1.MatchmakingService" | "internal.v1.InternalMatchmakingService" => Some(Self::Matchmaking),
            "v1.GameService" | "v1.GameAdminService" | "internal.v1.InternalGameService" => Some(Self::GameEngine),
            "v1.AiService" => Some(Self::AiWorker),
            _ => None,
        }
    }
}

/// The way to each service, wherever it runs.
#[derive(Clone)]
pub struct Peers {
    channels: [Channel; Service::ALL.len()],
    service_token: Option<HeaderValue>,
}

impl Peers {
    pub fn new(service_token: Option<&ServiceToken>, mut channel_to: impl FnMut(Service) -> Channel) -> Self {
        let mut service_token = service_token.and_then(|token| HeaderValue::try_from(token.header()).ok());
        service_token.iter_mut().for_each(|value| value.set_sensitive(true));
        Self { channels: Service::ALL.map(|service| outbound(channel_to(service))), service_token }
    }

    /// Calls a service with whatever token the request itself carries.
    pub fn channel(&self, service: Service) -> Channel {
        self.channels[service as usize].clone()
    }

    pub fn accounts(&self) -> InternalAccountServiceClient<Channel> {
        InternalAccountServiceClient::new(self.internal(Service::Accounts))
    }

    pub fn game_engine(&self) -> InternalGameServiceClient<Channel> {
        InternalGameServiceClient::new(self.internal(Service::GameEngine))
    }

    pub fn matchmaking(&self) -> InternalMatchmakingServiceClient<Channel> {
        InternalMatchmakingServiceClient::new(self.internal(Service::Matchmaking))
    }

    fn internal(&self, service: Service) -> Channel {
        let (channel, token) = (self.channel(service), self.service_token.clone());
        Channel::new(move |mut request| {
            request.headers_mut().extend(token.clone().map(|token| (AUTHORIZATION, token)));
            channel.send(request)
        })
    }
}
