//! The direct-encounter tie-break: a small table of the games among the tied, applied again to whoever stays tied.

use std::collections::{BTreeMap, HashSet};

use crate::card::{Card, Line, total};

struct Row {
    entrant: usize,
    score: f64,
    /// The score had they beaten everyone in the group whom they did not meet.
    best_case: f64,
}

/// For each of `tied`, how many of them finish behind.
pub fn values(cards: &[Card], tied: &[usize], counts: impl Fn(&Line) -> bool) -> Vec<f64> {
    let mut behind = BTreeMap::new();
    let mut open = vec![(tied.to_vec(), 0)];
    while let Some((group, mut below)) = open.pop() {
        let parts = split(&table(cards, &group, &counts));
        if parts.len() == 1 {
            behind.extend(group.into_iter().map(|entrant| (entrant, below as f64)));
            continue;
        }
        for part in parts.into_iter().rev() {
            let size = part.len();
            open.push((part, below));
            below += size;
        }
    }
    tied.iter().map(|entrant| behind.get(entrant).copied().unwrap_or(0.0)).collect()
}

/// Best first. Two players who met more than once count their average.
fn table(cards: &[Card], group: &[usize], counts: impl Fn(&Line) -> bool) -> Vec<Row> {
    let members: HashSet<_> = group.iter().copied().collect();
    let row = |&entrant: &usize| {
        let mut met = BTreeMap::<usize, (f64, f64)>::new();
        for line in cards[entrant].lines.iter().filter(|line| counts(line)) {
            if let Some(opponent) = line.opponent.filter(|other| *other != entrant && members.contains(other)) {
                let (points, games) = met.entry(opponent).or_default();
                *points += line.points;
                *games += 1.0;
            }
        }
        let score = total(met.values().map(|(points, games)| points / games));
        Row { entrant, score, best_case: score + (group.len() - 1 - met.len()) as f64 }
    };
    let mut rows: Vec<_> = group.iter().map(row).collect();
    rows.sort_by(|one, other| other.score.total_cmp(&one.score));
    rows
}

/// If all have met, the scores decide. If not, only a leader whom no missing game could catch stands apart.
fn split(rows: &[Row]) -> Vec<Vec<usize>> {
    let entrants = |rows: &[Row]| rows.iter().map(|row| row.entrant).collect();
    if rows.iter().all(|row| row.score == row.best_case) {
        return rows.chunk_by(|one, other| one.score == other.score).map(entrants).collect();
    }
    let is_clear = |&index: &usize| rows[index + 1..].iter().all(|row| row.best_case < rows[index].score);
    let (leaders, rest) = rows.split_at((0..rows.len() - 1).take_while(is_clear).count());
    leaders.chunks(1).chain([rest]).map(entrants).collect()
}
