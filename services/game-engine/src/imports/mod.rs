//! Making games from a file. They are refereed and stored a batch at a time, and are not cached.

mod admission;
mod pace;
mod reader;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use admission::Admission;
use futures_util::Stream;
use futures_util::future::try_join_all;
use pace::Pace;
#[cfg(test)]
pub use reader::BATCH_GAMES;
pub use reader::Importer;
use reader::{Batch, Reader, Refereed};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::Instant;
use turnhall_domain::game::Game;
use turnhall_domain::record::BadGame;
use turnhall_domain::registry::Registry;
use turnhall_runtime::{Clock, cpu, ids};
use turnhall_store::{Database, sql};

use crate::creation::{Creation, Stored};
use crate::error::Error;
use crate::log::Log;
use crate::quota::Quota;
use crate::settings::Settings;

pub const MOST_GAMES: usize = 5000;
/// People count as playing for this long after any game has changed.
const PLAYING_FOR: Duration = Duration::from_secs(2);
/// How far past the quota a repeat may go to complete an import. No one file is charged more.
const QUOTA_MARGIN: u64 = 32_000_000;

/// What became of one game of a file.
pub enum Imported {
    Made { id: String, game: Arc<Game>, warning: Option<BadGame> },
    Unreadable(BadGame),
    Refused(Error),
}

pub struct Imports {
    database: Database,
    registry: Registry,
    log: Arc<Log>,
    quota: Arc<Quota>,
    creation: Arc<Creation>,
    settings: Settings,
    admission: Admission,
    pace: Arc<Pace>,
}

/// One call's request. Each game has a key of its own in it, so a repeat completes an import that broke off.
struct Request<'a> {
    player: String,
    id: Option<&'a str>,
}

impl Request<'_> {
    fn key(&self, number: usize) -> Option<String> {
        self.id.map(|id| format!("import\t{number}\t{id}"))
    }
}

impl Imports {
    pub fn new(
        database: Database,
        registry: Registry,
        log: Arc<Log>,
        quota: Arc<Quota>,
        creation: Arc<Creation>,
        settings: Settings,
        clock: Clock,
    ) -> Self {
        let played = log.clone();
        let pace = Pace::new(move || clock.now().since(played.last_change()) < PLAYING_FOR);
        Self { database, registry, log, quota, creation, settings, admission: Admission::default(), pace }
    }

    /// Gives the file's games in order, a batch at a time. A file that is refused stores nothing.
    pub fn import<'a>(
        &'a self,
        file: Vec<u8>,
        importer: Importer,
        request_id: Option<&'a str>,
    ) -> impl Stream<Item = Result<Vec<Imported>, Error>> {
        async_stream::try_stream! {
            let request = Request { player: importer.player.clone(), id: request_id };
            let (sender, mut batches) = mpsc::channel(1);
            let reader = Reader {
                reservation: self.admission.reserve(&request.player, file.len())?,
                importer,
                registry: self.registry.clone(),
                settings: self.settings,
                pace: self.pace.clone(),
                began: Instant::now(),
                batches: sender,
                runtime: Handle::current(),
            };
            let reading = tokio::task::spawn_blocking(|| {
                cpu::at_lower_priority(cpu::BACKGROUND_NICENESS, || reader.read(file))
            });
            let mut has_room = false;
            while let Some(batch) = batches.recv().await {
                let made = self.made_before(&request, &batch).await?;
                // Checked once, so that the quota takes or refuses a file whole.
                if !has_room && batch.games.iter().any(|(_, game)| game.is_ok()) {
                    let margin = if made.is_empty() { 0 } else { QUOTA_MARGIN };
                    self.quota.check_with_margin(&request.player, margin).await?;
                    has_room = true;
                }
                yield self.store(&request, batch, made).await?;
            }
            reading.await.map_err(|error| Error::Internal(error.to_string()))??;
        }
    }

    /// The ids of the batch's games that an earlier try has made, by key. The database would refuse them, together
    /// with the moves that shared their commit.
    async fn made_before(&self, request: &Request<'_>, batch: &Batch) -> Result<HashMap<String, String>, Error> {
        if request.id.is_none() {
            return Ok(HashMap::new());
        }
        let find = "SELECT request_id, made_id FROM game_requests WHERE player_id = $1 AND request_id IN";
        let keys = batch.games.iter().filter_map(|(number, _)| request.key(*number));
        let find = sql!(find, &request.player).list(keys);
        Ok(self.database.fetch::<(String, String)>(find).await?.into_iter().collect())
    }

    async fn store(
        &self,
        request: &Request<'_>,
        Batch { games, permit }: Batch,
        mut made: HashMap<String, String>,
    ) -> Result<Vec<Imported>, Error> {
        let mut stores = Vec::new();
        for (number, game) in games {
            let key = request.key(number);
            let made_id = key.as_ref().and_then(|key| made.remove(key));
            stores.push(self.store_game(game, key, made_id));
        }
        let stored = try_join_all(stores).await;
        permit.release().await;
        stored
    }

    async fn store_game(
        &self,
        game: Refereed,
        key: Option<String>,
        made_id: Option<String>,
    ) -> Result<Imported, Error> {
        let (step, warning) = match game {
            Ok(game) => game,
            Err(problem) => return Ok(problem),
        };
        let stored = match made_id {
            Some(id) => Ok(Stored::Before(id)),
            None => self.creation.store(ids::new_id(), step, key).await,
        };
        let made = match stored {
            Ok(Stored::New(created)) => Ok((created.id.clone(), created.game())),
            Ok(Stored::Before(id)) => {
                let folded = self.log.fold(&id, None, u32::MAX, u32::MAX).await;
                folded.map(|folded| (id, Arc::new(folded.game)))
            }
            Err(error) => Err(error),
        };
        match made {
            Ok((id, game)) => Ok(Imported::Made { id, game, warning }),
            Err(
                error @ (Error::PlayerNotFound(_)
                | Error::TooManyRooms(_)
                | Error::TooManyBotGames(_)
                | Error::GameNotFound(_)),
            ) => Ok(Imported::Refused(error)),
            Err(error) => Err(error),
        }
    }
}
