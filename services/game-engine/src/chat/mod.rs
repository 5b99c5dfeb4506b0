//! A game's chat. It is stored beside the log and not in it, so talk never makes a move stale.

mod channels;
mod table;
mod transcripts;

use std::sync::Arc;

use channels::{EVERY_CHANNEL, REMOVALS, SPECTATORS};
use futures_util::Stream;
use prost::Message;
use tokio::sync::Semaphore;
pub use transcripts::Transcripts;
use turnhall_domain::game::Phase;
use turnhall_proto::v1::ChatMessage;
use turnhall_proto::v1::watch_chat_response::Update;
use turnhall_runtime::{Clock, wire};
use turnhall_store::live::Tails;
use turnhall_store::{Database, StoreError, sql};

use crate::blocks::Blocks;
use crate::error::Error;
use crate::log::{Followed, Log};
use crate::presence::Presence;
use crate::quota::{Charge, Quota};
use crate::referee::Referee;
use crate::requests::REQUESTS;

/// For each person in each game.
const MOST_MESSAGES: i64 = 1000;
const PAGE: usize = 100;

/// Names a game's chat, with the invite code if the game is private.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub game_id: &'a str,
    pub invite_code: &'a str,
}

pub struct Chat {
    pub database: Database,
    pub log: Arc<Log>,
    pub referee: Arc<Referee>,
    pub presence: Arc<Presence>,
    pub quota: Arc<Quota>,
    pub blocks: Arc<Blocks>,
    pub clock: Clock,
    pub followed: Arc<Followed>,
    /// The newest message of each chat that is watched here.
    pub tails: Tails,
    pub backlog_reads: Arc<Semaphore>,
}

impl Chat {
    /// The query for [`Self::tails`].
    pub const NEWEST: &str = table::NEWEST;

    pub async fn send(
        &self,
        Access { game_id, invite_code }: Access<'_>,
        player_id: &str,
        text: &str,
        request_id: Option<String>,
    ) -> Result<ChatMessage, Error> {
        let cached = self.log.cached(game_id).await?;
        let game = self.referee.admit(&cached, Some(player_id), invite_code).await?;
        self.presence.note_call(&cached, Some(player_id));

        let now = self.clock.now();
        let mut message = ChatMessage {
            sequence: 0,
            player_id: player_id.to_owned(),
            channel: channels::written_by(&game, player_id).to_owned(),
            text: text.to_owned(),
            create_time: Some(wire::timestamp(now)),
            external_id: String::new(),
        };
        // A retry stores nothing, so a mute or a full quota refuses only a request that turns out to be new.
        let room = self.blocks.check_not_muted(player_id).await.and(self.quota.check(player_id).await);
        let mut transaction = self.database.begin().await?;
        message.sequence = table::insert(&mut transaction, game_id, &message, now).await?;
        // Request ids have no control characters, so this key cannot collide with one of CreateGame's.
        if let Some(key) = request_id.map(|id| format!("chat\t{game_id}\t{id}")) {
            let made = REQUESTS.claim(&mut transaction, player_id, &key, &message.sequence.to_string(), now).await?;
            if let Some(earlier) = made.parse::<i32>().ok().filter(|&made| made != message.sequence) {
                drop(transaction);
                let earlier =
                    table::messages_after(&self.database, game_id, earlier - 1, EVERY_CHANNEL, 1).await?.pop();
                return earlier
                    .ok_or_else(|| Error::Internal("a request names a chat message that is gone".to_owned()));
            }
        }
        if table::count_sent(&mut transaction, game_id, player_id).await? > MOST_MESSAGES {
            return Err(Error::ChatFull(MOST_MESSAGES));
        }
        room?;
        if let Some(charge) = Charge::store(&self.database, [Charge::of_chat(player_id, text, now)]) {
            transaction.execute(charge).await?;
        }
        transaction.commit().await?;
        self.tails.announce(game_id, message.sequence.into(), &message.encode_to_vec());
        Ok(message)
    }

    pub async fn list(
        &self,
        Access { game_id, invite_code }: Access<'_>,
        reader: Option<&str>,
        after: i32,
        limit: usize,
    ) -> Result<Vec<ChatMessage>, Error> {
        let game = self.referee.admit(&self.log.cached(game_id).await?, reader, invite_code).await?;
        Ok(table::messages_after(&self.database, game_id, after, channels::read_by(&game, reader), limit).await?)
    }

