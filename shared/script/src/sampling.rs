//! Lets a bot search a script's game. The sampled state stays in the interpreter.

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::convert::List;
use turnhall_domain::rules::{Outcome, Random, RulesFailure};
use turnhall_domain::sampling::{InformationSet, Sample};

use crate::version::{Kept, Purpose, Version};

pub fn information_set(version: &Arc<Version>, view: &str, seat: usize) -> Option<Box<dyn InformationSet>> {
    let kept = version.kept(Purpose::Searches).inspect_err(|failure| version.report(failure)).ok()?;
    Some(Box::new(ScriptSet {
        version: version.clone(),
        kept,
        view: view.to_owned(),
        observer: seat,
        has_failed: Cell::new(false),
    }))
}

/// It has one sample at a time.
struct ScriptSet {
    version: Arc<Version>,
    kept: Rc<Kept>,
    view: String,
    observer: usize,
    has_failed: Cell<bool>,
}

struct ScriptSample<'a> {
    set: &'a ScriptSet,
    mover: usize,
    moves: Vec<String>,
}

impl ScriptSet {
    /// The first failure ends the search, and the bot then moves at random.
    fn unless_failed<T>(&self, call: impl FnOnce(&Kept) -> Result<T, RulesFailure>) -> Option<T> {
        let result = (!self.has_failed.get()).then(|| call(&self.kept))?;
        self.has_failed.set(result.is_err());
        result.inspect_err(|failure| self.version.report(failure)).ok()
    }
}

impl InformationSet for ScriptSet {
    fn sample(&self, random: &mut Random) -> Option<Box<dyn Sample + '_>> {
        random.forget_draws();
        let sample = |kept: &Kept| kept.instance.machine.call_with(random, "sample", (&self.view, self.observer));
        self.unless_failed::<bool>(sample)?
            .then(|| Box::new(ScriptSample { set: self, mover: 0, moves: Vec::new() }) as _)
    }
}

impl Sample for ScriptSample<'_> {
    fn next_choice(&mut self, keys: &mut Vec<u64>) -> Option<usize> {
        let choice = |kept: &Kept| kept.instance.machine.call("sampledChoice", (self.set.observer,));
        List((self.mover, self.moves)) = self.set.unless_failed::<Option<_>>(choice)??;
        keys.clear();
        keys.extend(self.moves.iter().map(|text| key((self.mover, text))));
        Some(self.mover)
    }

    fn format_move(&self, index: usize) -> Option<String> {
        self.moves.get(index).cloned()
    }

    fn play(&mut self, index: usize, random: &mut Random) -> u64 {
        let Some(text) = self.moves.get(index) else { return 0 };
        let play = |kept: &Kept| kept.instance.machine.call_with(random, "playSampled", (self.mover, text));
        key((self.mover, self.set.unless_failed::<String>(play)))
    }

    fn play_out(&mut self, most_moves: usize, random: &mut Random) -> Option<Outcome> {
        let play_out =
            |kept: &Kept| kept.instance.machine.call_with(random, "playOut", (self.set.observer, most_moves));
        Some(Outcome::new(self.set.unless_failed::<Option<_>>(play_out)??, ""))
    }
}

fn key(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
