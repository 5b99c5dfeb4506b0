//! What must hold of each of Turnhall's parsers, whatever it is fed. `run` has libFuzzer look for an exception.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a panic is how a target reports")]

mod engines;
mod frames;
mod rules;
mod saved_games;

use std::fmt::Display;

pub struct Target {
    pub name: &'static str,
    /// Valid inputs, for the fuzzer to start from.
    pub seeds: &'static [&'static str],
    /// Panics if the parser misbehaves, and tells whether it accepted the input.
    pub check: fn(&[u8]) -> bool,
}

pub const TARGETS: [Target; 7] = [
    rules::GAME_TYPES,
    rules::POSITIONS,
    rules::MOVES,
    saved_games::SAVED_GAMES,
    frames::FRAMES,
    engines::UCI,
    engines::GOMOCUP,
];

/// A refusal goes into logs, headers and terminals, so it is one short line whatever it quotes.
fn check_refusal(refusal: impl Display) {
    let text = refusal.to_string();
    assert!((1..=1000).contains(&text.chars().count()) && !text.contains(char::is_control), "{text:?}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_accepts_its_seeds_and_survives_their_halves() {
        for target in TARGETS {
            for seed in target.seeds {
                assert!((target.check)(seed.as_bytes()), "{} refused {seed:?}", target.name);
                let (first, second) = seed.as_bytes().split_at(seed.len() / 2);
                for half in [first, second] {
                    (target.check)(half);
                }
            }
        }
    }
}
