//! One script, loaded on one thread.

mod host;
mod machine;

use std::collections::BTreeSet;

use machine::Machine;
use rquickjs::convert::List;
use serde::de::DeserializeOwned;
use serde_json::Value;
use turnhall_domain::rules::{MoveError, Random, RulesFailure};
use turnhall_domain::script::{Evaluation, Manifest, MoveList, Played, Turn};

use crate::{Script, pool};

/// Of a state, of each view, and of the movers' legal moves together, as JSON.
const LARGEST_JSON: usize = 1_000_000;
const WORDS_IN_A_STEP: usize = 500;

/// Use it only on a [`Pool`](crate::Pool)'s thread, since a call may not return.
pub struct Instance {
    pub(crate) machine: Machine,
    /// The manifest, without the fields that publishing fills in.
    pub manifest: Manifest,
}

impl Instance {
    /// If it `is_listening`, the console's lines are kept for [`Self::take_output`].
    pub fn load(script: &Script, is_listening: bool) -> Result<Self, RulesFailure> {
        let _loading = pool::note_load();
        Self::new(script, is_listening, false)
    }

    /// One whose variables are *guarded*: what they hold is frozen, and any attempt to change them is noticed.
    pub(crate) fn load_guarded(script: &Script, is_listening: bool) -> Result<Self, RulesFailure> {
        let _loading = pool::note_load();
        let instance = Self::new(script, is_listening, true)?;
        // JavaScript cannot list a module's variables, so every word of the source is tried.
        let words = script.source.split(|it: char| it.is_ascii() && !it.is_ascii_alphanumeric() && !"_$".contains(it));
        for words in Vec::from_iter(BTreeSet::from_iter(words)).chunks(WORDS_IN_A_STEP) {
            instance.machine.call::<()>("watchVariables", (words.to_vec(),))?;
        }
        while instance.machine.call("freezeSome", ())? {}
        Ok(instance)
    }

    /// Whether a call of this guarded instance has changed a variable or tried to. Its result may then be wrong.
    pub(crate) fn is_guard_broken(&self) -> bool {
        self.machine.call("isGuardBroken", ()).unwrap_or(true)
    }

    fn new(script: &Script, is_listening: bool, is_guarded: bool) -> Result<Self, RulesFailure> {
        let machine = Machine::new(script, is_listening, is_guarded);
        let machine = machine.map_err(|error| RulesFailure::new(format!("the interpreter did not start: {error}")))?;
        let (manifest, lacking, unknown): (_, Vec<String>, Vec<String>) = read(&machine, &machine.load()?)?;
        // A mistyped `view` would show everyone the secrets.
        let is_like = |name: &str, key: &str| {
            let key = key.to_lowercase();
            strsim::osa_distance(&name.to_lowercase(), &key) <= 1 || (name == "view" && key.ends_with("view"))
        };
        for key in &unknown {
            if let Some(meant) = lacking.iter().find(|name| is_like(name, key)) {
                return Err(machine.blame(key, &format!("The server does not know `{key}`. Name it `{meant}`.")));
            }
        }
        Ok(Self { machine, manifest })
    }

    pub fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<String, RulesFailure> {
        let state: String = self.machine.call_with(random, "setUp", (seats, options.to_string()))?;
        self.limit("setup", "state", state.len(), LARGEST_JSON).map(|()| state)
    }

    pub fn play(&self, Turn { seats, state, seat, text }: Turn, random: &mut Random) -> Result<Played, MoveError> {
        let List((state, mut seen_as)): List<(Option<String>, Vec<String>)> =
            self.machine.call_with(random, "play", (seats, state, seat, text))?;
        let state = state.ok_or_else(|| MoveError::Illegal(seen_as.pop().unwrap_or_default()))?;
        self.limit("play", "state", state.len(), LARGEST_JSON)?;
        self.limit("viewMove", "move", longest(seen_as.iter()), Evaluation::LONGEST_MOVE)?;
        Ok(Played { state, seen_as })
    }

    pub fn evaluate(&self, seats: usize, state: &str) -> Result<Evaluation, RulesFailure> {
        let List((facts, views)): List<(String, Vec<String>)> = self.machine.call("evaluate", (seats, state))?;
        self.limit("legalMoves", "list of moves", facts.len(), LARGEST_JSON)?;
        self.limit("view", "view", longest(views.iter()), LARGEST_JSON)?;
        let (outcome, movers) = read(&self.machine, &facts)?;
        let evaluation = Evaluation { outcome, movers, views: views.into() };
        let legal_moves = evaluation.movers.iter().filter_map(|mover| mover.legal_moves.as_ref());
        self.limit("legalMoves", "move", longest(legal_moves.flat_map(MoveList::iter)), Evaluation::LONGEST_MOVE)?;
        Ok(evaluation)
    }

    /// A state that fits a seat's view, unless the script cannot sample.
    pub(crate) fn sample(&self, view: &str, seat: usize, random: &mut Random) -> Result<Option<String>, RulesFailure> {
        let can_sample: bool = self.machine.call_with(random, "sample", (view, seat))?;
        can_sample.then(|| self.machine.call("sampledState", ())).transpose()
    }

    /// What the script has written to the console since the last call.
    pub fn take_output(&self) -> Vec<String> {
        self.machine.host.output.borrow_mut().as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn limit(&self, function: &str, what: &str, size: usize, limit: usize) -> Result<(), RulesFailure> {
        let message = || format!("`{function}` made a {what} of {size} bytes. Keep it within {limit}.");
        if size <= limit { Ok(()) } else { Err(self.machine.blame(function, &message())) }
    }
}

fn longest(texts: impl Iterator<Item = impl AsRef<str>>) -> usize {
    texts.map(|text| text.as_ref().len()).max().unwrap_or(0)
}

fn read<T: DeserializeOwned>(machine: &Machine, json: &str) -> Result<T, RulesFailure> {
    let unreadable =
        |error| machine.blame("", &format!("The script gave a value that the server cannot read: {error}."));
    serde_json::from_str(json).map_err(unreadable)
}
