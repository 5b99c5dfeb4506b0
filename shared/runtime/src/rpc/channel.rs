use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use parking_lot::RwLock;
use tonic::Status;
use tonic::body::Body;
use tower::Layer;

use crate::Reason;

pub type Request = http::Request<Body>;
pub type Response = http::Response<Body>;
type Reply = BoxFuture<'static, Result<Response, Status>>;

/// Something that answers gRPC requests. Generated clients take one, and it is cheap to clone.
#[derive(Clone)]
pub struct Channel(Arc<dyn Fn(Request) -> Reply + Send + Sync>);

impl Channel {
    pub fn new<F>(answer: impl Fn(Request) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Response, Status>> + Send + 'static,
    {
        Self(Arc::new(move |request| Box::pin(answer(request))))
    }

    /// Hands each request to the channel that `choose` gives for it.
    pub(super) fn choosing(choose: impl Fn(&Request) -> Result<Self, Status> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |request| match choose(&request) {
            Ok(channel) => channel.send(request),
            Err(refusal) => Box::pin(std::future::ready(Err(refusal))),
        }))
    }

    pub fn send(&self, request: Request) -> Reply {
        (self.0)(request)
    }
}

impl tower::Service<Request> for Channel {
    type Response = Response;
    type Error = Status;
    type Future = Reply;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Reply {
        self.send(request)
    }
}

/// A tower layer made from a function that takes a request and the rest of the stack.
pub fn around<F>(step: impl Fn(Request, Channel) -> F + Send + Sync + 'static) -> impl Layer<Channel, Service = Channel>
where
    F: Future<Output = Result<Response, Status>> + Send + 'static,
{
    let step = Arc::new(step);
    tower::layer::layer_fn(move |next: Channel| {
        let step = step.clone();
        Channel::new(move |request| step(request, next.clone()))
    })
}

/// A place for a service that has yet to start, so that services in one process can be handed each other.
#[derive(Clone, Default)]
pub struct Socket(Arc<RwLock<Option<Channel>>>);

impl Socket {
    /// Answers `STARTING_UP` while no service is plugged in.
    pub fn channel(&self) -> Channel {
        let service = self.0.clone();
        Channel::choosing(move |_| {
            service
                .read()
                .clone()
                .ok_or_else(|| Reason::StartingUp.because("The service is still starting. Try again."))
        })
    }

    pub fn plug_in(&self, service: Channel) {
        *self.0.write() = Some(service);
    }

    pub fn unplug(&self) {
        *self.0.write() = None;
    }
}
