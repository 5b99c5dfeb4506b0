//! Reading a request for a new game as that game's first step.

use tonic::Status;
use turnhall_domain::decide;
use turnhall_domain::game::{Occupant, Setup, Step, Timing};
use turnhall_domain::game_type::GameType;
use turnhall_domain::metadata::{Entries, Metadata};
use turnhall_proto::internal::v1::ArrangedGame;
use turnhall_proto::v1::{CreateGameRequest, NamedPlayer, NamedSeat, StartGameRequest, TimeControl};
use turnhall_runtime::auth::invite_code;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{Reason, ids, options, wire};

use super::request::{read_arranged_seat, read_name_of, read_requested_seats, read_timeout};
use crate::engine::Engine;
use crate::error::Error;

/// A game that a player asks for.
pub async fn read_requested(engine: &Engine, creator: &str, request: &CreateGameRequest) -> Result<Step, Status> {
    let game_type = wire::read_game_type(&engine.registry, &request.game_type)?;
    let start = wire::read_position(&game_type, &request.start_position)?;
    let mut seats = read_requested_seats(&request.seats, creator)?;
    if seats.is_empty() {
        seats.push(Occupant::Player(creator.to_owned()));
        seats.resize(game_type.sides().len(), Occupant::Open);
    }
    if request.shuffle_seats {
        fastrand::shuffle(&mut seats);
    }
    let setup = Setup::new(&start, seats);
    let timeouts = [request.first_move_timeout, request.away_timeout];
    if !request.metadata.is_empty() {
        engine.blocks.check_not_muted(creator).await?;
    }
    let setup = Setup {
        blocked_by: engine.blocks.blockers_among(&setup.seats, creator).await,
        timing: read_timing(engine, &setup, request.time_control, timeouts)?,
        metadata: Metadata::new(request.metadata.clone(), Entries::new()).map_err(wire::bad_metadata)?,
        rated: request.rated,
        options: options::read(&game_type, request.options.as_ref(), request.rated)?.map(Into::into).or(setup.options),
        creator: Some(creator.to_owned()),
        invite_code: invite_code(request.private)?,
        ..setup
    };
    Ok(first_step(engine, setup, game_type, creator).await?)
}

/// A game that an admin starts.
pub async fn read_started(engine: &Engine, request: StartGameRequest) -> Result<Step, Status> {
    let game_type = wire::read_game_type(&engine.registry, &request.game_type)?;
    let start = wire::read_position(&game_type, &request.start_position)?;
    let rating_pool = read_rating_pool(engine, &game_type, request.rating_pool).await?;
    let mut seats = read_named_seats(engine, request.seats).await?;
    if request.shuffle_seats {
        fastrand::shuffle(&mut seats);
    }
    let setup = Setup::new(&start, seats);
    let timeouts = [request.first_move_timeout, request.away_timeout];
    let needs_defaults = request.rated && rating_pool.is_none();
    let setup = Setup {
        timing: read_timing(engine, &setup, request.time_control, timeouts)?,
        metadata: Metadata::new(request.metadata, request.trusted_metadata).map_err(wire::bad_metadata)?,
        rated: request.rated,
        options: options::read(&game_type, request.options.as_ref(), needs_defaults)?.map(Into::into).or(setup.options),
        invite_code: invite_code(request.private)?,
        by_admin: true,
        rating_pool,
        ..setup
    };
    Ok(first_step(engine, setup, game_type, ids::ADMIN).await?)
}

async fn read_named_seats(engine: &Engine, seats: Vec<NamedSeat>) -> Result<Vec<Occupant>, Status> {
    let is_person = |seat: &NamedSeat| !seat.player_id.is_empty() || !seat.external_id.is_empty();
    if !seats.iter().any(is_person) || seats.iter().any(|seat| is_person(seat) != seat.bot.is_empty()) {
        let message = "Each seat needs one of `playerId`, `externalId` and `bot`, and some seat needs a person.";
        return Err(Reason::InvalidSeats.because(message));
    }
    let named = |NamedSeat { player_id, external_id, .. }| NamedPlayer { player_id, external_id };
    let people = seats.iter().filter(|seat| is_person(seat)).cloned().map(named).collect();
    let mut people = engine.names.resolve(people, true).await?.into_iter();
    let occupant = |seat: &NamedSeat| match seat.bot.as_str() {
        "" => Ok(Occupant::Player(people.next().unwrap_or_default())),
        level => wire::read_bot_level(level).map(Occupant::Bot),
    };
    seats.iter().map(occupant).collect()
}

