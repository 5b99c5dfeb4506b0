//! Decide, append, and on losing the race read the log and decide again.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::game::{Game, Refusal, Step};
use turnhall_domain::time::Moment;
use turnhall_runtime::Reason;

use crate::append::{Append, Verdict};
use crate::{Engine, convert};

const MOST_ATTEMPTS: usize = 16;

/// A game after a command.
pub struct Ruling {
    pub game: Arc<Game>,
    /// Whether the command made an event.
    pub changed: bool,
}

impl Engine {
    pub async fn referee(
        &self,
        id: &str,
        decide: impl Fn(&Game, Moment) -> Result<Option<Step>, Refusal>,
    ) -> Result<Ruling, Status> {
        let live = self.live_game(id).await?;
        let _turn = live.turn.lock().await;
        for _ in 0..MOST_ATTEMPTS {
            let game = live.game();
            let refusal = match decide(&game, self.context.clock.now()) {
                Ok(Some(step)) => {
                    if self.appends.submit(Append::new(live.clone(), step, None)).await? == Verdict::Won {
                        return Ok(Ruling { game: live.game(), changed: true });
                    }
                    self.refresh(&live).await?;
                    continue;
                }
                Ok(None) => None,
                Err(refusal) => Some(refusal),
            };
            // No append has tested this answer against the log, and the copy that it rests on may be stale.
            self.refresh(&live).await?;
            if live.game().sequence() == game.sequence() {
                return refusal.map_or(Ok(Ruling { game, changed: false }), |refusal| Err(convert::refusal(refusal)));
            }
        }
        Err(Reason::Overloaded.because("Too much is happening in this game at once. Try again."))
    }
}
