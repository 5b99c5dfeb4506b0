//! Reading the fields of requests.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::decide::BotAction;
use turnhall_domain::game::{Occupant, OfferKind, Phase};
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::make_bot_move_request;
use turnhall_proto::v1;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{Reason, ids, wire};

use crate::directory::Filter;
use crate::view::state;

const TIMEOUTS: std::ops::RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(30 * 24 * 60 * 60);
const LONGEST_CHAT_MESSAGE: usize = 500;
/// These break a line without being control characters.
const LINE_SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

/// Returns `None` if the request names a player or a tournament that cannot exist.
pub fn read_filter<'a>(
    registry: &Registry,
    caller: &'a Caller,
    request: &'a v1::ListGamesRequest,
) -> Result<Option<Filter<'a>>, Status> {
    let player = if request.my_turn && request.player_id.is_empty() { "me" } else { &request.player_id };
    let (player, opponent) = (caller.resolve(player)?, caller.resolve(&request.opponent_id)?);
    let bot_owner = if request.bot_only { caller.signed_in()? } else { "" };
    if request.bot_only && !player.is_empty() && player != bot_owner {
        return Err(invalid_field("botOnly", "lists only the caller's own games, so `playerId` must be `me` or empty"));
    }
    if ![player, opponent, &request.tournament_id].iter().all(|id| id.is_empty() || ids::is_id(id)) {
        return Ok(None);
    }
    Ok(Some(Filter {
        caller: caller.player_id(),
        is_admin: false,
        player,
        opponent,
        tournament: &request.tournament_id,
        phases: read_state_filter(request.state, &request.states)?,
        game_type: read_game_type_filter(registry, &request.game_type)?,
        rated: request.rated,
        study: request.study,
        bot_owner,
        callers_turn: request.my_turn,
    }))
}

/// The game type's canonical name, or `None` if the request does not filter by type.
pub fn read_game_type_filter(registry: &Registry, name: &str) -> Result<Option<String>, Status> {
    let game_type = (!name.is_empty()).then(|| registry.resolve_even_retired(name)).transpose();
    Ok(game_type.map_err(wire::unknown_game_type(registry))?.map(|game_type| game_type.name().to_owned()))
}

/// The phases that a list asks for. An empty result matches every phase.
pub fn read_state_filter(single: i32, several: &[i32]) -> Result<Vec<Phase>, Status> {
    let is_state = |number: &i32| v1::GameState::try_from(*number).is_ok();
    if !is_state(&single) {
        return Err(invalid_field("state", "must be a GameState"));
    }
    if !several.iter().all(is_state) {
        return Err(invalid_field("states", "must be GameStates"));
    }
    let is_asked = |number: i32| number == single || several.contains(&number);
    Ok(Phase::ALL.into_iter().filter(|&phase| is_asked(state(phase).into())).collect())
}

pub fn read_requested_seats(seats: &[v1::SeatRequest], caller: &str) -> Result<Vec<Occupant>, Status> {
    seats.iter().map(|seat| read_requested_seat(seat, caller)).collect()
}

/// A seat that a player asks for. Naming someone else only invites them.
fn read_requested_seat(seat: &v1::SeatRequest, caller: &str) -> Result<Occupant, Status> {
    match (seat.player_id.as_str(), seat.bot.as_str()) {
        ("", "") => Ok(Occupant::Open),
        (player, "") if player == "me" || player == caller => Ok(Occupant::Player(caller.to_owned())),
        (player, "") => Ok(Occupant::Invited(player.to_owned())),
        ("", level) => wire::read_bot_level(level).map(Occupant::Bot),
        _ => Err(Reason::InvalidSeats.because("A seat has a `playerId` or a `bot`, not both.")),
    }
}

/// A seat that another service has arranged.
pub fn read_arranged_seat(seat: &v1::Seat) -> Result<Occupant, Status> {
    match seat.player_id.as_str() {
        "" => wire::read_bot_level(&seat.bot).map(Occupant::Bot),
        player => Ok(Occupant::Player(player.to_owned())),
    }
}

/// The name of a queue or of a rating pool.
pub fn read_name_of(field: &str, name: String) -> Result<String, Status> {
    if ids::is_id(&name) { Ok(name) } else { Err(invalid_field(field, "must be 1 to 64 letters, digits and hyphens")) }
}

/// A timeout that is left out takes `default`, and one of zero is off.
pub fn read_timeout(
    field: &str,
    asked: Option<prost_types::Duration>,
    default: Option<Duration>,
) -> Result<Option<Duration>, Status> {
    match asked.map(|asked| wire::read_duration(field, asked)).transpose()? {
        None => Ok(default),
        Some(Duration::ZERO) => Ok(None),
        Some(timeout) if TIMEOUTS.contains(&timeout) => Ok(Some(timeout)),
        Some(_) => Err(invalid_field(field, "must be from 1s to 30 days, or 0s for none")),
    }
}

pub fn read_offer_kind(name: &str) -> Result<OfferKind, Status> {
    let unknown =
        || invalid_field("kind", format!("must be one of {}", OfferKind::ALL.map(OfferKind::name).join(", ")));
    OfferKind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(unknown)
}

/// A count or an index.
pub fn read_number<T: TryFrom<i32>>(field: &str, number: i32) -> Result<T, Status> {
    number.try_into().map_err(|_| invalid_field(field, "must not be negative"))
}

pub fn read_seat(seat: Option<i32>) -> Result<Option<usize>, Status> {
    seat.map(|seat| read_number("seat", seat)).transpose()
}

pub fn read_bot_action(action: Option<make_bot_move_request::Action>) -> Result<BotAction, Status> {
    use make_bot_move_request::Action::{AcceptDraw, ClaimDraw, Move};
    Ok(match action.ok_or_else(|| invalid_field("action", "is missing"))? {
        Move(text) => BotAction::Move(text),
        ClaimDraw(text) => BotAction::ClaimDraw { with_move: Some(text).filter(|text| !text.is_empty()) },
        AcceptDraw(accept) => BotAction::AnswerDraw { accept },
    })
}

pub fn read_chat_text(text: &str) -> Result<&str, Status> {
    match text.trim() {
        "" => Err(invalid_field("text", "must not be empty")),
        text if text.chars().nth(LONGEST_CHAT_MESSAGE).is_some() => {
            Err(invalid_field("text", format!("must be at most {LONGEST_CHAT_MESSAGE} characters")))
        }
        text if text.contains(char::is_control) || text.contains(LINE_SEPARATORS) => {
            Err(invalid_field("text", "must be one line, with no control characters"))
        }
        text => Ok(text),
    }
}
