//! Streams of chat. A watcher who is up to date takes each message from its hint, and any other reads the table.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use prost::Message;
use tokio::sync::watch;
use tonic::Status;
use turnhall_proto::v1::watch_chat_response::Update;
use turnhall_proto::v1::{ChatMessage, Heartbeat, WatchChatRequest, WatchChatResponse};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::{Replies, with_heartbeats};
use turnhall_runtime::wire;
use turnhall_store::live::Subscription;
use turnhall_store::{StoreError, sql};

use super::{PLAYERS, hears_spectators};
use crate::watched::GAMES_PER_READ;
use crate::{Engine, convert};

const PAGE: usize = 100;

/// The chats that are being watched here.
#[derive(Default)]
pub struct Chats(Mutex<HashMap<String, Weak<Chat>>>);

struct Chat {
    latest: watch::Sender<Latest>,
    _hints: Subscription,
}

/// The newest message that this replica has heard of.
#[derive(Clone, Default)]
struct Latest {
    sequence: i32,
    message: Option<ChatMessage>,
}

impl Latest {
    fn offer_to(self, latest: &watch::Sender<Latest>) {
        latest.send_if_modified(|known| {
            let newer = self.sequence > known.sequence;
            if newer {
                *known = self;
            }
            newer
        });
    }
}

pub fn topic(game_id: &str) -> String {
    format!("chat:{game_id}")
}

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
        let (engine, chat) = (self.clone(), self.chat(&game_id));

        let updates = async_stream::try_stream! {
            let mut latest = chat.latest.subscribe();
            let mut next = engine.messages_after(&game_id, cursor, true, PAGE).await?;
            loop {
                let more = next.len() == PAGE;
                let hidden = |message: &ChatMessage| message.channel != PLAYERS && !hears_spectators(&watcher.live.game(), &caller);
                if next.iter().any(hidden) {
                    // The game may have just ended, and what is skipped here is not sent later.
                    engine.refresh(&watcher.live).await?;
                }
                for message in next {
                    cursor = message.sequence;
                    if !hidden(&message) {
                        yield Update::Message(message);
                    }
                }
                let heard = match more {
                    true => None,
                    false => latest.wait_for(|latest| latest.sequence > cursor).await.ok().and_then(|latest| latest.message.clone()),
                };
                next = match heard.filter(|message| message.sequence - 1 == cursor) {
                    Some(message) => vec![message],
                    None => engine.messages_after(&game_id, cursor, true, PAGE).await?,
                };
            }
        };
        let reply = |update| WatchChatResponse { update: Some(update) };
        Ok(self.context.lifecycle.until_stopping(with_heartbeats(updates, Update::Heartbeat(Heartbeat {}), reply)))
    }

    /// Finds the messages whose hints were lost.
    pub async fn check_chats(self: Arc<Self>) -> Result<(), StoreError> {
        let ids: Vec<String> = {
            let mut chats = self.chats.0.lock();
            chats.retain(|_, chat| chat.strong_count() > 0);
            chats.keys().cloned().collect()
        };
        for ids in ids.chunks(GAMES_PER_READ) {
            let read = sql!(
                "SELECT id, (SELECT COALESCE(MAX(sequence), 0) FROM chat_messages WHERE game_id = id) FROM games WHERE id IN"
            );
            for (id, sequence) in self.database.fetch::<(String, i64)>(read.list(ids)).await? {
                let chat = self.chats.0.lock().get(&id).and_then(Weak::upgrade);
                chat.inspect(|chat| Latest { sequence: wire::count(sequence), message: None }.offer_to(&chat.latest));
            }
        }
        Ok(())
    }

    fn chat(&self, game_id: &str) -> Arc<Chat> {
        let mut chats = self.chats.0.lock();
        chats.get(game_id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let latest = watch::Sender::default();
            let hinted = latest.clone();
            let hints = self.bus.subscribe(topic(game_id), move |hint| {
                if let Ok(message) = ChatMessage::decode(hint) {
                    Latest { sequence: message.sequence, message: Some(message) }.offer_to(&hinted);
                }
            });
            let chat = Arc::new(Chat { latest, _hints: hints });
            chats.insert(game_id.to_owned(), Arc::downgrade(&chat));
            chat
        })
    }
}