    /// Erases a message, and returns who wrote it, unless it was gone already.
    pub async fn remove(&self, game_id: &str, sequence: i32, moderator: Option<&str>) -> Result<String, Error> {
        self.log.cached(game_id).await?;
        let it = sql!("game_id = $1 AND sequence = $2", game_id, sequence);
        let found = table::select(&self.database, it.clone()).await?.pop().and_then(|sent| sent.message);
        let author = found.ok_or(Error::MessageNotFound(sequence))?.player_id;
        if moderator == Some(&author) {
            return Err(Error::StaffProtected);
        }
        let mut transaction = self.database.begin().await?;
        if transaction.execute(table::erasure().and(it).then("AND player_id <> ''")).await? > 0 {
            let mut notice =
                ChatMessage { channel: REMOVALS.to_owned(), text: sequence.to_string(), ..Default::default() };
            notice.sequence = table::insert(&mut transaction, game_id, &notice, self.clock.now()).await?;
            transaction.commit().await?;
            self.tails.announce(game_id, notice.sequence.into(), &notice.encode_to_vec());
        }
        Ok(author)
    }

    pub async fn watch(
        self: &Arc<Self>,
        Access { game_id, invite_code }: Access<'_>,
        reader: Option<String>,
        mut cursor: i32,
    ) -> Result<impl Stream<Item = Result<Update, Error>> + use<>, Error> {
        let following = self.followed.follow(game_id).await?;
        self.referee.admit(&following.cached, reader.as_deref(), invite_code).await?;
        let (chat, mut tail) = (self.clone(), self.tails.follow(game_id));
        if cursor > 0 {
            // A cursor past the end is from before a restore, and would hide the messages to come.
            cursor = cursor.min(table::newest(&self.database, game_id).await?);
        }

        Ok(async_stream::try_stream! {
            let cached = &following.cached;
            let is_hidden = |message: &ChatMessage| {
                !channels::read_by(&cached.game(), reader.as_deref()).contains(&message.channel.as_str())
            };
            // Hidden messages are read too, so that the cursor passes them.
            let mut next = chat.backlog(&cached.id, cursor).await?;
            loop {
                let more = next.len() == PAGE;
                let may_have_started = !next.is_empty() && cached.game().phase() == Phase::Waiting;
                // A game's start and end change who may read what. Refresh first, since a skipped message is never sent
                // later.
                if may_have_started || next.iter().any(|message| message.channel == SPECTATORS && is_hidden(message)) {
                    chat.log.refresh(cached).await?;
                }
                let shown_to = reader.as_deref().filter(|_| next.iter().any(|message| !is_hidden(message)));
                let restricted = Box::pin(chat.blocks.of(shown_to)).await;
                for message in next {
                    cursor = message.sequence;
                    if message.channel == REMOVALS {
                        yield Update::RemovedSequence(message.text.parse().unwrap_or(0));
                    } else if !is_hidden(&message) && !restricted.blocks(reader.as_deref().unwrap_or_default(), &message.player_id) {
                        yield Update::Message(message);
                    }
                }
                let heard = tokio::select! {
                    biased;
                    () = std::future::ready(()), if more => Ok(None),
                    heard = tail.next_after(cursor.into()) => Ok(heard),
                    () = cached.deleted() => Err(Error::GameNotFound(cached.id.clone())),
                }?;
                next = match heard.and_then(|message| ChatMessage::decode(&*message).ok()) {
                    Some(message) => vec![message],
                    None if more => chat.backlog(&cached.id, cursor).await?,
                    None => table::messages_after(&chat.database, &cached.id, cursor, EVERY_CHANNEL, PAGE).await?,
                };
            }
        })
    }

    /// Finds the messages whose announcements were lost.
    pub async fn check(self: Arc<Self>) -> Result<(), StoreError> {
        self.tails.check().await
    }

    pub async fn erase_messages_of(&self, player_id: &str) -> Result<(), StoreError> {
        table::erase(&self.database, player_id).await
    }

    async fn backlog(&self, game_id: &str, cursor: i32) -> Result<Vec<ChatMessage>, StoreError> {
        let _permit = self.backlog_reads.acquire().await;
        table::messages_after(&self.database, game_id, cursor, EVERY_CHANNEL, PAGE).await
    }
}
