//! What the time means for a game: its clocks and deadlines. These functions only read a game.

mod absence;
mod deadlines;
mod own_time;
mod seat_time;

pub use absence::{absence_deadline, has_idle_mover, next_absence};
pub(crate) use deadlines::next_flag;
pub use deadlines::{is_overdue, next_deadline, phase_deadline, shown_deadline};
pub use own_time::{CLOCK_SKEW, as_of_arrival, as_of_search};
pub(crate) use own_time::{outages_after, shows_a_wrong_clock};
pub use seat_time::{ClockFace, bot_time, face};
pub(crate) use seat_time::{after_move, is_on_clock, turn_deadline};
