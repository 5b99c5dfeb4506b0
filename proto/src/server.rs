//! A service's methods as handlers that take a request's bytes, and encode their replies as the caller wants them.

use std::future::ready;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, Stream, StreamExt, TryStreamExt};
use prost::Message;
use serde::Serialize;
use tonic::{Extensions, Request, Response, Status};

use crate::off_thread;

/// JSON spells out names and default values, and most replies are smaller than this.
const USUAL_JSON: usize = 512;
/// A reply with more bytes of protobuf takes over a millisecond to write as JSON.
pub const LARGE_REPLY: usize = 64 * 1024;

/// What the contracts say of one RPC.
pub struct Contract {
    /// As in `turnhall.v1.GameService/MakeMove`.
    pub name: &'static str,
    pub is_internal: bool,
    pub is_read: bool,
    pub is_admin: bool,
    /// The least role that may call it in place of the admin key, or empty.
    pub role: &'static str,
    pub is_poll: bool,
    pub streams: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Protobuf,
    Json,
}

/// A reply. One that goes to many callers can keep what it has encoded.
pub trait Encode: Send + 'static {
    fn is_large(&self) -> bool;

    fn encoded(&self, format: Format) -> Bytes;
}

impl<M: Message + Serialize + 'static> Encode for M {
    fn is_large(&self) -> bool {
        self.encoded_len() > LARGE_REPLY
    }

    fn encoded(&self, format: Format) -> Bytes {
        if format == Format::Protobuf {
            return self.encode_to_vec().into();
        }
        let mut json = Vec::with_capacity(USUAL_JSON);
        // Only a map whose keys cannot be text would fail, and protobuf has none.
        let _ = serde_json::to_writer(&mut json, self);
        json.into()
    }
}

pub trait ReplyStream: Stream<Item = Result<Self::Reply, Status>> + Send + 'static {
    type Reply: Encode;
}

impl<R: Encode, S: Stream<Item = Result<R, Status>> + Send + 'static> ReplyStream for S {
    type Reply = R;
}

/// What a call gives, encoded.
pub enum Answer {
    Reply(Bytes),
    Stream(BoxStream<'static, Result<Bytes, Status>>),
}

/// Takes a request in protobuf, and what is known of its caller.
pub type Handler = Box<dyn Fn(Bytes, Extensions, Format) -> BoxFuture<'static, Result<Answer, Status>> + Send + Sync>;

/// Each with its RPC's name.
pub type Handlers = Vec<(&'static str, Handler)>;

type Method<S, Q, A> = for<'a> fn(&'a S, Request<Q>) -> BoxFuture<'a, Result<Response<A>, Status>>;

pub(crate) fn unary<S, Q, A>(service: &Arc<S>, method: Method<S, Q, A>) -> Handler
where
    S: Send + Sync + 'static,
    Q: Message + Default + 'static,
    A: Encode,
{
    handler(service, method, |reply, format| encode(reply, format).map(Answer::Reply))
}

pub(crate) fn streaming<S, Q, A>(service: &Arc<S>, method: Method<S, Q, A>) -> Handler
where
    S: Send + Sync + 'static,
    Q: Message + Default + 'static,
    A: ReplyStream,
{
    handler(service, method, |replies, format| {
        ready(Answer::Stream(replies.and_then(move |reply| encode(reply, format).map(Ok)).boxed()))
    })
}

fn encode(reply: impl Encode, format: Format) -> impl Future<Output = Bytes> {
    match reply.is_large() {
        true => off_thread(true, move || reply.encoded(format)).boxed().left_future(),
        // Here, so that neither a call nor an open stream keeps space for the reply.
        false => ready(reply.encoded(format)).right_future(),
    }
}

fn handler<S, Q, A, F>(service: &Arc<S>, method: Method<S, Q, A>, answer: fn(A, Format) -> F) -> Handler
where
    S: Send + Sync + 'static,
    Q: Message + Default + 'static,
    A: Send + 'static,
    F: Future<Output = Answer> + Send + 'static,
{
    let service = service.clone();
    Box::new(move |request, caller, format| {
        let service = service.clone();
        Box::pin(async move {
            let request = Q::decode(request).map_err(|error| Status::invalid_argument(error.to_string()))?;
            let request = Request::from_parts(Default::default(), caller, request);
            let answer = answer(method(&service, request).await?.into_inner(), format);
            Ok(answer.await)
        })
    })
}
