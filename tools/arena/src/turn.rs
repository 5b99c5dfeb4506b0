//! One move that a player made, and how long it took.

use std::time::Duration;

use crate::player::Reply;

pub struct Turn {
    pub seat: usize,
    pub time: Duration,
    pub reply: Reply,
}
