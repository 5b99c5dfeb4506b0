//! Who may see a game, who may take a seat in it, and whose its bots are.

use super::{Game, Occupant, Phase, Refusal};

/// A private game is for its creator, those who are seated or invited, and those who have its code.
pub fn admit(game: &Game, player: Option<&str>, invite_code: &str) -> Result<(), Refusal> {
    let mut members = game.seats.members().chain(game.setup.creator.as_deref()).chain(bot_only_owner(game));
    let admitted = game.setup.invite_code.as_deref().is_none_or(|code| code == invite_code)
        || members.any(|member| Some(member) == player);
    if admitted { Ok(()) } else { Err(Refusal::Private) }
}

/// Refuses a reader who names a seat that is not theirs.
pub fn admit_to_seat(game: &Game, player: Option<&str>, seat: Option<usize>) -> Result<(), Refusal> {
    let is_own = |seat| player.is_some_and(|player| game.seats.is_seated(player, seat));
    if seat.is_none_or(is_own) { Ok(()) } else { Err(Refusal::NotSeated) }
}

/// Whether an invited member must not hear of the game, because they have blocked its creator.
pub fn is_hidden_from(game: &Game, member: &str) -> bool {
    game.setup.blocked_by.iter().any(|blocker| blocker == member) && !game.seats.has_player(member)
}

/// Whether anyone at all could take a seat now.
pub fn is_in_lobby(game: &Game) -> bool {
    game.phase() == Phase::Waiting && game.setup.invite_code.is_none() && game.seats.held_by(&Occupant::Open).is_some()
}

/// Whether `player` would join this room as a friend of those who wait in it, and not as a stranger from the lobby.
pub fn awaits_as_friend(game: &Game, player: &str) -> bool {
    game.phase() == Phase::Waiting && (game.setup.invite_code.is_some() || game.seats.invitation_of(player).is_some())
}

/// The player who may list and stop a bot-only game, and whose limit it counts against.
pub fn bot_only_owner(game: &Game) -> Option<&str> {
    game.seats.is_bot_only().then(|| bot_owner(game))?
}

/// The player whose share of the workers the game's bots use: the first who still plays, or else the game's creator
/// or organiser, or else its first member.
pub fn bot_owner(game: &Game) -> Option<&str> {
    let initiator = || game.setup.creator.as_deref().or(game.setup.organiser.as_deref());
    game.seats.people_in_play().next().or_else(initiator).or_else(|| game.seats.members().next())
}
