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
use crate::v1::game_event::Kind;
use crate::v1::watch_game_response::Update;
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

/// What a message means for its stream.
#[derive(Debug, PartialEq)]
pub enum Step {
    More,
    Last,
    Heartbeat,
}

/// How one streaming RPC resumes.
pub trait Cursor<Message> {
    /// Changes the request so that, sent again, it goes on after this message.
    fn pass(&mut self, message: &Message) -> Step;
}

impl Cursor<v1::WatchGameResponse> for v1::WatchGameRequest {
    fn pass(&mut self, message: &v1::WatchGameResponse) -> Step {
        match &message.update {
            Some(Update::Game(game)) => (self.after_sequence, self.epoch) = (Some(game.sequence), game.epoch.clone()),
            Some(Update::Event(event)) => {
                self.after_sequence = Some(event.sequence);
                if let Some(Kind::Created(game)) = &event.kind {
                    self.epoch = game.epoch.clone();
                }
            }
            Some(Update::Heartbeat(_)) => return Step::Heartbeat,
            _ => {}
        }
        Step::More
    }
}

impl Cursor<v1::WatchTournamentResponse> for v1::WatchTournamentRequest {
    fn pass(&mut self, message: &v1::WatchTournamentResponse) -> Step {
        match &message.update {
            Some(v1::watch_tournament_response::Update::Heartbeat(_)) => Step::Heartbeat,
            Some(v1::watch_tournament_response::Update::Tournament(it)) if it.end_time.is_some() => Step::Last,
            _ => Step::More,
        }
    }
}

impl Cursor<v1::WatchTicketResponse> for v1::WatchTicketRequest {
    fn pass(&mut self, message: &v1::WatchTicketResponse) -> Step {
        match &message.ticket {
            Some(ticket) if ticket.state() == v1::TicketState::Waiting => Step::More,
            Some(_) => Step::Last,
            None => Step::Heartbeat,
        }
    }
}

impl Cursor<v1::WatchLobbyResponse> for v1::WatchLobbyRequest {
    fn pass(&mut self, message: &v1::WatchLobbyResponse) -> Step {
        match message.update {
            Some(v1::watch_lobby_response::Update::Heartbeat(_)) => Step::Heartbeat,
            _ => Step::More,
        }
    }
}

impl Cursor<v1::WatchChatResponse> for v1::WatchChatRequest {
    fn pass(&mut self, message: &v1::WatchChatResponse) -> Step {
        match &message.update {
            Some(v1::watch_chat_response::Update::Message(message)) => self.after_sequence = message.sequence,
            Some(v1::watch_chat_response::Update::Heartbeat(_)) => return Step::Heartbeat,
            Some(v1::watch_chat_response::Update::RemovedSequence(_)) | None => {}
        }
        Step::More
    }
}

impl Cursor<v1::WatchNotificationsResponse> for v1::WatchNotificationsRequest {
    fn pass(&mut self, message: &v1::WatchNotificationsResponse) -> Step {
        use v1::watch_notifications_response::Update;
        match &message.update {
            Some(Update::Notification(notification)) => self.after_sequence = Some(notification.sequence),
            Some(Update::Heartbeat(_)) => return Step::Heartbeat,
            Some(Update::Unread(_) | Update::Player(_)) | None => {}
        }
        Step::More
    }
}

impl Cursor<v1::WatchEventsResponse> for v1::WatchEventsRequest {
    fn pass(&mut self, message: &v1::WatchEventsResponse) -> Step {
        if message.cursor.is_empty() {
            return Step::Heartbeat;
        }
        self.after = message.cursor.clone();
        Step::More
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_games_cursor_follows_events_and_goes_back_with_a_snapshot() {
        let snapshot = |sequence, epoch: &str| v1::Game { sequence, epoch: epoch.into(), ..Default::default() };
        let event = |sequence, kind| Update::Event(v1::GameEvent { sequence, kind, ..Default::default() });
        let mut request = v1::WatchGameRequest::default();
        for (update, step, sequence, epoch) in [
            (event(1, Some(Kind::Created(snapshot(1, "first")))), Step::More, 1, "first"),
            (event(2, None), Step::More, 2, "first"),
            (Update::Heartbeat(Default::default()), Step::Heartbeat, 2, "first"),
            (Update::Game(snapshot(1, "restored")), Step::More, 1, "restored"),
        ] {
            assert_eq!(request.pass(&v1::WatchGameResponse { update: Some(update), server_time: None }), step);
            assert_eq!((request.after_sequence, request.epoch.as_str()), (Some(sequence), epoch));
        }
    }
}
