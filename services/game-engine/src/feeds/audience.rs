//! Hands a game's events to its watchers, so that a crowd of spectators does not hold up the players.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

/// How many events a watcher may be behind before its stream is closed.
pub const MOST_EVENTS_BEHIND: usize = 64;
/// How many watchers are woken together.
const GROUP_SIZE: usize = 32;

/// The players and the first spectators are woken at once. The rest are woken a group at a time, between other work.
pub struct Audience<T> {
    first_group: Arc<Notify>,
    state: Mutex<State<T>>,
}

struct State<T> {
    /// The events that some watcher has yet to read, each with the number of those watchers.
    unread: VecDeque<(T, usize)>,
    /// How many events have been dropped from the front of `unread`.
    passed: u64,
    watchers: usize,
    /// A group's reference count is its number of watchers, plus one for this list.
    later_groups: Vec<Arc<Notify>>,
    waking: Waking,
    is_closed: bool,
}

#[derive(PartialEq)]
enum Waking {
    Done,
    UnderWay,
    /// An event has come since the round began.
    Again,
}

/// One watcher's events, with no gap and no repeat.
pub struct Feed<T> {
    audience: Arc<Audience<T>>,
    group: Arc<Notify>,
    /// The index of this watcher's next event, counted from the audience's first.
    position: u64,
}

impl<T: Clone + Send + 'static> Audience<T> {
    pub fn new() -> Arc<Self> {
        let (unread, later_groups) = Default::default();
        let state = State { unread, passed: 0, watchers: 0, later_groups, waking: Waking::Done, is_closed: false };
        Arc::new(Self { first_group: Arc::default(), state: Mutex::new(state) })
    }

    /// Adds a watcher, whose feed gets every event from now on.
    pub fn join(self: &Arc<Self>, is_player: bool) -> Feed<T> {
        let has_room = |group: &&Arc<Notify>| Arc::strong_count(group) <= GROUP_SIZE;
        let mut state = self.state.lock();
        state.watchers += 1;
        let first = Some(&self.first_group).filter(|group| is_player || has_room(group));
        let group = first.or_else(|| state.later_groups.iter().rfind(has_room)).cloned().unwrap_or_else(|| {
            let group = Arc::<Notify>::default();
            state.later_groups.push(group.clone());
            group
        });
        Feed { audience: self.clone(), group, position: state.passed + state.unread.len() as u64 }
    }

    pub fn tell(self: &Arc<Self>, event: T) {
        self.change(|state| {
            state.unread.push_back((event, state.watchers));
            state.drop_passed();
        });
    }

    /// Ends every feed.
    pub fn close(self: &Arc<Self>) {
        self.change(|state| state.is_closed = true);
    }

    fn change(self: &Arc<Self>, change: impl FnOnce(&mut State<T>)) {
        let mut state = self.state.lock();
        change(&mut state);
        if state.waking != Waking::Done {
            state.waking = Waking::Again;
        } else if !state.later_groups.is_empty() {
            state.waking = Waking::Again;
            tokio::spawn(self.clone().wake_later_groups());
        }
        drop(state);
        self.first_group.notify_waiters();
    }

    async fn wake_later_groups(self: Arc<Self>) {
        while let Some(groups) = self.next_round() {
            for group in groups {
                tokio::task::yield_now().await;
                group.notify_waiters();
            }
        }
    }

    fn next_round(&self) -> Option<Vec<Arc<Notify>>> {
        let mut state = self.state.lock();
        state.waking = if state.waking == Waking::Again { Waking::UnderWay } else { Waking::Done };
        state.later_groups.retain(|group| Arc::strong_count(group) > 1);
        (state.waking == Waking::UnderWay).then(|| state.later_groups.clone())
    }
}

