//! Follows the feed with one cursor, now as a stream and now by polling.

use std::sync::Arc;

use turnhall_proto::v1::{FeedEvent, ListEventsRequest, WatchEventsRequest};

use super::Desk;
use crate::workload::Refusal;

/// How often it hangs up after a page of a stream.
const RESTLESSNESS: f64 = 0.05;

pub async fn run(desk: Arc<Desk>) {
    let mut cursor = String::new();
    loop {
        if let Err(reason) = stream_and_poll(&desk, &mut cursor).await {
            return desk.told.lock().failures.push(format!("following the feed after {cursor:?}: {reason}"));
        }
        desk.admin.roam();
    }
}

async fn stream_and_poll(desk: &Arc<Desk>, cursor: &mut String) -> Result<(), Refusal> {
    let (admin, table) = (&desk.admin, &desk.admin.table);
    let mut pages = admin.watch(&WatchEventsRequest { after: cursor.clone(), ..Default::default() }).await;
    while let Some(page) = pages.next().await? {
        // A heartbeat is no reason to resume, which would make up for events that the stream never sends.
        if !page.cursor.is_empty() {
            take(desk, page.events);
            *cursor = page.cursor;
            if table.chance(RESTLESSNESS) {
                break;
            }
        }
    }
    drop(pages);
    for _ in 0..table.number(0..4) {
        table.think(1).await;
        let page_size = table.number(1..8) as i32;
        let page = admin.call(&ListEventsRequest { after: cursor.clone(), page_size, ..Default::default() }).await?;
        take(desk, page.events);
        *cursor = page.cursor;
    }
    Ok(())
}

fn take(desk: &Arc<Desk>, events: Vec<FeedEvent>) {
    events.iter().for_each(|event| desk.hear(event));
    desk.told.lock().followed.extend(events);
}
