//! What every call passes through on its way in, at the gateway and again at its service.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use tonic::{Extensions, Status};
use turnhall_domain::time::Moment;
use turnhall_proto::server::{Handler, Handlers};

use super::authentication::{authenticate, identify_actor};
use super::observe::Meters;
use super::{Answer, Auditor, Call, Format, Head, Method, Peers, Port, deadline};
use crate::auth::{PrivateKeys, Verifier};
use crate::error::{explained, internal};

/// The handlers of one service, public and internal.
pub type Routes = Vec<Handlers>;

/// A request's extension: the client's address, as the gateway saw it.
#[derive(Clone)]
pub struct ClientAddress(pub String);

/// A request's extension: when a move reached the gateway.
#[derive(Clone, Copy)]
pub struct Arrival(pub Moment);

pub struct Inbound(Meters);

impl Inbound {
    pub fn at_gateway() -> Self {
        Self(Meters::new(true))
    }

    /// Counts and traces `work`, and ends it at its deadline.
    pub async fn run<T>(
        &self,
        method: Method,
        head: &Head,
        work: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let observation = self.0.begin(method, head.trace);
        // Plugged-in rules are other people's code, and a fault in them must cost only one call.
        let work =
            std::pin::pin!(AssertUnwindSafe(work).catch_unwind().map(|it| it.unwrap_or_else(|_| Err(panicked()))));
        let outcome = observation.span.around(deadline::enforce(head.deadline, work)).await;
        observation.end(outcome.as_ref().map_or_else(Status::code, |_| tonic::Code::Ok));
        outcome
    }
}

fn panicked() -> Status {
    internal("a call panicked")
}

struct Server {
    /// By [`Method::index`].
    handlers: Vec<Option<Handler>>,
    inbound: Inbound,
    verifier: Verifier,
    keys: PrivateKeys,
    peers: Peers,
    auditor: Option<Auditor>,
}

/// Makes a service of its handlers. One that has admin writes needs an `auditor`.
pub fn serve(routes: Routes, verifier: Verifier, keys: PrivateKeys, peers: Peers, auditor: Option<Auditor>) -> Port {
    let mut handlers: Vec<_> = (0..Method::COUNT).map(|_| None).collect();
    for (name, handler) in routes.into_iter().flatten() {
        handlers[Method::named(name).index()] = Some(handler);
    }
    let server = Arc::new(Server { handlers, inbound: Inbound(Meters::new(false)), verifier, keys, peers, auditor });
    Port::new(move |call| server.clone().answer(call))
}

impl Server {
    async fn answer(self: Arc<Self>, call: Call) -> Result<Answer, Status> {
        let Call { method, head, request, format, caller, address, arrival, .. } = call;
        let work = async {
            if method.contract().is_admin {
                return Box::pin(self.answer_admin(method, &head, request, format)).await;
            }
            let caller = match caller.filter(|_| method.takes_a_players_token()) {
                Some(checked) => checked,
                None => authenticate(method, &head, &self.verifier, Some(&self.keys))?,
            };
            let handler = self.handler(method)?;
            let mut extensions = Extensions::new();
            extensions.insert(caller);
            address.map(|address| extensions.insert(ClientAddress(address)));
            arrival.map(|arrival| extensions.insert(Arrival(arrival)));
            handler(request, extensions, format).await
        };
        self.inbound.run(method, &head, work).await
    }

    async fn answer_admin(
        &self,
        method: Method,
        head: &Head,
        request: Bytes,
        format: Format,
    ) -> Result<Answer, Status> {
        let actor = identify_actor(method, head, &self.verifier, &self.keys, &self.peers).await?;
        let (handler, mut extensions) = (self.handler(method)?, Extensions::new());
        extensions.insert(actor.clone());
        let call = async { handler(request.clone(), extensions, format).await };
        match &self.auditor {
            _ if method.contract().is_read => call.await,
            Some(auditor) => auditor.around(method, &actor, &request, format, call).await,
            None => Err(internal("a service with admin writes has no auditor")),
        }
    }

    fn handler(&self, method: Method) -> Result<&Handler, Status> {
        self.handlers[method.index()].as_ref().ok_or_else(|| explained(Status::unimplemented("")))
    }
}
