//! Making games from a file.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;
use turnhall_domain::game::{Game, Occupant, Setup, Step};
use turnhall_domain::record::{self, BadGame, Record};
use turnhall_domain::rules::Registry;
use turnhall_domain::time::Moment;
use turnhall_runtime::auth::invite_code;
use turnhall_runtime::ids;

use crate::creation::Creation;
use crate::error::Error;
use crate::settings::Settings;

pub const MOST_GAMES: usize = 5000;
/// Refereeing a file keeps a thread busy, so only this many are read at once.
const CONCURRENT_FILES: usize = 2;
const CONCURRENT_GAMES: usize = 64;

/// What an import asks for, for each of its games.
pub struct Importer {
    pub player: String,
    pub seats: Vec<Occupant>,
    pub private: bool,
    pub now: Moment,
}

/// What became of one game of a file.
pub enum Imported {
    Made { id: String, game: Arc<Game>, warning: Option<BadGame> },
    Unreadable(BadGame),
    Refused(Error),
}

pub struct Imports {
    creation: Arc<Creation>,
    registry: Registry,
    settings: Settings,
    readers: Arc<Semaphore>,
}

impl Imports {
    pub fn new(creation: Arc<Creation>, registry: Registry, settings: Settings) -> Self {
        Self { creation, registry, settings, readers: Arc::new(Semaphore::new(CONCURRENT_FILES)) }
    }

    /// Gives the file's games in order. Each has a request of its own, so a repeat completes an import that broke off.
    pub async fn import(
        &self,
        file: Vec<u8>,
        importer: Importer,
        request_id: Option<&str>,
    ) -> Result<Vec<Imported>, Error> {
        let (registry, settings, permit) =
            (self.registry.clone(), self.settings, self.readers.clone().acquire_owned().await);
        let read = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            let first_step = |read: Result<Record, BadGame>| {
                let record = read.map_err(Imported::Unreadable)?;
                let warning = record.warning.clone();
                Ok((importer.first_step(record, &settings).map_err(Imported::Refused)?, warning))
            };
            Ok::<Vec<_>, Error>(
                record::read_at_most(MOST_GAMES, &file, &registry)?.into_iter().map(first_step).collect(),
            )
        });
        let steps = read.await.map_err(|error| Error::Internal(error.to_string()))??;

        let create = |(number, step): (usize, Result<(Step, Option<BadGame>), Imported>)| async move {
            let (step, warning) = match step {
                Ok(step) => step,
                Err(problem) => return Ok(problem),
            };
            match self
                .creation
                .create(ids::new_id(), step, request_id.map(|id| format!("import\t{number}\t{id}")))
                .await
            {
                Ok((id, game)) => Ok(Imported::Made { id, game, warning }),
                Err(
                    error @ (Error::PlayerNotFound(_)
                    | Error::TooManyRooms(_)
                    | Error::TooManyBotGames(_)
                    | Error::GameNotFound(_)),
                ) => Ok(Imported::Refused(error)),
                Err(error) => Err(error),
            }
        };
        let (mut made, mut all) = (stream::iter((1..).zip(steps)).map(create).buffered(CONCURRENT_GAMES), Vec::new());
        while let Some(imported) = made.next().await {
            all.push(imported?);
        }
        Ok(all)
    }
}

impl Importer {
    fn first_step(&self, record: Record, settings: &Settings) -> Result<Step, Error> {
        let game_type = record.start.game_type().clone();
        let seats = match record.result.is_some() || self.seats.is_empty() {
            true => vec![Occupant::Player(self.player.clone()); game_type.sides().len()],
            false => self.seats.clone(),
        };
        let setup = Setup::importing(record, seats);
        let setup = Setup {
            timing: settings.timing(None, &setup),
            creator: Some(self.player.clone()),
            invite_code: invite_code(self.private).map_err(|status| Error::Internal(status.message().to_owned()))?,
            ..setup
        };
        Ok(setup.create(&game_type, self.now)?)
    }
}
