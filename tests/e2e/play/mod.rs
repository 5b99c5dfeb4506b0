//! Everything that happens around the moves.
//!
//! A starved machine can leave a gap in the pulse, which credits the mover. So a test of real processes allows for a
//! `credited` event, and exact instants are tested in process, on the manual clock.

pub mod chat;
mod claims;
mod clocks;
mod deleting;
mod events;
mod exports;
mod general;
mod hearts;
mod history;
mod imports;
mod lobby;
mod offers;
pub mod outages;
mod parties;
mod presence;
mod privacy;
mod rooms;
mod seats;
mod stand_ins;
mod undo;

const FIRST_WINS: &[f64] = &[1.0, 0.0];
const SECOND_WINS: &[f64] = &[0.0, 1.0];
const DRAWN: &[f64] = &[0.5, 0.5];
const NO_SCORES: &[f64] = &[];

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
