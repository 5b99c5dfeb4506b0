//! One game against a bot, with random moves that are made at once.

use std::sync::Arc;

use tokio::time::Instant;
use turnhall_domain::game_type::GameType;

use crate::failure::patiently;
use crate::follower::Follower;
use crate::line::{Line, give_up};
use crate::load::Run;
use crate::report::Wait;
use crate::{Failure, Result};

pub async fn play(run: Run, line: Arc<dyn Line>, game_type: GameType, level: Arc<str>) -> Result<()> {
    let id = patiently(line.create_game(game_type.name(), Some(&level))).await?;
    let (mut follower, mut position) = (patiently(Follower::new(line.as_ref(), &id)).await?, game_type.start());
    while !follower.last.is_over && !run.stop.is_cancelled() {
        let (number, sent) = (follower.last.moves + 1, Instant::now());
        let text = fastrand::choice(position.legal_moves()).unwrap_or_default();
        position.play(&text).map_err(Failure::unexpected)?;
        patiently(line.make_move(&id, number, &text)).await?;
        let seen = patiently(follower.reach(number + 1)).await?;
        if let Some(answer) = seen.text.as_ref().filter(|_| seen.moves > number) {
            position.play(answer).map_err(Failure::unexpected)?;
            run.tally.time(Wait::Bot, sent.elapsed());
        }
    }
    if follower.last.is_over { Ok(()) } else { patiently(give_up(line.as_ref(), &id)).await }
}
