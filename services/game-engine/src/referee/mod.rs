//! The referee applies any deadline that is due, decides a command, and appends its event. If another writer got there
//! first, it reads the log and decides again.

mod bot_games;
mod bots;
mod publisher;
mod sweep;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use bot_games::BotGames;
pub use bots::Bots;
pub use publisher::Publisher;
pub use sweep::Sweep;
use tokio::sync::OwnedMutexGuard;
use turnhall_domain::decide::{Action, BotAction, Command};
use turnhall_domain::game::{Effect, Game, Phase, Refusal, Step, access};
use turnhall_domain::time::Moment;
use turnhall_domain::{clocks, decide};
use turnhall_runtime::Clock;

use crate::error::Error;
use crate::log::{CachedGame, Log, Verdict};
use crate::metrics::Metrics;
use crate::presence::Presence;
use crate::pulse::Pulse;

const MOST_ATTEMPTS: usize = 16;
/// No call lasts this long, so an older arrival stamp is from a gateway whose clock is not yet synchronised.
const OLDEST_STAMP: Duration = Duration::from_secs(30);
/// A friend who joins a room waits no longer than this to learn whether its host is there.
const PRESENCE_TIMEOUT: Duration = Duration::from_secs(1);

/// A game after a command.
pub struct Ruling {
    pub game: Arc<Game>,
    /// The sequence of the event that the command made, if it made one. The game may have gone further.
    pub event: Option<u32>,
}

/// Returns a game's next step, if any. It may be called more than once, and on a script's thread.
pub trait Decide: Fn(&Game, Moment) -> Result<Option<Step>, Refusal> + Clone + Send + Sync + 'static {}

impl<F: Fn(&Game, Moment) -> Result<Option<Step>, Refusal> + Clone + Send + Sync + 'static> Decide for F {}

pub struct Referee {
    log: Arc<Log>,
    publisher: Arc<Publisher>,
    bot_games: Arc<BotGames>,
    presence: Arc<Presence>,
    pulse: Arc<Pulse>,
    clock: Clock,
    metrics: Arc<Metrics>,
}

impl Referee {
    pub fn new(
        log: Arc<Log>,
        publisher: Arc<Publisher>,
        bot_games: Arc<BotGames>,
        presence: Arc<Presence>,
        pulse: Arc<Pulse>,
        clock: Clock,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        Arc::new(Self { log, publisher, bot_games, presence, pulse, clock, metrics })
    }

    /// Referees a player's command. The clock stops at the gateway's arrival `stamp`, if there is one, however long the
    /// command then waits.
    pub async fn command(&self, game_id: &str, command: Command, stamp: Option<Moment>) -> Result<Ruling, Error> {
        let now = self.clock.now();
        let time = stamp.filter(|stamp| (now - OLDEST_STAMP..now).contains(stamp)).unwrap_or(now);
        let cached = self.log.cached(game_id).await?;
        let command = Arc::new(command);
        let text = if let Action::Move { text, .. } = &command.action { text } else { "" };
        let rule = || {
            let command = command.clone();
            self.rule_on(&cached, Some(time), text, move |game, now| decide::command(game, &command, now))
        };
        let mut ruling = rule().await;
        // The command arrived after a deadline. The next pulse shows whether an outage excuses that.
        if matches!(ruling, Err(Error::Refused(Refusal::Overdue))) {
            self.pulse.wait_until(|account| account.uptime.known_until >= time).await;
            ruling = Box::pin(rule()).await;
        }
        // Even a refused command shows that its player is there.
        self.presence.note_call(&cached, Some(&command.player));
        ruling
    }

    /// Referees a bot's answer to the game as it was at `sequence`. Returns whether it was played.
    pub async fn bot_action(
        &self,
        game_id: &str,
        sequence: u32,
        action: BotAction,
        search_time: Duration,
    ) -> Result<bool, Error> {
        let asked = Arc::new(OnceLock::new());
        let (noted, action) = (asked.clone(), Arc::new(action));
        let subject = action.clone();
        let decide = move |game: &Game, now| {
            // Nobody waits for a bot-only game, so its turns are never late.
            if game.bot_duty().is_some_and(|duty| duty.sequence == sequence) && !game.seats().is_bot_only() {
                noted.get_or_init(|| game.last_event_time());
            }
            let charged = clocks::as_of_search(game, search_time, now);
            decide::bot_action(charged.as_ref().unwrap_or(game), sequence, &action, now)
        };
        let text = if let BotAction::Move(text) = &*subject { text } else { "" };
        let played = self.rule_on(&self.log.cached(game_id).await?, None, text, decide).await?.event.is_some();
        if let Some(&asked) = asked.get().filter(|_| played) {
            self.metrics.count_bot_turn(self.clock.now().since(asked));
        }
        Ok(played)
    }

