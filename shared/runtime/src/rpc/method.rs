use turnhall_proto::METHODS;

use super::{Request, Service};

/// An RPC of the contracts, or else the one that stands for all others. So no caller can make up a name or a label.
#[derive(Clone, Copy)]
pub struct Method(usize);

impl Method {
    pub const COUNT: usize = METHODS.len() + 1;

    pub fn of(request: &Request) -> Self {
        let name = request.uri().path().strip_prefix('/').unwrap_or_default();
        Self(METHODS.binary_search(&name).unwrap_or(METHODS.len()))
    }

    /// Less than [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0
    }

    /// As in `turnhall.v1.GameService/MakeMove`.
    pub fn full_name(self) -> &'static str {
        METHODS.get(self.0).unwrap_or(&"unknown")
    }

    /// As in `GameService/MakeMove`.
    pub fn short_name(self) -> &'static str {
        self.full_name().rsplit('.').next().unwrap_or_default()
    }

    pub fn service(self) -> Option<Service> {
        Service::answering(self.full_name().split_once('/')?.0)
    }

    /// Whether gateways call it all day, so that its traces would bury the others.
    pub fn is_poll(self) -> bool {
        ["/Pulse", "/GetTime", "/ListRevocations"].iter().any(|name| self.full_name().ends_with(name))
    }
}
