//! A call that is under way, and what its reply means for the session.

use std::path::PathBuf;

use futures_util::future::BoxFuture;

use crate::error::Result;

pub type Request = BoxFuture<'static, Result<Reply>>;

pub enum Reply {
    /// The game's stream will tell of it, by this sequence.
    Event(i32),
    /// The chat's stream will.
    Said(i32),
    Text(String),
    Export {
        text: String,
        path: Option<PathBuf>,
        replace: bool,
    },
}
