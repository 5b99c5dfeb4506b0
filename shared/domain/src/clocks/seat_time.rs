//! The players' clocks. Each seat's time is stored with its last move, so only the current turns need timing.

use std::time::Duration;

use crate::game::{BotDuty, Game, Phase, Turn};
use crate::time::Moment;
use crate::time_control::TimeControl;

/// A bot is not charged for waiting its turn to search. One that never answers must still not hold a game for ever.
const LONGEST_WAIT_FOR_A_BOT: Duration = Duration::from_secs(24 * 60 * 60);

/// The clocks as a player sees them.
#[derive(Clone, Debug, PartialEq)]
pub struct ClockFace {
    /// For each seat, as it stood at `running_since`. One that is out has none.
    pub remaining: Vec<Duration>,
    /// The seats whose time counts down.
    pub running: Vec<usize>,
    /// From when it does.
    pub running_since: Option<Moment>,
    /// For each seat, when its time runs out. `None` unless it is a mover that a person plays.
    pub deadlines: Vec<Option<Moment>>,
}

pub fn face(game: &Game) -> Option<ClockFace> {
    game.setup().timing.control?;
    let on_clock = game.turns().iter().filter(|turn| is_on_clock(game, turn.seat));
    let running = on_clock.clone().filter(|_| game.phase() == Phase::Active);
    let running_since = running.clone().map(|turn| turn.timer.since).max();
    let remaining = |seat| {
        let timer = on_clock.clone().find(|turn| turn.seat == seat).map(|turn| turn.timer);
        let spent = timer.map(|timer| timer.spent_by(running_since.unwrap_or(timer.since)));
        time_of(game, seat).unwrap_or_default().saturating_sub(spent.unwrap_or_default())
    };
    let seats = 0..game.seats().len();
    Some(ClockFace {
        remaining: seats.clone().map(remaining).collect(),
        running: running.map(|turn| turn.seat).collect(),
        running_since,
        deadlines: seats.map(|seat| persons_deadline(game, game.turn_of(seat)?)).collect(),
    })
}

/// How long a bot can afford to search, if anything times its turn.
pub(crate) fn thinking_budget(game: &Game, seat: usize) -> Option<Duration> {
    let by_clock = game.setup().timing.control.zip(time_of(game, seat));
    let by_clock = by_clock.map(|(control, left)| control.thinking_budget(left));
    by_clock.into_iter().chain(first_move_timeout(game, seat).map(|timeout| timeout / 2)).min()
}

/// How long a bot that is asked `now` has for its duty, where a whole turn may take `longest`.
pub fn bot_time(game: &Game, duty: BotDuty, longest: Duration, now: Moment) -> Duration {
    let (brief, turn) = (longest / 4, game.turn_of(duty.seat));
    let wanted = match duty.draw_offer {
        Some(_) => brief,
        // A bot is asked again after an offer or a lost job, and then gets only the rest of its turn's time.
        None => longest.saturating_sub(turn.map(|turn| turn.timer.spent_by(now)).unwrap_or_default()).max(brief),
    };
    let is_running = game.phase() == Phase::Active && turn.is_some();
    thinking_budget(game, duty.seat).filter(|_| is_running).map_or(wanted, |budget| budget.min(wanted))
}

/// The first moment at which a mover is too late.
pub(crate) fn turn_deadline(game: &Game, &Turn { seat, timer, .. }: &Turn) -> Option<Moment> {
    let allowed = match first_move_timeout(game, seat) {
        Some(timeout) => timeout,
        None => time_of(game, seat)? + game.setup().timing.lag_allowance,
    };
    let waiting = if game.seats().person_in(seat).is_some() { timer.waived } else { LONGEST_WAIT_FOR_A_BOT };
    (game.phase() == Phase::Active).then(|| timer.since + allowed + waiting - timer.spent)
}

/// The same, but not for a bot, whose deadline says nothing about when it will move.
pub(super) fn persons_deadline(game: &Game, turn: &Turn) -> Option<Moment> {
    game.seats().person_in(turn.seat).and_then(|_| turn_deadline(game, turn))
}

/// The limit on a mover's turn, if it is their first and there is one.
pub(crate) fn first_move_timeout(game: &Game, mover: usize) -> Option<Duration> {
    let timing = &game.setup().timing;
    let timeout = timing.first_move.filter(|_| !game.has_moved(mover) && !game.seats().is_out(mover))?;
    // For a host who is away, the game waits as long as their room would have.
    let room = timing.room.filter(|_| game.awaits(mover));
    Some(timeout.max(room.unwrap_or_default()))
}

/// A mover's time after a move that is made `now`.
pub(crate) fn after_move(game: &Game, seat: usize, now: Moment) -> Option<Duration> {
    let before = time_of(game, seat)?;
    if !is_on_clock(game, seat) {
        return Some(before);
    }
    let [_, increment, _] = game.setup().timing.control?.parts();
    let spent = game.turn_of(seat)?.timer.spent_by(now);
    Some(before.saturating_sub(spent.saturating_sub(game.setup().timing.lag_allowance)) + increment)
}

/// Whether a seat's turn is charged to its clock.
pub(crate) fn is_on_clock(game: &Game, seat: usize) -> bool {
    game.setup().timing.control.is_some() && !game.seats().is_out(seat) && first_move_timeout(game, seat).is_none()
}

/// A seat's time at the start of its turn. The bot that has taken a seat over is not timed.
fn time_of(game: &Game, seat: usize) -> Option<Duration> {
    Some(match game.setup().timing.control.filter(|_| !game.seats().is_out(seat))? {
        TimeControl::PerMove(time) => time,
        TimeControl::Fischer { initial, .. } => game.last_ply_of(seat).and_then(|ply| ply.clock).unwrap_or(initial),
    })
}
