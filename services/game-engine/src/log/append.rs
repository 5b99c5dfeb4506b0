//! The one way in which a game changes: its next event, and the rows that follow from it, in one transaction.
//!
//! A batch is written on the assumption that all its appends win. If the database refuses it, one read finds those
//! that cannot, and the rest are written again.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::OwnedMutexGuard;
use turnhall_domain::game::{Step, access};
use turnhall_store::group_commit::BatchWriter;
use turnhall_store::{BatchConnection, Database, Sql, StoreError, row, sql};

use super::{CachedGame, Outboxes};
use crate::effects::{Effects, Member};
use crate::quota::Charge;

/// The condition that the previous event is stored, so that a cached game that is ahead of its log leaves no gap. Here
/// `column1` is a game and `column2` a sequence.
const FOLLOWS_ON: &str =
    "(column2 = 1 OR (SELECT 1 FROM game_events WHERE game_id = column1 AND sequence = column2 - 1) = 1)";

/// A decided step on its way to the log.
pub struct Append {
    pub cached: Arc<CachedGame>,
    pub step: Step,
    /// The event as it is stored.
    pub text: String,
    pub effects: Effects,
    /// The player and request id that create the game. A later command's request is part of its event.
    pub creation_request: Option<(String, String)>,
    /// For a new room, how many its creator has waiting already.
    pub earlier_rooms: i64,
    /// Created in the same transaction, so that whoever learns its id can read it.
    pub rematch: Option<Box<Append>>,
    /// The locks that the step was decided under. They are held until the append wins or loses. Otherwise a caller who
    /// kept cancelling could queue any number of appends that must lose.
    pub locks: Vec<Arc<OwnedMutexGuard<()>>>,
}

impl Append {
    pub fn new(cached: Arc<CachedGame>, step: Step, effects: Effects) -> Self {
        Self {
            cached,
            text: step.event.encode(),
            step,
            effects,
            creation_request: None,
            earlier_rooms: 0,
            rematch: None,
            locks: Vec::new(),
        }
    }

    fn charges(&self) -> impl Iterator<Item = Charge<'_>> {
        Charge::of_step(&self.step, &self.text).into_iter().chain(Charge::of_large_event(&self.step, &self.text))
    }

    fn id(&self) -> &str {
        &self.cached.id
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Won,
    /// Another event has this sequence, or none has the one before.
    Lost,
    /// The request has made this other game already.
    MadeBefore(String),
}

pub struct Appender {
    pub outboxes: Outboxes,
}

impl BatchWriter for Appender {
    type Item = Box<Append>;
    type Verdict = Verdict;

    /// Two tries of one creation have different game ids, but the same key in `game_requests`.
    fn key(append: &Self::Item) -> Cow<'_, str> {
        match &append.creation_request {
            Some((player_id, request_id)) => format!("{player_id} {request_id}").into(),
            None => append.id().into(),
        }
    }

    async fn write(
        &self,
        connection: &mut BatchConnection,
        appends: &[Self::Item],
    ) -> Result<Vec<Verdict>, StoreError> {
        let mut settled = HashMap::new();
        loop {
            let open: Vec<_> =
                appends.iter().map(Box::as_ref).filter(|append| !settled.contains_key(append.id())).collect();
            match self.commit(connection, &open).await {
                Ok(()) => {
                    return Ok(appends.iter().map(|it| settled.remove(it.id()).unwrap_or(Verdict::Won)).collect());
                }
                Err(refusal @ StoreError::Refused(_)) => match find_settled(connection.database(), &open).await? {
                    found if found.is_empty() => return Err(refusal),
                    found => settled.extend(found),
                },
                Err(error) => return Err(error),
            }
        }
    }
}

impl Appender {
    async fn commit(&self, connection: &mut BatchConnection, appends: &[&Append]) -> Result<(), StoreError> {
        let rematches = appends.iter().filter_map(|append| append.rematch.as_deref());
        let all: Vec<&Append> = appends.iter().copied().chain(rematches).collect();
        let (database, effects) = (connection.database(), || all.iter().map(|append| &append.effects));
        let Some(events) = insert_events(database, &all) else { return Ok(()) };
        let Outboxes { results, notices, reports, events: feed, dodges } = &self.outboxes;
        let others = [
            // PostgreSQL runs these from the last to the first.
            Charge::store(database, all.iter().flat_map(|it| it.charges())),
            insert_requests(database, &all),
            write_games(database, &all),
            insert_members(database, &all),
            delete_leavers(database, &all),
            notices.insert(effects().flat_map(|it| &it.notices), Duration::ZERO),
            feed.insert(effects().flat_map(|it| &it.events), Duration::ZERO),
            reports.insert(effects().flat_map(|it| &it.report), Duration::ZERO),
            dodges.insert(effects().flat_map(|it| &it.dodge), Duration::ZERO),
            results.insert(effects().flat_map(|it| &it.result), Duration::ZERO),
        ];
        connection.commit(events, others.into_iter().flatten()).await
    }
}

