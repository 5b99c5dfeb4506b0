//! Between the domain's types and the API's.

use tonic::Status;
use turnhall_domain::game::{Event, EventKind, Game, Occupant, Phase, Refusal, Seat};
use turnhall_domain::rules::GameType;
use turnhall_proto::v1;
use turnhall_runtime::error::{internal, invalid_field};
use turnhall_runtime::{Reason, wire};

pub fn game_type(game_type: &GameType) -> v1::GameType {
    v1::GameType {
        name: game_type.name().to_owned(),
        title: game_type.title().to_owned(),
        sides: game_type.sides().to_vec(),
        start_position: game_type.start().text(),
        rating_pool: wire::rating_pool(game_type),
    }
}

pub fn game(id: &str, epoch: &str, game: &Game, include_legal_moves: bool) -> v1::Game {
    let (setup, position) = (game.setup(), game.position());
    let playable = include_legal_moves && game.phase() == Phase::Active;
    v1::Game {
        id: id.to_owned(),
        game_type: setup.game_type.clone(),
        state: state(game.phase()).into(),
        sequence: wire::count(game.sequence()),
        epoch: epoch.to_owned(),
        seats: game.seats().iter().zip(game.game_type().sides()).map(|(occupied, side)| seat(occupied, side)).collect(),
        turn: wire::count(position.turn()),
        moves: move_texts(game),
        position: position.text(),
        start_position: setup.start_position.clone().unwrap_or_default(),
        legal_moves: if playable { position.legal_moves() } else { Vec::new() },
        last_move: last_move(game),
        result: result(game),
        rated: setup.rated,
        rating_pool: wire::rating_pool(game.game_type()),
        time_control: setup.time_control.map(wire::time_control),
        create_time: Some(wire::timestamp(game.create_time())),
        end_time: game.ending().map(|ending| wire::timestamp(ending.time)),
    }
}

/// An event, given the game after it. The first event's kind is left to the caller, who knows the game's id.
pub fn event(event: &Event, game: &Game) -> v1::GameEvent {
    use v1::game_event::Kind;
    let kind = match &event.kind {
        EventKind::Created(_) => None,
        EventKind::Moved { .. } => last_move(game).map(Kind::Move),
        EventKind::Forfeited { seat, reason } => {
            Some(Kind::Forfeit(v1::Forfeit { seat: wire::count(*seat), reason: reason.clone() }))
        }
    };
    v1::GameEvent {
        sequence: wire::count(game.sequence()),
        time: Some(wire::timestamp(event.time)),
        state: state(game.phase()).into(),
        position: game.position().text(),
        turn: wire::count(game.position().turn()),
        result: result(game),
        kind,
    }
}

pub fn move_texts(game: &Game) -> Vec<String> {
    game.plies().iter().map(|ply| ply.text.clone()).collect()
}

fn last_move(game: &Game) -> Option<v1::Move> {
    let ply = game.plies().last()?;
    let details = ply.details.clone();
    Some(v1::Move {
        number: wire::count(game.plies().len()),
        seat: wire::count(ply.seat),
        r#move: ply.text.clone(),
        notation: details.notation,
        piece: details.piece,
        captured: details.captured,
        check: details.check,
        winning_line: details.winning_line,
    })
}

fn result(game: &Game) -> Option<v1::GameResult> {
    let outcome = game.ending()?.outcome.clone();
    Some(v1::GameResult { scores: outcome.scores, reason: outcome.reason })
}

fn seat(seat: &Seat, side: &str) -> v1::Seat {
    let state = if seat.out { v1::SeatState::Out } else { v1::SeatState::Taken };
    let blank = v1::Seat { side: side.to_owned(), state: state.into(), ..Default::default() };
    match &seat.occupant {
        Occupant::Player(id) => v1::Seat { player_id: id.clone(), ..blank },
        Occupant::Bot(level) => v1::Seat { bot: level.name().to_owned(), ..blank },
    }
}

fn state(phase: Phase) -> v1::GameState {
    match phase {
        Phase::Waiting => v1::GameState::Waiting,
        Phase::Active => v1::GameState::Active,
        Phase::Paused => v1::GameState::Paused,
        Phase::Finished => v1::GameState::Finished,
    }
}

pub fn read_state_filter(number: i32) -> Result<Option<Phase>, Status> {
    let mut phases = [Phase::Waiting, Phase::Active, Phase::Paused, Phase::Finished].into_iter();
    match phases.find(|&phase| i32::from(state(phase)) == number) {
        None if number != 0 => Err(invalid_field("state", "must be a GameState")),
        phase => Ok(phase),
    }
}

/// A seat that a player asks for in CreateGame.
pub fn read_requested_seat(seat: &v1::SeatRequest, caller: &str) -> Result<Occupant, Status> {
    match (seat.player_id.as_str(), seat.bot.as_str()) {
        (player, "") if player == "me" || player == caller => Ok(Occupant::Player(caller.to_owned())),
        (_, "") => Err(Reason::InvalidSeats.because(
            r#"Each seat must be {"playerId": "me"} or a bot, such as {"bot": "hard"}. To meet a person, use JoinQueue."#,
        )),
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

pub fn refusal(refusal: Refusal) -> Status {
    let reason = match &refusal {
        Refusal::SeatCount { .. } => Reason::InvalidSeats,
        Refusal::CannotBeRated => Reason::CannotBeRated,
        Refusal::FinishedPosition(_) => Reason::InvalidPosition,
        Refusal::NotSeated => Reason::NotSeated,
        Refusal::GameOver(_) => Reason::GameOver,
        Refusal::NotYourTurn(_) => Reason::NotYourTurn,
        Refusal::Move(error) => wire::move_reason(error),
        Refusal::StaleMove { move_number, sequence } => {
            let facts = [("moveNumber", move_number.to_string()), ("sequence", sequence.to_string())];
            return Reason::StaleMove.with_facts(&refusal, facts);
        }
        Refusal::Broken(error) => return internal(error),
    };
    reason.because(refusal)
}
