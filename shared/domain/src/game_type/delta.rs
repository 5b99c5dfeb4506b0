//! A state, written as its difference from the one before. Part of the stored format.
//!
//! Each piece of the state is an LZ4 block in base64, whose dictionary is the same stretch of the earlier state.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use lz4_flex::block::{compress_with_dict, decompress_with_dict};

/// LZ4 looks back only 64 kB.
const PIECE: usize = 32 << 10;
/// How far a piece's text may have moved, and still be found.
const DRIFT: usize = 8 << 10;

pub fn between(before: &str, after: &str) -> Vec<String> {
    let block = |(index, piece)| BASE64_STANDARD_NO_PAD.encode(compress_with_dict(piece, dictionary(before, index)));
    after.as_bytes().chunks(PIECE).enumerate().map(block).collect()
}

pub fn apply(before: &str, delta: &[String]) -> Option<String> {
    let mut after = Vec::new();
    for (index, block) in delta.iter().enumerate() {
        let block = BASE64_STANDARD_NO_PAD.decode(block).ok()?;
        after.extend(decompress_with_dict(&block, PIECE, dictionary(before, index)).ok()?);
    }
    String::from_utf8(after).ok()
}

fn dictionary(before: &str, index: usize) -> &[u8] {
    let end = before.len().min((index + 1) * PIECE + DRIFT);
    before.as_bytes().get((index * PIECE).saturating_sub(DRIFT)..end).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_gives_the_state_back_and_is_small_if_little_has_changed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for cards in [0, 1, 300, 5000, 100_000] {
            let before: String = (0..cards).map(|_| format!("é{},", rng.u32(..100_000))).collect();
            let after = format!("♞{}1", before.replacen("é7", "", 2));
            for (from, to) in [(&*before, &*after), (&after, &before), ("", &after), (&after, "")] {
                assert_eq!(apply(from, &between(from, to)).as_deref(), Some(to), "{cards}");
            }
            let size = between(&before, &after).concat().len();
            assert!(size <= 100 + after.len() / 20, "{size} bytes for {}", after.len());
        }
    }
}
