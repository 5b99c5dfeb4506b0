//! Each player's notifications: numbered, stored, and streamed by cursor.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures_util::Stream;
use prost::Message;
use tonic::Status;
use turnhall_proto::internal::v1::Notice;
use turnhall_proto::v1::*;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::paging::Page;
use turnhall_runtime::wire;
use turnhall_store::{Sql, StoreError, row, sql};

use crate::players::{Account, DELETED};
use crate::{Accounts, Request};

/// For each player.
const MOST_KEPT: i64 = 200;
const NEWEST: &str =
    "SELECT id, (SELECT COALESCE(MAX(sequence), 0) FROM notifications WHERE player_id = id) FROM players WHERE id IN";

impl Accounts {
    /// Stores the notices that are new.
    pub async fn store_notices(&self, notices: &[Notice]) -> Result<(), StoreError> {
        let mut transaction = self.parts.database.begin().await?;
        let mut players =
            Account::lock_all(&mut transaction, notices.iter().flat_map(|notice| &notice.player_ids)).await?;
        players.retain(|_, state| state != DELETED);
        let mut newest: HashMap<String, i64> =
            transaction.fetch(sql!(NEWEST).list(players.keys())).await?.into_iter().collect();
        let known = sql!("SELECT notice_id, player_id FROM notifications WHERE notice_id IN")
            .list(notices.iter().map(|notice| &notice.id));
        let mut known: HashSet<(String, String)> = transaction.fetch(known).await?.into_iter().collect();

        let mut fresh = Vec::new();
        for Notice { id, player_ids, notification } in notices {
            for player in player_ids.iter().filter(|&player| known.insert((id.clone(), player.clone()))) {
                let Some(sequence) = newest.get_mut(player) else { continue };
                *sequence += 1;
                fresh.push((player, *sequence, id, notification.clone().unwrap_or_default().encode_to_vec()));
            }
        }
        if fresh.is_empty() {
            return Ok(());
        }
        let rows = fresh
            .iter()
            .map(|(player, sequence, id, content)| row![*player, *sequence, *id, false, content.as_slice()]);
        transaction
            .execute(sql!("INSERT INTO notifications (player_id, sequence, notice_id, read, content)").rows(rows))
            .await?;
        for (player, sequence) in newest.iter().filter(|(_, sequence)| **sequence > MOST_KEPT) {
            transaction
                .execute(sql!(
                    "DELETE FROM notifications WHERE player_id = $1 AND sequence <= $2",
                    player,
                    sequence - MOST_KEPT
                ))
                .await?;
        }
        transaction.commit().await?;
        fresh.iter().for_each(|(player, sequence, _, content)| self.inboxes.announce(player, *sequence, content));
        Ok(())
    }

    pub async fn list_notifications(
        &self,
        player_id: &str,
        request: &ListNotificationsRequest,
    ) -> Result<ListNotificationsResponse, Status> {
        let page = Page::new(request.page_size, &request.page_token)?;
        let before = page.after_or(i64::MAX)?;
        let read = inbox(player_id).then("AND sequence <").value(before).then(if request.unread_only {
            "AND read = 0"
        } else {
            ""
        });
        let mut notifications =
            self.notifications(read.then("ORDER BY sequence DESC LIMIT").value(page.limit())).await?;
        let next_page_token = page.close(&mut notifications, |notification| notification.sequence.to_string());
        Ok(ListNotificationsResponse { notifications, next_page_token, unread_count: self.unread(player_id).await? })
    }

    /// Returns how many are still unread.
    pub async fn mark_read(&self, player_id: &str, request: MarkNotificationsReadRequest) -> Result<i32, Status> {
        let MarkNotificationsReadRequest { sequences, through_sequence, request_id } = request;
        if sequences.len() > MOST_KEPT as usize {
            return Err(invalid_field(
                "sequences",
                format!("must have at most {MOST_KEPT} entries, which is all that are kept"),
            ));
        }
        let through = if sequences.is_empty() && through_sequence == 0 { i32::MAX } else { through_sequence };
        if let Some(mut transaction) = self.begin_once(&Request::new(player_id, "mark-read", request_id)?).await? {
            Account::lock(&mut transaction, player_id).await?;
            let mark = sql!(
                "UPDATE notifications SET read = 1 WHERE player_id = $1 AND read = 0 AND (sequence <= $2 OR sequence IN",
                player_id,
                through
            );
            transaction.execute(mark.list(sequences).then(")")).await?;
            transaction.commit().await?;
        }
        Ok(self.unread(player_id).await?)
    }

    pub async fn follow_notifications(
        self: Arc<Self>,
        player_id: String,
        after: Option<i32>,
    ) -> Result<impl Stream<Item = Result<Notification, Status>>, Status> {
        let mut tail = self.inboxes.follow(&player_id);
        let kept = self.notifications(inbox(&player_id).then("ORDER BY sequence")).await?;
        let mut cursor = kept.last().map_or(0, |newest| i64::from(newest.sequence));
        // A cursor past the end is from before a restore, and says nothing of what has been seen.
        let after = after.filter(|&after| i64::from(after) <= cursor);
        let mut next: Vec<_> =
            kept.into_iter().filter(|kept| after.map_or(!kept.read, |after| kept.sequence > after)).collect();
        Ok(async_stream::try_stream! {
            loop {
                for notification in next {
                    cursor = cursor.max(notification.sequence.into());
                    yield notification;
                }
                next = match tail.next_after(cursor).await {
                    Some(content) => vec![shown((cursor + 1, 0, content))],
                    None => self.notifications(inbox(&player_id).then("AND sequence >").value(cursor).then("ORDER BY sequence")).await?,
                };
                // Only deleting the account takes the newest away.
                if next.is_empty() {
                    Err(turnhall_runtime::error::session_revoked())?;
                }
            }
        })
    }

    /// Finds the notifications whose hints were lost.
    pub async fn check_inboxes(self: Arc<Self>) -> Result<(), StoreError> {
        self.inboxes.check(&self.parts.database, NEWEST).await
    }

    async fn notifications(&self, query: Sql) -> Result<Vec<Notification>, StoreError> {
        Ok(self.parts.database.fetch(query).await?.into_iter().map(shown).collect())
    }

    async fn unread(&self, player_id: &str) -> Result<i32, StoreError> {
        let count = sql!("SELECT COUNT(*) FROM notifications WHERE player_id = $1 AND read = 0", player_id);
        Ok(self.parts.database.fetch_optional(count).await?.map_or(0, |(count,): (i64,)| wire::count(count)))
    }
}

fn inbox(player_id: &str) -> Sql {
    sql!("SELECT sequence, read, content FROM notifications WHERE player_id = $1", player_id)
}

fn shown((sequence, read, content): (i64, i64, Vec<u8>)) -> Notification {
    Notification {
        sequence: wire::count(sequence),
        read: read != 0,
        ..Notification::decode(&*content).unwrap_or_default()
    }
}
