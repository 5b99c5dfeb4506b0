//! Exporting and importing games as files.

use futures_util::{StreamExt, stream};
use tonic::{Code, Status};
use turnhall_domain::game::{Occupant, Setup, Step};
use turnhall_domain::record::{self, BadFile, Record};
use turnhall_domain::time::Moment;
use turnhall_proto::v1::import_games_request::File;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::{Caller, invite_code};
use turnhall_runtime::error::{internal, invalid_field};
use turnhall_runtime::{Reason, ids};

use crate::Engine;
use crate::convert::{self, Detail};

const MOST_GAMES: usize = 5000;
/// Refereeing a file keeps a thread busy, so only this many are read at once.
pub const CONCURRENT_IMPORTS: usize = 2;
const CONCURRENT_GAMES: usize = 64;

impl Engine {
    pub async fn export(&self, caller: &Caller, request: ExportGameRequest) -> Result<ExportGameResponse, Status> {
        let game = self.admitted(&self.live_game(&request.game_id).await?, caller, &request.invite_code).await?;
        let names = self.names_of(game.members()).await?;
        Ok(ExportGameResponse {
            text: record::write(&game.record(|id| names.get(id).cloned().unwrap_or_default())),
            media_type: record::media_type(game.game_type()).to_owned(),
            file_name: format!(
                "{}-{}.{}",
                game.game_type().name(),
                request.game_id,
                record::extension(game.game_type())
            ),
        })
    }

    pub async fn import(&self, caller: &Caller, request: ImportGamesRequest) -> Result<ImportGamesResponse, Status> {
        if request.public && request.private {
            return Err(invalid_field("public", "cannot be set together with `private`"));
        }
        let importer = Importer {
            player: caller.signed_in()?.to_owned(),
            seats: request
                .seats
                .iter()
                .map(|seat| convert::read_requested_seat(seat, caller.signed_in()?))
                .collect::<Result<_, _>>()?,
            private: !request.public,
            settings: self.settings,
            now: self.context.clock.now(),
        };
        let request_id = ids::request_id(request.request_id)?;
        let bytes = match request.file {
            Some(File::Text(text)) => text.into_bytes(),
            Some(File::Data(data)) => data,
            None => Vec::new(),
        };

        let (registry, turn) =
            (self.registry.clone(), self.import_turns.clone().acquire_owned().await.map_err(internal)?);
        let read = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let records = record::read_at_most(MOST_GAMES, &bytes, &registry).map_err(bad_file)?;
            let warnings = records.iter().flatten().filter_map(|record| record.warning.as_ref());
            let warnings: Vec<_> = warnings.map(convert::import_problem).collect();
            let first_step = |(number, read): (i32, _)| match read {
                Ok(record) => importer.first_step(record).map_err(|status| convert::import_refusal(number, &status)),
                Err(bad) => Err(convert::import_problem(&bad)),
            };
            Ok::<_, Status>(((1..).zip(records).map(first_step).collect::<Vec<_>>(), warnings))
        });

        // Each game has a request of its own, so a repeat completes an import that broke off.
        let request_id = request_id.as_deref();
        let commit = |(number, step): (i32, Result<Step, ImportProblem>)| async move {
            let step = match step {
                Ok(step) => step,
                Err(problem) => return Ok(Err(problem)),
            };
            match self.commit_new(ids::new_id(), step, request_id.map(|id| format!("import\t{number}\t{id}"))).await {
                Ok((id, game)) => Ok(Ok(self.shown(&id, &game, Detail::default()))),
                Err(status) if matches!(status.code(), Code::Unavailable | Code::DeadlineExceeded | Code::Internal) => {
                    Err(status)
                }
                Err(status) => Ok(Err(convert::import_refusal(number, &status))),
            }
        };
        let (steps, warnings) = read.await.map_err(internal)??;
        let mut commits = stream::iter((1..).zip(steps)).map(commit).buffered(CONCURRENT_GAMES);
        let mut response = ImportGamesResponse::default();
        while let Some(committed) = commits.next().await {
            match committed? {
                Ok(game) => response.games.push(game),
                Err(problem) => response.problems.push(problem),
            }
        }
        self.seat_names.fill(&mut response.games).await;
        // A game has one problem at most, and a refusal comes before a warning.
        response.problems.extend(warnings.into_iter().map(|warning| ImportProblem { imported: true, ..warning }));
        response.problems.sort_by_key(|problem| problem.game_number);
        response.problems.dedup_by_key(|problem| problem.game_number);
        Ok(response)
    }
}

/// What an import asks for, for each of its games.
struct Importer {
    player: String,
    seats: Vec<Occupant>,
    private: bool,
    settings: crate::Settings,
    now: Moment,
}

impl Importer {
    fn first_step(&self, record: Record) -> Result<Step, Status> {
        let game_type = record.start.game_type().clone();
        let seats = match record.result.is_some() || self.seats.is_empty() {
            true => vec![Occupant::Player(self.player.clone()); game_type.sides().len()],
            false => self.seats.clone(),
        };
        let setup = Setup::importing(record, seats);
        let setup = Setup {
            timing: self.settings.timing(None, &setup),
            creator: Some(self.player.clone()),
            invite_code: invite_code(self.private)?,
            ..setup
        };
        setup.create(&game_type, self.now).map_err(convert::refusal)
    }
}

fn bad_file(problem: BadFile) -> Status {
    match problem {
        BadFile::TooLarge => Reason::MessageTooLarge.because(problem),
        BadFile::TooManyGames => Reason::MessageTooLarge
            .because(format!("The file has more than {MOST_GAMES} games. Split it into smaller files.")),
        BadFile::NoGames | BadFile::NotText => Reason::UnreadableFile.because(problem),
    }
}
