//! One quick match, which is given up as soon as it is found.

use std::sync::Arc;

use tokio::time::Instant;
use turnhall_domain::game_type::GameType;

use crate::Result;
use crate::failure::patiently;
use crate::line::{Line, give_up};
use crate::load::Run;
use crate::report::Wait;

pub async fn get_matched(run: Run, line: Arc<dyn Line>, game_type: GameType) -> Result<()> {
    let sent = Instant::now();
    let ticket_id = patiently(line.join_queue(game_type.name())).await?;
    let game_id = match run.stop.run_until_cancelled(line.await_match(&ticket_id)).await {
        Some(game_id) => game_id.inspect(|_| run.tally.time(Wait::Match, sent.elapsed()))?,
        None => {
            // It is refused if the match came first, and either way the ticket then has its end.
            let _ = patiently(line.leave_queue(&ticket_id)).await;
            patiently(line.await_match(&ticket_id)).await?
        }
    };
    if game_id.is_empty() { Ok(()) } else { patiently(give_up(line.as_ref(), &game_id)).await }
}
