//! The one way in which a game changes: its next event, and what follows from it, in one transaction.

use std::collections::HashSet;
use std::sync::Arc;

use turnhall_domain::game::{EventKind, Step};
use turnhall_domain::time::Moment;
use turnhall_runtime::rpc::trace;
use turnhall_store::group_commit::BatchWriter;
use turnhall_store::live::Bus;
use turnhall_store::outbox::Outbox;
use turnhall_store::{StoreError, Transaction, row, sql};

use crate::bots::Bots;
use crate::live_game::LiveGame;
use crate::previews::Previews;
use crate::{REQUESTS, listing, results, watched};

/// A decided step on its way to the log.
pub struct Append {
    live: Arc<LiveGame>,
    step: Step,
    stored: String,
    /// The player and request id of a CreateGame. A later command's request is part of its event.
    creation_request: Option<(String, String)>,
    /// Only where a bot is to answer.
    traceparent: Option<String>,
}

impl Append {
    pub fn new(live: Arc<LiveGame>, step: Step, creation_request: Option<(String, String)>) -> Self {
        let traceparent = step.game.bot_to_move().and_then(|_| trace::current());
        Self { stored: step.event.encode(), live, step, creation_request, traceparent }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Won,
    /// Another event has this sequence.
    Lost,
    /// The request has made this other game already.
    MadeBefore(String),
}

pub struct Appender {
    pub bots: Bots,
    pub bus: Bus,
    pub previews: Arc<Previews>,
    pub results: Outbox,
}

impl BatchWriter for Appender {
    type Item = Append;
    type Verdict = Verdict;

    fn key(append: &Append) -> &str {
        &append.live.id
    }

    async fn write(&self, transaction: &mut Transaction, appends: &[Append]) -> Result<Vec<Verdict>, StoreError> {
        let mut earlier_games = Vec::new();
        for append in appends {
            earlier_games.push(earlier_game(transaction, append).await?);
        }
        let contenders = appends.iter().zip(&earlier_games).filter(|(_, earlier)| earlier.is_none());
        let inserted = insert_events(transaction, contenders.map(|(append, _)| append).collect()).await?;

        let winners: Vec<&Append> = appends.iter().filter(|append| inserted.contains(&append.live.id)).collect();
        self.write_consequences(transaction, &winners).await?;

        let mut verdicts = Vec::new();
        for (append, earlier) in appends.iter().zip(earlier_games) {
            verdicts.push(match earlier {
                Some(id) => Verdict::MadeBefore(id),
                None if inserted.contains(&append.live.id) || is_stored(transaction, append).await? => Verdict::Won,
                None => Verdict::Lost,
            });
        }
        Ok(verdicts)
    }

    fn committed(&self, append: Append, verdict: &Verdict) {
        if *verdict != Verdict::Won {
            return;
        }
        let Append { live, step, stored, traceparent, .. } = append;
        let sequence = step.game.sequence();
        if results::is_due(&step) {
            self.results.wake();
        }
        self.bots.ask(&live.id, &step.game, traceparent);
        live.advance(step);
        self.previews.put(&live.id, live.game());
        watched::announce(&self.bus, &live.id, sequence, &stored);
    }
}

impl Appender {
    async fn write_consequences(&self, transaction: &mut Transaction, winners: &[&Append]) -> Result<(), StoreError> {
        if winners.is_empty() {
            return Ok(());
        }
        let games = winners.iter().map(|Append { live, step: Step { game, .. }, .. }| {
            let check_at = self.bots.overdue_at(game).unwrap_or(Moment::NEVER);
            row![&live.id, game.game_type().name(), listing::state_name(game.phase()), game.sequence(), check_at]
        });
        // An append only brings `check_at` forward, unless nothing can be due any more.
        let upsert = sql!("INSERT INTO games (id, game_type, state, sequence, check_at)").rows(games).then(
            "ON CONFLICT (id) DO UPDATE SET state = excluded.state, sequence = excluded.sequence, check_at = CASE \
             WHEN excluded.check_at < games.check_at OR excluded.state = 'finished' THEN excluded.check_at \
             ELSE games.check_at END",
        );
        transaction.execute(upsert).await?;

        let seated: Vec<_> = winners
            .iter()
            .filter(|append| matches!(append.step.event.kind, EventKind::Created(_)))
            .flat_map(|append| {
                let players = append.step.game.seats().iter().filter_map(|seat| seat.occupant.player());
                players.map(|player| row![player, &append.live.id])
            })
            .collect();
        if !seated.is_empty() {
            transaction
                .execute(
                    sql!("INSERT INTO game_players (player_id, game_id)").rows(seated).then("ON CONFLICT DO NOTHING"),
                )
                .await?;
        }

        let results = winners.iter().filter_map(|append| results::message(&append.live.id, &append.step));
        self.results.put(transaction, results.collect()).await
    }
}

async fn earlier_game(transaction: &mut Transaction, append: &Append) -> Result<Option<String>, StoreError> {
    let Some((player_id, request_id)) = &append.creation_request else { return Ok(None) };
    let made = REQUESTS.claim(transaction, player_id, request_id, &append.live.id, append.step.event.time).await?;
    Ok(Some(made).filter(|made| *made != append.live.id))
}

/// Returns the games whose sequence was free.
async fn insert_events(transaction: &mut Transaction, appends: Vec<&Append>) -> Result<HashSet<String>, StoreError> {
    if appends.is_empty() {
        return Ok(HashSet::new());
    }
    let events = appends.iter().map(|append| row![&append.live.id, append.step.game.sequence(), &append.stored]);
    let insert = sql!("INSERT INTO game_events (game_id, sequence, event)")
        .rows(events)
        .then("ON CONFLICT DO NOTHING RETURNING game_id");
    Ok(transaction.fetch(insert).await?.into_iter().map(|(id,)| id).collect())
}

/// Whether the event that took the sequence is this very one, from a commit whose outcome was unknown.
async fn is_stored(transaction: &mut Transaction, append: &Append) -> Result<bool, StoreError> {
    let read = sql!(
        "SELECT event FROM game_events WHERE game_id = $1 AND sequence = $2",
        &append.live.id,
        append.step.game.sequence()
    );
    Ok(transaction.fetch_optional(read).await?.is_some_and(|(stored,): (String,)| stored == append.stored))
}