    /// Appends the step that `decide` gives, if it gives one.
    pub async fn rule(&self, game_id: &str, decide: impl Decide) -> Result<Ruling, Error> {
        self.rule_on(&self.log.cached(game_id).await?, None, "", decide).await
    }

    /// The game as it is now, if the player may see it.
    pub async fn admit(
        &self,
        cached: &Arc<CachedGame>,
        player_id: Option<&str>,
        invite_code: &str,
    ) -> Result<Arc<Game>, Error> {
        let game = self.current(cached).await?;
        access::admit(&game, player_id, invite_code)?;
        Ok(game)
    }

    /// The game as it is now, with any deadline that has passed applied.
    pub async fn current(&self, cached: &Arc<CachedGame>) -> Result<Arc<Game>, Error> {
        let mut game = self.settled(cached).await?;
        // The deadline has passed, so wait for the pulse that lets the referee apply it.
        if let Some(deadline) = clocks::phase_deadline(&game).filter(|&deadline| deadline <= self.clock.now()) {
            self.pulse.wait_until(|account| account.uptime.known_until >= deadline).await;
            game = self.settled(cached).await?;
        }
        Ok(game)
    }

    /// The players who are away from a room that `joiner` would join as a friend. If presence is unknown, all of them.
    pub async fn hosts_away(&self, game_id: &str, joiner: &str) -> Result<Vec<String>, Error> {
        let cached = self.log.cached(game_id).await?;
        if !access::awaits_as_friend(&cached.game(), joiner) {
            return Ok(Vec::new());
        }
        self.log.refresh(&cached).await?;
        let (attendance, now) = (self.presence.attendance_within(&cached, PRESENCE_TIMEOUT).await, self.clock.now());
        let is_away = |player: &&str| attendance.as_ref().is_none_or(|attendance| !attendance.is_present(player, now));
        let game = cached.game();
        Ok(game.seats().iter().filter_map(|seat| seat.occupant.player()).filter(is_away).map(str::to_owned).collect())
    }

    /// `text` is the move, if there is one. If a move hangs a script, it lets the runner refuse only that move again.
    async fn rule_on(
        &self,
        cached: &Arc<CachedGame>,
        arrival: Option<Moment>,
        text: &str,
        decide: impl Decide,
    ) -> Result<Ruling, Error> {
        let lock = Arc::new(cached.command_lock.clone().lock_owned().await);
        // Each mover may need two more appends: a credit for an outage, and then a timeout.
        for _ in 0..MOST_ATTEMPTS + 2 * cached.game().seats().len() {
            // The next turn begins now, and not when this command arrived.
            let (game, now) = (cached.game(), self.clock.now());
            if let Some(step) = self.due(cached, &game, arrival, now).await? {
                let step = Box::pin(self.heed_attendance(cached, &game, step)).await?;
                self.append(cached, &lock, &game, step).await?;
                continue;
            }
            let (found, decide) =
                (self.as_of(&game, arrival, now).map_or_else(|| game.clone(), Arc::new), decide.clone());
            let subject = || format!("{} {text}", cached.id);
            let decided = self.log.runner.run(game.game_type(), subject, move || decide(&found, now)).await?;
            // Credit any outages before a pause, which would otherwise charge them to the mover's clock.
            if matches!(&decided, Ok(Some(step)) if step.game.phase() == Phase::Paused)
                && let Some(credit) = decide::credit(&game, &self.pulse.uptime(), now)?
            {
                self.append(cached, &lock, &game, credit).await?;
                continue;
            }
            let refusal = match decided {
                Ok(Some(step)) => match self.append(cached, &lock, &game, step).await? {
                    true => return Ok(Ruling { game: cached.game(), event: Some(game.sequence() + 1) }),
                    false => continue,
                },
                Ok(None) => None,
                Err(refusal) => Some(refusal),
            };
            // Nothing was appended, so the cached game that gave this answer may be stale. Check it against the log.
            self.log.refresh(cached).await?;
            if cached.game().sequence() == game.sequence() {
                return refusal.map_or(Ok(Ruling { game, event: None }), |refusal| Err(refusal.into()));
            }
        }
        Err(Error::Contended)
    }

