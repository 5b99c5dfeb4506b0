//! A service's end of a link. Each call runs in a task of its own.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, Stream, StreamExt, stream};
use http::HeaderValue;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;
use tonic::server::Grpc;
use tonic::{Status, Streaming};
use turnhall_domain::time::Moment;
use turnhall_proto::codec::SmallBuffers;
use turnhall_proto::internal::v1::reply_frame::Kind;
use turnhall_proto::internal::v1::{
    CallEnd, CallStart, LinkRequest, LinkResponse, ReplyFrame, RequestFrame, request_frame,
};

use super::{WINDOW, batch, cost};
use crate::Lifecycle;
use crate::auth::ServiceToken;
use crate::error::{internal, shutting_down};
use crate::rpc::authentication::check_service;
use crate::rpc::{Answer, Call, Channel, Format, Head, Method, Port, deadline};
use crate::telemetry::TraceContext;

const UNREADABLE_TOKEN: HeaderValue = HeaderValue::from_static("unreadable");

pub fn server(port: Port, token: ServiceToken, lifecycle: Lifecycle) -> Channel {
    Channel::new(move |request| {
        let (port, lifecycle) = (port.clone(), lifecycle.clone());
        let checked = check_service(&Head::read(request.headers()), Some(&token));
        let service = tower::service_fn(move |request: tonic::Request<Streaming<LinkRequest>>| {
            let replies = Calls::new(port.clone(), lifecycle.clone(), request.into_inner()).replies();
            std::future::ready(Ok::<_, Status>(tonic::Response::new(replies)))
        });
        let mut grpc = Grpc::new(SmallBuffers::default()).max_decoding_message_size(usize::MAX);
        async move {
            checked?;
            Ok(grpc.streaming(service, request).await)
        }
    })
}

/// Dropping it cancels every call.
struct Calls {
    port: Port,
    lifecycle: Lifecycle,
    has_said_closing: bool,
    /// Absent once the gateway has sent its last call.
    requests: Option<Streaming<LinkRequest>>,
    running: HashMap<u64, Running>,
    /// Bounded by the gateway's lanes and by the streams' windows.
    sender: mpsc::UnboundedSender<ReplyFrame>,
    waiting: mpsc::UnboundedReceiver<ReplyFrame>,
}

struct Running {
    _task: AbortOnDropHandle<()>,
    /// The bytes that a stream may still send.
    window: Arc<Semaphore>,
}

impl Calls {
    fn new(port: Port, lifecycle: Lifecycle, requests: Streaming<LinkRequest>) -> Self {
        let ((sender, waiting), running) = (mpsc::unbounded_channel(), HashMap::new());
        Self { port, lifecycle, has_said_closing: false, requests: Some(requests), running, sender, waiting }
    }

    fn replies(self) -> impl Stream<Item = Result<LinkResponse, Status>> + Send + 'static {
        stream::unfold(self, async |mut calls| Some((Ok(calls.next_batch().await?), calls))).boxed()
    }

    async fn next_batch(&mut self) -> Option<LinkResponse> {
        while self.requests.is_some() || !self.running.is_empty() {
            let request = async { self.requests.as_mut()?.message().await.into() };
            tokio::select! {
                Some(request) = request => match request {
                    Ok(Some(LinkRequest { frames })) => frames.into_iter().for_each(|frame| self.accept(frame)),
                    Ok(None) => {
                        // No more credit can come.
                        self.running.values().for_each(|call| call.window.close());
                        self.requests = None;
                    }
                    Err(_) => return None,
                },
                Some(first) = self.waiting.recv() => {
                    let frames = batch(first, &mut self.waiting);
                    let last = frames.iter().filter(|frame| matches!(frame.kind, Some(Kind::Reply(_) | Kind::End(_))));
                    last.for_each(|frame| drop(self.running.remove(&frame.id)));
                    return Some(LinkResponse { frames, closing: false });
                }
                () = self.lifecycle.stopping(), if !self.has_said_closing => {
                    self.has_said_closing = true;
                    return Some(LinkResponse { frames: Vec::new(), closing: true });
                }
            }
        }
        None
    }

    fn accept(&mut self, RequestFrame { id, kind }: RequestFrame) {
        match kind {
            Some(request_frame::Kind::Start(start)) => {
                let (window, sender) = (Arc::new(Semaphore::new(WINDOW as usize)), self.sender.clone());
                let send = move |kind| drop(sender.send(ReplyFrame { id, kind: Some(kind) }));
                let task = tokio::spawn(run(self.port.deliver(read_call(start)), window.clone(), send));
                self.running.insert(id, Running { _task: AbortOnDropHandle::new(task), window });
            }
            Some(request_frame::Kind::Credit(bytes)) => {
                self.running.get(&id).inspect(|call| call.window.add_permits(bytes.min(WINDOW) as usize));
            }
            Some(request_frame::Kind::Cancel(_)) | None => drop(self.running.remove(&id)),
        }
    }
}

fn read_call(start: CallStart) -> Call {
    let head = Head {
        authorization: start.authorization.map(|bytes| HeaderValue::try_from(bytes).unwrap_or(UNREADABLE_TOKEN)),
        deadline: Instant::now() + Duration::from_millis(start.timeout_millis.into()).min(deadline::LONGEST),
        trace: TraceContext::parse(&start.traceparent),
    };
    let format = if start.json { Format::Json } else { Format::Protobuf };
    let address = Some(start.address).filter(|address| !address.is_empty());
    let arrival = start.arrival_millis.map(Moment);
    Call { address, arrival, ..Call::new(Method::named(&start.method), head, start.request.into(), format) }
}

async fn run(
    answer: impl Future<Output = Result<Answer, Status>>,
    window: Arc<Semaphore>,
    send: impl Fn(Kind) + Send + Sync,
) {
    let until_last_frame = async {
        let mut messages = match answer.await? {
            Answer::Reply(reply) => return Ok(Kind::Reply(reply.into())),
            Answer::Stream(messages) => messages,
        };
        send(Kind::Opened(true));
        while let Some(message) = messages.next().await.transpose()? {
            window.acquire_many(cost(&message)).await.map_err(|_| shutting_down())?.forget();
            send(Kind::Message(message.into()));
        }
        Ok(Kind::End(CallEnd::default()))
    };
    let outcome = AssertUnwindSafe(until_last_frame).catch_unwind().await;
    send(outcome.unwrap_or_else(|_| Err(internal("a stream panicked"))).unwrap_or_else(|status: Status| {
        let (code, message, details) = (status.code().into(), status.message().to_owned(), status.details().to_vec());
        Kind::End(CallEnd { code, message, details })
    }));
}
