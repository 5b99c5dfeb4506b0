//! Reading and writing whole files, with errors that name them.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use turnhall_search::chess::network::Network;

use crate::Result;

pub fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

pub fn read_network(path: Option<&Path>) -> Result<Option<Arc<Network>>> {
    let Some(path) = path else { return Ok(None) };
    let bytes = fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let unfit = || format!("{} does not hold a network as chess-network writes it", path.display());
    Ok(Some(Arc::new(Network::from_bytes(&bytes).ok_or_else(unfit)?)))
}

/// Parses each line that is not blank.
pub fn read_lines<T>(path: &Path, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let on_line = |(line, number)| parse(line).map_err(|error| format!("{}:{number}: {error}", path.display()).into());
    read(path)?.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(on_line).collect()
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    Ok(fs::write(path, content).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
