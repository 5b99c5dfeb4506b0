use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use turnhall_runtime::rpc::Service;

use crate::tables;

/// A part of the server that can run in a process of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Gateway,
    Service(Service),
}

impl Role {
    pub fn all() -> impl Iterator<Item = Role> {
        std::iter::once(Self::Gateway).chain(Service::ALL.map(Self::Service))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gateway => "gateway",
            Self::Service(service) => service.name(),
        }
    }

    pub fn needs_database(self) -> bool {
        matches!(self, Self::Service(service) if tables::migrations(service).is_some())
    }

    pub fn needs_redis(self) -> bool {
        matches!(self, Self::Service(Service::Matchmaking | Service::GameEngine | Service::AiWorker))
    }

    /// The services that it calls.
    pub fn peers(self) -> &'static [Service] {
        match self {
            Self::Gateway => &Service::ALL,
            Self::Service(Service::Accounts) => &[Service::Matchmaking, Service::GameEngine, Service::Tournament],
            Self::Service(Service::Matchmaking | Service::Tournament) => &[Service::Accounts, Service::GameEngine],
            Self::Service(Service::GameEngine) => &[Service::Accounts, Service::Tournament],
            Self::Service(Service::AiWorker) => &[Service::GameEngine],
        }
    }
}

impl ValueEnum for Role {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Role>> = LazyLock::new(|| Role::all().collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