    /// A game as its log has it now, with whatever was due applied.
    async fn settled(&self, cached: &Arc<CachedGame>) -> Result<Arc<Game>, Error> {
        self.log.refresh(cached).await?;
        let (game, now) = (cached.game(), self.clock.now());
        // Readers are many, so they take the game's lock only when there is something to append.
        let is_overdue = self.pulse.account(now).is_some_and(|account| clocks::is_overdue(&game, &account.uptime, now));
        if !is_overdue && self.due(cached, &game, None, now).await?.is_none() {
            return Ok(game);
        }
        Ok(Box::pin(self.rule_on(cached, None, "", |_, _| Ok(None))).await?.game)
    }

    async fn due(
        &self,
        cached: &CachedGame,
        game: &Arc<Game>,
        arrival: Option<Moment>,
        now: Moment,
    ) -> Result<Option<Step>, Error> {
        // If the pulse is in the future, it may be this replica's clock that is wrong.
        let Some(mut account) = self.pulse.account(now) else { return Ok(None) };
        if let Some(rewind) = decide::rewind(game, now)? {
            return Ok(Some(rewind));
        }
        if let Some(arrival) = arrival {
            account.uptime.known_until = account.uptime.known_until.min(arrival);
        }
        if !clocks::is_overdue(game, &account.uptime, now) {
            return Ok(decide::due(game, &account.uptime, now)?);
        }
        let (late, subject) = (game.clone(), || format!("{} late", cached.id));
        let due = move || decide::due(&late, &account.uptime, now);
        match Box::pin(self.log.runner.run(game.game_type(), subject, due)).await {
            Err(Error::RulesAbandoned(_)) => Ok(decide::forfeit_on_time(game, now)?),
            due => Ok(due??),
        }
    }

    /// The game with its clocks as they stood when the command arrived, if that differs from `game`.
    fn as_of(&self, game: &Game, arrival: Option<Moment>, now: Moment) -> Option<Game> {
        let arrival = arrival?;
        let account = self.pulse.account(now).unwrap_or_default();
        clocks::as_of_arrival(game, self.pulse.counts_from(arrival, &account), &account.uptime, now)
    }

    /// Turns a walkover into a double forfeit if its winner is known never to have connected either. Only in a game
    /// with an away timeout: in others, players need not be there before their turn.
    async fn heed_attendance(&self, cached: &Arc<CachedGame>, game: &Game, step: Step) -> Result<Step, Refusal> {
        let now = step.event.time;
        if let Some(winner) = decide::unproven_winner(game, &step).filter(|_| game.setup().timing.away.is_some())
            && self.presence.attendance(cached).await.is_ok_and(|attendance| attendance.never_came(winner, now))
        {
            return decide::double_forfeit(game, now);
        }
        Ok(step)
    }

    /// Returns whether the step was appended, or lost to another writer. Either way the cached game is then up to date.
    fn append(
        &self,
        cached: &Arc<CachedGame>,
        lock: &Arc<OwnedMutexGuard<()>>,
        before: &Game,
        step: Step,
    ) -> impl Future<Output = Result<bool, Error>> {
        let mut append = Box::new(self.publisher.next(cached.clone(), before, step));
        async move {
            if let Some(Effect::Rematch { game_id }) = append.step.event.effect() {
                append.rematch = Some(Box::pin(self.publisher.rematch(game_id.clone(), &append)).await?);
            }
            if BotGames::is_one_more(before, &append) {
                append = Box::pin(self.bot_games.admit_append(&self.publisher, before, append)).await?;
            }
            append.locks.push(lock.clone());
            let won = self.publisher.commit(append).await? == Verdict::Won;
            if !won {
                self.log.refresh(cached).await?;
            }
            Ok(won)
        }
    }
}