/// The primary key refuses an event whose sequence is taken. One that would leave a gap becomes NULL, and is refused
/// too.
fn insert_events(database: &Database, appends: &[&Append]) -> Option<Sql> {
    let events = database.rows(appends.iter().map(|it| row![it.id(), it.step.game.sequence(), &it.text]))?;
    let insert = sql!("INSERT INTO game_events (game_id, sequence, event) SELECT column1, column2, CASE WHEN");
    Some(insert.then(FOLLOWS_ON).then("THEN column3 END FROM").and(events))
}

fn insert_requests(database: &Database, appends: &[&Append]) -> Option<Sql> {
    let requests = database.rows(appends.iter().filter_map(|append| {
        let (player_id, request_id) = append.creation_request.as_ref()?;
        Some(row![player_id, request_id, append.id(), append.step.event.time])
    }))?;
    Some(sql!("INSERT INTO game_requests (player_id, request_id, made_id, create_time) SELECT * FROM").and(requests))
}

fn write_games(database: &Database, appends: &[&Append]) -> Option<Sql> {
    let games = database.rows(appends.iter().filter_map(|append| {
        let (changed, setup) = (append.effects.row.as_ref()?, append.step.game.setup());
        Some(row![
            append.id(),
            &setup.game_type,
            setup.creator.as_deref().unwrap_or_default(),
            setup.rated,
            setup.invite_code.is_some(),
            setup.tournament_id.as_deref().unwrap_or_default(),
            setup.imported.is_some(),
            setup.is_study(),
            append.step.game.sequence(),
            changed.state,
            changed.in_lobby,
            changed.check_at,
            changed.end_time,
            append.earlier_rooms,
            access::bot_only_owner(&append.step.game).unwrap_or_default()
        ])
    }))?;
    let insert = "INSERT INTO games (id, game_type, creator, rated, private, tournament_id, imported, study, sequence, \
                  state, in_lobby, check_at, end_time, earlier_rooms, bot_owner) SELECT * FROM";
    // An append only brings `check_at` forward, except in a finished game, whose deadlines it knows exactly.
    let update = "WHERE TRUE ON CONFLICT (id) DO UPDATE SET sequence = excluded.sequence, state = excluded.state, \
                  imported = excluded.imported, study = excluded.study, bot_owner = excluded.bot_owner, \
                  in_lobby = excluded.in_lobby, end_time = excluded.end_time, check_at = CASE \
                  WHEN excluded.check_at < games.check_at OR excluded.state = 'finished' THEN excluded.check_at \
                  ELSE games.check_at END";
    Some(sql!(insert).and(games).then(update))
}

fn insert_members(database: &Database, appends: &[&Append]) -> Option<Sql> {
    let members = database.rows(appends.iter().flat_map(|it| {
        it.effects.members.iter().map(|Member { id, category, opponent_id }| row![id, it.id(), *category, opponent_id])
    }))?;
    let insert = sql!("INSERT INTO game_players (player_id, game_id, category, opponent_id) SELECT * FROM");
    let update = "WHERE TRUE ON CONFLICT (player_id, game_id) DO UPDATE SET category = excluded.category, \
                  opponent_id = excluded.opponent_id WHERE game_players.category <> excluded.category";
    Some(insert.and(members).then(update))
}

fn delete_leavers(database: &Database, appends: &[&Append]) -> Option<Sql> {
    let leavers = appends.iter().flat_map(|it| it.effects.leavers.iter().map(|leaver| row![leaver, it.id()]));
    let leavers = database.rows(leavers)?;
    Some(sql!("DELETE FROM game_players WHERE (player_id, game_id) IN (SELECT * FROM").and(leavers).then(")"))
}

/// Finds the appends that have already won or lost, with their verdicts by game id.
async fn find_settled(database: &Database, appends: &[&Append]) -> Result<Vec<(String, Verdict)>, StoreError> {
    let asked = database.rows(appends.iter().map(|append| {
        let (player_id, request_id) = append.creation_request.clone().unwrap_or_default();
        row![append.id(), append.step.game.sequence(), &append.text, player_id, request_id]
    }));
    let Some(asked) = asked else { return Ok(Vec::new()) };
    // An append finds its own event if a commit's outcome was unknown.
    let read = sql!(
        "SELECT column1, \
         COALESCE((SELECT made_id FROM game_requests WHERE player_id = column4 AND request_id = column5), column1), \
         COALESCE((SELECT CASE WHEN event = column3 THEN 'own' ELSE 'other' END FROM game_events \
         WHERE game_id = column1 AND sequence = column2), CASE WHEN"
    );
    let read = read.then(FOLLOWS_ON).then("THEN 'free' ELSE 'gap' END) FROM").and(asked);
    let verdict = |(id, made_id, place): (String, String, String)| match place.as_str() {
        _ if made_id != id => Some((id, Verdict::MadeBefore(made_id))),
        "own" => Some((id, Verdict::Won)),
        "free" => None,
        _ => Some((id, Verdict::Lost)),
    };
    Ok(database.fetch(read).await?.into_iter().filter_map(verdict).collect())
}