impl<T> State<T> {
    /// Drops the events that every watcher has read, and any beyond [`MOST_EVENTS_BEHIND`].
    fn drop_passed(&mut self) {
        while self.unread.len() > MOST_EVENTS_BEHIND || self.unread.front().is_some_and(|(_, readers)| *readers == 0) {
            self.unread.pop_front();
            self.passed += 1;
        }
    }
}

impl<T: Clone> Feed<T> {
    /// Returns `None` once the watcher has fallen too far behind, or the audience is closed.
    pub async fn next(&mut self) -> Option<T> {
        loop {
            // Created before the check below, so that an event that arrives in between still wakes this task.
            let told = self.group.notified();
            {
                let mut state = self.audience.state.lock();
                let index = self.position.checked_sub(state.passed)?;
                if let Some((event, readers)) = state.unread.get_mut(index as usize) {
                    let event = event.clone();
                    *readers -= 1;
                    self.position += 1;
                    state.drop_passed();
                    return Some(event);
                }
                if state.is_closed {
                    return None;
                }
            }
            told.await;
        }
    }
}

impl<T> Drop for Feed<T> {
    fn drop(&mut self) {
        let mut state = self.audience.state.lock();
        let read = self.position.saturating_sub(state.passed) as usize;
        state.unread.iter_mut().skip(read).for_each(|(_, readers)| *readers -= 1);
        state.watchers -= 1;
        state.drop_passed();
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;
    use std::pin::pin;

    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::*;

    fn tell(audience: &Arc<Audience<i32>>, events: RangeInclusive<i32>) {
        events.for_each(|event| audience.tell(event));
    }

    fn crowded() -> (Arc<Audience<i32>>, Vec<Feed<i32>>) {
        let audience = Audience::new();
        let crowd = (0..5 * GROUP_SIZE + 1).map(|_| audience.join(false)).collect();
        (audience, crowd)
    }

    #[tokio::test]
    async fn a_player_who_comes_last_is_told_before_the_crowd() {
        let (audience, mut crowd) = crowded();
        let mut player = audience.join(true);
        let (mut player, mut spectator) = (pin!(player.next()), pin!(crowd[GROUP_SIZE].next()));
        assert_eq!([(&mut player).now_or_never(), (&mut spectator).now_or_never()], [None, None]);
        tell(&audience, 2..=2);
        assert_eq!([player.now_or_never(), (&mut spectator).now_or_never()], [Some(Some(2)), None]);
        assert_eq!(spectator.await, Some(2));
    }

    #[tokio::test]
    async fn each_spectator_gets_every_event_after_its_arrival_once() {
        let (audience, crowd) = crowded();
        let read = |mut feed: Feed<i32>| {
            tokio::spawn(async move { [feed.next().await, feed.next().await, feed.next().await] })
        };
        let readers: Vec<_> = crowd.into_iter().map(read).collect();
        for event in 2..=3 {
            tokio::task::yield_now().await;
            audience.tell(event);
        }
        let mut latecomer = audience.join(false);
        audience.tell(4);
        assert!(join_all(readers).await.into_iter().all(|events| events.unwrap() == [2, 3, 4].map(Some)));
        assert_eq!(latecomer.next().await, Some(4));
    }

    #[tokio::test]
    async fn an_event_is_kept_only_until_each_watcher_has_read_it_or_left() {
        let (audience, mut crowd) = crowded();
        tell(&audience, 2..=3);
        crowd.truncate(1);
        for (event, kept) in [(2, 1), (3, 0)] {
            assert_eq!((crowd[0].next().await, audience.state.lock().unread.len()), (Some(event), kept));
        }
    }

    #[tokio::test]
    async fn a_watcher_who_falls_behind_is_closed_and_can_join_again() {
        let (audience, mut crowd) = crowded();
        tell(&audience, 2..=100);
        assert_eq!(crowd[GROUP_SIZE].next().await, None);
        let mut returned = audience.join(false);
        drop(crowd);
        tell(&audience, 101..=101);
        assert_eq!(returned.next().await, Some(101));
    }
}
