//! What one webhook has sent, and when it tries again. It reads no clock and no database.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use turnhall_domain::time::Moment;

/// The seconds before each retry. The last is repeated.
const RETRY_DELAYS: [u64; 11] = [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200];
/// With the delays above, this many attempts take three days.
const MOST_ATTEMPTS: usize = 47;
/// After this many new events in a row go unanswered, the receiver counts as *down*. New events then stay in the feed,
/// and only one is tried in each [`PAUSE_WHILE_DOWN`], until the receiver answers.
const FAILURES_OF_A_DOWN_RECEIVER: usize = 100;
const PAUSE_WHILE_DOWN: Duration = Duration::from_secs(10);

/// One attempt to deliver an event.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub number: i64,
    /// How many attempts have failed before it. `None` if the event comes straight from the feed.
    pub failed_before: Option<usize>,
}

/// Why an event was not accepted.
pub struct Refusal {
    pub error: String,
    /// Whether the receiver itself answered. It may refuse one kind of event, and still want the others.
    pub is_an_answer: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub attempts: usize,
    pub error: String,
    pub time: Moment,
    pub retry_time: Moment,
}

#[derive(Default)]
pub struct Progress {
    /// The feed has been read up to this number.
    pub read: i64,
    /// Events that had passed their retention when their turn came, since the last save.
    pub missed: i64,
    /// Each event's outcome since the last save: its failure, or `None` if a retry has succeeded.
    pub outcomes: BTreeMap<i64, Option<Failure>>,
    /// The events in flight: those on their first attempt, and those being retried.
    first_attempts: BTreeSet<i64>,
    retries: BTreeSet<i64>,
    failures_in_a_row: usize,
    last_first_attempt: Moment,
}

impl Progress {
    pub fn after(sent: i64) -> Self {
        Self { read: sent, ..Self::default() }
    }

    /// Each event up to this number has had an attempt.
    pub fn sent(&self) -> i64 {
        self.first_attempts.first().map_or(self.read, |first| first - 1)
    }

    /// How many new events to take from the feed now, if a page has `most`.
    pub fn room(&self, most: usize, now: Moment) -> usize {
        match self.failures_in_a_row < FAILURES_OF_A_DOWN_RECEIVER {
            true => most,
            false => usize::from(now >= self.last_first_attempt + PAUSE_WHILE_DOWN),
        }
    }

    /// Those since the last save, by their events' numbers.
    pub fn failures(&self) -> impl Iterator<Item = (i64, &Failure)> {
        self.outcomes.iter().filter_map(|(&number, failure)| Some((number, failure.as_ref()?)))
    }

    pub fn is_retrying(&self, number: i64) -> bool {
        self.retries.contains(&number)
    }

    pub fn begin(&mut self, Attempt { number, failed_before }: Attempt, now: Moment) {
        if failed_before.is_some() {
            self.retries.insert(number);
        } else {
            self.first_attempts.insert(number);
            self.last_first_attempt = now;
        }
    }

    pub fn end(&mut self, Attempt { number, failed_before }: Attempt, outcome: Result<(), Refusal>, now: Moment) {
        let is_retry = failed_before.is_some();
        if is_retry { &mut self.retries } else { &mut self.first_attempts }.remove(&number);
        let Err(Refusal { error, is_an_answer }) = outcome else {
            self.failures_in_a_row = 0;
            self.outcomes.extend(is_retry.then_some((number, None)));
            return;
        };
        self.failures_in_a_row = if is_an_answer { 0 } else { self.failures_in_a_row + usize::from(!is_retry) };
        let attempts = failed_before.unwrap_or(0) + 1;
        let delay = Duration::from_secs(RETRY_DELAYS[attempts.min(RETRY_DELAYS.len()) - 1]);
        let retry_time = if attempts < MOST_ATTEMPTS { now + delay } else { Moment::NEVER };
        self.outcomes.insert(number, Some(Failure { attempts, error, time: now, retry_time }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn silence() -> Refusal {
        Refusal { error: "no answer".into(), is_an_answer: false }
    }

    fn attempt(progress: &mut Progress, number: i64, failed_before: Option<usize>, is_accepted: bool, now: Moment) {
        progress.begin(Attempt { number, failed_before }, now);
        progress.end(Attempt { number, failed_before }, is_accepted.then_some(()).ok_or_else(silence), now);
    }

    #[test]
    fn an_event_is_retried_four_times_in_the_first_minute_and_then_for_three_days() {
        let (mut progress, mut now, mut failed, mut seconds) = (Progress::default(), Moment(0), None, Vec::new());
        while now != Moment::NEVER {
            seconds.push(now.0 / 1000);
            attempt(&mut progress, 1, failed, false, now);
            let failure = progress.outcomes[&1].clone().unwrap();
            (now, failed) = (failure.retry_time, Some(failure.attempts));
        }
        assert_eq!(seconds[..6], [0, 1, 6, 21, 51, 111]);
        assert_eq!(seconds.last().unwrap() / 86_400, 3);
    }

    #[test]
    fn the_cursor_waits_for_the_oldest_first_attempt_but_for_no_retry() {
        let (mut progress, slow) = (Progress::after(20), Attempt { number: 12, failed_before: None });
        progress.begin(Attempt { number: 3, failed_before: Some(1) }, Moment(0));
        progress.begin(slow, Moment(0));
        attempt(&mut progress, 15, None, true, Moment(0));
        assert_eq!(progress.sent(), 11);
        progress.end(slow, Err(silence()), Moment(0));
        assert_eq!((progress.sent(), Vec::from_iter(progress.outcomes.keys())), (20, vec![&12]));
    }

    #[test]
    fn a_receiver_that_refuses_many_events_still_gets_the_next() {
        let mut progress = Progress::default();
        for number in 0..2 * FAILURES_OF_A_DOWN_RECEIVER as i64 {
            progress.end(
                Attempt { number, failed_before: None },
                Err(Refusal { is_an_answer: true, ..silence() }),
                Moment(0),
            );
        }
        assert_eq!(progress.room(50, Moment(0)), 50);
    }

    #[test]
    fn a_receiver_that_is_down_gets_few_new_events_until_it_accepts_one() {
        let mut progress = Progress::default();
        for number in 0..FAILURES_OF_A_DOWN_RECEIVER as i64 {
            assert_eq!(progress.room(50, Moment(0)), 50);
            attempt(&mut progress, number, None, false, Moment(0));
        }
        assert_eq!([9999, 10_000].map(|now| progress.room(50, Moment(now))), [0, 1]);
        attempt(&mut progress, 7, Some(1), true, Moment(1));
        assert_eq!((progress.room(50, Moment(1)), &progress.outcomes[&7]), (50, &None));
    }
}
