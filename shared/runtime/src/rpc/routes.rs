use std::convert::Infallible;

use tonic::Status;
use tonic::server::NamedService;
use tower::{Service, ServiceExt};

use super::{Channel, Request, Response};

/// The generated servers of one service, found by name. An HTTP router would cost a call more than its referee does.
pub struct Routes(Vec<(&'static str, Channel)>);

/// What tonic generates for a gRPC service.
pub trait Server:
    NamedService + Service<Request, Response = Response, Error = Infallible, Future: Send> + Clone + Send + Sync + 'static
{
}

impl<S> Server for S
where
    S: NamedService + Service<Request, Response = Response, Error = Infallible, Future: Send>,
    S: Clone + Send + Sync + 'static,
{
}

impl Routes {
    pub fn new(server: impl Server) -> Self {
        Self(Vec::new()).add_service(server)
    }

    pub fn add_service<S: Server>(mut self, server: S) -> Self {
        let channel = Channel::new(move |request| {
            let reply = server.clone().oneshot(request);
            async { reply.await.map_err(|never| match never {}) }
        });
        self.0.push((S::NAME, channel));
        self
    }
}

impl From<Routes> for Channel {
    fn from(Routes(servers): Routes) -> Self {
        Self::choosing(move |request| {
            let name = request.uri().path().split('/').nth(1);
            let found = servers.iter().find(|(known, _)| Some(*known) == name);
            found.map(|(_, channel)| channel.clone()).ok_or_else(|| Status::unimplemented("no such service"))
        })
    }
}
