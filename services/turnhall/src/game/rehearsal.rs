//! Plays the workbench's game. The page keeps the moves and a seed, so the same game can be replayed under edited rules.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::{GameType, Observation};
use turnhall_domain::rules::{MoveError, Random, RulesFailure};
use turnhall_domain::script::{Evaluation, Manifest, Turn};
use turnhall_runtime::options;
use turnhall_script::{Instance, Script};

const THINK_TIME: Duration = Duration::from_millis(400);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    seats: usize,
    options: Value,
    seed: u64,
    moves: Vec<Move>,
    /// After how many moves the position is wanted.
    step: Option<usize>,
    /// The bot's.
    seat: usize,
    level: String,
}

#[derive(Deserialize)]
struct Move {
    seat: usize,
    #[serde(rename = "move")]
    text: String,
}

/// A game as far as its moves went through.
#[derive(Default)]
struct Rehearsal {
    /// Of the set-up.
    output: Vec<String>,
    moves: Vec<Value>,
    position: Option<Position>,
    /// Why it went no further, and what the script wrote on the way.
    problem: Option<(MoveError, Vec<String>)>,
}

struct Position {
    step: usize,
    state: String,
    evaluation: Evaluation,
}

pub fn play(script: &Script, manifest: &Manifest, request: Request) -> Value {
    let Rehearsal { output, moves, position, problem } = Rehearsal::of(script, manifest, &request);
    let position = position.map(|position| {
        let Position { step, state, evaluation } = &position;
        let parsed = |json: &str| serde_json::from_str(json).unwrap_or_else(|_| Value::from(json));
        json!({
            "step": step,
            "state": parsed(state),
            "views": Vec::from_iter((0..=request.seats).map(|viewer| parsed(position.view(viewer)))),
            "movers": evaluation.moving_seats()[..],
            "legalMoves": Vec::from_iter((0..request.seats).map(|seat| position.legal_moves(seat))),
            "outcome": evaluation.outcome,
        })
    });
    let problem = problem.map(|(error, output)| {
        json!({"refused": !matches!(error, MoveError::Failed(_)), "message": message(error), "output": output})
    });
    json!({"output": output, "moves": moves, "position": position, "problem": problem})
}

pub fn ask_bot(script: &Script, manifest: &Manifest, request: Request) -> Value {
    let search = || {
        let (game_type, seat) = (seated(script, manifest, request.seats).map_err(|it| it.cause)?, request.seat);
        let level = request.level.parse::<BotLevel>().map_err(|error| error.to_string())?;
        let position = Rehearsal::of(script, manifest, &request).position.ok_or("the game cannot be set up")?;
        let (view, legal_moves) = (position.view(seat).to_owned(), position.legal_moves(seat));
        let (observation, end) = (Observation { game_type, seat, view, legal_moves }, Instant::now() + THINK_TIME);
        let seed = request.seed.wrapping_add(position.step as u64);
        let answer = turnhall_search::search_observation(&observation, level, seed, &mut |_| Instant::now() >= end);
        Ok::<_, String>(answer.ok_or("that seat has no legal move")?.best_move)
    };
    let found = search();
    json!({"move": found.as_ref().ok(), "problem": found.as_ref().err()})
}

impl Rehearsal {
    fn of(script: &Script, manifest: &Manifest, request: &Request) -> Self {
        let mut rehearsal = Self::default();
        rehearsal.problem = match Instance::load(script, true) {
            Ok(instance) => {
                let played = seated(script, manifest, request.seats).map_err(MoveError::from);
                let played = played.and_then(|game_type| rehearsal.play(&instance, &game_type, request));
                played.err().map(|error| (error, instance.take_output()))
            }
            Err(failure) => Some((failure.into(), Vec::new())),
        };
        rehearsal
    }

    fn play(&mut self, instance: &Instance, game_type: &GameType, request: &Request) -> Result<(), MoveError> {
        let (seats, mut random) = (request.seats, Random::seeded(request.seed));
        let options = game_type.with_default_options(request.options.clone());
        options::check(game_type, &options).map_err(MoveError::Illegal)?;
        let state = instance.set_up(seats, &options, &mut random)?;
        let first = Position { step: 0, evaluation: instance.evaluate(seats, &state)?, state };
        self.output = instance.take_output();
        // The position that is wanted stays where it is, and those after it go here.
        let (wanted, mut later) = (self.position.insert(first), None);
        for (step, Move { seat, text }) in (1..).zip(&request.moves) {
            let Position { state, evaluation, .. } = later.as_ref().unwrap_or(&*wanted);
            let text = evaluation.admit(*seat, text)?;
            let played = instance.play(Turn { seats, state, seat: *seat, text }, &mut random)?;
            let after = Position { step, evaluation: instance.evaluate(seats, &played.state)?, state: played.state };
            let seen_as =
                Vec::from_iter((0..=seats).map(|viewer| played.seen_as.get(viewer).map_or(text, String::as_str)));
            self.moves.push(json!({"seat": seat, "move": text, "seenAs": seen_as, "output": instance.take_output()}));
            if request.step.is_none_or(|wanted| step <= wanted) { *wanted = after } else { later = Some(after) }
        }
        Ok(())
    }
}

impl Position {
    /// The number after the last seat is a spectator.
    fn view(&self, viewer: usize) -> &str {
        self.evaluation.views.get(viewer).unwrap_or(&self.state)
    }

    fn legal_moves(&self, seat: usize) -> Vec<String> {
        self.evaluation.legal_moves(seat)
    }
}

fn seated(script: &Script, manifest: &Manifest, seats: usize) -> Result<GameType, RulesFailure> {
    let game_type = turnhall_script::game_type(script.clone(), manifest.clone(), 1).with_seats(seats);
    game_type.ok_or_else(|| RulesFailure::new(format!("the game is not for {seats} players")))
}

fn message(error: MoveError) -> String {
    if let MoveError::Failed(failure) = error { failure.cause } else { error.to_string() }
}
