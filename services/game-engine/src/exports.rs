//! Writing games as files.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use turnhall_domain::game::{Game, Viewer, saved};
use turnhall_domain::game_type::GameType;
use turnhall_domain::record;
use turnhall_proto::internal::v1::ExportedGame;
use turnhall_proto::off_thread;

use crate::error::Error;
use crate::log::Log;
use crate::names::Names;

const CONCURRENT_READS: usize = 4;
/// In bytes, well under the 4 MiB that gRPC clients take by default.
const LARGEST_PAGE: usize = 1 << 20;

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
        let write =
            |id: String| move || File::new(&id, game.game_type(), saved::whole_transcript(&game, name_of) + "\n");
        Ok(off_thread(true, write(id.to_owned())).await)
    }

    async fn names_in(&self, game: &Game) -> Result<impl Fn(&str) -> String + use<>, Error> {
        let names = self.names.of(game.seats().members()).await?;
        Ok(move |id: &str| names.get(id).cloned().unwrap_or_default())
    }

    /// A file of a tournament's games, and how many of those asked for it covers. It covers at least one.
    pub async fn of_tournament(&self, event: &str, wanted: Vec<ExportedGame>) -> Result<(String, usize), Error> {
        let mut parts = stream::iter(wanted).map(|game| self.tournament_game(event, game)).buffered(CONCURRENT_READS);
        let (mut file, mut covered) = (String::new(), 0);
        while let Some(part) = parts.try_next().await?
            && (file.is_empty() || file.len() + part.len() <= LARGEST_PAGE)
        {
            file += &part;
            covered += 1;
        }
        Ok((file, covered))
    }

    /// A game's part of a tournament's file. It is empty if the game has been deleted.
    async fn tournament_game(&self, event: &str, wanted: ExportedGame) -> Result<String, Error> {
        let game = match self.log.current(&wanted.game_id).await {
            Err(Error::GameNotFound(_)) => return Ok(String::new()),
            found => found?,
        };
        let name_of = self.names_in(&game).await?;
        let tags = vec![("Event".to_owned(), event.to_owned()), ("Round".to_owned(), wanted.round)];
        let text =
            self.log.show(&wanted.game_id, &game, Viewer::SPECTATOR, |view| view.file(Some(tags), name_of)).await;
        Ok(if game.game_type().is_general() { text } else { format!("{}\n\n", text.trim_end()) })
    }
}