/// Returns `None` for the game type's default pool.
async fn read_rating_pool(engine: &Engine, game_type: &GameType, pool: String) -> Result<Option<String>, Status> {
    if pool.is_empty() || pool == game_type.name() {
        return Ok(None);
    }
    let pool = read_name_of("ratingPool", pool)?;
    match engine.queues.game_type_of_open_pool(&pool).await?.as_deref() == Some(game_type.name()) {
        true => Ok(Some(pool)),
        false => Err(invalid_field("ratingPool", format!("must be the pool of a queue for {}", game_type.name()))),
    }
}

fn read_timing(
    engine: &Engine,
    setup: &Setup,
    control: Option<TimeControl>,
    [first_move, away]: [Option<prost_types::Duration>; 2],
) -> Result<Timing, Status> {
    let usual = engine.settings.timing(wire::read_time_control(control)?, setup);
    let timing = Timing {
        first_move: read_timeout("firstMoveTimeout", first_move, usual.first_move)?,
        away: read_timeout("awayTimeout", away, usual.away)?,
        ..usual
    };
    // A slow game's room stays open longer, since invited players may not look for days.
    let is_room = !setup.seats.iter().all(Occupant::is_taken);
    Ok(Timing { room: timing.room.max(timing.patience().filter(|_| is_room)), ..timing })
}

/// A game that matchmaking or a tournament has arranged.
pub async fn read_arranged(engine: &Engine, arranged: &ArrangedGame) -> Result<Step, Status> {
    let game_type =
        engine.registry.resolve_even_retired(&arranged.game_type).map_err(wire::unknown_game_type(&engine.registry))?;
    let seats = arranged.seats.iter().map(read_arranged_seat).collect::<Result<_, _>>()?;
    let setup = Setup::new(&game_type.start(), seats);
    let timing = engine.settings.timing(wire::read_time_control(arranged.time_control)?, &setup);
    let [queue, rating_pool, tag] =
        [&arranged.queue, &arranged.rating_pool, &arranged.tag].map(|text| (!text.is_empty()).then(|| text.clone()));
    let options = options::read(&game_type, arranged.options.as_ref(), arranged.rated && queue.is_none())?;
    let options = options.map(Into::into).or(setup.options);
    let mut setup = Setup { timing, options, rated: arranged.rated, queue, rating_pool, tag, ..setup };
    if !arranged.tournament_id.is_empty() {
        setup = in_tournament(setup, arranged)?;
    }
    Ok(first_step(engine, setup, game_type, &arranged.game_id).await?)
}

async fn first_step(engine: &Engine, setup: Setup, game_type: GameType, subject: &str) -> Result<Step, Error> {
    let (rules, now) = (game_type.clone(), engine.context.clock.now());
    Ok(engine.log.runner.run(&game_type, || subject.to_owned(), move || decide::creation(setup, &rules, now)).await??)
}

/// Others are waiting for a tournament's game, so it has the usual time limits even if a bot plays in it.
fn in_tournament(setup: Setup, arranged: &ArrangedGame) -> Result<Setup, Status> {
    let control = setup.timing.control.ok_or_else(|| invalid_field("timeControl", "is needed in a tournament"))?;
    let usual = Timing::suited_to(Some(control), false);
    let first_move = read_timeout("firstMoveTimeout", arranged.first_move_timeout, None)?.or(usual.first_move);
    Ok(Setup {
        timing: Timing { first_move, away: usual.away, ..setup.timing },
        tournament_id: Some(arranged.tournament_id.clone()),
        tournament_round: arranged.round.try_into().ok().filter(|&round| round > 0),
        organiser: Some(arranged.organiser_id.clone()).filter(|id| !id.is_empty()),
        invite_code: Some(arranged.invite_code.clone()).filter(|code| !code.is_empty()),
        ..setup
    })
}
