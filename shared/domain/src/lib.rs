//! Turnhall's game rules, game state machine and ratings: no I/O, no async, no protobuf and no clock.
//!
//! This crate is internal to Turnhall, apart from what the `turnhall` crate exports as its `rules`.

pub mod bot_level;
pub mod chess;
pub mod clocks;
pub mod decide;
pub mod elo;
pub mod game;
pub mod game_type;
pub mod grid;
pub mod hearts;
pub mod metadata;
pub mod record;
pub mod registry;
pub mod rules;
pub mod sampling;
pub mod script;
pub mod time;
pub mod time_control;
pub mod walk;
