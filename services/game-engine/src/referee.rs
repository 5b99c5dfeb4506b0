//! Apply what is due, decide, append, and on losing the race read the log and decide again.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::game::{Game, Refusal, Step};
use turnhall_domain::time::Moment;
use turnhall_runtime::Reason;

use crate::append::{Append, Verdict};
use crate::live_game::LiveGame;
use crate::{Engine, convert};

const MOST_ATTEMPTS: usize = 16;

/// Where a call came from. One that came through a gateway proves that players can reach the server.
#[derive(Clone, Copy, PartialEq)]
pub enum Via {
    Gateway,
    Service,
}

/// A game after a command.
pub struct Ruling {
    pub game: Arc<Game>,
    /// Whether the command made an event.
    pub changed: bool,
}

impl Engine {
    pub async fn referee(
        &self,
        live: &Arc<LiveGame>,
        via: Via,
        decide: impl Fn(&Game, Moment) -> Result<Option<Step>, Refusal>,
    ) -> Result<Ruling, Status> {
        // A command is timed by its arrival, however long it then waits.
        let now = self.context.clock.now();
        let _turn = live.turn.lock().await;
        for _ in 0..MOST_ATTEMPTS {
            let game = live.game();
            if let Some(step) = self.due(&game, via, now).await? {
                self.append(live, &game, self.heed_attendance(live, &game, step).await?).await?;
                continue;
            }
            let refusal = match decide(&game, now) {
                Ok(Some(step)) => match self.append(live, &game, step).await? {
                    true => return Ok(Ruling { game: live.game(), changed: true }),
                    false => continue,
                },
                Ok(None) => None,
                Err(refusal) => Some(refusal),
            };
            // No append has tested this answer against the log, and the copy that it rests on may be stale.
            self.refresh(live).await?;
            if live.game().sequence() == game.sequence() {
                return refusal.map_or(Ok(Ruling { game, changed: false }), |refusal| Err(convert::refusal(refusal)));
            }
        }
        Err(Reason::Overloaded.because("Too much is happening in this game at once. Try again."))
    }

    /// A game as its log has it now, with whatever was due applied.
    pub async fn settled(&self, live: &Arc<LiveGame>, via: Via) -> Result<Arc<Game>, Status> {
        self.refresh(live).await?;
        let game = live.game();
        // Readers are many, so they take the game's turn only when there is something to append.
        match self.due(&game, via, self.context.clock.now()).await? {
            Some(_) => Ok(self.referee(live, via, |_, _| Ok(None)).await?.game),
            None => Ok(game),
        }
    }

    async fn due(&self, game: &Game, via: Via, now: Moment) -> Result<Option<Step>, Status> {
        let Some(deadline) = game.next_deadline() else { return Ok(None) };
        let now = game.not_before_last_event(now);
        // Nothing may be charged or enforced until any outage up to now is on record.
        if via == Via::Gateway && (deadline <= now || self.pulse.is_in_gap(now)) {
            self.pulse.beat(now).await?;
        }
        game.due(&self.pulse.uptime(), now).map_err(convert::refusal)
    }

    /// Returns whether the step won its sequence. Either way the copy is then up to date.
    async fn append(&self, live: &Arc<LiveGame>, before: &Game, step: Step) -> Result<bool, Status> {
        let append = Append::next(live.clone(), before, step, &self.registry).map_err(convert::refusal)?;
        let won = self.commit(append).await? == Verdict::Won;
        if !won {
            self.refresh(live).await?;
        }
        Ok(won)
    }
}
