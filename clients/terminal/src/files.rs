//! Saved games on disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use turnhall_domain::game_type::GameType;
use turnhall_domain::record::{self, BadGame, LARGEST_FILE, Record};
use turnhall_domain::registry::Registry;

use crate::error::{Error, Result, refused};

pub type Games = Vec<std::result::Result<Record, BadGame>>;

pub fn read(path: &Path, registry: &Registry) -> Result<Games> {
    let file = File::open(path).map_err(|error| cannot("read", path, error))?;
    read_from(file, path, registry)
}

/// `name` is what messages call the source.
pub fn read_from(source: impl Read, name: &Path, registry: &Registry) -> Result<Games> {
    // One byte too many is enough to refuse a file, however large it is.
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes).map_err(|error| cannot("read", name, error))?;
    record::read(&bytes, registry).map_err(|error| cannot("read", name, error))
}

/// Where one game was last saved, and so may be saved again without asking.
#[derive(Default)]
pub struct SaveSlot(Option<PathBuf>);

impl SaveSlot {
    /// Writes the game, and gives the sentence that says where. `game_type` names a file that has no name yet.
    pub fn save(
        &mut self,
        text: &str,
        game_type: Option<&GameType>,
        path: Option<PathBuf>,
        replace: bool,
    ) -> Result<String> {
        let path = path.or_else(|| self.0.clone()).unwrap_or_else(|| free_name(game_type));
        write(&path, text, replace || self.0.as_ref() == Some(&path))?;
        Ok(format!("Saved as {:?}.", self.0.insert(path)))
    }
}

fn write(path: &Path, text: &str, replace: bool) -> Result {
    let file = if replace { File::create(path) } else { File::create_new(path) };
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            refused(format!("{path:?} exists; choose another name, or replace it with \"save!\""))
        }
        _ => cannot("write", path, error),
    })
}

/// A name in the current folder that no file has: `chess-1.pgn`, then `chess-2.pgn`.
fn free_name(game_type: Option<&GameType>) -> PathBuf {
    let (stem, extension) = game_type.map_or(("game", "txt"), |known| (known.name(), record::extension(known)));
    let name = |number| PathBuf::from(format!("{stem}-{number}.{extension}"));
    (1..u32::MAX).map(name).find(|path| !path.exists()).unwrap_or_else(|| name(0))
}

pub fn cannot(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Error {
    refused(format!("cannot {verb} {path:?}: {cause}"))
}
