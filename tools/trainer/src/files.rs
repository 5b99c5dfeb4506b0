//! Reading and writing whole files, with errors that name them.

use std::fs;
use std::path::Path;

use crate::Result;

pub fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

/// Parses each line that is not blank.
pub fn read_lines<T>(path: &Path, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let on_line = |(line, number)| parse(line).map_err(|error| format!("{}:{number}: {error}", path.display()).into());
    read(path)?.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(on_line).collect()
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    Ok(fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
