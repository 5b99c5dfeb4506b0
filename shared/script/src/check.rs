//! The conformance check: plays random games, and repeats each call on a newer instance to detect hidden state.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Random, RulesFailure};
use turnhall_domain::script::{Evaluation, Manifest, Mover, Turn};
use turnhall_runtime::options;

use crate::{Instance, Pool, Script, ScriptError};

/// Games are begun until so many positions have been seen.
const POSITIONS: usize = 2000;
const MOST_MOVES: usize = 500;
const MOVES_SHOWN: usize = 30;
/// This many calls are always compared with a fresh instance's. After that, loading gets at most half of the time.
const FRESH_CALLS: usize = 4;

/// How long a check may go on beginning games and moves.
#[derive(Clone, Copy)]
pub struct Effort(Duration);

impl Effort {
    /// While its author is waiting to see a saved edit.
    pub const BRIEF: Self = Self(Duration::from_millis(100));
    /// Within the deadline of a call.
    pub const USUAL: Self = Self(Duration::from_secs(2));
    pub const THOROUGH: Self = Self(Duration::from_secs(10));
}

/// What a check that passed has seen.
#[derive(Debug)]
pub struct Report {
    pub manifest: Manifest,
    pub games: usize,
    pub finished_games: usize,
    pub moves: usize,
    /// Whether bots can search. If not, they move at random.
    pub can_sample: bool,
    /// Whether a call has changed a variable outside `state`, with no effect on any result. The script is then slow.
    pub changes_variables: bool,
}

/// Checks that a script can be published beside the games of `registry`.
pub async fn check(pool: &Pool, script: &Script, registry: &Registry, effort: Effort) -> Result<Report, ScriptError> {
    let (checked, registry) = (script.clone(), registry.clone());
    let verdict = pool.run("", &script.hash(), move || check_here(&checked, &registry, effort)).await;
    let verdict = verdict.map_err(|cause| ScriptError(format!("{}: {cause}.", script.file_name)))?;
    verdict.map_err(|failure| ScriptError(failure.cause))
}

fn check_here(script: &Script, registry: &Registry, Effort(time): Effort) -> Result<Report, RulesFailure> {
    let instance = Instance::load(script, false)?;
    let manifest = Manifest { hash: script.hash(), has_board: !script.board.is_empty(), ..instance.manifest.clone() };
    let blame = |message: String| instance.machine.blame("name", &message);
    registry.check_script_name(&manifest.name).map_err(|error| blame(format!("`name` is refused: {error}.")))?;
    let game_type = crate::game_type(script.clone(), manifest.clone(), 1);
    let options = Value::clone(&game_type.default_options());
    let cure = "`options` must be a JSON Schema whose every `default` fits it";
    options::check(&game_type, &options)
        .map_err(|cause| blame(format!("The default options fail: {cause}. {cure}.")))?;

    let mut checker = Checker {
        script,
        other: Instance::load(script, false)?,
        guarded: Instance::load_guarded(script, false)?,
        instance,
        options,
        report: Report { manifest, games: 0, finished_games: 0, moves: 0, can_sample: false, changes_variables: false },
        rng: Rng::with_seed(1),
        random: Random::seeded(2),
        played: Vec::new(),
        calls: 0,
        began: Instant::now(),
        load_time: Duration::ZERO,
        time,
    };
    // Every number of seats is set up, however little time there is. Twice, since a counter may show only then.
    let seat_counts = game_type.seat_range().chain(game_type.seat_range());
    for seats in seat_counts {
        checker.set_up(seats).map_err(|failure| checker.with_story(failure, seats))?;
    }
    for seats in game_type.seat_range().cycle().take_while(|_| !game_type.has_free_form_moves()).take(POSITIONS) {
        checker.play_a_game(seats).map_err(|failure| checker.with_story(failure, seats))?;
        if checker.report.moves >= POSITIONS || !checker.has_time() {
            break;
        }
    }
    Ok(checker.report)
}

struct Checker<'a> {
    script: &'a Script,
    /// It makes every call, as a server's would.
    instance: Instance,
    other: Instance,
    guarded: Instance,
    options: Value,
    report: Report,
    rng: Rng,
    random: Random,
    /// The game so far.
    played: Vec<String>,
    calls: usize,
    began: Instant,
    load_time: Duration,
    time: Duration,
}

