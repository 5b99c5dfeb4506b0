//! One recorded stream. Resuming is up to its reader, who knows the cursor.

use std::marker::PhantomData;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message;

use super::Refusal;
use super::client::{Client, within};
use super::grpc::Replies;
use crate::history::{NO_ANSWER, Rpc};

/// A stream that misses a heartbeat is taken for dead. One that has heartbeats is trusted for ever, so that events
/// which never come are not made up for by resuming.
const LONGEST_SILENCE: Duration = Duration::from_secs(12);

pub struct Feed<'a, R> {
    client: &'a Client,
    token: Option<String>,
    replies: Replies,
    index: usize,
    reason: String,
    rpc: PhantomData<fn() -> R>,
}

impl Client {
    pub async fn watch<R: Rpc>(&self, request: &R) -> Feed<'_, R> {
        let token = self.token().await;
        let (call, open) = self.begin(request, token.as_deref());
        let index = self.table.scene.recorder.open(call);
        let replies = open.await.unwrap_or_else(|reason| stream::iter([Err(reason)]).boxed());
        Feed { client: self, token, replies, index, reason: String::new(), rpc: PhantomData }
    }
}

impl<R: Rpc> Feed<'_, R> {
    /// None once the stream has ended, and it is time to open another.
    pub async fn next(&mut self) -> Result<Option<R::Reply>, Refusal> {
        match within(LONGEST_SILENCE, self.replies.try_next()).await.and_then(|next| Ok(next.ok_or(NO_ANSWER)?)) {
            Ok(message) => {
                self.client.table.scene.recorder.receive(self.index, message.clone());
                R::Reply::decode(message).map(Some).map_err(|error| error.to_string())
            }
            Err(reason) => {
                self.reason.clone_from(&reason);
                self.client.recover(reason, self.token.take()).await.map(|()| None)
            }
        }
    }
}

impl<R> Drop for Feed<'_, R> {
    fn drop(&mut self) {
        self.client.table.scene.recorder.close(self.index, std::mem::take(&mut self.reason));
    }
}
