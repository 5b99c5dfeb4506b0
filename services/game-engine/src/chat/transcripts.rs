//! Reading a chat for those who are not in it: staff, a report, or a player's export.

use std::sync::Arc;

use turnhall_domain::game::access;
use turnhall_proto::v1::{ChatMessage, SentMessage};
use turnhall_store::{Database, StoreError, sql};

use super::channels::{self, PLAYERS, SPECTATORS};
use super::{Access, table};
use crate::error::Error;
use crate::log::Log;

/// A report keeps this many of the others' messages.
const CONTEXT: usize = 200;

pub struct Transcripts {
    pub database: Database,
    pub log: Arc<Log>,
}

impl Transcripts {
    /// Staff read both channels, except in a game that they play in, where they see what any player would.
    pub async fn for_staff(
        &self,
        game_id: &str,
        reader: &str,
        after: i32,
        limit: usize,
    ) -> Result<Vec<ChatMessage>, Error> {
        let game = self.log.current(game_id).await?;
        let channels = if game.seats().has_player(reader) {
            channels::read_by(&game, Some(reader))
        } else {
            &[PLAYERS, SPECTATORS]
        };
        Ok(table::messages_after(&self.database, game_id, after, channels, limit).await?)
    }

    /// All of one player's messages, so that they cannot bury one under many others, and everyone else's latest.
    pub async fn evidence(
        &self,
        access: Access<'_>,
        reporter: &str,
        player_id: &str,
    ) -> Result<Vec<ChatMessage>, Error> {
        let game = self.log.current(access.game_id).await?;
        access::admit(&game, Some(reporter), access.invite_code)?;
        let mut sent =
            table::select(&self.database, sql!("game_id = $1 AND player_id = $2", access.game_id, player_id)).await?;
        let took_part = game.seats().members().chain(game.setup().creator.as_deref()).any(|member| member == player_id);
        if sent.is_empty() && !took_part {
            return Err(Error::NotInGame);
        }
        let others = "game_id = $1 AND player_id NOT IN ($2, '') ORDER BY sequence DESC LIMIT $3";
        sent.extend(table::select(&self.database, sql!(others, access.game_id, player_id, CONTEXT)).await?);
        let mut messages = Vec::from_iter(sent.into_iter().filter_map(|sent| sent.message));
        // Otherwise a staff member could read the spectators' chat of their own game by reporting someone.
        messages.retain(|it| it.channel == PLAYERS || channels::read_by(&game, Some(reporter)).contains(&&*it.channel));
        messages.sort_by_key(|message| message.sequence);
        Ok(messages)
    }

    /// A player's messages in all games, starting after the given game and sequence.
    pub async fn sent_by(
        &self,
        player_id: &str,
        (game_id, sequence): (&str, i32),
        limit: usize,
    ) -> Result<Vec<SentMessage>, StoreError> {
        let which =
            "player_id = $1 AND game_id >= $2 AND (game_id > $2 OR sequence > $3) ORDER BY game_id, sequence LIMIT $4";
        table::select(&self.database, sql!(which, player_id, game_id, sequence, limit)).await
    }
}
