//! Reading a request for a new game as that game's first step.

use tonic::Status;
use turnhall_domain::game::{Occupant, Setup, Step, Timing};
use turnhall_domain::rules::GameType;
use turnhall_proto::internal::v1::ArrangedGame;
use turnhall_proto::v1::CreateGameRequest;
use turnhall_runtime::auth::invite_code;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{ids, options, wire};

use super::request::{read_arranged_seat, read_requested_seats, read_timeout};
use crate::engine::Engine;
use crate::error::Error;

/// A game that a player asks for, with the request id.
pub async fn read_requested(
    engine: &Engine,
    creator: &str,
    request: &CreateGameRequest,
) -> Result<(Step, Option<String>), Status> {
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
    let usual = engine.settings.timing(wire::read_time_control(request.time_control)?, &setup);
    let setup = Setup {
        timing: Timing {
            first_move: read_timeout("firstMoveTimeout", request.first_move_timeout, usual.first_move)?,
            away: read_timeout("awayTimeout", request.away_timeout, usual.away)?,
            ..usual
        },
        rated: request.rated,
        options: options::read(&game_type, request.options.as_ref(), request.rated)?.or(setup.options),
        creator: Some(creator.to_owned()),
        invite_code: invite_code(request.private)?,
        ..setup
    };
    let request_id = ids::request_id(request.request_id.clone())?;
    Ok((first_step(engine, setup, game_type, creator).await?, request_id))
}

/// A game that matchmaking or a tournament has arranged.
pub async fn read_arranged(engine: &Engine, arranged: &ArrangedGame) -> Result<Step, Status> {
    let game_type = engine.registry.resolve_even_retired(&arranged.game_type).map_err(wire::unknown_game_type)?;
    let seats = arranged.seats.iter().map(read_arranged_seat).collect::<Result<_, _>>()?;
    let setup = Setup::new(&game_type.start(), seats);
    let timing = engine.settings.timing(wire::read_time_control(arranged.time_control)?, &setup);
    let options = options::read(&game_type, arranged.options.as_ref(), arranged.rated)?.or(setup.options);
    let mut setup = Setup { timing, options, rated: arranged.rated, ..setup };
    if !arranged.tournament_id.is_empty() {
        setup = in_tournament(setup, arranged)?;
    }
    Ok(first_step(engine, setup, game_type, &arranged.game_id).await?)
}

async fn first_step(engine: &Engine, setup: Setup, game_type: GameType, subject: &str) -> Result<Step, Error> {
    let (rules, now) = (game_type.clone(), engine.context.clock.now());
    Ok(engine.log.runner.run(&game_type, || subject.to_owned(), move || setup.create(&rules, now)).await??)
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
