//! Turns the notices that other services send into players' notifications.
//!
//! Every game brings several, and on SQLite moves wait while they are written. So a batch takes a fixed number of
//! statements, and old notifications are deleted apart from it, for many batches at once.
//!
//! A prompt is a notification that calls its player to a game. It is marked as read when a later event of that game
//! causes another notice for them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use prost::Message;
use turnhall_proto::internal::v1::{GameMoment, Notice};
use turnhall_proto::v1::{FeedEvent, Notification};
use turnhall_runtime::wire;
use turnhall_store::live::Tails;
use turnhall_store::{Database, StoreError, Transaction, Value, row, sql};

use super::eviction::{self, Stored};
use super::table::{MOST_KEPT, NEWEST};
use crate::changes::Changes;
use crate::error::Error;
use crate::feed::{FeedWriter, events};
use crate::players::{Account, DELETED};

/// A trim reads the whole inbox, so a full one is trimmed only after this many new notifications.
const TRIM_STEP: i64 = 100;
const DELETED_AT_ONCE: usize = 1000;

pub struct Notices {
    database: Database,
    tails: Arc<Tails>,
    changes: Arc<Changes>,
    feed: Arc<FeedWriter>,
    /// The players whose inboxes are due for a trim. If this is lost, their next trim makes up for it.
    overfull: Mutex<BTreeSet<String>>,
}

/// A notification that is not stored yet.
struct Fresh<'a> {
    player_id: &'a str,
    sequence: i64,
    notice: &'a Notice,
    read: bool,
    content: Vec<u8>,
}

/// For a player and a game, the sequence of the latest event that caused one of a batch's notices.
struct LatestCauses<'a>(HashMap<(&'a str, &'a str), i32>);

impl Notices {
    pub fn new(database: Database, tails: Arc<Tails>, changes: Arc<Changes>, feed: Arc<FeedWriter>) -> Self {
        Self { database, tails, changes, feed, overfull: Mutex::default() }
    }

    /// Stores the notices that are new.
    pub async fn store(&self, notices: &[Notice]) -> Result<(), Error> {
        let causes = LatestCauses::of(notices);
        let drafts = drafts(notices, &causes);

        let mut transaction = self.database.begin().await?;
        let mut players =
            Account::lock_all(&mut transaction, notices.iter().flat_map(|notice| &notice.player_ids)).await?;
        players.retain(|_, state| state != DELETED);
        let fresh = number(&mut transaction, drafts, players.keys()).await?;
        let mut outdated = causes.outdate_stored_prompts(&mut transaction).await?;
        if let Some(rows) = self.database.rows(fresh.iter().map(Fresh::row)) {
            let columns =
                "(player_id, sequence, notice_id, read, content, prompt_game_id, prompt_sequence, inviter_id)";
            let insert = sql!("INSERT INTO notifications").then(columns).then("SELECT * FROM").and(rows);
            transaction.execute(insert).await?;
        }
        // A stream rereads the unread list after every notification, so a player who gets one needs no new version.
        for notification in &fresh {
            outdated.remove(notification.player_id);
        }
        let changed = Changes::record(&mut transaction, outdated.into_iter().collect()).await?;
        self.feed.commit(transaction, &Vec::from_iter(fresh.iter().map(Fresh::event))).await?;

        fresh.iter().for_each(|it| self.tails.announce(it.player_id, it.sequence, &it.content));
        self.changes.announce(changed);
        let overfull = fresh.iter().filter(|it| it.sequence > MOST_KEPT && it.sequence % TRIM_STEP == 1);
        self.overfull.lock().extend(overfull.map(|it| it.player_id.to_owned()));
        Ok(())
    }

