//! Which rules a game of a file is read by.

use super::tag::{RULES_VERSION, Tag, find};
use super::{BadGame, Problem};
use crate::game_type::GameType;
use crate::registry::Registry;
use crate::rules::quote;

/// The version of a file that names none. Exports leave it out.
pub(super) const UNNAMED: u32 = 1;

/// The version of `latest` to read the game by and, if it names none, the others to try should that one refuse it.
pub(super) fn candidates(
    tags: &[Tag],
    latest: &GameType,
    registry: &Registry,
) -> Result<(GameType, Vec<GameType>), BadGame> {
    let mut versions = registry.versions(latest);
    let Some(tag) = find(tags, RULES_VERSION) else {
        let likeliest = versions.iter().position(|rules| rules.rules_version() == UNNAMED).unwrap_or(0);
        return Ok((versions.remove(likeliest), versions));
    };
    let wanted = tag.value().parse().ok();
    if let Some(rules) = versions.iter().find(|rules| Some(rules.rules_version()) == wanted) {
        return Ok((rules.clone(), Vec::new()));
    }
    let known: Vec<_> = versions.iter().map(|rules| rules.rules_version().to_string()).collect();
    let (name, known) = (latest.name(), known.join(", "));
    let cause =
        format!("the game needs version {} of the rules of {name}; this program has only {known}", quote(&tag.value()));
    Err(BadGame::new(tag.line, Problem::UnknownGameType, cause))
}

/// A warning, if the game was read by a version that it neither names nor implies.
pub(super) fn warning(tags: &[Tag], rules: &GameType) -> Option<BadGame> {
    let version = rules.rules_version();
    (version != UNNAMED && find(tags, RULES_VERSION).is_none()).then(|| {
        let cause = format!("the game names no version of its rules, and was read by {version}; add [{RULES_VERSION} \"{version}\"] if that is right");
        BadGame::new(find(tags, "GameType").map_or(1, |tag| tag.line), Problem::UnknownGameType, cause)
    })
}
