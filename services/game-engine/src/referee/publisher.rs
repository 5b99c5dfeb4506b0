//! Commits a decided step to the log, and then tells watchers, other replicas, bots and outboxes.

use std::sync::Arc;
use std::time::Instant;

use turnhall_domain::decide;
use turnhall_domain::game::{Game, Refusal, Step};
use turnhall_domain::game_type::GameType;
use turnhall_runtime::options;
use turnhall_runtime::telemetry::{Span, TraceContext};
use turnhall_store::live::Bus;

use super::Bots;
use crate::effects::{GameRow, effects};
use crate::error::Error;
use crate::log::{Append, CachedGame, Followed, Log, Outboxes, Previews, Verdict};
use crate::metrics::Metrics;
use crate::pulse::Pulse;
use crate::queues::Queues;
use crate::quota::{self, Quota};

pub struct Publisher {
    pub log: Arc<Log>,
    pub pulse: Arc<Pulse>,
    pub followed: Arc<Followed>,
    pub previews: Arc<Previews>,
    pub outboxes: Outboxes,
    pub quota: Arc<Quota>,
    pub bots: Arc<Bots>,
    pub queues: Arc<Queues>,
    pub has_feed: bool,
    pub bus: Bus,
    pub metrics: Arc<Metrics>,
}

impl Publisher {
    /// Where a change to the lobby is announced.
    pub const LOBBY_TOPIC: &str = "lobby";

    /// The append that creates a game.
    pub fn first(&self, id: String, step: Step) -> Append {
        self.append(CachedGame::new(id, step.game.clone()), None, step)
    }

    pub fn next(&self, cached: Arc<CachedGame>, before: &Game, step: Step) -> Append {
        self.append(cached, Some(before), step)
    }

    /// The append that creates the game `id`, which is the rematch that `agreed` agrees to.
    pub async fn rematch(&self, id: String, agreed: &Append) -> Result<Box<Append>, Error> {
        let (runner, mut played) = (&self.log.runner, agreed.step.game.clone());
        if let Some(pool) = &played.setup().rating_pool
            && self.queues.game_type_of_open_pool(pool).await?.is_none()
        {
            played = played.out_of_season();
        }
        let registry = &runner.catalog.registry;
        if registry.is_retired(played.game_type()) {
            return Err(Refusal::CannotOffer("the game type is retired").into());
        }
        let newest = registry.resolve(played.game_type().name()).ok().filter(|newest| can_repeat(newest, &played));
        let game_type = newest.unwrap_or_else(|| played.game_type().clone());
        let (rules, played_id, now) = (game_type.clone(), agreed.cached.id.clone(), agreed.step.event.time);
        let rematch = move || decide::rematch(&played, &played_id, &rules, now);
        let first = runner.run(&game_type, || agreed.cached.id.clone(), rematch);
        Ok(Box::new(self.first(id, first.await??)))
    }

    /// Returns once the append is on disk and published, or has lost.
    pub async fn commit(self: &Arc<Self>, append: Box<Append>) -> Result<Verdict, Error> {
        if let Some(player_id) = quota::payer_to_check(&append.step) {
            Box::pin(self.quota.check(player_id)).await?;
        }
        let (mut span, start) = (Span::step("commit"), Instant::now());
        if let Some(span) = &mut span {
            span.set("turnhall.game_id", || append.cached.id.clone());
            span.set("turnhall.sequence", || i64::from(append.step.game.sequence()));
        }
        let publisher = self.clone();
        // A slow creation is no outage: it may be queued behind its caller's other creations, as in an import.
        let timed = (append.step.game.sequence() > 1).then(|| self.pulse.begin_commit());
        let publish = move |append, verdict: &Verdict| {
            if let Some(timed) = timed {
                publisher.pulse.note_commit(timed.began);
            }
            if *verdict == Verdict::Won {
                publisher.publish(append);
            }
        };
        let verdict = self.log.append(append, publish).await;
        self.metrics.commit.record(start.elapsed());
        if let (Some(span), Err(_)) = (&mut span, &verdict) {
            span.fail("the commit failed");
        }
        Ok(verdict?)
    }

    fn append(&self, cached: Arc<CachedGame>, before: Option<&Game>, step: Step) -> Append {
        let mut effects = effects(&cached.id, before, &step, &self.bots.terms, self.has_feed);
        if effects.row.is_none() && self.pulse.has_old_gateways() {
            effects.row = Some(GameRow::after(&step, &self.bots.terms));
        }
        if let Some(job) = &mut effects.bot_job {
            job.traceparent = TraceContext::current().map(|context| context.to_string()).unwrap_or_default();
        }
        Append::new(cached, step, effects)
    }

    fn publish(&self, append: Box<Append>) {
        let Append { cached, step, effects, rematch, .. } = *append;
        let (id, sequence) = (&cached.id, step.game.sequence());
        let is_import = sequence == 1 && step.game.setup().imported.is_some();
        self.metrics.count(&step);
        cached.advance(step);
        // Nobody can be following a game that did not exist.
        if sequence > 1 {
            self.followed.announce(id, sequence);
        }
        if let Some(asked) = effects.outdated_job {
            self.bots.call_off(id, asked);
        }
        if let Some(job) = &effects.bot_job {
            self.bots.ask(job);
        }
        let Outboxes { results, notices, reports, events, dodges } = &self.outboxes;
        let written = [
            (results, effects.result.is_some()),
            (notices, !effects.notices.is_empty()),
            (events, !effects.events.is_empty()),
            (reports, effects.report.is_some()),
            (dodges, effects.dodge.is_some()),
        ];
        written.into_iter().filter(|(_, has_news)| *has_news).for_each(|(outbox, _)| outbox.wake());
        // Imports get no previews, since the unwritten ones would hold a whole file's games in memory.
        if !is_import {
            self.previews.put(id, cached.game());
        }
        if effects.changes_lobby {
            self.bus.publish(Self::LOBBY_TOPIC, &[]);
        }
        if let Some(rematch) = rematch {
            self.publish(rematch);
        }
    }
}

/// Whether newer rules still allow a game's seats and options.
fn can_repeat(rules: &GameType, game: &Game) -> bool {
    let fit = |asked: &_| options::check(rules, &rules.with_default_options(Clone::clone(asked))).is_ok();
    rules.is_general() == game.game_type().is_general()
        && rules.sides().len() == game.seats().len()
        && game.setup().options.as_deref().is_none_or(fit)
}
