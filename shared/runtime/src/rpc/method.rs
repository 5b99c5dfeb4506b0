use turnhall_proto::METHODS;
use turnhall_proto::server::Contract;

use super::{Request, Service};

const UNKNOWN: Contract = Contract {
    name: "unknown",
    is_internal: false,
    is_read: false,
    is_admin: false,
    role: "",
    is_poll: false,
    streams: false,
};

/// A known RPC, or one placeholder for all unknown names, so that no caller can make up a span's name or a metric's
/// label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method(usize);

impl Method {
    pub const COUNT: usize = METHODS.len() + 1;

    /// As in `turnhall.v1.GameService/MakeMove`.
    pub fn named(name: &str) -> Self {
        Self(METHODS.binary_search_by_key(&name, |contract| contract.name).unwrap_or(METHODS.len()))
    }

    pub fn of(request: &Request) -> Self {
        Self::named(request.uri().path().strip_prefix('/').unwrap_or_default())
    }

    /// Less than [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0
    }

    pub fn contract(self) -> &'static Contract {
        METHODS.get(self.0).unwrap_or(&UNKNOWN)
    }

    pub fn full_name(self) -> &'static str {
        self.contract().name
    }

    /// As in `GameService/MakeMove`.
    pub fn short_name(self) -> &'static str {
        self.full_name().rsplit('.').next().unwrap_or_default()
    }

    pub fn service(self) -> Option<Service> {
        Service::answering(self.full_name().split_once('/')?.0)
    }

    pub fn takes_a_players_token(self) -> bool {
        !self.contract().is_internal && !self.contract().is_admin
    }

    /// A public write that broke off may have happened, and only its client knows whether it may happen twice.
    pub fn is_safe_to_repeat(self) -> bool {
        self.contract().is_internal || self.contract().is_read
    }
}
