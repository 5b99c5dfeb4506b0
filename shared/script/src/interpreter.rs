//! Runs a published script on instances that each thread keeps, since loading one costs far more than a move.
//!
//! A module's own variables could then carry one game into another. So some calls are *audited*: made on a fresh instance
//! too. A script whose results differ gets a fresh instance for every call from then on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use serde_json::Value;
use turnhall_domain::rules::script::{Evaluation, Interpreter, Manifest, Played, Turn};
use turnhall_domain::rules::{GameType, MoveError, Random, RulesFailure};
use turnhall_domain::sampling::InformationSet;

use crate::{Instance, Script, sampling};

/// The log's target for scripts' console output, which has the level `debug`.
pub const CONSOLE_TARGET: &str = "console";
const MOST_KEPT_BY_A_THREAD: usize = 32;
/// An instance's calls are all audited until that has taken this long. Then audits get a share of its time.
const FIRST_AUDITS: Duration = Duration::from_millis(50);
const SHARE_OF_AUDITS: f64 = 0.02;

thread_local! {
    /// The one that was used last comes last.
    static KEPT: RefCell<Vec<(Weak<Version>, Rc<Kept>)>> = const { RefCell::new(Vec::new()) };
}

pub fn game_type(script: Script, manifest: Manifest, version: u32) -> GameType {
    let shared =
        Version { script, name: manifest.name.clone(), number: version, has_outside_state: AtomicBool::new(false) };
    GameType::script(manifest, version, Arc::new(Runner(Arc::new(shared))))
}

/// Tells the operator, since a player is not told the cause. It is quoted, since it may hold a player's move.
pub fn report(name: &str, version: u32, failure: &RulesFailure) {
    let labels = [("game_type", name.to_owned())];
    metrics::counter!(description: "Calls of scripts that failed", "turnhall_script_failures_total", &labels)
        .increment(1);
    tracing::warn!("version {version} of {name} failed: {:?}", failure.cause);
}

struct Runner(Arc<Version>);

pub(crate) struct Version {
    script: Script,
    name: String,
    number: u32,
    has_outside_state: AtomicBool,
}

pub(crate) struct Kept {
    pub instance: Instance,
    /// Zero until its first call.
    call_time: Cell<Duration>,
    audit_time: Cell<Duration>,
}

impl Version {
    /// This thread's instance.
    pub fn kept(self: &Arc<Self>) -> Result<Rc<Kept>, RulesFailure> {
        KEPT.with_borrow_mut(|all| {
            all.retain(|(version, kept)| version.strong_count() > 0 && !kept.instance.machine.is_spoiled());
            let kept = match all.iter().rposition(|(version, _)| version.as_ptr() == Arc::as_ptr(self)) {
                Some(index) => all.remove(index).1,
                None => {
                    Rc::new(Kept { instance: self.load()?, call_time: Cell::default(), audit_time: Cell::default() })
                }
            };
            all.drain(..all.len().saturating_sub(MOST_KEPT_BY_A_THREAD - 1));
            all.push((Arc::downgrade(self), kept.clone()));
            Ok(kept)
        })
    }

    pub fn report(&self, failure: &RulesFailure) {
        report(&self.name, self.number, failure);
    }

    fn load(&self) -> Result<Instance, RulesFailure> {
        Instance::load(&self.script, tracing::enabled!(target: CONSOLE_TARGET, tracing::Level::DEBUG))
    }

    fn run<T: PartialEq>(
        self: &Arc<Self>,
        random: &mut Random,
        call: impl Fn(&Instance, &mut Random) -> Result<T, MoveError>,
    ) -> Result<T, MoveError> {
        let result = self.run_audited(random, |instance, random, is_audit| {
            instance.take_output();
            let result = call(instance, random);
            for line in instance.take_output().into_iter().filter(|_| !is_audit) {
                tracing::debug!(target: CONSOLE_TARGET, "{}: {line}", self.name);
            }
            result
        });
        if let Err(MoveError::Failed(failure)) = &result {
            self.report(failure);
        }
        result
    }

    fn run_audited<T: PartialEq>(
        self: &Arc<Self>,
        random: &mut Random,
        call: impl Fn(&Instance, &mut Random, bool) -> Result<T, MoveError>,
    ) -> Result<T, MoveError> {
        if self.has_outside_state.load(Relaxed) {
            return call(&self.load()?, random, false);
        }
        let (kept, start) = (self.kept()?, Instant::now());
        let Kept { instance, call_time, audit_time } = &*kept;
        let allowance = FIRST_AUDITS + call_time.get().mul_f64(SHARE_OF_AUDITS);
        if call_time.get().is_zero() || audit_time.get() >= allowance {
            let result = call(instance, random, false);
            call_time.set(call_time.get() + start.elapsed());
            return result;
        }
        let fresh = self.load()?;
        let (result, mut again) = random.with_repeat(|random| call(&fresh, random, false));
        // A failure changes nothing, and may have taken all of its time.
        if !matches!(result, Err(MoveError::Failed(_))) && call(instance, &mut again, true) != result {
            self.has_outside_state.store(true, Relaxed);
            tracing::warn!("{} keeps state outside `state`, so it is now loaded afresh for each call", self.name);
        }
        audit_time.set(audit_time.get() + start.elapsed());
        result
    }
}

impl Interpreter for Runner {
    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<String, RulesFailure> {
        self.0.run(random, |instance, random| Ok(instance.set_up(seats, options, random)?)).map_err(failure)
    }

    fn play(&self, turn: Turn, random: &mut Random) -> Result<Played, MoveError> {
        self.0.run(random, |instance, random| instance.play(turn, random))
    }

    fn evaluate(&self, seats: usize, state: &str) -> Result<Evaluation, RulesFailure> {
        self.0.run(&mut Random::seeded(0), |instance, _| Ok(instance.evaluate(seats, state)?)).map_err(failure)
    }

    fn information_set(&self, view: &str, seat: usize) -> Option<Box<dyn InformationSet>> {
        sampling::information_set(&self.0, view, seat)
    }
}

fn failure(error: MoveError) -> RulesFailure {
    match error {
        MoveError::Failed(failure) => failure,
        other => RulesFailure::new(other.to_string()),
    }
}
