//! What a server says about one game.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::{Client, Code, Result, v1};

use super::players::Names;
use crate::options::GameLink;
use crate::time::ServerTime;

/// Spares a server that answers calls but keeps dropping the stream.
const REOPENING_PAUSE: Duration = Duration::from_millis(250);

pub enum News {
    Update(Box<Update>, ServerTime),
    /// The connection is down. A snapshot will say that it is back.
    Lost,
}

/// A snapshot, then everything that happens. It ends only with an error.
pub fn game(patient: Client, link: GameLink) -> BoxStream<'static, Result<News>> {
    // The SDK would mend the stream in silence, but a player whose clock is running needs to be told.
    let hasty = patient.with_retry_limit(Duration::ZERO);
    let (game_id, invite_code) = (link.id.clone(), link.code.clone());
    let request = v1::WatchGameRequest { game_id, invite_code, ..Default::default() };
    let news = async_stream::try_stream! {
        loop {
            let mut messages = futures_util::TryFutureExt::try_flatten_stream(hasty.watch(request.clone())).boxed();
            while let Some(message) = messages.next().await {
                let message = match message {
                    Err(error) if matches!(error.code(), Code::Unavailable | Code::DeadlineExceeded) => break,
                    other => other?,
                };
                let now = ServerTime::told(message.server_time);
                let update = match message.update {
                    Some(Update::Event(v1::GameEvent { kind: None, .. })) => {
                        Update::Game(patient.call(link.read_request()).await?.game.unwrap_or_default())
                    }
                    Some(update) => update,
                    None => continue,
                };
                yield News::Update(Box::new(update), now);
            }
            yield News::Lost;
            tokio::time::sleep(REOPENING_PAUSE).await;
            patient.call(link.read_request()).await?;
        }
    };
    news.boxed()
}

/// The whole chat and then each new message, with its sender's name.
pub fn chat(patient: Client, link: GameLink) -> BoxStream<'static, Result<(String, v1::ChatMessage)>> {
    let request = v1::WatchChatRequest { game_id: link.id, invite_code: link.code, after_sequence: 0 };
    let messages = async_stream::try_stream! {
        let (mut replies, mut names) = (patient.watch(request).await?, Names::default());
        while let Some(reply) = replies.message().await? {
            if let Some(v1::watch_chat_response::Update::Message(message)) = reply.update {
                yield (names.of(&patient, &message.player_id).await, message);
            }
        }
    };
    messages.boxed()
}
