//! A game's row in the directory, which lists and the sweep read.

use turnhall_domain::clocks;
use turnhall_domain::game::{EventKind, Game, Phase, Step, Uptime, access};
use turnhall_domain::time::Moment;

use super::BotTerms;

/// The columns that can change, besides `sequence`: that is the last event to have written the row.
pub struct GameRow {
    pub state: &'static str,
    pub in_lobby: bool,
    /// When the sweep must look at the game, at the latest.
    pub check_at: Moment,
    pub end_time: Moment,
}

impl GameRow {
    pub fn after(Step { event, game }: &Step, bots: &BotTerms) -> Self {
        Self {
            state: state_name(game.phase()),
            in_lobby: access::is_in_lobby(game),
            check_at: if clocks::has_idle_mover(game) { event.time } else { latest_check(game, event.time, bots) },
            end_time: game.ending().map_or(Moment::NEVER, |ending| ending.time),
        }
    }
}

/// A phase as the `state` column has it.
pub fn state_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Waiting => "waiting",
        Phase::Active => "active",
        Phase::Paused => "paused",
        Phase::Finished => "finished",
    }
}

pub fn earliest(moments: [Option<Moment>; 3]) -> Moment {
    moments.into_iter().flatten().min().unwrap_or(Moment::NEVER)
}

/// The row after a step. Returns `None` for a move after which the game goes on, if the stored `check_at` is sure to be
/// early enough for the new deadlines.
pub(super) fn changed(before: Option<&Game>, step: &Step, bots: &BotTerms) -> Option<GameRow> {
    let (Step { event, game }, row) = (step, GameRow::after(step, bots));
    let is_plain = matches!(event.kind, EventKind::Moved { .. })
        && game.phase() == Phase::Active
        && before.is_some_and(|before| latest_check(before, event.time, bots) <= row.check_at);
    (!is_plain).then_some(row)
}

/// The latest time for which the sweep may plan its next visit, if it sees the game at `now`.
pub fn latest_check(game: &Game, now: Moment, bots: &BotTerms) -> Moment {
    // Assume the worst: a mover disconnects right now.
    let absence = clocks::next_absence(game, |_| now, &Uptime::default()).map(|(deadline, _)| deadline);
    earliest([clocks::next_deadline(game), bots.overdue_at(game, now), absence])
}
