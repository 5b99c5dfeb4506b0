//! Each player's notifications: numbered, stored, and streamed by cursor.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures_util::Stream;
use prost::Message;
use tonic::Status;
use turnhall_proto::internal::v1::Notice;
use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::*;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::paging::Page;
use turnhall_runtime::wire;
use turnhall_store::{Sql, StoreError, Transaction, row, sql};

use crate::changes::Changes;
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
        for notice @ Notice { id, player_ids, notification, .. } in notices {
            let Some(notification) = notification else { continue };
            for player in player_ids.iter().filter(|&player| known.insert((id.clone(), player.clone()))) {
                let Some(sequence) = newest.get_mut(player) else { continue };
                *sequence += 1;
                fresh.push((player, *sequence, notice, notification.encode_to_vec()));
            }
        }
        if !fresh.is_empty() {
            let rows = fresh.iter().map(|(player, sequence, notice, content)| {
                let cause = notice.cause.clone().filter(|_| notice.prompt).unwrap_or_default();
                row![*player, *sequence, &notice.id, false, content.as_slice(), cause.game_id, cause.sequence]
            });
            let columns = "(player_id, sequence, notice_id, read, content, prompt_game_id, prompt_sequence)";
            transaction.execute(sql!("INSERT INTO notifications").then(columns).rows(rows)).await?;
        }
        for (player, sequence) in newest.iter().filter(|(_, sequence)| **sequence > MOST_KEPT) {
            let trim = "DELETE FROM notifications WHERE player_id = $1 AND sequence <= $2";
            transaction.execute(sql!(trim, player, sequence - MOST_KEPT)).await?;
        }
        let prompted = outdate_prompts(&mut transaction, notices).await?;
        let changed = Changes::record(&mut transaction, prompted).await?;
        transaction.commit().await?;
        fresh.iter().for_each(|(player, sequence, _, content)| self.inboxes.announce(player, *sequence, content));
        self.changes.announce(changed);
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
            let changed = Changes::record(&mut transaction, vec![player_id.to_owned()]).await?;
            transaction.commit().await?;
            self.changes.announce(changed);
        }
        Ok(self.unread(player_id).await?)
    }

    pub async fn follow_notifications(
        self: Arc<Self>,
        player_id: String,
        WatchNotificationsRequest { after_sequence: after, include_changes }: WatchNotificationsRequest,
    ) -> Result<impl Stream<Item = Result<Update, Status>>, Status> {
        let mut tail = self.inboxes.follow(&player_id);
        let mut changes = include_changes.then(|| self.changes.follow(&player_id));
        let kept = self.notifications(inbox(&player_id).then("ORDER BY sequence")).await?;
        let mut cursor = kept.last().map_or(0, |newest| i64::from(newest.sequence));
        // A cursor past the end is from before a restore, and says nothing of what has been seen.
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

    /// Finds the notifications and changes whose hints were lost.
    pub async fn check_inboxes(self: Arc<Self>) -> Result<(), StoreError> {
        self.inboxes.check(&self.parts.database, NEWEST).await?;
        self.changes.check().await
    }

    async fn notifications(&self, query: Sql) -> Result<Vec<Notification>, StoreError> {
        Ok(self.parts.database.fetch(query).await?.into_iter().map(shown).collect())
    }

    async fn unread(&self, player_id: &str) -> Result<i32, StoreError> {
        let count = sql!("SELECT COUNT(*) FROM notifications WHERE player_id = $1 AND read = 0", player_id);
        Ok(self.parts.database.fetch_optional(count).await?.map_or(0, |(count,): (i64,)| wire::count(count)))
    }
}

/// Marks as read the prompts that these notices have overtaken, and returns whose they were.
async fn outdate_prompts(transaction: &mut Transaction, notices: &[Notice]) -> Result<Vec<String>, StoreError> {
    let causes = notices.iter().filter_map(|notice| Some((notice.cause.as_ref()?, &notice.player_ids)));
    // Nothing comes before a game's first event.
    let rows: Vec<_> = (causes.filter(|(cause, _)| cause.sequence > 1))
        .flat_map(|(cause, players)| players.iter().map(|player| row![player, &cause.game_id, cause.sequence]))
        .collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let outdate = sql!("UPDATE notifications SET read = 1 FROM (").rows(rows).then(
        ") AS causes WHERE player_id = column1 AND prompt_game_id = column2 AND prompt_sequence < column3 \
         AND read = 0 AND prompt_game_id <> '' RETURNING player_id",
    );
    Ok(transaction.fetch(outdate).await?.into_iter().map(|(player_id,)| player_id).collect())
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
