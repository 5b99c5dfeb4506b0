//! Streams that resume by themselves.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use tokio::time::{Instant, timeout};
use tonic::Streaming;

use crate::backoff::Backoff;
use crate::cursor::Step;
use crate::{Client, Error, Result, WatchRequest, v1};

/// Three heartbeats have been missed by then.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);
/// A stream that stayed open this long has worked, even if it had nothing to say.
const SETTLED: Duration = Duration::from_secs(2);

/// The messages of a streaming RPC, without its heartbeats. It ends after an error; dropping it hangs up.
pub struct Watch<T>(pub(crate) BoxStream<'static, Result<T>>);

impl<T> Watch<T> {
    /// The next message, or `None` once the stream is complete. Dropping the future loses nothing.
    pub async fn message(&mut self) -> Result<Option<T>> {
        self.try_next().await
    }
}

impl<T> Stream for Watch<T> {
    type Item = Result<T>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<T>>> {
        self.0.poll_next_unpin(context)
    }
}

impl<T> fmt::Debug for Watch<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Watch").finish_non_exhaustive()
    }
}

impl Client {
    /// Opens the streaming RPC that takes this request.
    ///
    /// A stream that breaks or falls silent is opened again after its last message, within the
    /// [retry limit](Self::with_retry_limit) for each outage.
    pub async fn watch<R: WatchRequest>(&self, request: R) -> Result<Watch<R::Response>> {
        let replies = self.open(&mut self.backoff(), &request).await?;
        let resuming = Resuming { client: self.clone(), request, replies };
        let messages = stream::try_unfold(Some(resuming), |resuming| async {
            let Some(mut resuming) = resuming else { return Ok(None) };
            let (message, step) = resuming.next().await?;
            Ok(Some((message, (step != Step::Last).then_some(resuming))))
        });
        Ok(Watch(messages.boxed()))
    }

    /// A snapshot of a game, then each event once and in order. It stays open after the game ends.
    ///
    /// A later snapshot replaces what came before it.
    pub async fn watch_game(&self, game_id: &str) -> Result<Watch<v1::WatchGameResponse>> {
        self.watch(v1::WatchGameRequest { game_id: game_id.to_owned(), ..Default::default() }).await
    }

    /// A ticket as it is and after each change, until it no longer waits. Watching keeps it alive.
    pub async fn watch_ticket(&self, ticket_id: &str) -> Result<Watch<v1::WatchTicketResponse>> {
        self.watch(v1::WatchTicketRequest { ticket_id: ticket_id.to_owned() }).await
    }

    async fn open<R: WatchRequest>(&self, backoff: &mut Backoff, request: &R) -> Result<Streaming<R::Response>> {
        self.persist(backoff, request.clone(), R::BEARER, |request| self.servers.stream(R::PATH, request)).await
    }
}

struct Resuming<R: WatchRequest> {
    client: Client,
    /// As it would be sent now, to go on after the last message.
    request: R,
    replies: Streaming<R::Response>,
}

impl<R: WatchRequest> Resuming<R> {
    async fn next(&mut self) -> Result<(R::Response, Step)> {
        // The backoff of the outage at hand, and when the stream was last opened during it.
        let mut outage: Option<(Backoff, Instant)> = None;
        loop {
            let error = match timeout(LONGEST_SILENCE, self.replies.message()).await {
                Ok(Ok(Some(message))) => match self.request.pass(&message) {
                    Step::Heartbeat => continue,
                    step => return Ok((message, step)),
                },
                Ok(Ok(None)) => Error::unreachable("the stream ended early"),
                Ok(Err(status)) => Error::from_status(status),
                Err(_) => Error::unreachable("the stream fell silent"),
            };
            let ongoing = outage.take().filter(|(_, opened)| opened.elapsed() < SETTLED);
            let mut backoff = ongoing.map_or_else(|| self.client.backoff(), |(backoff, _)| backoff);
            backoff.after(error).await?;
            self.replies = self.client.open(&mut backoff, &self.request).await?;
            outage = Some((backoff, Instant::now()));
        }
    }
}
