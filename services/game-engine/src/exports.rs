//! Writing games as files.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use turnhall_domain::game::Game;
use turnhall_domain::record::{self, Record};
use turnhall_proto::internal::v1::ExportedGame;
use turnhall_proto::off_thread;

use crate::error::Error;
use crate::log::Log;
use crate::names::Names;

const CONCURRENT_READS: usize = 4;
/// A file ends early at this many moves, to stay under the 4 MiB that gRPC clients take by default.
const FULL_FILE: usize = 50_000;

pub struct Exports {
    pub log: Arc<Log>,
    pub names: Arc<Names>,
}

impl Exports {
    pub async fn of_game(&self, id: &str, game: &Arc<Game>) -> Result<String, Error> {
        let names = self.names.of(game.members()).await?;
        let name_of = move |id: &str| names.get(id).cloned().unwrap_or_default();
        Ok(self.log.show(id, game, |view| record::write(&view.record(name_of))).await)
    }

    /// A file of a tournament's games, and how many of those asked for it covers.
    pub async fn of_tournament(&self, event: &str, wanted: Vec<ExportedGame>) -> Result<(String, usize), Error> {
        let read = |wanted: ExportedGame| async move { (self.log.current(&wanted.game_id).await, wanted) };
        let mut reads = stream::iter(wanted).map(read).buffered(CONCURRENT_READS);
        let (mut games, mut covered, mut moves) = (Vec::new(), 0, 0);
        while moves < FULL_FILE
            && let Some((game, wanted)) = reads.next().await
        {
            covered += 1;
            match game {
                Ok(game) => {
                    moves += game.plies().len();
                    games.push((game, wanted));
                }
                Err(Error::GameNotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let players: Vec<&str> = games.iter().flat_map(|(game, _)| game.members()).collect();
        let names = self.names.of(players.into_iter()).await?;
        let (log, event) = (self.log.clone(), event.to_owned());
        let write = move |(game, ExportedGame { game_id, round }): &(Arc<Game>, ExportedGame)| {
            let tags = vec![("Event".to_owned(), event.clone()), ("Round".to_owned(), round.clone())];
            let record = log.view(game_id, game).record(|id| names.get(id).cloned().unwrap_or_default());
            format!("{}\n\n", record::write(&Record { tags, ..record }).trim_end())
        };
        Ok((off_thread(true, move || games.iter().map(write).collect()).await, covered))
    }
}
