//! Runs a published script on instances that each thread keeps, since loading one costs far more than a move.
//!
//! A module's own variables could then carry one game into another. So a kept instance is guarded. The guard cannot see
//! into a closure, so some calls are also *audited*: made on a fresh instance too. A script that fails either test gets a
//! fresh instance for every call from then on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use turnhall_domain::rules::{MoveError, Random, RulesFailure};

use crate::{Instance, Script};

/// The log's target for scripts' console output, which has the level `debug`.
pub const CONSOLE_TARGET: &str = "console";
const MOST_KEPT_BY_A_THREAD: usize = 32;
/// An instance's calls are all audited until that has taken this long. Then audits get a share of its time.
const FIRST_AUDITS: Duration = Duration::from_millis(50);
const SHARE_OF_AUDITS: f64 = 0.02;

thread_local! {
    /// The one that was used last comes last.
    static KEPT: RefCell<Vec<Rc<Kept>>> = const { RefCell::new(Vec::new()) };
}

/// Logs and counts a script's failure, whose cause players are not told. The cause is quoted, since it may hold a move.
pub fn report(name: &str, version: u32, failure: &RulesFailure) {
    let labels = [("game_type", name.to_owned())];
    metrics::counter!(description: "Calls of scripts that failed", "turnhall_script_failures_total", &labels)
        .increment(1);
    tracing::warn!("version {version} of {name} failed: {:?}", failure.cause);
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Games,
    /// Whatever a search leaves behind can only mislead another search, so it needs no guard.
    Searches,
}

pub(crate) struct Version {
    script: Script,
    name: String,
    number: u32,
    has_outside_state: AtomicBool,
}

pub(crate) struct Kept {
    pub instance: Instance,
    version: Weak<Version>,
    purpose: Purpose,
    /// Zero until its first call.
    call_time: Cell<Duration>,
    audit_time: Cell<Duration>,
}

impl Version {
    pub fn new(script: Script, name: String, number: u32) -> Self {
        Self { script, name, number, has_outside_state: AtomicBool::new(false) }
    }

    /// This thread's instance.
    pub fn kept(self: &Arc<Self>, purpose: Purpose) -> Result<Rc<Kept>, RulesFailure> {
        KEPT.with_borrow_mut(|all| {
            all.retain(|kept| kept.version.strong_count() > 0 && !kept.instance.machine.is_spoiled());
            let found = all.iter().rposition(|it| it.version.as_ptr() == Arc::as_ptr(self) && it.purpose == purpose);
            let kept = match found {
                Some(index) => all.remove(index),
                None => {
                    let load = if purpose == Purpose::Games { Instance::load_guarded } else { Instance::load };
                    let (instance, version) = (load(&self.script, is_listening())?, Arc::downgrade(self));
                    Rc::new(Kept {
                        instance,
                        version,
                        purpose,
                        call_time: Cell::default(),
                        audit_time: Cell::default(),
                    })
                }
            };
            all.drain(..all.len().saturating_sub(MOST_KEPT_BY_A_THREAD - 1));
            all.push(kept.clone());
            Ok(kept)
        })
    }

    pub fn report(&self, failure: &RulesFailure) {
        report(&self.name, self.number, failure);
    }

    pub fn run<T: PartialEq>(
        self: &Arc<Self>,
        random: &mut Random,
        call: impl Fn(&Instance, &mut Random) -> Result<T, MoveError>,
    ) -> Result<T, MoveError> {
        let output = Cell::new(Vec::new());
        let result = self.run_isolated(random, |instance, random| {
            instance.take_output();
            let result = call(instance, random);
            output.set(instance.take_output());
            result
        });
        for line in output.take() {
            tracing::debug!(target: CONSOLE_TARGET, "{}: {line}", self.name);
        }
        if let Err(MoveError::Failed(failure)) = &result {
            self.report(failure);
        }
        result
    }

    /// Gives what a fresh instance would.
    fn run_isolated<T: PartialEq>(
        self: &Arc<Self>,
        random: &mut Random,
        call: impl Fn(&Instance, &mut Random) -> Result<T, MoveError>,
    ) -> Result<T, MoveError> {
        let fresh = |random: &mut Random| call(&Instance::load(&self.script, is_listening())?, random);
        if self.has_outside_state.load(Relaxed) {
            return fresh(random);
        }
        let (kept, start) = (self.kept(Purpose::Games)?, Instant::now());
        let Kept { instance, call_time, audit_time, .. } = &*kept;
        let allowance = FIRST_AUDITS + call_time.get().mul_f64(SHARE_OF_AUDITS);
        let is_audited = !call_time.get().is_zero() && audit_time.get() < allowance;
        let (result, mut again) = random.with_repeat(|random| call(instance, random));
        // The call may have used up its time, so do not repeat it.
        if instance.machine.is_spoiled() {
            return result;
        }
        // Only whether it fails is compared, since the two instances word a stack differently.
        let agrees = |other: Result<T, MoveError>| match (&other, &result) {
            (Err(MoveError::Failed(_)), Err(MoveError::Failed(_))) => true,
            (Err(MoveError::Failed(failure)), _) => failure.overrun.is_some(),
            _ => other == result,
        };
        let is_sound = !instance.is_guard_broken() && (!is_audited || agrees(fresh(&mut again)));
        let time = if is_audited { audit_time } else { call_time };
        time.set(time.get() + start.elapsed());
        if is_sound {
            return result;
        }
        self.has_outside_state.store(true, Relaxed);
        tracing::warn!("{} keeps state outside `state`, so it is now loaded afresh for each call", self.name);
        random.forget_draws();
        fresh(random)
    }
}

fn is_listening() -> bool {
    tracing::enabled!(target: CONSOLE_TARGET, tracing::Level::DEBUG)
}
