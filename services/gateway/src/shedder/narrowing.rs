//! Slows heavy callers while moves are slow, since all lanes share the cores and the database. A slow move raises a
//! *factor*, which then decays. A heavy call takes that many places in its lane, so fewer run at once.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

pub const SLOW_MOVE: Duration = Duration::from_millis(15);
pub const GREATEST_FACTOR: f64 = 64.0;
/// Lower, because the other RPCs' lanes have fewer places than MakeMove's.
const GREATEST_FACTOR_OF_OTHER_CALLS: f64 = 16.0;
/// The factor halves in this time.
pub const WIDENING: Duration = Duration::from_secs(1);
/// For this long after a light caller's move, a heavy caller's slow move narrows the lanes too: it warns that the next
/// light move would be slow. Without light callers there is nobody to protect, and narrowing would only cost throughput.
pub const VIGILANCE: Duration = Duration::from_secs(2);
/// A heavy call first pauses this long for each unit that the factor is above 1. Narrow lanes alone would still let
/// quick calls fill the cores.
pub const PAUSE_STEP: Duration = Duration::from_millis(5);
/// Limits the pause, so that a caller who waits for each answer still gets nearly 40 calls a second.
pub const MOST_PAUSE_STEPS: f64 = 5.0;

pub struct Narrowing(Mutex<State>);

struct State {
    /// The factor when it was last raised, and when that was.
    raised: (f64, Instant),
    vigilant_until: Instant,
}

impl Default for Narrowing {
    fn default() -> Self {
        Self(Mutex::new(State { raised: (1.0, Instant::now()), vigilant_until: Instant::now() }))
    }
}

impl Narrowing {
    /// How many of its lane's places a call takes, if its caller has `heaviness` times a light load.
    pub fn places(&self, is_move: bool, heaviness: f64) -> u32 {
        // A caller who is only a little heavy is narrowed only a little, so that fast players can still use a whole server.
        let most = if is_move { GREATEST_FACTOR } else { GREATEST_FACTOR_OF_OTHER_CALLS };
        widened(self.0.lock().raised).min(heaviness * heaviness).min(most).round() as u32
    }

    /// How long such a call pauses first. While bots are short of CPU, it pauses as if the factor were at its greatest.
    pub fn pause(&self, heaviness: f64, is_short_of_cpu: bool) -> Duration {
        let factor = if is_short_of_cpu { GREATEST_FACTOR } else { widened(self.0.lock().raised) };
        PAUSE_STEP * (factor.min(heaviness * heaviness) - 1.0).clamp(0.0, MOST_PAUSE_STEPS).round() as u32
    }

    /// Notes a move that has just been answered. If it took n times [`SLOW_MOVE`], the factor is multiplied by n.
    pub fn note_move(&self, start: Instant, is_light: bool) {
        let (now, mut state) = (Instant::now(), self.0.lock());
        if is_light {
            state.vigilant_until = now + VIGILANCE;
        }
        let slowness = (now - start).div_duration_f64(SLOW_MOVE);
        // Ignore a move that began before the last raise, since it does not show the effect of that raise.
        if slowness > 1.0 && now < state.vigilant_until && start >= state.raised.1 {
            state.raised = ((widened(state.raised) * slowness).min(GREATEST_FACTOR), now);
        }
    }
}

fn widened((factor, since): (f64, Instant)) -> f64 {
    (factor / since.elapsed().div_duration_f64(WIDENING).exp2()).max(1.0)
}
