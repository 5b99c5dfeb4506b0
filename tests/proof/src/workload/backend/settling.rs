//! The last reading of the feed and the games. Events follow results by a moment, and retries by some seconds.

use std::collections::HashSet;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use turnhall_proto::v1::{FeedEvent, Game, ListAllGamesRequest, ListEventsRequest};

use super::Desk;
use crate::history::{Backend, finished_game, voided_game};
use crate::workload::Refusal;
use crate::workload::client::Client;

const PAUSE: Duration = Duration::from_millis(200);

/// Reads until nothing is owed, or for `limit`. What is missing then is for the checker to name.
pub async fn settle(desk: &Desk, limit: Duration) -> Result<(), Refusal> {
    let due = Instant::now() + limit;
    loop {
        // In this order, so that no game can finish after it was listed and still be in the feed.
        let (feed, games) = (whole_feed(&desk.admin).await?, all_games(&desk.admin).await?);
        let is_whole = {
            let ended: HashSet<_> = feed.iter().filter_map(finished_game).collect();
            let voided: HashSet<_> = feed.iter().filter_map(voided_game).collect();
            games.iter().all(|game| game.result.is_none() || ended.contains(game.id.as_str()))
                && games.iter().all(|game| !game.voided || voided.contains(game.id.as_str()))
        };
        if is_whole || Instant::now() > due {
            let mut told = desk.told.lock();
            (told.feed, told.games) = (feed, games);
            break;
        }
        sleep(PAUSE).await;
    }
    while !has_heard_all(&desk.told.lock()) && Instant::now() < due {
        sleep(PAUSE).await;
    }
    Ok(())
}

fn has_heard_all(Backend { feed, followed, deliveries, .. }: &Backend) -> bool {
    let accepted: HashSet<_> = deliveries.iter().filter(|it| it.accepted).map(|it| &it.event.id).collect();
    followed.len() >= feed.len() && feed.iter().all(|event| accepted.contains(&event.id))
}

async fn whole_feed(admin: &Client) -> Result<Vec<FeedEvent>, Refusal> {
    let (mut events, mut after) = (Vec::new(), String::new());
    loop {
        let page = admin.call(&ListEventsRequest { after, page_size: 500, ..Default::default() }).await?;
        events.extend(page.events);
        if !page.more {
            return Ok(events);
        }
        after = page.cursor;
    }
}

async fn all_games(admin: &Client) -> Result<Vec<Game>, Refusal> {
    let request = |page_token| ListAllGamesRequest { summary: true, page_size: 100, page_token, ..Default::default() };
    admin.pages(request, |page| (page.games, page.next_page_token)).await
}
