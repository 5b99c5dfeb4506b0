//! What a match showed.

use std::collections::BTreeMap;
use std::time::Duration;

use turnhall_domain::game_type::GameType;

use crate::elo::{self, Estimate};
use crate::player::Spec;
use crate::referee::Played;
use crate::turn::Turn;

/// Each game comes with the first player's seat, and the games of one opening are together.
pub fn of_match(game_type: &GameType, players: [&Spec; 2], games: &[(usize, &Played)]) -> Vec<String> {
    let sides = game_type.sides();
    let scores: Vec<_> = games.iter().map(|(seat, played)| played.outcome.scores[*seat]).collect();
    let mut lines = vec![format!("{} against {} at {}: {}", players[0], players[1], game_type.name(), tally(&scores))];
    for (seat, side) in sides.iter().enumerate() {
        let from_seat: Vec<_> = scores.iter().copied().skip(seat).step_by(sides.len()).collect();
        lines.push(format!("  as {side}: {}", tally(&from_seat)));
    }

    let rounds: Vec<_> = scores.chunks(sides.len()).filter_map(|round| mean(round.iter().copied())).collect();
    let Estimate { low, score, high } = Estimate::from_rounds(&rounds);
    lines.push(format!("Score: {:.1}% (95% interval {:.1}% to {:.1}%)", score * 100.0, low * 100.0, high * 100.0));
    if sides.len() == 2 {
        let [low, lead, high] = [low, score, high].map(elo::difference);
        let pairs = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| rounds.iter().filter(|&&round| round == share).count());
        lines.push(format!("Elo: {lead:+.0} (95% interval {low:+.0} to {high:+.0})"));
        lines.push(format!("Pairs with 0, ½, 1, 1½ and 2 points: {pairs:?}"));
    }

    let mut endings = BTreeMap::<&str, usize>::new();
    games.iter().for_each(|(_, played)| *endings.entry(&played.outcome.reason).or_default() += 1);
    let endings: Vec<_> = endings.iter().map(|(reason, count)| format!("{reason} {count}")).collect();
    lines.push(format!("Endings: {}", endings.join(", ")));
    for (player, is_first) in players.into_iter().zip([true, false]) {
        let turns = games.iter().flat_map(|&(own, played)| played.turns.iter().map(move |turn| (own, turn)));
        let turns = turns.filter(|(own, turn)| (turn.seat == *own) == is_first).map(|(_, turn)| turn);
        lines.push(effort(player, &turns.collect::<Vec<_>>()));
    }

    let forfeited = forfeits(games.iter().map(|&(_, played)| played));
    if !forfeited.is_empty() {
        let finished = games.iter().zip(scores).filter(|((_, played), _)| played.forfeit.is_none());
        lines.extend(forfeited);
        lines.push(format!("Without forfeits: {}", tally(&finished.map(|(_, score)| score).collect::<Vec<_>>())));
    }
    lines
}

pub fn forfeits<'a>(games: impl Iterator<Item = &'a Played>) -> Vec<String> {
    let forfeited = games.filter(|played| played.forfeit.is_some());
    let mut lines: Vec<_> = forfeited.map(|played| format!("  {}", played.summary())).collect();
    if !lines.is_empty() {
        lines.insert(0, format!("FORFEITS: {}", lines.len()));
    }
    lines
}

pub fn tally(scores: &[f64]) -> String {
    let [won, drawn, lost] = [1.0, 0.5, 0.0].map(|points| scores.iter().filter(|&&score| score == points).count());
    format!("{won} won, {drawn} drawn, {lost} lost")
}

/// A player's time, and its depth and speed if it tells them.
pub fn effort(player: &Spec, turns: &[&Turn]) -> String {
    let time = mean(turns.iter().map(|turn| turn.time.as_secs_f64() * 1000.0)).unwrap_or_default();
    let longest = turns.iter().map(|turn| turn.time).max().unwrap_or_default().as_millis();
    let mut line = format!("{player}: {time:.0} ms a move, longest {longest} ms");
    if let Some(depth) = mean(turns.iter().filter_map(|turn| turn.reply.depth).map(f64::from)) {
        line += &format!(", depth {depth:.1}");
    }
    let counted = turns.iter().filter_map(|turn| Some((turn.reply.nodes? as f64, turn.time)));
    let (nodes, time) = counted.fold((0.0, Duration::ZERO), |sum, turn| (sum.0 + turn.0, sum.1 + turn.1));
    if nodes > 0.0 {
        line += &format!(", {:.0} nodes a second", nodes / time.as_secs_f64());
    }
    line
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
