//! For tests that call one service directly, with no gateway and no tokens.

use std::fmt::Debug;

use futures_util::TryFutureExt;
use tonic::server::Grpc;
use tonic::{Request, Response, Status};
use tonic_prost::ProstCodec;
use turnhall_domain::time::Moment;
use turnhall_runtime::auth::{Caller, Identity};
use turnhall_runtime::rpc::{Channel, Peers};
use turnhall_runtime::{Clock, Context, Lifecycle, Reason};

/// The context of one replica, whose calls to any other service go to `peers`. Nobody is restricted in it.
pub fn context(clock: &Clock, peers: Channel) -> Context {
    let empty = |method| answering(method, |(): ()| std::future::ready(Ok(())));
    let peers = Channel::new(move |request| {
        let method = ["GetRestrictions", "HasRatedGame"].into_iter().find(|it| request.uri().path().ends_with(it));
        tower::ServiceExt::oneshot(method.map_or_else(|| peers.clone(), empty), request)
    });
    Context { clock: clock.clone(), lifecycle: Lifecycle::default(), peers: Peers::new(None, |_| peers.clone()) }
}

/// Stands in for a service of which a test needs only the unary RPC `method`.
pub fn answering<Q, A, F>(method: &'static str, answer: impl Fn(Q) -> F + Clone + Send + Sync + 'static) -> Channel
where
    Q: prost::Message + Default + 'static,
    A: prost::Message + 'static,
    F: Future<Output = Result<A, Status>> + Send + 'static,
{
    Channel::new(move |request| {
        assert_eq!(request.uri().path().rsplit('/').next(), Some(method));
        let answer = answer.clone();
        let service = tower::service_fn(move |request: Request<Q>| answer(request.into_inner()).map_ok(Response::new));
        async move { Ok(Grpc::new(ProstCodec::default()).unary(service, request).await) }
    })
}

/// A request as a service gets it once the player's token has been checked.
pub fn from_player<T>(player_id: &str, message: T) -> Request<T> {
    let identity = Identity { player_id: player_id.to_owned(), session_id: String::new(), expire_time: Moment::NEVER };
    let mut request = Request::new(message);
    request.extensions_mut().insert(Caller::from(identity));
    request
}

/// The reason for which a call was refused. Panics if it was not.
#[track_caller]
pub fn refusal<T: Debug>(outcome: Result<T, Status>) -> Reason {
    let status = outcome.unwrap_err();
    Reason::of(&status).unwrap_or_else(|| panic!("a refusal has no reason: {status}"))
}
