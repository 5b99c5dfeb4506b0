//! ImportGames, whose reply reports on each game of a file.

use futures_util::TryStreamExt;
use tonic::Status;
use turnhall_domain::game::Viewer;
use turnhall_domain::record::{BadGame, Problem};
use turnhall_proto::v1::import_games_request::File;
use turnhall_proto::v1::{ImportGamesRequest, ImportGamesResponse, ImportProblem};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{Reason, ids, wire};

use super::request::read_requested_seats;
use crate::engine::Engine;
use crate::imports::{Imported, Importer};
use crate::view::Detail;

pub async fn import(
    engine: &Engine,
    caller: &Caller,
    request: ImportGamesRequest,
) -> Result<ImportGamesResponse, Status> {
    if request.public && request.private {
        return Err(invalid_field("public", "cannot be set together with `private`"));
    }
    let player = caller.signed_in()?;
    let seats = read_requested_seats(&request.seats, player)?;
    let importer = Importer {
        player: player.to_owned(),
        blocked_by: engine.blocks.blockers_among(&seats, player).await,
        seats,
        private: !request.public,
        now: engine.context.clock.now(),
    };
    let request_id = ids::request_id(request.request_id)?;
    let file = match request.file {
        Some(File::Text(text)) => text.into_bytes(),
        Some(File::Data(data)) => data,
        None => Vec::new(),
    };

    let (mut games, mut problems, mut number) = (Vec::new(), Vec::new(), 0);
    let mut batches = std::pin::pin!(engine.imports.import(file, importer, request_id.as_deref()));
    while let Some(batch) = batches.try_next().await? {
        let first = games.len();
        for imported in batch {
            number += 1;
            match imported {
                Imported::Made { id, game, warning } => {
                    games.push(engine.log.view(&id, &game, Viewer::SPECTATOR).game(Detail::default()));
                    problems
                        .extend(warning.map(|warning| ImportProblem { imported: true, ..import_problem(&warning) }));
                }
                Imported::Unreadable(bad) => problems.push(import_problem(&bad)),
                Imported::Refused(error) => problems.push(import_refusal(number, &error.into())),
            }
        }
        engine.names.fill(&mut games[first..]).await;
    }
    Ok(ImportGamesResponse { games, problems })
}

fn import_problem(bad: &BadGame) -> ImportProblem {
    let reason = match bad.problem {
        Problem::IllegalMove => Reason::IllegalMove,
        Problem::MalformedMove => Reason::MalformedMove,
        Problem::InvalidPosition => Reason::InvalidPosition,
        Problem::UnknownGameType => Reason::UnknownGameType,
        Problem::UnsupportedVariant => Reason::UnsupportedVariant,
        Problem::TooLong => Reason::GameTooLong,
    };
    let problem = import_refusal(wire::count(bad.number), &reason.because(bad));
    ImportProblem { line: wire::count(bad.line), r#move: bad.move_text.clone(), ..problem }
}

/// A game of a file that was refused with an error of the API's.
fn import_refusal(game_number: i32, status: &Status) -> ImportProblem {
    let reason = Reason::of(status).unwrap_or(Reason::Internal).name().to_owned();
    ImportProblem { game_number, reason, message: status.message().to_owned(), ..Default::default() }
}
