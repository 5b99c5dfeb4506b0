//! Information-set Monte Carlo tree search, for games with chance or secrets.
//!
//! Each playout samples a state that fits the bot's view. The tree branches on what a spectator sees, so no seat in it
//! can answer a hidden move, and each seat can answer a roll of the dice.

use std::collections::HashMap;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Observation;
use turnhall_domain::rules::Random;
use turnhall_domain::sampling::Sample;

use crate::{Answer, skill};

/// The weight of a move's uncertainty against its mean score.
const EXPLORATION: f64 = 0.35;
/// A playout that lasts longer counts as a draw.
const LONGEST_PLAYOUT: usize = 700;
const DRAW: f64 = 0.5;
/// With this many moves in it, about 16 MB, the tree stops growing.
const MOST_ARMS: usize = 200_000;
/// The evaluation of a sure win.
const SURE: f64 = 1000.0;

/// What is known of one move at one node.
struct Arm {
    key: u64,
    visits: u32,
    /// In how many samples it could have been played.
    chances: u32,
    /// Its mover's scores.
    total: f64,
}

#[derive(Default)]
struct Tree {
    /// Each node's arms, sorted by key. The root is the first.
    nodes: Vec<Vec<Arm>>,
    /// By their parent, and what was seen to happen there.
    children: HashMap<(usize, u64), usize>,
    arms: usize,
}

/// So that a level plays alike on any machine.
fn most_playouts(level: BotLevel) -> u64 {
    match level {
        BotLevel::Easy => 0,
        BotLevel::Novice => 16,
        BotLevel::Medium => 100,
        BotLevel::Advanced => 600,
        BotLevel::Hard => u32::MAX.into(),
        BotLevel::Number(number) => skill::share_of_advanced(number, most_playouts(BotLevel::Advanced)),
    }
}

/// Gives nothing if the rules cannot sample.
pub(crate) fn choose(
    observation: &Observation,
    level: BotLevel,
    seed: u64,
    stop: &mut dyn FnMut(u64) -> bool,
) -> Option<Answer> {
    let (states, mut random) = (observation.information_set()?, Random::seeded(seed));
    let (mut tree, mut playouts) = (Tree { nodes: vec![Vec::new()], ..Tree::default() }, 0);
    // Even a search that is stopped at once plays as well as a novice.
    while playouts < most_playouts(level) && (playouts < most_playouts(BotLevel::Novice) || !stop(playouts)) {
        let mut sample = states.sample(&mut random)?;
        tree.play_out(&mut *sample, &mut random);
        playouts += 1;
    }
    let (mut sample, mut keys) = (states.sample(&mut random)?, Vec::new());
    sample.next_choice(&mut keys)?;
    let tried = |(index, key): (usize, &u64)| {
        let arm = tree.nodes[0].iter().find(|arm| arm.key == *key && arm.visits > 0)?;
        // Faulty sampling must not make the bot's move illegal.
        let text = sample.format_move(index).filter(|text| observation.legal_moves.contains(text))?;
        Some((text, arm))
    };
    let by_merit =
        |(_, a): &(String, &Arm), (_, b): &(String, &Arm)| a.visits.cmp(&b.visits).then(a.total.total_cmp(&b.total));
    let (best_move, arm) = keys.iter().enumerate().filter_map(tried).max_by(by_merit)?;
    let evaluation = ((arm.total / f64::from(arm.visits) - DRAW) * 2.0 * SURE) as i32;
    Some(Answer { line: vec![best_move.clone()], best_move, evaluation, win_in: None, depth: 0, nodes: playouts })
}

impl Tree {
    fn play_out(&mut self, sample: &mut dyn Sample, random: &mut Random) {
        let (mut node, mut keys, mut path) = (0, Vec::new(), Vec::new());
        while let Some(seat) = sample.next_choice(&mut keys) {
            let index = self.select(node, &keys, random);
            path.push((node, keys[index], seat));
            let seen = (node, sample.play(index, random));
            let Some(&child) = self.children.get(&seen) else {
                if self.arms < MOST_ARMS {
                    self.children.insert(seen, self.nodes.len());
                    self.nodes.push(Vec::new());
                    self.arms += 1;
                }
                break;
            };
            node = child;
        }
        let scores = sample.play_out(LONGEST_PLAYOUT, random).map(|outcome| outcome.scores).unwrap_or_default();
        for (node, key, seat) in path {
            let arm = self.arm(node, key);
            arm.visits += 1;
            arm.total += scores.get(seat).copied().unwrap_or(DRAW);
        }
    }

    /// The index of an untried move, or else of the one with the highest upper confidence bound.
    fn select(&mut self, node: usize, keys: &[u64], random: &mut Random) -> usize {
        // Starting anywhere keeps ties fair.
        let (first, mut best) = (random.below(keys.len()), (f64::MIN, 0));
        for index in (first..keys.len()).chain(0..first) {
            let arm = self.arm(node, keys[index]);
            arm.chances += 1;
            let visits = f64::from(arm.visits);
            let bound = match arm.visits {
                0 => f64::MAX,
                _ => arm.total / visits + EXPLORATION * (f64::from(arm.chances).ln() / visits).sqrt(),
            };
            if bound > best.0 {
                best = (bound, index);
            }
        }
        best.1
    }

    fn arm(&mut self, node: usize, key: u64) -> &mut Arm {
        let arms = &mut self.nodes[node];
        let index = arms.binary_search_by_key(&key, |arm| arm.key).unwrap_or_else(|index| {
            arms.insert(index, Arm { key, visits: 0, chances: 0, total: 0.0 });
            self.arms += 1;
            index
        });
        &mut arms[index]
    }
}
