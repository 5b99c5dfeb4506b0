//! Sends the engines this gateway's *pulse*: which moves it has yet to answer, and any *trouble*, or time in which it
//! may have delayed or refused a move. Engines call no timeout in time that a pulse has not covered.
//!
//! Nothing that one caller can cause counts as trouble. A slow move may be its caller's own doing, so it only postpones
//! timeouts.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};
use tonic::{Request, Status};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::PulseRequest;
use turnhall_runtime::telemetry::FailureLog;
use turnhall_runtime::{Clock, Context, InFlight, TOLERATED_DELAY, Unfinished, ids, wire};

/// A process cannot tell that it was paused except afterwards, from a tick that comes late.
const TICK: Duration = Duration::from_millis(100);
/// Ticks between pulses. Only the first report of trouble is sent sooner, so that pulses do not add to an overload.
const TICKS_IN_A_PAUSE: u32 = 4;
/// Short, so that the next pulse soon tries another engine.
const TIMEOUT: Duration = Duration::from_secs(1);
/// How long a client is expected to take to repeat a move that was refused.
const RETRY_TIME: Duration = Duration::from_secs(1);

/// Cheap to clone.
#[derive(Clone)]
pub struct Pulse(Arc<Shared>);

struct Shared {
    id: String,
    clock: Clock,
    moves: InFlight,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// When the current tick or pulse began. `None` on a manual clock, whose jumps are not trouble.
    waiting_since: Option<Moment>,
    /// The start of the trouble that no engine has recorded yet.
    trouble: Option<Moment>,
    last_refusal: Option<Instant>,
    /// When the last pulse that was recorded was sent.
    last_recorded: Option<Moment>,
}

impl State {
    fn note_trouble(&mut self, since: Moment) {
        self.trouble = Some(self.trouble.map_or(since, |earlier| earlier.min(since)));
    }

    fn note_lateness(&mut self, now: Moment) {
        if let Some(since) = self.waiting_since.filter(|&since| now.since(since) > TOLERATED_DELAY) {
            self.note_trouble(since);
        }
    }
}

impl Pulse {
    pub fn new(clock: Clock) -> Self {
        Self(Arc::new(Shared { id: ids::new_id(), clock, moves: InFlight::default(), state: Mutex::default() }))
    }

    /// Sends a first pulse, which ends any outage before players are served, and then more until the server stops.
    pub async fn keep(&self, context: &Context) {
        // A failure needs no log here, since the next pulse fails too and logs why.
        let _ = self.send(context, false).await;
        context.lifecycle.spawn(self.clone().keep_on(context.clone()));
    }

    /// Stamps a move with its arrival time. Engines call no timeout after that time until the result is dropped.
    pub(crate) fn receive_move(&self) -> Unfinished {
        let (mut state, now) = (self.0.state.lock(), self.0.clock.now());
        state.note_lateness(now);
        // Backdate it to the start of any trouble: it may have waited unread since then, and may reach its engine
        // before the pulse that reports the trouble.
        self.0.moves.begin(state.trouble.unwrap_or(now))
    }

    /// Reports a move that was refused through no fault of its caller. Games' clocks stop from its `arrival` (or from
    /// now) until the client has had time to retry.
    pub(crate) fn excuse_refused_move(&self, arrival: Option<Moment>) {
        let mut state = self.0.state.lock();
        state.note_trouble(arrival.unwrap_or_else(|| self.0.clock.now()));
        state.last_refusal = Some(Instant::now());
    }

    async fn keep_on(self, context: Context) {
        let (mut failures, mut ticks, mut was_troubled) = (FailureLog::new("the pulse"), 0, false);
        while timeout(TICK, self.end_of_service(&context)).await.is_err() {
            ticks += 1;
            let is_troubled = self.begin_wait(&mut self.0.state.lock()).1.is_some();
            if is_troubled && !was_troubled || ticks == TICKS_IN_A_PAUSE {
                failures.note(self.send(&context, false).await);
                (ticks, was_troubled) = (0, is_troubled);
            }
        }
        // If it fails, the engines take this gateway's silence for an outage, which harms nobody.
        let _ = self.send(&context, true).await;
        self.0.state.lock().waiting_since = None;
    }

    /// Resolves once the server is stopping and has no move in flight. Until then, pulses must keep covering those
    /// moves.
    async fn end_of_service(&self, context: &Context) {
        context.lifecycle.stopping().await;
        if self.0.moves.oldest().is_some() {
            std::future::pending().await
        }
    }