impl Checker<'_> {
    fn has_time(&self) -> bool {
        self.began.elapsed() < self.time
    }

    fn set_up(&mut self, seats: usize) -> Result<(String, Evaluation), RulesFailure> {
        self.played.clear();
        let options = self.options.clone();
        let state = self.compared("setup", |instance, random| instance.set_up(seats, &options, random))?;
        Ok((state.clone(), self.evaluate(seats, &state)?))
    }

    fn evaluate(&mut self, seats: usize, state: &str) -> Result<Evaluation, RulesFailure> {
        self.compared("movers", |instance, _| instance.evaluate(seats, state))
    }

    fn play_a_game(&mut self, seats: usize) -> Result<(), RulesFailure> {
        let (mut state, mut evaluation) = self.set_up(seats)?;
        self.report.games += 1;
        while let Some(mover) = self.rng.choice(&evaluation.movers) {
            if self.played.len() == MOST_MOVES || !(self.has_time() || self.played.is_empty()) {
                return Ok(());
            }
            self.check_mover(seats, &state, &evaluation, mover)?;
            let text = mover.legal_moves.as_ref().and_then(|moves| self.rng.choice(moves.iter())).unwrap_or_default();
            self.played.push(format!("{}: {text:?}", mover.seat));
            let turn = Turn { seats, state: &state, seat: mover.seat, text };
            let play = |instance: &Instance, random: &mut Random| {
                instance.play(turn, random).map_err(|error| match error {
                    MoveError::Failed(failure) => failure,
                    why => {
                        instance.machine.blame("play", &format!("`play` refused a move that `legalMoves` lists: {why}"))
                    }
                })
            };
            state = self.compared("play", play)?.state;
            evaluation = self.evaluate(seats, &state)?;
            self.report.moves += 1;
        }
        self.report.finished_games += 1;
        Ok(())
    }

    fn check_mover(&mut self, seats: usize, state: &str, real: &Evaluation, mover: &Mover) -> Result<(), RulesFailure> {
        let (seat, machine) = (mover.seat, &self.instance.machine);
        if let Some(text) = mover.timeout_move.as_ref().filter(|text| real.admit(seat, text).is_err()) {
            return Err(machine.blame("timeoutMove", &format!("`timeoutMove` gave {text:?}, which is no legal move.")));
        }
        let view = real.views.get(seat).map_or(state, String::as_str);
        let Some(sampled) = self.instance.sample(view, seat, &mut Random::seeded(self.rng.u64(..)))? else {
            return Ok(());
        };
        self.report.can_sample = true;
        if real.views.is_empty() {
            return Ok(());
        }
        let sampled = self.instance.evaluate(seats, &sampled)?;
        let view_in = |it: &Evaluation| it.views.get(seat).and_then(|view| serde_json::from_str::<Value>(view).ok());
        let moves_in = |it: &Evaluation| BTreeSet::from_iter(it.legal_moves(seat));
        let flaw = if view_in(&sampled) != view_in(real) {
            let other = sampled.views.get(seat).map_or("", String::as_str);
            format!(
                "another view. It must keep all that the seat knows.\nThe view:  {view:.500}\nIt became: {other:.500}"
            )
        } else if sampled.outcome.is_some() {
            "no move, since the game is over in it.".to_owned()
        } else if sampled.moving_seats() != real.moving_seats() {
            "other movers. Everyone is told them, so put them in the view.".to_owned()
        } else if moves_in(&sampled) != moves_in(real) {
            "other legal moves. They must follow from the view, or they give away a secret.".to_owned()
        } else {
            return Ok(());
        };
        Err(machine.blame("sample", &format!("`sample` made a state in which seat {seat} has {flaw}")))
    }

    /// `function` is blamed for a difference, unless it is one of several that the call runs.
    fn compared<T: PartialEq>(
        &mut self,
        function: &str,
        call: impl Fn(&Instance, &mut Random) -> Result<T, RulesFailure>,
    ) -> Result<T, RulesFailure> {
        self.calls += 1;
        if self.calls <= FRESH_CALLS || self.load_time < self.began.elapsed() / 2 {
            let start = Instant::now();
            self.other = Instance::load(self.script, false)?;
            self.load_time += start.elapsed();
        }
        self.random.forget_draws();
        let (result, mut again) = self.random.with_repeat(|random| call(&self.instance, random));
        let result = result?;
        let (other, mut again) = again.with_repeat(|random| call(&self.other, random));
        if other.is_ok_and(|other| other == result) {
            if !self.report.changes_variables {
                let _ = call(&self.guarded, &mut again);
                self.report.changes_variables = self.guarded.is_guard_broken();
            }
            return Ok(result);
        }
        let who =
            if function == "movers" { "`movers`, `outcome`, `legalMoves` or `view`" } else { &format!("`{function}`") };
        let cause =
            "It uses a variable outside `state` that has changed, such as a `let` or an array at the top of the file";
        let message = format!("{who} gave two results for the same arguments. {cause}. Move that into `state`.");
        Err(self.instance.machine.blame(function, &message))
    }

    fn with_story(&self, failure: RulesFailure, seats: usize) -> RulesFailure {
        let earlier = self.played.len().saturating_sub(MOVES_SHOWN);
        let moves = match (earlier, self.played[earlier..].join(", ")) {
            (_, shown) if shown.is_empty() => "before any move".to_owned(),
            (0, shown) => format!("with these seats' moves: {shown}"),
            (_, shown) => format!("with {earlier} moves and then these seats': {shown}"),
        };
        let properties = self.report.manifest.options_schema.iter().filter_map(|it| it["properties"].as_object());
        let missing = properties.flat_map(|it| it.keys()).filter(|name| self.options.get(name).is_none());
        let missing: String =
            missing.map(|it| format!("\nThe option `{it}` has no `default`, and so was undefined.")).collect();
        RulesFailure {
            cause: format!("{}\nThis was in a game for {seats}, {moves}{missing}", failure.cause),
            ..failure
        }
    }
}