    /// Deletes the notifications that newer ones have pushed out since the last call.
    pub async fn trim(self: Arc<Self>) -> Result<(), StoreError> {
        let (overfull, mut old) = (std::mem::take(&mut *self.overfull.lock()), Vec::new());
        for player_id in &overfull {
            let read = "SELECT sequence, inviter_id, CASE WHEN read = 0 THEN prompt_sequence ELSE 0 END \
                        FROM notifications WHERE player_id = $1";
            let stored = |(sequence, inviter_id, prompt): (i64, String, i64)| Stored {
                sequence,
                inviter_id,
                awaits_answer: prompt > 0,
            };
            let inbox = self.database.fetch(sql!(read, player_id)).await?.into_iter().map(stored).collect();
            old.extend(eviction::evicted(inbox).into_iter().map(|sequence| (player_id, sequence)));
        }
        for old in old.chunks(DELETED_AT_ONCE) {
            let keys = self.database.rows(old.iter().map(|&(player_id, sequence)| row![player_id, sequence]));
            let Some(keys) = keys else { continue };
            let players: BTreeSet<&String> = old.iter().map(|&(player_id, _)| player_id).collect();
            let delete = sql!("DELETE FROM notifications WHERE (player_id, sequence) IN (SELECT * FROM").and(keys);
            let mut transaction = self.database.begin().await?;
            Account::lock_all(&mut transaction, players.into_iter()).await?;
            transaction.execute(delete.then(")")).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}

/// One notification for each notice and player, with no sequence yet.
fn drafts<'a>(notices: &'a [Notice], causes: &LatestCauses<'_>) -> Vec<Fresh<'a>> {
    let (mut drafts, mut seen) = (Vec::new(), HashSet::new());
    for notice in notices {
        let Some(notification) = &notice.notification else { continue };
        for player_id in notice.player_ids.iter().filter(|&player_id| seen.insert((&notice.id, player_id))) {
            // A prompt that a later notice in this batch outdates is stored as read, which saves an update and an index
            // entry.
            let read = prompt_of(notice).is_some_and(|prompt| causes.outdates(player_id, prompt));
            let content = Notification { read, ..notification.clone() }.encode_to_vec();
            drafts.push(Fresh { player_id, sequence: 0, notice, read, content });
        }
    }
    drafts
}

/// Keeps the drafts that are for one of `players` and are not stored already, and gives each its sequence.
async fn number<'a>(
    transaction: &mut Transaction,
    mut drafts: Vec<Fresh<'a>>,
    players: impl Iterator<Item = &String>,
) -> Result<Vec<Fresh<'a>>, StoreError> {
    if drafts.is_empty() {
        return Ok(drafts);
    }
    let mut newest: HashMap<String, i64> = transaction.fetch(sql!(NEWEST).list(players)).await?.into_iter().collect();
    let mut notice_ids: Vec<&str> = drafts.iter().map(|draft| draft.notice.id.as_str()).collect();
    notice_ids.dedup();
    let stored = sql!("SELECT notice_id, player_id FROM notifications WHERE notice_id IN").list(notice_ids);
    let stored: Vec<(String, String)> = transaction.fetch(stored).await?;
    let stored: HashSet<(&str, &str)> = stored.iter().map(|(id, player)| (id.as_str(), player.as_str())).collect();
    drafts.retain_mut(|draft| match newest.get_mut(draft.player_id) {
        Some(newest) if !stored.contains(&(draft.notice.id.as_str(), draft.player_id)) => {
            *newest += 1;
            draft.sequence = *newest;
            true
        }
        _ => false,
    });
    Ok(drafts)
}

fn prompt_of(notice: &Notice) -> Option<&GameMoment> {
    notice.cause.as_ref().filter(|_| notice.prompt)
}

impl Fresh<'_> {
    fn event(&self) -> FeedEvent {
        let (sequence, notification) =
            (wire::count(self.sequence), self.notice.notification.clone().unwrap_or_default());
        events::notification_created(self.player_id, Notification { sequence, read: self.read, ..notification })
    }

    fn row(&self) -> [Value; 8] {
        let (game_id, event) = prompt_of(self.notice).map_or(("", 0), |it| (it.game_id.as_str(), it.sequence));
        let Notice { id, invited_ids, inviter_id, .. } = self.notice;
        let inviter_id =
            if invited_ids.iter().any(|invited| invited == self.player_id) { inviter_id.as_str() } else { "" };
        row![self.player_id, self.sequence, id, self.read, self.content.as_slice(), game_id, event, inviter_id]
    }
}

impl<'a> LatestCauses<'a> {
    fn of(notices: &'a [Notice]) -> Self {
        let mut latest = HashMap::new();
        for notice in notices {
            // No prompt comes before a game's first event.
            let Some(cause) = notice.cause.as_ref().filter(|cause| cause.sequence > 1 && !notice.keeps_prompts) else {
                continue;
            };
            for player_id in &notice.player_ids {
                let sequence = latest.entry((player_id.as_str(), cause.game_id.as_str())).or_insert(cause.sequence);
                *sequence = cause.sequence.max(*sequence);
            }
        }
        Self(latest)
    }

    fn outdates(&self, player_id: &str, prompt: &GameMoment) -> bool {
        self.0.get(&(player_id, prompt.game_id.as_str())).is_some_and(|&latest| latest > prompt.sequence)
    }

    /// Marks as read the stored prompts that these events came after, and returns whose they were.
    async fn outdate_stored_prompts(&self, transaction: &mut Transaction) -> Result<HashSet<String>, StoreError> {
        if self.0.is_empty() {
            return Ok(HashSet::new());
        }
        let rows = self.0.iter().map(|(&(player_id, game_id), &sequence)| row![player_id, game_id, sequence]);
        let outdate = sql!("UPDATE notifications SET read = 1 FROM (").rows(rows).then(
            ") AS causes WHERE player_id = column1 AND prompt_game_id = column2 AND prompt_sequence < column3 \
             AND read = 0 AND prompt_game_id <> '' RETURNING player_id",
        );
        Ok(transaction.fetch(outdate).await?.into_iter().map(|(player_id,)| player_id).collect())
    }
}
