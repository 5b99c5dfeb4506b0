//! The evaluation's weights as Rust source. It is read back too, so that a round of tuning needs no rebuild.

use std::path::Path;

use turnhall_search::chess::Weights;
use turnhall_search::chess::terms::{self, Shape};

use super::starting_weights::starting_weights;
use crate::{Result, files};

const HEADING: &str = "//! Written by `turnhall-trainer chess-tune`: each weight's middlegame and endgame value.

pub const WEIGHTS: super::Weights = [
";

pub fn write(path: &Path, weights: &Weights) -> Result<()> {
    let mut text = HEADING.to_owned();
    for term in terms::ALL {
        text += &format!("    // {}\n", term.name);
        for row in weights[term.start..][..term.size()].chunks(if term.shape == Shape::HalfBoard { 4 } else { 8 }) {
            text += &format!("    {}\n", row.iter().map(|pair| format!("{pair:?},")).collect::<Vec<_>>().join(" "));
        }
    }
    files::write(path, &(text + "];\n"))
}

/// The starting weights if there is no file.
pub fn read(path: Option<&Path>) -> Result<Weights> {
    let Some(path) = path else { return Ok(starting_weights()) };
    let unfit = || format!("{} does not hold {} weights as chess-tune writes them", path.display(), terms::COUNT);
    Ok(parse(&files::read(path)?).ok_or_else(unfit)?)
}

fn parse(text: &str) -> Option<Weights> {
    let rows = text.lines().filter(|line| line.trim_start().starts_with('['));
    let words = rows.flat_map(|row| row.split(['[', ']', ',', ' '])).filter(|word| !word.is_empty());
    let numbers: Vec<i16> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (pairs, []) = numbers.as_chunks() else { return None };
    pairs.try_into().ok()
}
