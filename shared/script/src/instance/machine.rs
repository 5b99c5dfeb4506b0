//! A QuickJS runtime with the harness in it. Every call into JavaScript goes through here.

use std::cell::Cell;
use std::rc::Rc;

use rquickjs::context::intrinsic;
use rquickjs::convert::List;
use rquickjs::function::IntoArgs;
use rquickjs::{Context, Ctx, FromJs, Function, Module, Object, Persistent, Runtime};
use turnhall_domain::rules::{Random, RulesFailure};

use super::host::Host;
use crate::Script;

/// `problems.js` names this limit.
const MOST_MEMORY: usize = 64 << 20;
/// Well within the stack of a pool's thread.
const MOST_STACK: usize = 2 << 20;
/// Each before those that import it.
const MODULES: [(&str, &str); 5] = [
    ("turnhall/json.js", include_str!("../js/json.js")),
    ("turnhall/globals.js", include_str!("../js/globals.js")),
    ("turnhall/guard.js", include_str!("../js/guard.js")),
    ("turnhall/problems.js", include_str!("../js/problems.js")),
    ("turnhall/definition.js", include_str!("../js/definition.js")),
];
/// Added to a guarded script, since nothing else can reach a module's variables.
const WAY_IN: &str = "\n;export function turnhallEvaluate() { return eval(arguments[0]); }";
const HARNESS: (&str, &str) = ("turnhall/harness.js", include_str!("../js/harness.js"));

/// All but the clock and weak references, which would let a replay differ.
type Language = (
    intrinsic::Date,
    intrinsic::Eval,
    intrinsic::RegExpCompiler,
    intrinsic::RegExp,
    intrinsic::Json,
    intrinsic::Proxy,
    intrinsic::MapSet,
    intrinsic::TypedArrays,
    intrinsic::Promise,
);

pub struct Machine {
    // Dropped first, as QuickJS requires.
    harness: Persistent<Object<'static>>,
    context: Context,
    pub host: Rc<Host>,
    script: Script,
    is_guarded: bool,
    is_spoiled: Cell<bool>,
}

impl Machine {
    pub fn new(script: &Script, is_listening: bool, is_guarded: bool) -> rquickjs::Result<Self> {
        let (runtime, host) = (Runtime::new()?, Host::new(is_listening));
        runtime.set_memory_limit(MOST_MEMORY);
        runtime.set_max_stack_size(MOST_STACK);
        let watcher = host.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || watcher.should_interrupt())));
        let context = Context::custom::<Language>(&runtime)?;
        host.begin_call();
        let harness = context.with(|ctx| {
            MODULES.into_iter().try_for_each(|(name, text)| evaluate(&ctx, name, text).map(drop))?;
            let make: Function = evaluate(&ctx, HARNESS.0, HARNESS.1)?.get("default")?;
            let harness: Object = make.call((host.to_object(&ctx)?, &script.file_name, is_guarded))?;
            Ok::<_, rquickjs::Error>(Persistent::save(&ctx, harness))
        })?;
        Ok(Self { harness, context, host, script: script.clone(), is_guarded, is_spoiled: Cell::new(false) })
    }

    /// Runs the script's module. Returns what the harness makes of it.
    pub fn load(&self) -> Result<String, RulesFailure> {
        let Script { file_name, source, .. } = &self.script;
        let source = format!("{source}{}", if self.is_guarded { WAY_IN } else { "" });
        self.run(|ctx, harness| harness.get::<_, Function>("load")?.call((evaluate(ctx, file_name, &source)?,)))
    }

    /// Calls one of the harness's functions.
    pub fn call<T: for<'js> FromJs<'js>>(
        &self,
        name: &str,
        arguments: impl for<'js> IntoArgs<'js>,
    ) -> Result<T, RulesFailure> {
        self.run(|_, harness| harness.get::<_, Function>(name)?.call(arguments))
    }

    /// The same, with chance.
    pub fn call_with<T: for<'js> FromJs<'js>>(
        &self,
        random: &mut Random,
        name: &str,
        arguments: impl for<'js> IntoArgs<'js>,
    ) -> Result<T, RulesFailure> {
        std::mem::swap(random, &mut self.host.random.borrow_mut());
        let result = self.call(name, arguments);
        std::mem::swap(random, &mut self.host.random.borrow_mut());
        result
    }

    /// Whether a failed call has left something behind: a library cut off halfway, a promise, or much memory.
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled.get()
    }

    /// A failure at the start of one of the script's functions: by default, the one that was called last.
    pub fn blame(&self, function: &str, message: &str) -> RulesFailure {
        let line = self.context.with(|ctx| {
            let harness = self.harness.clone().restore(&ctx).ok()?;
            harness.get::<_, Function>("lineOf").and_then(|it| it.call::<_, Option<usize>>((function,))).ok()?
        });
        let is_culprit = |line: &str| line.starts_with("import ") || line.starts_with("export ");
        let line = line.or_else(|| Some(self.script.source.lines().position(is_culprit)? + 1));
        self.at(line.unwrap_or(1), message)
    }

    fn at(&self, line: usize, message: &str) -> RulesFailure {
        RulesFailure::new(format!("{}:{line}: {message}", self.script.file_name))
    }

    fn run<T>(
        &self,
        work: impl for<'js> FnOnce(&Ctx<'js>, &Object<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, RulesFailure> {
        self.host.begin_call();
        let mut overrun = None;
        let result = self.context.with(|ctx| {
            let harness = self.harness.clone().restore(&ctx).map_err(|error| (None, error.to_string()))?;
            work(&ctx, &harness).map_err(|error| {
                overrun = self.host.overrun();
                self.host.begin_call();
                explain(&ctx, &harness, error)
            })
        });
        let failure = match result {
            Ok(_) if self.context.runtime().is_job_pending() => {
                self.blame("", "A promise was left waiting. The rules cannot wait: remove `async`, `await` and `then`.")
            }
            Ok(value) => return Ok(value),
            Err((Some(line), message)) => self.at(line, &message),
            Err((None, message)) => self.blame("", &message),
        };
        let runtime = self.context.runtime();
        let is_bloated = runtime.memory_usage().malloc_size > MOST_MEMORY as i64 / 2;
        self.is_spoiled.set(self.is_spoiled() || overrun.is_some() || is_bloated || runtime.is_job_pending());
        Err(RulesFailure { overrun, ..failure })
    }
}

/// Returns the module's exports.
fn evaluate<'js>(ctx: &Ctx<'js>, name: &str, text: &str) -> rquickjs::Result<Object<'js>> {
    let (module, done) = Module::declare(ctx.clone(), name, text)?.eval()?;
    done.finish::<()>()?;
    module.namespace()
}

/// The line, if it is known, and the message.
fn explain<'js>(ctx: &Ctx<'js>, harness: &Object<'js>, error: rquickjs::Error) -> (Option<usize>, String) {
    match error {
        rquickjs::Error::Exception => {}
        rquickjs::Error::WouldBlock => return (None, "The script waits for ever. Remove its `await`.".to_owned()),
        error => return (None, format!("The script gave a value that the server cannot read: {error}.")),
    }
    let thrown = ctx.catch();
    match harness.get::<_, Function>("explain").and_then(|explain| explain.call((thrown,))) {
        Ok(List(explanation)) => explanation,
        Err(_) => (None, "The script ran out of its 64 MB, or threw something that cannot be shown.".to_owned()),
    }
}
