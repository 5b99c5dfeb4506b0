//! Hands a game's events to its watchers, so that a crowd of spectators does not hold up the players.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::broadcast::{Receiver, Sender};
use turnhall_proto::v1::GameEvent;

/// How many events a watcher may be behind before its stream is closed.
pub const MOST_EVENTS_BEHIND: usize = 64;
/// How many watchers are woken together.
const ROW: usize = 32;

type Row = Sender<Arc<GameEvent>>;
type Gallery = Arc<Mutex<Vec<Row>>>;

/// The players and the first spectators are told at once. The rest are told a row at a time, between other work.
pub struct Audience {
    front: Row,
    gallery: Option<Gallery>,
    pub wants_legal_moves: bool,
}

impl Audience {
    pub fn new() -> Self {
        Self { front: Row::new(MOST_EVENTS_BEHIND), gallery: None, wants_legal_moves: false }
    }

    pub fn is_empty(&self) -> bool {
        match &self.gallery {
            None => self.front.receiver_count() == 0,
            // The relay has a place at the front.
            Some(rows) => self.front.receiver_count() <= 1 && rows.lock().iter().all(|row| row.receiver_count() == 0),
        }
    }

    pub fn tell(&self, event: GameEvent) {
        let _ = self.front.send(Arc::new(event));
    }

    /// `sequence` is that of the last event that has been told.
    pub fn seat(&mut self, is_player: bool, sequence: u32) -> Feed {
        if is_player || self.front.receiver_count() < ROW {
            return Feed { events: self.front.subscribe(), after: sequence };
        }
        let gallery = self.gallery.get_or_insert_with(|| {
            let gallery = Gallery::default();
            tokio::spawn(relay(self.front.subscribe(), gallery.clone()));
            gallery
        });
        let mut rows = gallery.lock();
        let events = match rows.iter().rfind(|row| row.receiver_count() < ROW) {
            Some(row) => row.subscribe(),
            None => {
                let (row, events) = tokio::sync::broadcast::channel(MOST_EVENTS_BEHIND);
                rows.push(row);
                events
            }
        };
        Feed { events, after: sequence }
    }
}

/// Ends with the audience.
async fn relay(mut front: Receiver<Arc<GameEvent>>, gallery: Gallery) {
    loop {
        // Every row gets what came during the last round together.
        let events = match next_events(&mut front).await {
            Ok(events) => events,
            // The rows are closed rather than left with a gap.
            Err(RecvError::Lagged(_)) => {
                gallery.lock().clear();
                continue;
            }
            Err(RecvError::Closed) => return,
        };
        gallery.lock().retain(|row| row.receiver_count() > 0);
        let rows = gallery.lock().clone();
        for row in rows {
            tokio::task::yield_now().await;
            events.iter().for_each(|event| drop(row.send(event.clone())));
        }
    }
}

async fn next_events(front: &mut Receiver<Arc<GameEvent>>) -> Result<Vec<Arc<GameEvent>>, RecvError> {
    let mut events = vec![front.recv().await?];
    while !front.is_empty() {
        events.push(front.recv().await?);
    }
    Ok(events)
}

/// One watcher's events, with no gap and no repeat.
pub struct Feed {
    events: Receiver<Arc<GameEvent>>,
    /// A row may still be due events from before this watcher came.
    after: u32,
}

impl Feed {
    /// Gives nothing once the watcher has fallen too far behind.
    pub async fn next(&mut self) -> Option<Arc<GameEvent>> {
        loop {
            let event = self.events.recv().await.ok()?;
            if event.sequence.unsigned_abs() > self.after {
                return Some(event);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn tell(audience: &Audience, sequences: std::ops::RangeInclusive<i32>) {
        sequences.for_each(|sequence| audience.tell(GameEvent { sequence, ..GameEvent::default() }));
    }

    async fn next(feed: &mut Feed) -> Option<i32> {
        feed.next().await.map(|event| event.sequence)
    }

    fn crowded() -> (Audience, Vec<Feed>) {
        let mut audience = Audience::new();
        let crowd = (0..5 * ROW + 1).map(|_| audience.seat(false, 1)).collect();
        (audience, crowd)
    }

    #[tokio::test]
    async fn a_player_who_comes_last_is_told_before_the_crowd() {
        let (mut audience, mut crowd) = crowded();
        let mut player = audience.seat(true, 1);
        tell(&audience, 2..=2);
        assert_eq!(next(&mut player).now_or_never(), Some(Some(2)));
        assert_eq!(next(&mut crowd[ROW]).now_or_never(), None);
    }

    #[tokio::test]
    async fn each_spectator_gets_every_event_after_its_arrival_once() {
        let (mut audience, mut crowd) = crowded();
        tell(&audience, 2..=3);
        let mut latecomer = audience.seat(false, 3);
        tell(&audience, 4..=4);
        for feed in &mut crowd {
            assert_eq!([next(feed).await, next(feed).await, next(feed).await], [2, 3, 4].map(Some));
        }
        assert_eq!(next(&mut latecomer).await, Some(4));
    }

    #[tokio::test]
    async fn an_audience_is_empty_once_the_last_of_its_gallery_has_left() {
        let (audience, mut crowd) = crowded();
        crowd.drain(..5 * ROW);
        assert!(!audience.is_empty());
        crowd.clear();
        assert!(audience.is_empty());
    }

    #[tokio::test]
    async fn a_gallery_that_falls_behind_is_closed_and_can_be_entered_again() {
        let (mut audience, mut crowd) = crowded();
        tell(&audience, 2..=100);
        assert_eq!(next(&mut crowd[ROW]).await, None);
        let mut returned = audience.seat(false, 100);
        tell(&audience, 101..=101);
        assert_eq!(next(&mut returned).await, Some(101));
    }
}
