//! Who may read and write which of a chat's channels.

use turnhall_domain::game::{Game, Phase};

pub const PLAYERS: &str = "players";
pub const SPECTATORS: &str = "spectators";
/// What is left of a message that was removed, or of a deleted player's: its number, which must not be given out again.
pub const ERASED: &str = "erased";
/// Tells streams that an earlier message has been removed. Its text is that message's sequence.
pub const REMOVALS: &str = "removals";
pub const EVERY_CHANNEL: &[&str] = &[PLAYERS, SPECTATORS, ERASED, REMOVALS];

pub fn written_by(game: &Game, player_id: &str) -> &'static str {
    if is_among_players(game, player_id) { PLAYERS } else { SPECTATORS }
}

/// Spectators may well say what the best move is, so a player must not read them, with or without a token.
pub fn read_by(game: &Game, player_id: Option<&str>) -> &'static [&'static str] {
    match (player_id.map(|player_id| is_among_players(game, player_id)), game.ending().is_some()) {
        (Some(true), true) => &[PLAYERS, SPECTATORS],
        (Some(true), false) => &[PLAYERS],
        (Some(false), _) | (None, true) => &[SPECTATORS],
        (None, false) => &[],
    }
}

/// Until a private room starts, whoever has its code is a friend of its host.
fn is_among_players(game: &Game, player_id: &str) -> bool {
    game.members().any(|member| member == player_id)
        || (game.phase() == Phase::Waiting && game.setup().invite_code.is_some())
}
