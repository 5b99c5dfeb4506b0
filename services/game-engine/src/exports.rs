//! Writing games as files.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use turnhall_domain::game::{Game, Viewer};
use turnhall_domain::record;
use turnhall_domain::rules::GameType;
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

pub struct File {
    pub text: String,
    pub media_type: String,
    pub file_name: String,
}

impl File {
    fn new(id: &str, game_type: &GameType, text: String) -> Self {
        let (media_type, extension) = match game_type.is_general() {
            true => ("application/json", "json"),
            false => (record::media_type(game_type), record::extension(game_type)),
        };
        Self { text, media_type: media_type.to_owned(), file_name: format!("{}-{id}.{extension}", game_type.name()) }
    }
}

impl Exports {
    pub async fn of_game(&self, id: &str, game: &Arc<Game>, viewer: Viewer) -> Result<File, Error> {
        let name_of = self.names_in(game).await?;
        let text = self.log.show(id, game, viewer, |view| view.file(None, name_of)).await;
        Ok(File::new(id, game.game_type(), text))
    }

    /// A game with every secret shown, for an admin.
    pub async fn of_whole_game(&self, id: &str) -> Result<File, Error> {
        let game = self.log.current(id).await?;
        if !game.game_type().is_general() {
            return self.of_game(id, &game, Viewer::SPECTATOR).await;
        }
        let name_of = self.names_in(&game).await?;
        let write = |id: String| move || File::new(&id, game.game_type(), game.whole_transcript(name_of) + "\n");
        Ok(off_thread(true, write(id.to_owned())).await)
    }

    async fn names_in(&self, game: &Game) -> Result<impl Fn(&str) -> String + use<>, Error> {
        let names = self.names.of(game.members()).await?;
        Ok(move |id: &str| names.get(id).cloned().unwrap_or_default())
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
            let view = log.view(game_id, game, Viewer::SPECTATOR);
            let file = view.file(Some(tags), |id| names.get(id).cloned().unwrap_or_default());
            if game.game_type().is_general() { file } else { format!("{}\n\n", file.trim_end()) }
        };
        Ok((off_thread(true, move || games.iter().map(write).collect()).await, covered))
    }
}
