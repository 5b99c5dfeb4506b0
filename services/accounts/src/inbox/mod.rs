//! Each player's notifications: numbered, stored, and streamed by cursor.

mod eviction;
mod follower;
mod notices;
mod table;

use std::sync::Arc;

use futures_util::Stream;
pub use notices::Notices;
use prost::Message;
pub use table::delete_all;
use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::{ListNotificationsResponse, Notification, WatchNotificationsRequest};
use turnhall_runtime::paging::Page;
use turnhall_runtime::wire;
use turnhall_store::live::Tails;
use turnhall_store::{Database, Sql, StoreError, sql};

use self::follower::Follower;
pub use self::table::NEWEST;
use crate::changes::Changes;
use crate::error::Error;
use crate::players::Account;
use crate::requests::{RequestKey, Requests};

const MOST_MARKED: usize = 1000;

/// What players do with their notifications: list them, follow them and mark them as read.
pub struct Inbox {
    pub database: Database,
    pub requests: Requests,
    /// Each watched player's newest notification.
    pub tails: Arc<Tails>,
    pub changes: Arc<Changes>,
}

impl Inbox {
    pub async fn list(
        &self,
        player_id: &str,
        unread_only: bool,
        page: &Page,
    ) -> Result<ListNotificationsResponse, Error> {
        let before = page.after_or(i64::MAX).map_err(|_| Error::BadPageToken)?;
        let read =
            inbox(player_id).then("AND sequence <").value(before).then(if unread_only { "AND read = 0" } else { "" });
        let mut notifications =
            self.notifications(read.then("ORDER BY sequence DESC LIMIT").value(page.limit())).await?;
        let next_page_token = page.close(&mut notifications, |notification| notification.sequence.to_string());
        Ok(ListNotificationsResponse { notifications, next_page_token, unread_count: self.unread(player_id).await? })
    }

    /// Returns how many are still unread.
    pub async fn mark_read(
        &self,
        player_id: &str,
        sequences: Vec<i32>,
        through_sequence: i32,
        request: Option<RequestKey>,
    ) -> Result<i32, Error> {
        if sequences.len() > MOST_MARKED {
            return Err(Error::invalid_field(
                "sequences",
                format!("must have at most {MOST_MARKED} entries, which is more than are kept"),
            ));
        }
        let through = if sequences.is_empty() && through_sequence == 0 { i32::MAX } else { through_sequence };
        if let Some(mut transaction) = self.requests.begin_once(request).await? {
            Account::lock(&mut transaction, player_id).await?;
            let mark = sql!(
                "UPDATE notifications SET read = 1 WHERE player_id = $1 AND read = 0 AND (sequence <= $2 OR sequence IN",
                player_id,
                through
            );
            transaction.execute(mark.list(sequences).then(")")).await?;
            let changed = Changes::record(&mut transaction, vec![player_id.to_owned()]).await?;
            transaction.commit().await?;
            self.changes.announce(changed);
        }
        Ok(self.unread(player_id).await?)
    }

    pub async fn follow(
        self: Arc<Self>,
        player_id: String,
        WatchNotificationsRequest { after_sequence: after, include_changes }: WatchNotificationsRequest,
    ) -> Result<impl Stream<Item = Result<Update, Error>>, Error> {
        let mut tail = self.tails.follow(&player_id);
        let mut changes = include_changes
            .then(|| Follower::new(self.database.clone(), player_id.clone(), self.changes.follow(&player_id)));
        let kept = self.notifications(inbox(&player_id).then("ORDER BY sequence")).await?;
        let mut cursor = kept.last().map_or(0, |newest| i64::from(newest.sequence));
        // A cursor past the end was issued before the database was restored, so it is ignored.
        let after = after.filter(|&after| i64::from(after) <= cursor);
        let mut next: Vec<_> =
            kept.into_iter().filter(|kept| after.map_or(!kept.read, |after| kept.sequence > after)).collect();
        Ok(async_stream::try_stream! {
            loop {
                for notification in std::mem::take(&mut next) {
                    cursor = cursor.max(notification.sequence.into());
                    yield Update::Notification(notification);
                }
                let heard = match &mut changes {
                    Some(changes) => {
                        for update in changes.updates().await? {
                            yield update;
                        }
                        tokio::select! {
                            biased;
                            heard = tail.next_after(cursor) => heard,
                            () = changes.await_change() => continue,
                        }
                    }
                    None => tail.next_after(cursor).await,
                };
                next = match heard {
                    Some(content) => vec![decoded(cursor + 1, &content)],
                    None => self.notifications(inbox(&player_id).then("AND sequence >").value(cursor).then("ORDER BY sequence")).await?,
                };
                // An announced notification can be missing only if the account has been deleted.
                if next.is_empty() {
                    Err(Error::SessionRevoked)?;
                }
            }
        })
    }

    /// Finds the notifications and changes whose announcements were lost.
    pub async fn check(self: Arc<Self>) -> Result<(), StoreError> {
        self.tails.check().await?;
        self.changes.check().await
    }

    async fn notifications(&self, query: Sql) -> Result<Vec<Notification>, StoreError> {
        Ok(self.database.fetch(query).await?.into_iter().map(shown).collect())
    }

    async fn unread(&self, player_id: &str) -> Result<i32, StoreError> {
        let count = table::select("COUNT(*)", player_id).then("AND read = 0");
        Ok(self.database.fetch_optional(count).await?.map_or(0, |(count,): (i64,)| wire::count(count)))
    }
}

fn inbox(player_id: &str) -> Sql {
    table::select("sequence, read, content", player_id)
}

fn shown((sequence, read, content): (i64, i64, Vec<u8>)) -> Notification {
    Notification { read: read != 0, ..decoded(sequence, &content) }
}

fn decoded(sequence: i64, content: &[u8]) -> Notification {
    Notification { sequence: wire::count(sequence), ..Notification::decode(content).unwrap_or_default() }
}
