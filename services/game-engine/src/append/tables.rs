//! The statements of an append's transaction.

use std::collections::HashMap;

use turnhall_domain::game::{EventKind, Step};
use turnhall_domain::time::Moment;
use turnhall_store::{StoreError, Transaction, row, sql};

use super::{Append, Appender};
use crate::{REQUESTS, listing, results, sweep, tournaments};

impl Appender {
    pub async fn write_consequences(
        &self,
        transaction: &mut Transaction,
        winners: &[&Append],
    ) -> Result<(), StoreError> {
        if winners.is_empty() {
            return Ok(());
        }
        self.write_games(transaction, winners).await?;
        write_members(transaction, winners).await?;

        self.notices.put(transaction, winners.iter().flat_map(|append| append.notices.clone()).collect()).await?;
        let reports = winners.iter().filter_map(|append| tournaments::report(&append.live.id, &append.step));
        self.reports.put(transaction, reports.collect()).await?;
        let results = winners.iter().filter_map(|append| results::message(&append.live.id, &append.step));
        self.results.put(transaction, results.collect()).await
    }

    /// In two steps, since SQLite rewrites the index of every column that is set, and most moves change none of them.
    async fn write_games(&self, transaction: &mut Transaction, winners: &[&Append]) -> Result<(), StoreError> {
        let (mut games, mut changes) = (Vec::new(), Vec::new());
        for Append { live, step: Step { game, .. }, .. } in winners {
            let (setup, state, in_lobby) = (game.setup(), listing::state_name(game.phase()), game.is_in_lobby());
            let check_at = sweep::first_check(game, &self.bots);
            let end_time = game.ending().map_or(Moment::NEVER, |ending| ending.time);
            games.push(row![
                &live.id,
                &setup.game_type,
                setup.creator.as_deref().unwrap_or_default(),
                setup.rated,
                setup.invite_code.is_some(),
                state,
                in_lobby,
                game.sequence(),
                check_at,
                setup.tournament_id.as_deref().unwrap_or_default(),
                end_time,
                setup.imported.is_some(),
                setup.is_study()
            ]);
            if game.sequence() > 1 {
                changes.push(row![&live.id, state, in_lobby, check_at, end_time]);
            }
        }
        let insert = sql!(
            "INSERT INTO games (id, game_type, creator, rated, private, state, in_lobby, sequence, check_at, \
             tournament_id, end_time, imported, study)"
        );
        transaction
            .execute(insert.rows(games).then("ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence"))
            .await?;
        if changes.is_empty() {
            return Ok(());
        }
        // An append only brings `check_at` forward, except in a finished game, whose deadlines it knows exactly.
        let update = sql!(
            "UPDATE games SET state = column2, in_lobby = column3, end_time = column5, \
             check_at = CASE WHEN column4 < check_at OR column2 = 'finished' THEN column4 ELSE check_at END FROM ("
        );
        let differing = ") AS changed WHERE id = column1 \
                         AND (state <> column2 OR in_lobby <> column3 OR column4 < check_at OR column2 = 'finished')";
        transaction.execute(update.rows(changes).then(differing)).await.map(drop)
    }
}

async fn write_members(transaction: &mut Transaction, winners: &[&Append]) -> Result<(), StoreError> {
    let seating = winners
        .iter()
        .filter(|append| matches!(append.step.event.kind, EventKind::Created(_) | EventKind::Joined { .. }));
    let members: Vec<_> =
        seating.flat_map(|append| append.step.game.members().map(|member| row![member, &append.live.id])).collect();
    if !members.is_empty() {
        transaction
            .execute(sql!("INSERT INTO game_players (player_id, game_id)").rows(members).then("ON CONFLICT DO NOTHING"))
            .await?;
    }
    for append in winners {
        if let Some(leaver) = &append.leaver {
            transaction
                .execute(sql!(
                    "DELETE FROM game_players WHERE player_id = $1 AND game_id = $2",
                    leaver,
                    &append.live.id
                ))
                .await?;
        }
    }
    Ok(())
}

pub async fn earlier_game(transaction: &mut Transaction, append: &Append) -> Result<Option<String>, StoreError> {
    let Some((player_id, request_id)) = &append.creation_request else { return Ok(None) };
    let made = REQUESTS.claim(transaction, player_id, request_id, &append.live.id, append.step.event.time).await?;
    Ok(Some(made).filter(|made| *made != append.live.id))
}

/// When an event took its sequence.
#[derive(PartialEq)]
pub enum Stored {
    Now,
    /// In a commit whose outcome was unknown.
    Before,
}

/// Returns the games whose log has the event. A copy that is ahead of its log must not leave a gap in it.
pub async fn insert_events(
    transaction: &mut Transaction,
    appends: Vec<&Append>,
) -> Result<HashMap<String, Stored>, StoreError> {
    if appends.is_empty() {
        return Ok(HashMap::new());
    }
    let events = || appends.iter().map(|append| row![&append.live.id, append.step.game.sequence(), &append.stored]);
    let insert = sql!("INSERT INTO game_events (game_id, sequence, event) SELECT * FROM (").rows(events()).then(
        ") AS offered WHERE column2 = 1 OR (SELECT 1 FROM game_events WHERE game_id = column1 AND sequence = column2 - 1) = 1 \
         ON CONFLICT DO NOTHING",
    );
    if transaction.execute(insert).await? == appends.len() as u64 {
        return Ok(appends.iter().map(|append| (append.live.id.clone(), Stored::Now)).collect());
    }
    // A game's row follows its events, so it is behind only those of this transaction.
    let find = sql!("SELECT column1, column2 - COALESCE((SELECT sequence FROM games WHERE id = column1), 0) FROM (")
        .rows(events())
        .then(") AS offered WHERE column3 = (SELECT event FROM game_events WHERE game_id = column1 AND sequence = column2)");
    let found: Vec<(String, i64)> = transaction.fetch(find).await?;
    Ok(found.into_iter().map(|(id, lead)| (id, if lead > 0 { Stored::Now } else { Stored::Before })).collect())
}
