//! A script's text, and the files that it is kept in.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

const RULES_FILE: &str = "rules.js";
const BOARD_FILE: &str = "board.html";
const LARGEST_SOURCE: usize = 2_000_000;
const LARGEST_BOARD: usize = 1_000_000;

/// A game as its author wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// What errors call the source.
    pub file_name: String,
    pub source: Arc<str>,
    /// Empty if it has none.
    pub board: Arc<str>,
}

/// Why a script cannot be used. The message is for its author.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(pub String);

impl Script {
    pub fn new(source: &str, board: &str) -> Result<Self, ScriptError> {
        Ok(Self {
            file_name: RULES_FILE.to_owned(),
            source: tidy(RULES_FILE, source, LARGEST_SOURCE)?,
            board: tidy(BOARD_FILE, board, LARGEST_BOARD)?,
        })
    }

    /// Reads a game's folder, or its rules' file, with the board that lies beside it.
    pub fn read(path: &Path) -> Result<Self, ScriptError> {
        let rules = if path.is_dir() { path.join(RULES_FILE) } else { path.to_owned() };
        if path.is_dir() && !rules.exists() {
            let cure = "Name the game's own folder, or make one with `turnhall game new NAME`";
            return Err(ScriptError(format!("{} has no {RULES_FILE}. {cure}.", path.display())));
        }
        let board =
            if rules.ends_with(RULES_FILE) { rules.with_file_name(BOARD_FILE) } else { rules.with_extension("html") };
        Ok(Self {
            file_name: rules.display().to_string(),
            source: read_text(&rules, LARGEST_SOURCE)?,
            board: if board.exists() { read_text(&board, LARGEST_BOARD)? } else { Arc::default() },
        })
    }

    /// Reads the games in a folder, in order: each `*.js`, and each subfolder that has a `rules.js`.
    pub fn read_folder(folder: &Path) -> Result<Vec<Self>, ScriptError> {
        let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.map_err(|error| unreadable(folder, error))?;
        // Editors, macOS and Kubernetes leave hidden copies.
        paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
        paths.retain(|path| match path.is_dir() {
            true => path.join(RULES_FILE).exists(),
            false => path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("js")),
        });
        paths.sort();
        paths.iter().map(|path| Self::read(path)).collect()
    }

    /// The SHA-256 of the source, a zero byte and the board.
    pub fn hash(&self) -> String {
        hex::encode(Sha256::new().chain_update(&*self.source).chain_update([0]).chain_update(&*self.board).finalize())
    }
}

fn read_text(path: &Path, largest: usize) -> Result<Arc<str>, ScriptError> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    // Enough for the largest text in any encoding.
    let most = 4 * largest;
    let read = std::fs::File::open(path).and_then(|file| file.take(most as u64).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(path, error))? == most {
        return Err(too_large(&name, largest));
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged {
        let line = line_of(&text, char::REPLACEMENT_CHARACTER).unwrap_or(1);
        return Err(ScriptError(format!("{name}:{line}: this is not UTF-8. Save the file as UTF-8.")));
    }
    tidy(&name, &text, largest)
}

/// So that the same text is the same version, whichever system saved it.
fn tidy(name: &str, text: &str, largest: usize) -> Result<Arc<str>, ScriptError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if let Some(line) = line_of(&text, '\0') {
        let cure = "Save the file as UTF-8, and write that character as \\0";
        return Err(ScriptError(format!("{name}:{line}: this has a zero byte. {cure}.")));
    }
    if text.len() > largest { Err(too_large(name, largest)) } else { Ok(text.into()) }
}

fn line_of(text: &str, character: char) -> Option<usize> {
    Some(text.lines().position(|line| line.contains(character))? + 1)
}

fn too_large(name: &str, largest: usize) -> ScriptError {
    ScriptError(format!("{name}: this is larger than the limit of {} MB.", largest / 1_000_000))
}

fn unreadable(path: &Path, error: std::io::Error) -> ScriptError {
    ScriptError(format!("cannot read {}: {error}", path.display()))
}
