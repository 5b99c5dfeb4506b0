//! Calls between services: one kind of channel, whether the other end is in this process or across a socket.

mod channel;
mod deadline;
mod heartbeats;
mod method;
mod observe;
mod outcome;
mod peers;
mod private_port;
mod replicas;
mod routes;
mod trace;

use std::panic::AssertUnwindSafe;

pub use channel::{Channel, Request, Response, Socket, around};
use futures_util::FutureExt;
pub use heartbeats::with_heartbeats;
pub use outcome::code_name;
pub use peers::{Peers, Service};
pub use private_port::private_routes;
pub use replicas::{AFFINITY, Replicas};
pub use routes::Routes;
use tower::ServiceBuilder;

use crate::auth::{PrivateKeys, Verifier, authenticate};
use crate::error;

/// The header in which a gateway tells accounts a caller's address, unless rate limits are off.
pub const CLIENT_ADDRESS: &str = "turnhall-client-address";

/// What an RPC handler returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;

/// The reply of a server-streaming RPC.
pub type Replies<T> = std::pin::Pin<Box<dyn futures_util::Stream<Item = Result<T, tonic::Status>> + Send>>;

/// What every call passes through on its way in, outermost first. Only a gateway has no `keys`.
pub fn inbound(handler: Channel, verifier: Verifier, keys: Option<PrivateKeys>) -> Channel {
    let at_gateway = keys.is_none();
    ServiceBuilder::new()
        // First, so that whatever the others log belongs to the call.
        .layer_fn(|next| observe::observe(next, at_gateway))
        // Plugged-in rules are other people's code, and a fault in them must cost only one call.
        .layer(around(contain_panic))
        .layer(around(deadline::enforce))
        .layer(authenticate(verifier, keys))
        .service(handler)
}

/// What every call to a service passes through on its way out.
fn outbound(service: Channel) -> Channel {
    ServiceBuilder::new().layer(around(trace::forward)).layer(around(deadline::forward)).service(service)
}

pub(crate) fn is_internal(path: &str) -> bool {
    path.starts_with("/turnhall.internal.")
}

/// Whether a gRPC path is of an RPC that takes the admin key.
pub fn is_admin(path: &str) -> bool {
    path.split('/').nth(1).is_some_and(|service| service.ends_with("AdminService"))
}

async fn contain_panic(request: Request, next: Channel) -> Result<Response, tonic::Status> {
    let call = AssertUnwindSafe(async move { next.send(request).await });
    call.catch_unwind().await.unwrap_or_else(|_| Err(error::internal("a call panicked")))
}
