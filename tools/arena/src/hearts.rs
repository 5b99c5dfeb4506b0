//! Holds Hearts and its bots to OpenSpiel's, through `hearts.py`.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Position;
use turnhall_domain::rules::Random;
use turnhall_search::search_observation;

use crate::elo::Estimate;
use crate::jobs::Conditions;
use crate::player::process::{Process, Program, TIME_TO_START};
use crate::{Result, game_type};

const SEATS: usize = 4;
const ALL_POINTS: f64 = 26.0;

#[derive(clap::Args)]
pub struct Options {
    /// A level, or the command that runs tools/arena/hearts.py
    opponent: String,
    /// Turnhall's own level
    #[arg(long, default_value = "hard")]
    level: BotLevel,
    /// How many deals to play. In a match, the second of each two has the same cards with the seats rotated
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(4..))]
    deals: u32,
    /// Play at random, and have OpenSpiel check each set of legal moves and the points
    #[arg(long)]
    rules: bool,
    #[command(flatten)]
    conditions: Conditions,
}

pub fn run(options: &Options) -> Result<Vec<String>> {
    let openspiel = OpenSpiel { program: options.opponent.parse()?, idle: Mutex::default() };
    if options.rules { check_rules(options, &openspiel) } else { play_match(options, &openspiel) }
}

/// Its processes are kept, since each takes longer to start than a deal to check.
struct OpenSpiel {
    program: Program,
    idle: Mutex<Vec<Process>>,
}

impl OpenSpiel {
    fn ask(&self, fields: &[String]) -> Result<String> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut process = kept.map_or_else(|| Process::start(&self.program.words, "end"), Ok)?;
        process.send(&fields.join(" | "))?;
        let answer = process.wait_for(TIME_TO_START, |line| Some(line.to_owned()))?;
        idle().push(process);
        Ok(answer)
    }
}

/// A position, and its hands as text. Any card may be passed, so a seat's legal moves are its hand.
fn deal(seed: u64) -> Result<(Position, String)> {
    let hearts = game_type("hearts")?;
    let position = hearts.set_up(&hearts.default_options(), &mut Random::seeded(seed))?;
    let hands = Vec::from_iter((0..SEATS).flat_map(|seat| position.legal_moves_for(seat))).join(" ");
    Ok((position, hands))
}

fn check_rules(options: &Options, openspiel: &OpenSpiel) -> Result<Vec<String>> {
    let check = |(): &(), seed| {
        let ((mut position, hands), mut rng, mut steps) = (deal(seed)?, fastrand::Rng::with_seed(!seed), Vec::new());
        while let Some(card) = rng.choice(position.legal_moves()) {
            steps.push(format!("{} {card} {}", position.turn(), position.legal_moves().join(" ")));
            position.play(&card)?;
        }
        let outcome = position.outcome().ok_or("a deal has neither a move nor an outcome")?;
        let points = Vec::from_iter(outcome.points.iter().map(f64::to_string)).join(" ");
        let request = [vec!["check".to_owned(), hands, points], steps].concat();
        match openspiel.ask(&request)? {
            answer if answer == "agreed" => Ok(outcome.reason),
            difference => Err(format!("{difference}, in: {}", request.join(" | ")).into()),
        }
    };
    let reasons = options.conditions.run(&vec![(); options.deals as usize], check, |(), _| Ok("agreed".into()))?;
    let moons = reasons.iter().filter(|reason| *reason == "shot-the-moon").count();
    Ok(vec![format!("OpenSpiel agrees on all {} deals, in {moons} of which the moon was shot", reasons.len())])
}

fn play_match(options: &Options, openspiel: &OpenSpiel) -> Result<Vec<String>> {
    // Each side has two opposite seats, and then the other two.
    let play_pair = |(): &(), seed| {
        let [first, second] = [play(options, openspiel, seed, 0)?, play(options, openspiel, seed, 1)?];
        Ok([0, 1].map(|side| (first[side] + second[side]) / 2.0))
    };
    let tell = |(): &(), [own, other]: &[f64; 2]| Ok(format!("{own} points against {other}"));
    let pairs = options.conditions.run(&vec![(); options.deals as usize / 2], play_pair, tell)?;
    let [own, other] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
    let shares: Vec<_> = pairs.iter().map(|[own, other]| (1.0 + (other - own) / ALL_POINTS) / 2.0).collect();
    let Estimate { low, score, high } = Estimate::from_rounds(&shares);
    let [low, lead, high] = [low, score, high].map(|share| (2.0 * share - 1.0) * ALL_POINTS);
    Ok(vec![
        format!(
            "In {} deals, a seat of {} took {own:.2} points a deal, and its opponent {other:.2}",
            2 * pairs.len(),
            options.level
        ),
        format!("That is {lead:.2} fewer (95% interval: {low:.2} to {high:.2})"),
    ])
}

/// The mean points of a seat of each side, Turnhall's own first. It has the seats of this parity.
fn play(options: &Options, openspiel: &OpenSpiel, seed: u64, parity: usize) -> Result<[f64; 2]> {
    let ((mut position, hands), mut played) = (deal(seed)?, Vec::new());
    let Conditions { time, nodes, .. } = options.conditions;
    loop {
        if let Some(outcome) = position.outcome() {
            return Ok([parity, 1 - parity].map(|side| outcome.points.iter().skip(side).step_by(2).sum::<f64>() / 2.0));
        }
        let (seat, began) = (position.turn(), Instant::now());
        let card = match if seat % 2 == parity { Ok(options.level) } else { options.opponent.parse() } {
            Ok(level) => {
                let mut stop = |searched| nodes.map_or_else(|| began.elapsed() >= time, |nodes| searched >= nodes);
                let seed = seed.wrapping_add(played.len() as u64 + 1);
                search_observation(&position.observation(seat), level, seed, &mut stop).ok_or("no move")?.best_move
            }
            Err(_) => {
                openspiel.ask(&["move".into(), hands.clone(), time.as_secs_f64().to_string(), played.join(" ")])?
            }
        };
        played.push(position.play(&card)?.text);
    }
}
