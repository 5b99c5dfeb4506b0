//! The calls of one connection, and the token that they carry.
//!
//! They run in the connection's own task, so a move's reply and its event leave in one write.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use axum::extract::ws::Message;
use bytes::Bytes;
use futures_util::future::{AbortHandle, Abortable, BoxFuture, abortable};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use http::HeaderValue;
use tokio::sync::mpsc;
use tonic::Status;
use turnhall_runtime::rpc::Head;
use turnhall_runtime::{Reason, error};

use super::frames::{self, Command, Frame};
use crate::api::Rpc;
use crate::dispatch::{Call, Dispatcher};
use crate::encoding::Encoding;
use crate::holder::Holder;
use crate::shedder::{self, Refusal};

pub const MOST_CALLS: usize = 256;
const UNREADABLE_TOKEN: HeaderValue = HeaderValue::from_static("Bearer unreadable");

/// Boxed, since the queue keeps room for 32 frames even while it is empty.
pub type Outgoing = mpsc::Sender<Box<Message>>;

/// Dropping it cancels every call.
pub struct Calls {
    dispatcher: Dispatcher,
    address: Holder,
    has_heard_a_frame: bool,
    outgoing: Outgoing,
    /// Kept even if the token was refused, so that later calls are refused too instead of running anonymously.
    authorization: Option<HeaderValue>,
    /// Whom the shedder charges for this token's calls. Cached, so that a flood does not cost a token check for each
    /// frame.
    load_bearer: OnceLock<shedder::Caller>,
    open: HashMap<String, AbortHandle>,
    /// Each future returns its call's id once it has queued its last frame.
    running: FuturesUnordered<Abortable<BoxFuture<'static, String>>>,
}

impl Calls {
    pub fn new(
        dispatcher: Dispatcher,
        address: Holder,
        authorization: Option<HeaderValue>,
        outgoing: Outgoing,
    ) -> Self {
        let (load_bearer, open, running) = (OnceLock::new(), HashMap::new(), FuturesUnordered::new());
        Self { dispatcher, address, has_heard_a_frame: false, outgoing, authorization, load_bearer, open, running }
    }

    pub fn has_heard_a_frame(&self) -> bool {
        self.has_heard_a_frame
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Acts on a client's frame, and returns the answer if there is one at once.
    pub fn accept(&mut self, text: &Bytes) -> Option<Message> {
        let Frame { id, command, names_token } = Frame::read(text);
        self.has_heard_a_frame = true;
        let admitted = self.dispatcher.guard().admit(&self.address);
        if names_token {
            (self.authorization, self.load_bearer) = (Some(UNREADABLE_TOKEN), OnceLock::new());
        }
        // Any answer to this frame ends its id, so cancel a call that is still running under that id.
        let was_open = self.open.remove(&*id).inspect(AbortHandle::abort).is_some();
        let outcome = match command {
            Ok(Command::Cancel) => return None,
            Ok(_) if was_open => Err(Reason::MalformedRequest
                .because("This `id` belonged to an open call, which is now cancelled. Give each call its own.")),
            Ok(Command::Token(token)) => self.sign_in(token.trim(), admitted),
            Ok(Command::Call { method, body }) => match admitted.and_then(|()| self.find(&method)) {
                Ok(rpc) => return self.start(&id, rpc, body).err().map(|it| frames::end(&id, Err(it.status()))),
                Err(status) => Err(status),
            },
            Err(status) => admitted.and(Err(status)),
        };
        Some(frames::end(&id, outcome.as_ref().copied()))
    }

    /// Runs the calls until one ends. Its id is free again before the client can learn so.
    pub async fn run_until_one_ends(&mut self) {
        loop {
            match self.running.next().await {
                Some(Ok(id)) => return drop(self.open.remove(&id)),
                Some(Err(_cancelled)) => {}
                None => std::future::pending().await,
            }
        }
    }

    /// Queues a frame of the connection's own. The calls run meanwhile, since others may be waiting for their locks.
    pub async fn send(&mut self, frame: Message) -> Option<()> {
        let Err(unsent) = self.outgoing.try_send(Box::new(frame)) else { return Some(()) };
        let outgoing = self.outgoing.clone();
        let mut sending = std::pin::pin!(outgoing.send(unsent.into_inner()));
        loop {
            tokio::select! {
                biased;
                sent = &mut sending => return sent.ok(),
                () = self.run_until_one_ends() => {}
            }
        }
    }

    /// The token is replaced even if its frame is over the rate limit, so that no later call runs as the previous
    /// player.
    fn sign_in(&mut self, token: &str, admitted: Result<(), Status>) -> Result<(), Status> {
        self.authorization = Some(format!("Bearer {token}").parse().unwrap_or(UNREADABLE_TOKEN));
        admitted.and_then(|()| self.dispatcher.check_token(token, &self.address))
    }

    /// The RPC to call, if this connection may make one more call.
    fn find(&self, method: &str) -> Result<Arc<Rpc>, Status> {
        if self.dispatcher.lifecycle().is_stopping() {
            return Err(error::shutting_down());
        }
        if self.open.len() >= MOST_CALLS {
            let message = format!("This connection has {MOST_CALLS} calls open. Wait for one to end, or cancel one.");
            return Err(Reason::Overloaded.because(message));
        }
        self.dispatcher.api().find(method).cloned()
    }

    fn start(&mut self, id: &str, rpc: Arc<Rpc>, message: Bytes) -> Result<(), Refusal> {
        let head = || Head::new(self.authorization.clone().filter(|_| !rpc.starts_session()));
        let bearer = || self.dispatcher.load_bearer_of(&rpc, &self.address, &head());
        self.dispatcher.check_room(&rpc, || match rpc.starts_session() || rpc.is_admin() {
            true => bearer(),
            false => self.load_bearer.get_or_init(bearer).clone(),
        })?;
        let head = head();
        let call = Call { rpc, address: self.address.clone(), head, message, encoding: Encoding::Json(Vec::new()) };
        let (dispatcher, outgoing, own_id) = (self.dispatcher.clone(), self.outgoing.clone(), id.to_owned());
        let call = Box::new(call);
        let (call, handle) = abortable(FutureExt::boxed(async move {
            let outcome = AssertUnwindSafe(run(&dispatcher, call, &own_id, &outgoing)).catch_unwind().await;
            let outcome = outcome.unwrap_or_else(|_| Err(error::internal("a stream panicked")));
            let last_frame = Box::new(outcome.unwrap_or_else(|status| frames::end(&own_id, Err(&status))));
            let _ = outgoing.send(last_frame).await;
            own_id
        }));
        self.running.push(call);
        self.open.insert(id.to_owned(), handle);
        Ok(())
    }
}

/// Runs a call, and returns its last frame. A stream waits for room in the queue; its service closes it if it falls too
/// far behind.
///
/// What only the opening needs is boxed, so that a long-lived stream does not keep the space for it.
async fn run(dispatcher: &Dispatcher, call: Box<Call>, id: &str, outgoing: &Outgoing) -> Result<Message, Status> {
    let as_text = |frame: Bytes| frame.try_into().map(Message::Text).map_err(error::internal);
    if !call.rpc.streams() {
        return as_text(Box::pin(dispatcher.unary(&call, |reply| frames::reply(id, &reply, true))).await?);
    }
    let mut replies = Box::pin(dispatcher.stream(&call)).await?;
    drop(call);
    while let Some(reply) = replies.next().await {
        if outgoing.send(Box::new(as_text(frames::reply(id, &reply?, false))?)).await.is_err() {
            break;
        }
    }
    Ok(frames::end(id, Ok(())))
}
