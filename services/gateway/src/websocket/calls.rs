//! The calls of one connection, each in a task of its own, and the token that they carry.

use std::collections::HashMap;

use axum::extract::ws::Message;
use bytes::Bytes;
use futures_util::StreamExt;
use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderValue};
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tonic::Status;
use turnhall_runtime::{Reason, error};

use super::frames::{self, Command, Frame};
use crate::dispatch::{Call, Dispatcher, Encoding};
use crate::holder::Holder;
use crate::json;

pub const MOST_CALLS: usize = 256;
const UNREADABLE_TOKEN: HeaderValue = HeaderValue::from_static("Bearer unreadable");

/// Dropping it cancels every call.
pub struct Calls {
    dispatcher: Dispatcher,
    address: Holder,
    has_heard_a_frame: bool,
    outgoing: mpsc::Sender<Message>,
    /// Kept even when it was refused, so that later calls are refused too and do not run as nobody.
    authorization: Option<HeaderValue>,
    open: HashMap<String, AbortHandle>,
    tasks: JoinSet<Result<Message, Status>>,
}

impl Calls {
    pub fn new(
        dispatcher: Dispatcher,
        address: Holder,
        authorization: Option<HeaderValue>,
        outgoing: mpsc::Sender<Message>,
    ) -> Self {
        let (open, tasks) = (HashMap::new(), JoinSet::new());
        Self { dispatcher, address, has_heard_a_frame: false, outgoing, authorization, open, tasks }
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
            self.authorization = Some(UNREADABLE_TOKEN);
        }
        // Whatever answers this frame ends its id, so nothing may go on running under it.
        let was_open = self.open.remove(&id).inspect(AbortHandle::abort).is_some();
        let outcome = match command {
            Ok(Command::Cancel) => return None,
            Ok(_) if was_open => Err(Reason::MalformedRequest
                .because("This `id` belonged to an open call, which is now cancelled. Give each call its own.")),
            Ok(Command::Token(token)) => self.sign_in(token.trim(), admitted),
            Ok(Command::Call { method, body }) => Err(admitted.and_then(|()| self.start(&id, &method, body)).err()?),
            Err(status) => admitted.and(Err(status)),
        };
        Some(frames::end(&id, outcome.map(|()| None)))
    }

    /// The last frame of the next call to end. Its id is free again before the client can learn so.
    pub async fn next_end(&mut self) -> Option<Message> {
        loop {
            let (task, outcome) = match self.tasks.join_next_with_id().await? {
                Ok(ended) => ended,
                Err(failure) if failure.is_cancelled() => continue,
                Err(failure) => (failure.id(), Err(error::internal(failure))),
            };
            if let Some((id, _)) = self.open.extract_if(|_, handle| handle.id() == task).next() {
                return Some(outcome.unwrap_or_else(|status| frames::end(&id, Err(status))));
            }
        }
    }

    /// A token is taken even when its frame is over the rate limit, so that no call runs as the player before.
    fn sign_in(&mut self, token: &str, admitted: Result<(), Status>) -> Result<(), Status> {
        self.authorization = Some(format!("Bearer {token}").parse().unwrap_or(UNREADABLE_TOKEN));
        admitted.and_then(|()| self.dispatcher.check_token(token, &self.address))
    }

    fn start(&mut self, id: &str, method: &str, message: Bytes) -> Result<(), Status> {
        if self.dispatcher.lifecycle().is_stopping() {
            return Err(error::shutting_down());
        }
        if self.open.len() >= MOST_CALLS {
            let message = format!("This connection has {MOST_CALLS} calls open. Wait for one to end, or cancel one.");
            return Err(Reason::Overloaded.because(message));
        }
        let rpc = self.dispatcher.api().find(method)?.clone();
        self.dispatcher.lanes().check(&rpc)?;
        let authorization = self.authorization.clone().filter(|_| !rpc.starts_session());
        let headers = authorization.into_iter().map(|value| (AUTHORIZATION, value)).collect();
        let call = Call { rpc, address: self.address.clone(), message, encoding: Encoding::Json(Vec::new()) };
        let task = run(self.dispatcher.clone(), call, headers, id.to_owned(), self.outgoing.clone());
        self.open.insert(id.to_owned(), self.tasks.spawn(task));
        Ok(())
    }
}

/// Returns the call's last frame. A stream waits for room in the queue, which leaves its service to judge it too slow.
async fn run(
    dispatcher: Dispatcher,
    call: Call,
    headers: HeaderMap,
    id: String,
    outgoing: mpsc::Sender<Message>,
) -> Result<Message, Status> {
    let reply_type = call.rpc.descriptor.output();
    // Boxed, so that a long-lived stream does not keep the space that opening it took.
    if !call.rpc.streams() {
        let as_frame = |reply| Ok(frames::end(&id, Ok(Some(json::encode(reply_type, reply)?))).into_data());
        let frame = Box::pin(dispatcher.unary(call, &headers, as_frame)).await?;
        return frame.try_into().map(Message::Text).map_err(error::internal);
    }
    let mut replies = Box::pin(dispatcher.stream(call, &headers)).await?;
    while let Some(reply) = replies.next().await {
        let frame = frames::item(&id, &json::encode(reply_type.clone(), reply?)?);
        if outgoing.send(frame).await.is_err() {
            break;
        }
    }
    Ok(frames::end(&id, Ok(None)))
}
