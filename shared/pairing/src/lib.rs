//! Turnhall's tournament formats, standings and tie-breaks.
//!
//! This crate is internal to Turnhall, and any release may change its API.
//!
//! Everything here is a pure function of a [`Tournament`], so any replica that asks gets the same answer.
//!
//! ```
//! use turnhall_pairing::{Entrant, Played, Rules, Tournament, format, standings};
//!
//! let rules = Rules { format: "knockout".into(), ..Rules::default() };
//! let mut cup = Tournament { rules, entrants: vec![Entrant::default(); 2], rounds: Vec::new() };
//! let knockout = format("knockout")?;
//! while let Some(mut round) = knockout.pair(&cup) {
//!     round.boards[0].games.push(Played { scores: [0.0, 1.0], forfeit: false });
//!     cup.rounds.push(round);
//! }
//! assert_eq!(standings(&cup)[0].entrant, 1);
//! # Ok::<(), turnhall_pairing::Refusal>(())
//! ```

mod card;
mod crosstable;
mod direct_encounter;
mod formats;
mod refusal;
mod standings;
mod tie_break;
mod tournament;
mod trf;

pub use formats::{FORMATS, Format, format};
pub use refusal::Refusal;
pub use standings::{Standing, standings};
pub use tie_break::TieBreak;
pub use tournament::{Board, Entrant, Played, Progress, Round, Rules, Tournament};
pub use trf::trf;
