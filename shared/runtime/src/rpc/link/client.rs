//! The gateway's end of a link.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::task::{Poll, ready};

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::HeaderValue;
use http::header::AUTHORIZATION;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tonic::{Code, Status, Streaming};
use turnhall_proto::internal::v1::link_service_client::LinkServiceClient;
use turnhall_proto::internal::v1::{CallStart, LinkRequest, LinkResponse, ReplyFrame, RequestFrame};
use turnhall_proto::internal::v1::{reply_frame, request_frame};

use super::{WINDOW, batch, cost};
use crate::error::explained;
use crate::rpc::failure::Failure;
use crate::rpc::{Answer, Call, Format, Replies, deadline};

type Message = Result<Vec<u8>, Status>;

/// It ends once it and its calls have been dropped.
pub struct Link(Mutex<State>);

struct State {
    /// Absent once the link takes no more calls.
    frames: Option<mpsc::UnboundedSender<RequestFrame>>,
    last_id: u64,
    calls: HashMap<u64, Listener>,
}

enum Listener {
    Opening(oneshot::Sender<Result<Opened, Status>>),
    /// Bounded by the stream's window.
    Streaming(mpsc::UnboundedSender<Message>),
}

enum Opened {
    Reply(Vec<u8>),
    Stream(mpsc::UnboundedReceiver<Message>),
}

/// Cancels its call when it is dropped, unless that has ended.
struct OpenCall {
    link: Arc<Link>,
    id: u64,
}

impl Link {
    pub async fn open(connection: tonic::transport::Channel, token: HeaderValue) -> Result<Arc<Self>, Status> {
        let (frames, mut waiting) = mpsc::unbounded_channel();
        let batches = stream::poll_fn(move |context| {
            let first = ready!(waiting.poll_recv(context));
            Poll::Ready(first.map(|first| LinkRequest { frames: batch(first, &mut waiting) }))
        });
        let headers = http::HeaderMap::from_iter([(AUTHORIZATION, token)]);
        let request = tonic::Request::from_parts(
            tonic::metadata::MetadataMap::from_headers(headers),
            Default::default(),
            batches,
        );
        let replies = LinkServiceClient::new(connection).max_decoding_message_size(usize::MAX).link(request).await?;
        let link = Arc::new(Self(Mutex::new(State { frames: Some(frames), last_id: 0, calls: HashMap::new() })));
        tokio::spawn(read(Arc::downgrade(&link), replies.into_inner()));
        Ok(link)
    }

    pub fn takes_calls(&self) -> bool {
        self.0.lock().frames.is_some()
    }

    pub async fn call(self: Arc<Self>, call: &Call) -> Result<Result<Answer, Status>, Failure> {
        let start = request_frame::Kind::Start(CallStart {
            method: call.method.full_name().to_owned(),
            request: call.request.to_vec(),
            json: call.format == Format::Json,
            authorization: call.head.authorization.as_ref().map(|value| value.as_bytes().to_vec()),
            address: call.address.clone().unwrap_or_default(),
            timeout_millis: deadline::millis_until(call.head.deadline),
            traceparent: call.head.trace.map(|context| context.to_string()).unwrap_or_default(),
            arrival_millis: call.arrival.map(|arrival| arrival.0),
        });
        let (listener, opened) = oneshot::channel();
        let id = {
            let mut state = self.0.lock();
            state.last_id += 1;
            let id = state.last_id;
            state.send(id, start).ok_or(Failure::NotBegun)?;
            state.calls.insert(id, Listener::Opening(listener));
            id
        };
        let open = OpenCall { link: self, id };
        Ok(opened.await.map_err(|_| Failure::BrokeOff(broken()))?.map(|opened| match opened {
            Opened::Reply(reply) => Answer::Reply(reply.into()),
            Opened::Stream(messages) => Answer::Stream(open.crediting(messages)),
        }))
    }
}

impl State {
    fn send(&self, id: u64, kind: request_frame::Kind) -> Option<()> {
        self.frames.as_ref()?.send(RequestFrame { id, kind: Some(kind) }).ok()
    }

    /// Gives a frame to its call, if that still listens.
    fn deliver(&mut self, ReplyFrame { id, kind }: ReplyFrame) {
        use reply_frame::Kind;
        match (self.calls.remove(&id), kind) {
            (Some(Listener::Opening(caller)), Some(Kind::Reply(reply))) => drop(caller.send(Ok(Opened::Reply(reply)))),
            (Some(Listener::Opening(caller)), Some(Kind::Opened(_))) => {
                let (messages, reader) = mpsc::unbounded_channel();
                self.calls.insert(id, Listener::Streaming(messages));
                let _ = caller.send(Ok(Opened::Stream(reader)));
            }
            (Some(Listener::Streaming(messages)), Some(Kind::Message(message))) => {
                let _ = messages.send(Ok(message));
                self.calls.insert(id, Listener::Streaming(messages));
            }
            (Some(listener), Some(Kind::End(end))) if end.code != Code::Ok as i32 => {
                let status = Status::with_details(end.code.into(), end.message, end.details.into());
                match listener {
                    Listener::Opening(caller) => drop(caller.send(Err(status))),
                    Listener::Streaming(messages) => drop(messages.send(Err(status))),
                }
            }
            _ => {}
        }
    }
}

async fn read(link: Weak<Link>, mut replies: Streaming<LinkResponse>) {
    while let Ok(Some(LinkResponse { frames, closing })) = replies.message().await {
        let Some(link) = link.upgrade() else { return };
        let mut state = link.0.lock();
        state.frames.take_if(|_| closing);
        frames.into_iter().for_each(|frame| state.deliver(frame));
    }
    let Some(link) = link.upgrade() else { return };
    let mut state = link.0.lock();
    state.frames = None;
    for (_, listener) in state.calls.drain() {
        if let Listener::Streaming(messages) = listener {
            let _ = messages.send(Err(broken()));
        }
    }
}

fn broken() -> Status {
    explained(Status::unavailable("a link broke"))
}

impl OpenCall {
    /// Lets the service send more as the messages are read.
    fn crediting(self, mut messages: mpsc::UnboundedReceiver<Message>) -> Replies<Bytes> {
        let mut owed = 0;
        let next = stream::poll_fn(move |context| {
            let (open, message) = (&self, ready!(messages.poll_recv(context)));
            owed += message.iter().flatten().map(|message| cost(message)).sum::<u32>();
            if owed >= WINDOW / 2 {
                open.link.0.lock().send(open.id, request_frame::Kind::Credit(std::mem::take(&mut owed)));
            }
            Poll::Ready(message.map(|message| message.map(Bytes::from)))
        });
        next.boxed()
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        let mut state = self.link.0.lock();
        if state.calls.remove(&self.id).is_some() {
            state.send(self.id, request_frame::Kind::Cancel(true));
        }
    }
}
