//! A game's chat. It is stored beside the log and not in it, so talk never makes a move stale.

mod watch;

use prost::Message;
use tonic::Status;
use turnhall_domain::game::{Game, Phase};
use turnhall_domain::time::Moment;
use turnhall_proto::v1::{ChatMessage, ListChatMessagesRequest, ListChatMessagesResponse, SendChatMessageRequest};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::{internal, invalid_field};
use turnhall_runtime::paging::Page;
use turnhall_runtime::{Reason, ids, wire};
use turnhall_store::{StoreError, Transaction, sql};

use crate::{Engine, REQUESTS, convert};

const PLAYERS: &str = "players";
const SPECTATORS: &str = "spectators";
/// What is left of a deleted player's message: its number, which must not be given out again.
const ERASED: &str = "erased";
const EVERY_CHANNEL: &[&str] = &[PLAYERS, SPECTATORS, ERASED];
const LONGEST_MESSAGE: usize = 500;
/// These break a line without being control characters.
const LINE_SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];
/// For each person in each game.
const MOST_MESSAGES: i64 = 1000;
const MOST_ATTEMPTS: usize = 32;

impl Engine {
    pub async fn send_chat(&self, caller: &Caller, request: SendChatMessageRequest) -> Result<ChatMessage, Status> {
        let (player_id, game_id) = (caller.signed_in()?, request.game_id.as_str());
        // A request id has no control characters, so this key is no CreateGame's.
        let request_key = ids::request_id(request.request_id)?.map(|id| format!("chat\t{game_id}\t{id}"));
        let text = checked(&request.text)?;
        let live = self.live_game(game_id).await?;
        let game = self.admitted(&live, caller, &request.invite_code).await?;
        self.presence.note_call(&live, Some(player_id));

        let now = self.context.clock.now();
        let mut message = ChatMessage {
            sequence: 0,
            player_id: player_id.to_owned(),
            channel: if is_among_players(&game, player_id) { PLAYERS } else { SPECTATORS }.to_owned(),
            text: text.to_owned(),
            create_time: Some(wire::timestamp(now)),
        };
        let mut transaction = self.database.begin().await?;
        message.sequence = insert(&mut transaction, game_id, &message, now).await?;
        if let Some(key) = request_key {
            let made = REQUESTS.claim(&mut transaction, player_id, &key, &message.sequence.to_string(), now).await?;
            if let Some(earlier) = made.parse::<i32>().ok().filter(|&made| made != message.sequence) {
                drop(transaction);
                let earlier = self.messages_after(game_id, earlier - 1, EVERY_CHANNEL, 1).await?.pop();
                return earlier.ok_or_else(|| internal("a request names a chat message that is gone"));
            }
        }
        let count =
            sql!("SELECT COUNT(*) FROM chat_messages WHERE game_id = $1 AND player_id = $2", game_id, player_id);
        if transaction.fetch_optional(count).await?.is_some_and(|(sent,): (i64,)| sent > MOST_MESSAGES) {
            return Err(Reason::ChatFull
                .because(format!("You have sent {MOST_MESSAGES} messages in this game, which is the limit.")));
        }
        transaction.commit().await?;
        self.chats.announce(game_id, message.sequence.into(), &message.encode_to_vec());
        Ok(message)
    }

    pub async fn list_chat(
        &self,
        caller: &Caller,
        request: ListChatMessagesRequest,
    ) -> Result<ListChatMessagesResponse, Status> {
        convert::read_number::<u32>("afterSequence", request.after_sequence)?;
        let page = Page::new(request.page_size, &request.page_token)?;
        let after = page.after_or(request.after_sequence)?;
        let game = self.admitted(&self.live_game(&request.game_id).await?, caller, &request.invite_code).await?;
        let mut messages =
            self.messages_after(&request.game_id, after, channels_for(&game, caller), page.limit()).await?;
        let next_page_token = page.close(&mut messages, |message| message.sequence.to_string());
        Ok(ListChatMessagesResponse { messages, next_page_token })
    }

    pub async fn erase_chat_of(&self, player_id: &str) -> Result<(), StoreError> {
        let erase =
            "UPDATE chat_messages SET player_id = '', text = '', create_time = 0, channel = $1 WHERE player_id = $2";
        self.database.execute(sql!(erase, ERASED, player_id)).await.map(|_| self.database.scrub_soon())
    }

    async fn messages_after(
        &self,
        game_id: &str,
        after: i32,
        channels: &[&str],
        limit: usize,
    ) -> Result<Vec<ChatMessage>, StoreError> {
        let read = "SELECT sequence, player_id, channel, text, create_time FROM chat_messages WHERE game_id = $1 AND sequence > $2";
        let read = sql!(read, game_id, after).then("AND channel IN").list(channels.iter().copied());
        let message = |(sequence, player_id, channel, text, time): (i64, _, _, _, _)| ChatMessage {
            sequence: wire::count(sequence),
            player_id,
            channel,
            text,
            create_time: Some(wire::timestamp(Moment(time))),
        };
        Ok(self
            .database
            .fetch(read.then("ORDER BY sequence LIMIT").value(limit))
            .await?
            .into_iter()
            .map(message)
            .collect())
    }
}

/// Until a private room starts, whoever has its code is a friend of its host.
fn is_among_players(game: &Game, player_id: &str) -> bool {
    game.members().any(|member| member == player_id)
        || (game.phase() == Phase::Waiting && game.setup().invite_code.is_some())
}

/// Spectators may well say what the best move is, so a player must not read them, with or without a token.
fn channels_for(game: &Game, caller: &Caller) -> &'static [&'static str] {
    let is_player = caller.player_id().map(|player_id| is_among_players(game, player_id));
    match (is_player, game.ending().is_some()) {
        (Some(true), true) => &[PLAYERS, SPECTATORS],
        (Some(true), false) => &[PLAYERS],
        (Some(false), _) | (None, true) => &[SPECTATORS],
        (None, false) => &[],
    }
}

fn checked(text: &str) -> Result<&str, Status> {
    match text.trim() {
        "" => Err(invalid_field("text", "must not be empty")),
        text if text.chars().nth(LONGEST_MESSAGE).is_some() => {
            Err(invalid_field("text", format!("must be at most {LONGEST_MESSAGE} characters")))
        }
        text if text.contains(char::is_control) || text.contains(LINE_SEPARATORS) => {
            Err(invalid_field("text", "must be one line, with no control characters"))
        }
        text => Ok(text),
    }
}

/// Takes the next sequence. It follows only from committed rows, so messages become visible in order.
async fn insert(
    transaction: &mut Transaction,
    game_id: &str,
    message: &ChatMessage,
    now: Moment,
) -> Result<i32, StoreError> {
    let insert = "INSERT INTO chat_messages (game_id, sequence, player_id, channel, text, create_time) \
                  SELECT $1, COALESCE(MAX(sequence), 0) + 1, $2, $3, $4, $5 FROM chat_messages WHERE game_id = $1 \
                  ON CONFLICT DO NOTHING RETURNING sequence";
    let insert = sql!(insert, game_id, &message.player_id, &message.channel, &message.text, now);
    for _ in 0..MOST_ATTEMPTS {
        if let Some((sequence,)) = transaction.fetch_optional::<(i64,)>(insert.clone()).await? {
            return Ok(wire::count(sequence));
        }
    }
    Err(StoreError::Overloaded)
}
