//! Who may read and write which of a chat's channels.

use turnhall_domain::game::{Game, Phase};

pub const PLAYERS: &str = "players";
pub const SPECTATORS: &str = "spectators";
/// Holds removed messages, and those of deleted players. The row stays so that its sequence is not used again.
pub const ERASED: &str = "erased";
/// Tells streams that an earlier message has been removed. Its text is that message's sequence.
pub const REMOVALS: &str = "removals";
pub const EVERY_CHANNEL: &[&str] = &[PLAYERS, SPECTATORS, ERASED, REMOVALS];

pub fn written_by(game: &Game, player_id: &str) -> &'static str {
    if is_among_players(game, player_id) { PLAYERS } else { SPECTATORS }
}

/// Players cannot read the spectators' channel until the game ends, since it may suggest moves. Nor can readers without
/// a token, who may be players.
pub fn read_by(game: &Game, player_id: Option<&str>) -> &'static [&'static str] {
    match (player_id.map(|player_id| is_among_players(game, player_id)), game.ending().is_some()) {
        (Some(true), true) => &[PLAYERS, SPECTATORS],
        (Some(true), false) => &[PLAYERS],
        (Some(false), _) | (None, true) => &[SPECTATORS],
        (None, false) => &[],
    }
}

/// Until a private room starts, anyone with its invite code counts as a player.
fn is_among_players(game: &Game, player_id: &str) -> bool {
    game.seats().members().any(|member| member == player_id)
        || (game.phase() == Phase::Waiting && game.setup().invite_code.is_some())
}
