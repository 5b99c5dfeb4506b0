//! Turnhall's game rules, game state machine and ratings: no I/O, no async, no protobuf and no clock.
//!
//! This crate is internal to Turnhall, apart from [`rules`], which the `turnhall` crate exports.

pub mod bot_level;
pub mod chess;
pub mod elo;
pub mod game;
pub mod grid;
pub mod hearts;
pub mod metadata;
pub mod record;
pub mod rules;
pub mod sampling;
pub mod time;
pub mod time_control;
pub mod walk;
