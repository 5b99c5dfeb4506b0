//! Deleting games: at their owner's wish, with their owner's account, or by age.

use std::collections::HashMap;
use std::sync::Arc;

use turnhall_domain::decide;
use turnhall_domain::game::Refusal;
use turnhall_runtime::{Clock, ids};
use turnhall_store::{Database, Sql, StoreError, Transaction, sql};

use crate::error::{Error, contained};
use crate::log::Log;
use crate::quota::Charge;
use crate::referee::Referee;
use crate::requests::REQUESTS;

/// Few, since a game may be thousands of rows and appends wait behind a write on SQLite.
const GAMES_AT_ONCE: usize = 50;
const TABLES_BY_GAME: [&str; 3] = ["game_events", "game_players", "chat_messages"];
/// Selects games, each with the size of its first event and its number of events. The caller appends a list of ids.
const SIZES: &str = "SELECT game_id, CAST(OCTET_LENGTH(event) AS BIGINT), \
    (SELECT MAX(sequence) FROM game_events WHERE game_id = created.game_id) \
    FROM game_events AS created WHERE sequence = 1 AND game_id IN";

pub struct Deletion {
    pub database: Database,
    pub log: Arc<Log>,
    pub referee: Arc<Referee>,
    pub clock: Clock,
}

impl Deletion {
    pub async fn delete_for(&self, player_id: &str, id: &str) -> Result<(), Error> {
        // Request ids have no control characters, so this key cannot collide with one of CreateGame's.
        let request_key = format!("delete\t{id}");
        if let Err(error) = self.end_for_deletion(id, player_id).await {
            let is_gone = matches!(error, Error::GameNotFound(_)) && ids::is_id(id);
            let is_repeat = is_gone && REQUESTS.find(&self.database, player_id, &request_key).await?.is_some();
            return if is_repeat { Ok(()) } else { Err(error) };
        }
        let mut transaction = self.database.begin().await?;
        REQUESTS.claim(&mut transaction, player_id, &request_key, id, self.clock.now()).await?;
        self.delete(transaction, sql!("SELECT id FROM games WHERE id = $1", id)).await?;
        self.database.scrub_soon();
        Ok(())
    }

    /// Keeps an import that another person has continued to play, since it is their game too.
    pub async fn delete_imports_of(&self, player_id: &str) -> Result<(), Error> {
        let imports = sql!("SELECT id FROM games WHERE imported = 1 AND creator = $1", player_id);
        // Someone else may have joined these, which only the log shows. Ending each first stops anyone from joining.
        let open_to_others = imports.clone().then("AND (study = 0 OR state <> 'finished')");
        for (id,) in self.database.fetch::<(String,)>(open_to_others).await? {
            match contained(self.end_for_deletion(&id, player_id)).await {
                Ok(()) => self.delete_all(sql!("SELECT id FROM games WHERE id = $1", id)).await?,
                Err(error) if error.is_of_one_game() => {}
                Err(Error::Refused(Refusal::CannotDelete) | Error::GameNotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.delete_all(imports.then("AND study = 1")).await?)
    }

    /// Deletes the games whose ids `select` gives. Each goes whole or not at all.
    pub async fn delete_all(&self, select: Sql) -> Result<(), StoreError> {
        let some = select.then("LIMIT").value(GAMES_AT_ONCE);
        while self.delete(self.database.begin().await?, some.clone()).await? == GAMES_AT_ONCE {}
        Ok(())
    }

    async fn end_for_deletion(&self, id: &str, player_id: &str) -> Result<(), Error> {
        let player_id = player_id.to_owned();
        self.referee.rule(id, move |game, now| decide::end_for_deletion(game, &player_id, now)).await.map(drop)
    }

    /// Returns how many it deleted.
    async fn delete(&self, mut transaction: Transaction, select: Sql) -> Result<usize, StoreError> {
        let delete = select.after(&["DELETE FROM games WHERE id IN ("]).then(") RETURNING id, creator, study");
        let games: Vec<(String, String, i64)> = transaction.fetch(delete).await?;
        let ids: Vec<&String> = games.iter().map(|(id, ..)| id).collect();
        let boards: HashMap<_, _> =
            games.iter().filter(|(.., study)| *study != 0).map(|(id, creator, _)| (id, creator)).collect();
        let sizes: Vec<(String, i64, i64)> = transaction.fetch(sql!(SIZES).list(boards.keys().copied())).await?;
        for table in TABLES_BY_GAME {
            let delete = sql!("DELETE FROM").then(table).then("WHERE game_id IN").list(ids.iter().copied());
            transaction.execute(delete).await?;
        }
        let refunds =
            sizes.iter().filter_map(|(id, bytes, events)| Some(Charge::refund(boards.get(id)?, *bytes, *events)));
        if let Some(refunds) = Charge::store(&self.database, refunds) {
            transaction.execute(refunds).await?;
        }
        transaction.commit().await?;
        ids.iter().for_each(|id| self.log.forget_deleted(id));
        Ok(ids.len())
    }
}
