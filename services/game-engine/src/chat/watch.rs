//! Streams of chat.

use std::sync::Arc;

use prost::Message;
use tonic::Status;
use turnhall_domain::game::Phase;
use turnhall_proto::v1::watch_chat_response::Update;
use turnhall_proto::v1::{ChatMessage, Heartbeat, WatchChatRequest, WatchChatResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::{Replies, with_heartbeats};
use turnhall_runtime::wire;
use turnhall_store::{StoreError, sql};

use super::{EVERY_CHANNEL, SPECTATORS, channels_for};
use crate::{Engine, convert, log};

const PAGE: usize = 100;
const NEWEST: &str =
    "SELECT id, (SELECT COALESCE(MAX(sequence), 0) FROM chat_messages WHERE game_id = id) FROM games WHERE id IN";

impl Engine {
    pub async fn watch_chat(
        self: &Arc<Self>,
        caller: Caller,
        request: WatchChatRequest,
    ) -> Result<Replies<WatchChatResponse>, Status> {
        let WatchChatRequest { game_id, after_sequence: mut cursor, invite_code } = request;
        convert::read_number::<u32>("afterSequence", cursor)?;
        let watcher = self.add_watcher(&game_id).await?;
        self.admitted(&watcher.live, &caller, &invite_code).await?;
        let (engine, mut tail) = (self.clone(), self.chats.follow(&game_id));
        if cursor > 0 {
            // A cursor past the end is from before a restore, and would hide the messages to come.
            let newest = self.database.fetch_optional::<(String, i64)>(sql!(NEWEST).list([&game_id])).await?;
            cursor = cursor.min(newest.map_or(0, |(_, sequence)| wire::count(sequence)));
        }

        let updates = async_stream::try_stream! {
            // Hidden messages are read too, so that the cursor passes them.
            let mut next = engine.chat_backlog(&game_id, cursor).await?;
            loop {
                let more = next.len() == PAGE;
                let hidden = |message: &ChatMessage| !channels_for(&watcher.live.game(), &caller).contains(&message.channel.as_str());
                let may_have_started = !next.is_empty() && watcher.live.game().phase() == Phase::Waiting;
                // The start and the end change who may read what, and what is skipped here is not sent later.
                if may_have_started || next.iter().any(|message| message.channel == SPECTATORS && hidden(message)) {
                    engine.refresh(&watcher.live).await?;
                }
                for message in next {
                    cursor = message.sequence;
                    if !hidden(&message) {
                        yield Update::Message(message);
                    }
                }
                let heard = tokio::select! {
                    biased;
                    () = std::future::ready(()), if more => Ok(None),
                    heard = tail.next_after(cursor.into()) => Ok(heard),
                    _ = watcher.live.deleted.wait() => Err(log::not_found(&game_id)),
                }?;
                next = match heard.and_then(|message| ChatMessage::decode(&*message).ok()) {
                    Some(message) => vec![message],
                    None if more => engine.chat_backlog(&game_id, cursor).await?,
                    None => engine.messages_after(&game_id, cursor, EVERY_CHANNEL, PAGE).await?,
                };
            }
        };
        let reply = |update| WatchChatResponse { update: Some(update) };
        Ok(self.context.lifecycle.until_stopping(with_heartbeats(updates, Update::Heartbeat(Heartbeat {}), reply)))
    }

    async fn chat_backlog(&self, game_id: &str, cursor: i32) -> Result<Vec<ChatMessage>, StoreError> {
        let _turn = self.backlog_turns.acquire().await;
        self.messages_after(game_id, cursor, EVERY_CHANNEL, PAGE).await
    }

    /// Finds the messages whose hints were lost.
    pub async fn check_chats(self: Arc<Self>) -> Result<(), StoreError> {
        self.chats.check(&self.database, NEWEST).await
    }
}
