//! A service's methods as handlers that take a request's bytes, and encode their replies as the caller wants them.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt};
use prost::Message;
use serde::Serialize;
use tonic::{Extensions, Request, Response, Status};

/// JSON spells out names and default values, and most replies are smaller than this.
const USUAL_JSON: usize = 512;

/// What the contracts say of one RPC.
pub struct Contract {
    /// As in `turnhall.v1.GameService/MakeMove`.
    pub name: &'static str,
    pub is_internal: bool,
    pub is_read: bool,
    pub is_admin: bool,
    pub is_poll: bool,
    pub streams: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Protobuf,
    Json,
}

/// A reply. One that goes to many callers can keep what it has encoded.
pub trait Encode {
    fn encoded(&self, format: Format) -> Bytes;
}

impl<M: Message + Serialize> Encode for M {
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
    A: Encode + 'static,
{
    handler(service, method, |reply, format| Answer::Reply(reply.encoded(format)))
}

pub(crate) fn streaming<S, Q, A>(service: &Arc<S>, method: Method<S, Q, A>) -> Handler
where
    S: Send + Sync + 'static,
    Q: Message + Default + 'static,
    A: ReplyStream,
{
    handler(service, method, |replies, format| Answer::Stream(replies.map(move |it| Ok(it?.encoded(format))).boxed()))
}

fn handler<S, Q, A>(service: &Arc<S>, method: Method<S, Q, A>, answer: fn(A, Format) -> Answer) -> Handler
where
    S: Send + Sync + 'static,
    Q: Message + Default + 'static,
    A: 'static,
{
    let service = service.clone();
    Box::new(move |request, caller, format| {
        let service = service.clone();
        Box::pin(async move {
            let request = Q::decode(request).map_err(|error| Status::invalid_argument(error.to_string()))?;
            let reply = method(&service, Request::from_parts(Default::default(), caller, request)).await?;
            Ok(answer(reply.into_inner(), format))
        })
    })
}