    async fn send(&self, context: &Context, last: bool) -> Result<(), Status> {
        let (sent, pulse) = self.report(last);
        let mut request = Request::new(pulse);
        request.set_timeout(TIMEOUT);
        let outcome = context.peers.game_engine().pulse(request).await.map(drop);
        self.settle(sent, outcome.is_ok());
        outcome
    }

    pub(crate) fn report(&self, last: bool) -> (Moment, PulseRequest) {
        // Under the lock, so that every move that arrived before `now` is already counted as in flight.
        let mut state = self.0.state.lock();
        let (now, trouble) = self.begin_wait(&mut state);
        let pulse = PulseRequest {
            gateway: self.0.id.clone(),
            time: Some(wire::timestamp(now)),
            oldest_move_time: self.0.moves.oldest().map(wire::timestamp),
            trouble_time: trouble.map(wire::timestamp),
            last,
        };
        (now, pulse)
    }

    /// A pulse takes the same path as a move, so a slow or failed one counts as trouble too.
    fn settle(&self, sent: Moment, is_recorded: bool) {
        let mut state = self.0.state.lock();
        if is_recorded {
            (state.trouble, state.last_recorded) = (None, Some(sent));
        }
        if !is_recorded || state.last_refusal.is_some_and(|refusal| refusal.elapsed() < RETRY_TIME) {
            // The trouble may have begun just after the last recorded pulse.
            let since = state.last_recorded.unwrap_or(sent);
            state.note_trouble(since);
        }
        self.begin_wait(&mut state);
    }

    /// Ends one wait and begins the next. Returns the time, and the start of any trouble.
    fn begin_wait(&self, state: &mut State) -> (Moment, Option<Moment>) {
        let now = self.0.clock.now();
        state.note_lateness(now);
        state.waiting_since = Some(now).filter(|_| !self.0.clock.is_manual());
        (now, state.trouble)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a manual clock, and as if its current wait had begun now.
    fn waiting(pulse: &Pulse) -> Moment {
        let now = pulse.0.clock.now();
        pulse.0.state.lock().waiting_since = Some(now);
        now
    }

    /// Sends a pulse that is recorded, and returns the trouble in it.
    fn beat(pulse: &Pulse) -> Option<Moment> {
        let (sent, request) = pulse.report(false);
        pulse.settle(sent, true);
        request.trouble_time.map(wire::moment)
    }

    #[test]
    fn a_stop_is_reported_once_and_a_move_that_follows_it_counts_from_its_start() {
        let pulse = Pulse::new(Clock::manual());
        waiting(&pulse);
        pulse.0.clock.advance(TOLERATED_DELAY);
        assert_eq!((pulse.receive_move().began, beat(&pulse)), (pulse.0.clock.now(), None));

        let stopped = waiting(&pulse);
        pulse.0.clock.advance(Duration::from_millis(1500));
        assert_eq!((pulse.receive_move().began, beat(&pulse), beat(&pulse)), (stopped, Some(stopped), None));
    }

    #[test]
    fn a_pulse_that_fails_or_is_slow_is_trouble_until_one_is_recorded() {
        let pulse = Pulse::new(Clock::manual());
        let last_recorded = pulse.0.clock.now();
        beat(&pulse);
        for _ in 0..2 {
            pulse.0.clock.advance(TICK);
            pulse.settle(pulse.report(false).0, false);
        }
        assert_eq!((beat(&pulse), beat(&pulse)), (Some(last_recorded), None));

        let sent = waiting(&pulse);
        pulse.0.clock.advance(2 * TOLERATED_DELAY);
        pulse.settle(sent, true);
        assert_eq!(beat(&pulse), Some(sent));
    }

    #[test]
    fn a_slow_move_keeps_flags_waiting_and_earns_no_time() {
        let pulse = Pulse::new(Clock::manual());
        let slow = pulse.receive_move();
        pulse.0.clock.advance(Duration::from_secs(5));
        drop(pulse.receive_move());
        let (_, request) = pulse.report(false);
        assert_eq!((request.oldest_move_time.map(wire::moment), request.trouble_time), (Some(slow.began), None));
        drop(slow);
        assert_eq!(pulse.report(false).1.oldest_move_time, None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_refused_move_is_trouble_until_it_can_have_been_repeated() {
        let pulse = Pulse::new(Clock::manual());
        pulse.excuse_refused_move(None);
        let refused = Some(pulse.0.clock.now());
        assert_eq!((beat(&pulse), beat(&pulse)), (refused, refused));
        tokio::time::advance(RETRY_TIME).await;
        assert_eq!((beat(&pulse), beat(&pulse)), (refused, None));
    }
}
