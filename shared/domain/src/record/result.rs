//! Results as text, and weighing a file's claim against the board.

use super::tag::{Tag, find};
use crate::rules::{Outcome, Position};

pub(super) const DASHES: [char; 6] = ['-', '–', '—', '−', '‑', ':'];

/// The reason of a result that only the file vouches for.
pub(super) const RECORDED: &str = "recorded";

/// The `Termination` of a game that somebody left, or that was aborted.
const ABANDONED: &str = "abandoned";

/// Only the board can give these reasons.
const BOARD_REASONS: [&str; 7] = [
    "checkmate",
    "stalemate",
    "insufficient-material",
    "fivefold-repetition",
    "seventy-five-moves",
    "line",
    "board-full",
];

/// What follows the score with which the text starts.
pub(super) fn strip_score(text: &str) -> Option<&str> {
    ["1/2", "½", "0.5", "1", "0"].into_iter().find_map(|score| text.strip_prefix(score))
}

pub(super) fn parse_scores(text: &str) -> Option<Vec<f64>> {
    let score = |text: &str| match text.trim() {
        "1/2" | "½" => Some(0.5),
        number => number.parse().ok().filter(|score| (0.0..=1.0).contains(score)),
    };
    text.split(DASHES).map(score).collect()
}

pub(super) fn format_scores(result: Option<&Outcome>) -> String {
    let Some(result) = result.filter(|result| !result.scores.is_empty()) else { return "*".into() };
    let scores = result.scores.iter().map(|&score| if score == 0.5 { "1/2".into() } else { score.to_string() });
    scores.collect::<Vec<_>>().join("-")
}

/// The nearest of the values that the PGN standard gives to `Termination`.
pub(super) fn termination(result: Option<&Outcome>) -> &'static str {
    match result {
        None => "unterminated",
        Some(result) if result.scores.is_empty() || result.reason.starts_with("abandon") => ABANDONED,
        Some(result) if result.reason == crate::game::NO_SHOW => ABANDONED,
        Some(result) if result.reason.starts_with("time") => "time forfeit",
        Some(_) => "normal",
    }
}

pub(super) fn judge(position: &Position, tags: &[Tag], closing_scores: Option<Vec<f64>>) -> Option<Outcome> {
    let value = |name| find(tags, name).map(|tag| tag.value().to_lowercase());
    let seats = position.game_type().sides().len();
    let claims = [value("Result").and_then(|text| parse_scores(&text)), closing_scores];
    let claim = claims.into_iter().flatten().find(|scores| scores.len() == seats && is_possible(scores));
    if let Some(outcome) = position.outcome() {
        // Players can miss an automatic draw, and go on to resign or lose on time.
        let could_play_on = super::is_chess(position.game_type()) && !position.legal_moves().is_empty();
        if !could_play_on || claim.as_ref().is_none_or(|scores| *scores == outcome.scores) {
            return Some(outcome);
        }
    }
    let reason = value("EndReason").filter(|reason| is_claimable(reason));
    match claim {
        Some(scores) => Some(Outcome { scores, reason: reason.unwrap_or_else(|| RECORDED.into()) }),
        None if value("Termination").as_deref() == Some(ABANDONED) => {
            Some(Outcome { scores: Vec::new(), reason: reason? })
        }
        None => None,
    }
}

fn is_claimable(reason: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    reason.len() <= 64 && reason.split('-').all(is_word) && !BOARD_REASONS.contains(&reason)
}

/// A winner leaves nothing for the others.
fn is_possible(scores: &[f64]) -> bool {
    !scores.contains(&1.0) || scores.iter().sum::<f64>() == 1.0
}
