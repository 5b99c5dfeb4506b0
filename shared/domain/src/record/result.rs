//! Writing a result, and weighing a file's claim against the board.

use super::claim::{self, Claim};
use super::tag::{Tag, find};
use super::{BadGame, Problem};
use crate::game_type::Position;
use crate::rules::{Outcome, quote};

/// Why a tournament game ended whose loser never moved. With no scores, neither player came.
pub const NO_SHOW: &str = "no-show";
/// The reason of a result that only the file vouches for.
pub(super) const RECORDED: &str = "recorded";

/// The reason of a result such as `+/-`, which was not played for.
const FORFEIT: &str = "forfeit";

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
        Some(result) if [NO_SHOW, FORFEIT].contains(&result.reason.as_str()) => ABANDONED,
        Some(result) if result.reason.starts_with("time") => "time forfeit",
        Some(_) => "normal",
    }
}

/// What the `Result` tag says.
pub(super) fn tagged_claim(tags: &[Tag], seats: usize) -> Option<Claim> {
    Claim::parse(&find(tags, "Result")?.value(), seats)
}

/// The warning for a game that is taken as unfinished, unless its `Result` tag says just that.
pub(super) fn warning(tags: &[Tag]) -> Option<BadGame> {
    let tag = find(tags, "Result").filter(|tag| !claim::is_open(&tag.value()))?;
    let advice = "write a score for each side, such as 1-0 or 1/2-1/2";
    let cause = format!("the result {} is not understood, so the game is unfinished; {advice}", quote(&tag.value()));
    Some(BadGame::new(tag.line, Problem::MalformedMove, cause))
}

pub(super) fn judge(position: &Position, tags: &[Tag], closing_claim: Option<Claim>) -> Option<Outcome> {
    let value = |name| find(tags, name).map(|tag| tag.value().to_lowercase());
    let claim = tagged_claim(tags, position.game_type().sides().len()).or(closing_claim);
    if let Some(outcome) = position.outcome() {
        // Players can miss an automatic draw, and go on to resign or lose on time.
        let could_play_on = super::is_chess(position.game_type()) && !position.legal_moves().is_empty();
        if !could_play_on || claim.as_ref().is_none_or(|claim| claim.scores == outcome.scores) {
            return Some(outcome);
        }
    }
    let reason = value("EndReason").filter(|reason| is_claimable(reason));
    match claim {
        Some(Claim { scores, is_forfeit }) => Some(Outcome {
            points: Vec::new(),
            scores,
            reason: reason.unwrap_or_else(|| if is_forfeit { FORFEIT } else { RECORDED }.into()),
        }),
        None if value("Termination").as_deref() == Some(ABANDONED) => Some(Outcome::new(Vec::new(), reason?)),
        None => None,
    }
}

fn is_claimable(reason: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    reason.len() <= 64 && reason.split('-').all(is_word) && !BOARD_REASONS.contains(&reason)
}
