//! Reads the feed. Its events store players' ids alone, so deleting a player takes the rest out of every event.

use std::collections::BTreeSet;
use std::sync::Arc;

use prost::Message as _;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::FeedEvent;
use turnhall_store::live::{Tail, Tails};
use turnhall_store::{Database, Sql, StoreError, epoch, sql};

use super::{Ends, KEY, events};
use crate::error::Error;
use crate::players::Players;

/// How many events one read looks through for those of the wanted types.
const MOST_SEARCHED: i64 = 10_000;
/// A page ends early at either of these, to stay under the 4 MiB that gRPC clients take by default.
const FULL_PAGE: usize = 2 << 20;
const MOST_PLAYERS: usize = 2000;

/// An event with its number in the feed.
pub type Numbered = (i64, FeedEvent);

pub struct FeedPage {
    pub events: Vec<Numbered>,
    /// The number to go on after.
    pub end: i64,
    pub more: bool,
}

pub struct FeedReader {
    pub database: Database,
    pub players: Players,
    pub tails: Arc<Tails>,
}

impl FeedReader {
    pub async fn ends(&self) -> Result<Ends, StoreError> {
        Ends::read(&self.database).await
    }

    /// Call this before the first read, so that no event is missed in between.
    pub fn follow(&self) -> Tail {
        self.tails.follow(KEY)
    }

    /// Finds the events whose announcements were lost.
    pub async fn check(self: Arc<Self>) -> Result<(), StoreError> {
        self.tails.check().await
    }

    /// The epoch for later cursors, and the number that a request's `after` stands for.
    pub async fn open_cursor(&self, after: &str) -> Result<(String, i64), Error> {
        let (epoch, Ends { forgotten, newest }) = (epoch::current(&self.database).await?, self.ends().await?);
        let cursor = after.split_once('-').and_then(|(epoch, number)| Some((epoch, number.parse::<i64>().ok()?)));
        let number = match (after, cursor) {
            ("", _) => forgotten,
            ("now", _) => newest,
            (_, Some((its_epoch, number @ 0..))) if its_epoch.len() == epoch.len() => match () {
                _ if its_epoch != epoch || number > newest => return Err(Error::CursorBeforeRestore),
                _ if number < forgotten => return Err(Error::CursorPastRetention),
                _ => number,
            },
            _ => return Err(Error::invalid_field("after", "must be a `cursor` from this feed, `now`, or empty")),
        };
        Ok((epoch, number))
    }

    pub fn cursor(epoch: &str, number: i64) -> String {
        format!("{epoch}-{number}")
    }

    /// At most `most` of the events after a number. With no `types`, those of any type.
    pub async fn read(&self, after: i64, types: &[String], most: usize) -> Result<FeedPage, Error> {
        let newest = self.ends().await?.newest;
        let last = newest.min(after + MOST_SEARCHED);
        let mut condition = sql!("number > $1 AND number <= $2", after, last);
        if !types.is_empty() {
            condition = condition.then("AND type IN").list(types);
        }
        let mut events = self.stored(condition.then("ORDER BY number LIMIT").value(most + 1)).await?;
        // Checked after the read, since old events may be deleted at any time.
        if events.first().is_none_or(|(first, _)| *first != after + 1) && self.ends().await?.forgotten > after {
            return Err(Error::CursorPastRetention);
        }
        let found = events.len();
        events.truncate(most);
        let events = self.with_players(events).await?;
        let end = events.last().filter(|_| events.len() < found).map_or(last, |(number, _)| *number);
        Ok(FeedPage { events, end, more: end < newest })
    }

    /// The events with these numbers that are still kept, as many as fit in a page.
    pub async fn find(&self, numbers: impl Iterator<Item = i64>) -> Result<Vec<Numbered>, Error> {
        self.with_players(self.stored(sql!("number IN").list(numbers)).await?).await
    }

    /// The number of the last event that was stored before `time`, found by bisection, since times have no index.
    pub async fn number_before(&self, time: Moment) -> Result<i64, StoreError> {
        let Ends { forgotten: mut low, newest: mut high } = self.ends().await?;
        while low < high {
            let middle = high - (high - low) / 2;
            let read = sql!("SELECT store_time FROM feed_events WHERE number = $1", middle);
            match self.database.fetch_optional(read).await?.is_none_or(|(stored,)| Moment(stored) < time) {
                true => low = middle,
                false => high = middle - 1,
            }
        }
        Ok(low)
    }

    async fn stored(&self, condition: Sql) -> Result<Vec<Numbered>, Error> {
        let rows: Vec<(i64, Vec<u8>)> =
            self.database.fetch(condition.after(&["SELECT number, content FROM feed_events WHERE"])).await?;
        let decode = |(number, content): (i64, Vec<u8>)| FeedEvent::decode(&*content).map(|event| (number, event));
        rows.into_iter().map(decode).collect::<Result<_, _>>().map_err(Error::internal)
    }

    /// Fills in the events' players. Keeps as many events as fit in a page, and at least one.
    async fn with_players(&self, mut events: Vec<Numbered>) -> Result<Vec<Numbered>, Error> {
        let (mut ids, mut bytes) = (BTreeSet::new(), 0);
        events.retain_mut(|(_, event)| {
            let fits = ids.len() < MOST_PLAYERS;
            ids.extend(events::players(event).filter(|_| fits).map(|player| player.id.clone()));
            fits
        });
        let known = self.players.in_events(ids.iter().map(String::as_str)).await?;
        events.retain_mut(|(_, event)| {
            if bytes >= FULL_PAGE {
                return false;
            }
            for player in events::players(event) {
                if let Some(known) = known.get(&player.id) {
                    player.clone_from(known);
                }
            }
            bytes += event.encoded_len();
            true
        });
        Ok(events)
    }
}
