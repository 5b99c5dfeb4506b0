use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use tonic::Status;
use tonic::body::Body;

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
