//! What the chess subcommands share.

pub mod fit;
pub mod network;
pub mod play;
pub mod record;
pub mod starting_weights;
pub mod weights_file;
