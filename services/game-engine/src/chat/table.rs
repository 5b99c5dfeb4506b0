//! The statements on `chat_messages`.

use turnhall_domain::time::Moment;
use turnhall_proto::v1::{ChatMessage, SentMessage};
use turnhall_runtime::wire;
use turnhall_store::{Database, Sql, StoreError, Transaction, sql};

use super::channels::ERASED;

/// Selects games, each with the sequence of its newest message. The caller appends a list of ids.
pub const NEWEST: &str =
    "SELECT id, (SELECT COALESCE(MAX(sequence), 0) FROM chat_messages WHERE game_id = id) FROM games WHERE id IN";
const MOST_ATTEMPTS: usize = 32;

/// Takes the next sequence. It follows only from committed rows, so messages become visible in order.
pub async fn insert(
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

pub async fn count_sent(transaction: &mut Transaction, game_id: &str, player_id: &str) -> Result<i64, StoreError> {
    let count = sql!("SELECT COUNT(*) FROM chat_messages WHERE game_id = $1 AND player_id = $2", game_id, player_id);
    Ok(transaction.fetch_optional(count).await?.map_or(0, |(sent,)| sent))
}

pub async fn newest(database: &Database, game_id: &str) -> Result<i32, StoreError> {
    let newest = database.fetch_optional::<(String, i64)>(sql!(NEWEST).list([game_id])).await?;
    Ok(newest.map_or(0, |(_, sequence)| wire::count(sequence)))
}

pub async fn messages_after(
    database: &Database,
    game_id: &str,
    after: i32,
    channels: &[&str],
    limit: usize,
) -> Result<Vec<ChatMessage>, StoreError> {
    let which = sql!("game_id = $1 AND sequence > $2 AND channel IN", game_id, after).list(channels.iter().copied());
    let sent = select(database, which.then("ORDER BY sequence LIMIT").value(limit)).await?;
    Ok(sent.into_iter().filter_map(|sent| sent.message).collect())
}

/// `which` follows `WHERE`.
pub async fn select(database: &Database, which: Sql) -> Result<Vec<SentMessage>, StoreError> {
    let read =
        which.after(&["SELECT game_id, sequence, player_id, channel, text, create_time FROM chat_messages WHERE"]);
    let message = |(game_id, sequence, player_id, channel, text, time): (_, i64, _, _, _, _)| SentMessage {
        game_id,
        message: Some(ChatMessage {
            sequence: wire::count(sequence),
            player_id,
            channel,
            text,
            create_time: Some(wire::timestamp(Moment(time))),
            ..Default::default()
        }),
    };
    Ok(database.fetch(read).await?.into_iter().map(message).collect())
}

pub async fn erase(database: &Database, player_id: &str) -> Result<(), StoreError> {
    database.execute(erasure().then("player_id =").value(player_id)).await.map(|_| database.scrub_soon())
}

/// The statement that erases messages. The caller appends its condition.
pub fn erasure() -> Sql {
    sql!("UPDATE chat_messages SET player_id = '', text = '', create_time = 0, channel = $1 WHERE", ERASED)
}
