//! The one way in which a game changes: its next event, and what follows from it, in one transaction.

mod tables;

use std::sync::Arc;
use std::time::Instant;

use turnhall_domain::game::{Effect, EventKind, Game, Refusal, Step};
use turnhall_domain::rules::Registry;
use turnhall_runtime::telemetry::{Span, TraceContext};
use turnhall_store::group_commit::BatchWriter;
use turnhall_store::live::Bus;
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{StoreError, Transaction};

use self::tables::{Stored, earlier_game, insert_events};
use crate::bots::Bots;
use crate::live_game::LiveGame;
use crate::metrics::Metrics;
use crate::previews::Previews;
use crate::{Engine, lobby, notices, results, tournaments, watched};

/// A decided step on its way to the log.
pub struct Append {
    live: Arc<LiveGame>,
    step: Step,
    stored: String,
    /// The player and request id that create the game. A later command's request is part of its event.
    creation_request: Option<(String, String)>,
    /// The player whom this step leaves without a seat.
    leaver: Option<String>,
    changes_lobby: bool,
    notices: Vec<Message>,
    /// Created in the same transaction, so that whoever learns its id can read it.
    rematch: Option<Box<Append>>,
    /// Only where a bot is to answer.
    traceparent: Option<String>,
    /// Whether a bot may be searching the game as it was before this step.
    interrupts_bot: bool,
}

impl Append {
    pub fn first(id: String, step: Step, creation_request: Option<(String, String)>) -> Self {
        Self { creation_request, ..Self::new(LiveGame::new(id, step.game.clone()), None, step) }
    }

    pub fn next(live: Arc<LiveGame>, before: &Game, step: Step, registry: &Registry) -> Result<Self, Refusal> {
        let rematch = match step.event.effect() {
            Some(Effect::Rematch { game_id }) => {
                let newest = registry.resolve(before.game_type().name()).unwrap_or_else(|_| before.game_type().clone());
                let first = step.game.rematch(&live.id, &newest, step.event.time)?;
                Some(Box::new(Self::first(game_id.clone(), first, None)))
            }
            _ => None,
        };
        Ok(Self { rematch, ..Self::new(live, Some(before), step) })
    }

    fn new(live: Arc<LiveGame>, before: Option<&Game>, step: Step) -> Self {
        let leaver =
            before.and_then(|before| before.members().find(|&member| step.game.members().all(|other| other != member)));
        Self {
            stored: step.event.encode(),
            creation_request: None,
            leaver: leaver.map(str::to_owned),
            changes_lobby: step.game.is_in_lobby() || before.is_some_and(Game::is_in_lobby),
            notices: notices::of_step(&live.id, before, &step),
            rematch: None,
            traceparent: step.game.bot_duty().and_then(|_| TraceContext::current()).map(|context| context.to_string()),
            // While a bot is to move, only that bot can have moved.
            interrupts_bot: before
                .and_then(Game::bot_duty)
                .is_some_and(|duty| duty.draw_offer.is_some() || !matches!(step.event.kind, EventKind::Moved { .. })),
            live,
            step,
        }
    }

    pub fn live(&self) -> Arc<LiveGame> {
        self.live.clone()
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

impl Engine {
    /// Returns once the append is on disk, or has lost.
    pub async fn commit(&self, append: Append) -> Result<Verdict, StoreError> {
        let (mut span, start) = (Span::step("commit"), Instant::now());
        if let Some(span) = &mut span {
            span.set("turnhall.game_id", || append.live.id.clone());
            span.set("turnhall.sequence", || i64::from(append.step.game.sequence()));
        }
        let verdict = self.appends.submit(append).await;
        self.metrics.commit.record(start.elapsed());
        if let (Some(span), Err(_)) = (&mut span, &verdict) {
            span.fail("the commit failed");
        }
        verdict
    }
}

pub struct Appender {
    pub metrics: Arc<Metrics>,
    pub bots: Bots,
    pub bus: Bus,
    pub previews: Arc<Previews>,
    pub results: Outbox,
    pub notices: Outbox,
    pub reports: Outbox,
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
        let stored = insert_events(transaction, contenders.map(|(append, _)| append).collect()).await?;

        let is_new = |append: &&Append| stored.get(&append.live.id) == Some(&Stored::Now);
        let mut winners: Vec<&Append> = appends.iter().filter(is_new).collect();
        let rematches: Vec<&Append> = winners.iter().filter_map(|append| append.rematch.as_deref()).collect();
        insert_events(transaction, rematches.clone()).await?;
        winners.extend(rematches);
        self.write_consequences(transaction, &winners).await?;

        let verdict = |(append, earlier): (&Append, Option<String>)| match earlier {
            Some(id) => Verdict::MadeBefore(id),
            None if stored.contains_key(&append.live.id) => Verdict::Won,
            None => Verdict::Lost,
        };
        Ok(appends.iter().zip(earlier_games).map(verdict).collect())
    }

    fn committed(&self, append: Append, verdict: &Verdict) {
        if *verdict != Verdict::Won {
            return;
        }
        let Append { live, step, stored, traceparent, interrupts_bot, changes_lobby, notices, rematch, .. } = append;
        let sequence = step.game.sequence();
        self.metrics.count(&step);
        if results::is_due(&step) {
            self.results.wake();
        }
        if tournaments::report(&live.id, &step).is_some() {
            self.reports.wake();
        }
        if !notices.is_empty() {
            self.notices.wake();
        }
        if interrupts_bot {
            self.bots.call_off(&live.id, sequence - 1);
        }
        self.bots.ask(&live.id, &step.game, step.event.time, traceparent);
        live.advance(step);
        self.previews.put(&live.id, live.game());
        // Nobody can be watching a game that did not exist.
        if sequence > 1 {
            watched::announce(&self.bus, &live.id, sequence, &stored);
        }
        if changes_lobby {
            lobby::announce(&self.bus);
        }
        if let Some(rematch) = rematch {
            self.committed(*rematch, verdict);
        }
    }
}
