//! Passwords: hashing them, checking them, and limiting wrong guesses.

pub mod guesses;
mod passwords;

pub use guesses::{Guesser, Guesses};
pub use passwords::Passwords;
