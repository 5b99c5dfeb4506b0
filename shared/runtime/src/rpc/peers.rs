use http::HeaderValue;
use http::header::AUTHORIZATION;
use turnhall_proto::internal::v1::internal_account_service_client::InternalAccountServiceClient;
use turnhall_proto::internal::v1::internal_game_service_client::InternalGameServiceClient;
use turnhall_proto::internal::v1::internal_matchmaking_service_client::InternalMatchmakingServiceClient;
use turnhall_proto::internal::v1::internal_tournament_service_client::InternalTournamentServiceClient;

use super::{Channel, Service, trace};
use crate::auth::ServiceToken;

/// The way to each service's internal RPCs, wherever it runs.
#[derive(Clone)]
pub struct Peers {
    channels: [Channel; Service::ALL.len()],
    service_token: Option<HeaderValue>,
}

impl Peers {
    pub fn new(service_token: Option<&ServiceToken>, channel_to: impl FnMut(Service) -> Channel) -> Self {
        let mut service_token = service_token.and_then(|token| HeaderValue::try_from(token.header()).ok());
        service_token.iter_mut().for_each(|value| value.set_sensitive(true));
        Self { channels: Service::ALL.map(channel_to), service_token }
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

    pub fn tournament(&self) -> InternalTournamentServiceClient<Channel> {
        InternalTournamentServiceClient::new(self.internal(Service::Tournament))
    }

    fn internal(&self, service: Service) -> Channel {
        let (channel, token) = (self.channels[service as usize].clone(), self.service_token.clone());
        Channel::new(move |mut request| {
            request.headers_mut().extend(token.clone().map(|token| (AUTHORIZATION, token)));
            trace::forward(request, channel.clone())
        })
    }
}
