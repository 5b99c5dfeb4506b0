//! Keeps some games from a fit, to show whether it learnt the game or only its examples.

use std::path::{Path, PathBuf};

use crate::Result;

const ONE_IN: usize = 10;

/// The files' games: those to fit, and those that are held out.
pub fn split<G>(paths: &[PathBuf], read: fn(&Path) -> Result<Vec<G>>) -> Result<[Vec<G>; 2]> {
    let mut parts = [Vec::new(), Vec::new()];
    for path in paths {
        for (index, game) in read(path)?.into_iter().enumerate() {
            parts[usize::from(index % ONE_IN == ONE_IN - 1)].push(game);
        }
    }
    Ok(parts)
}

pub fn check_enough<E>(fitted: &[E], held_out: &[E]) -> Result<()> {
    if fitted.is_empty() || held_out.is_empty() {
        return Err(format!("there are too few positions to tune on; give a file of at least {ONE_IN} games").into());
    }
    Ok(())
}
