//! Turnhall's game rules, game state machine and ratings

pub mod bot_level;
pub mod chess;
pub mod elo;
pub mod grid;
pub mod rules;
pub mod time;
pub mod time_control;
