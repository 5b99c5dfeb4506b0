use futures_util::future::join_all;
use turnhall_proto::v1::FeedEvent;
use turnhall_store::epoch;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{DAY, EVENT_RETENTION, MOMENT, Replica, replicas, result};
use crate::error::Error;
use crate::feed::FeedReader;

on_both_back_ends!(
    a_reader_beside_racing_writers_gets_each_event_once,
    a_cursor_is_told_of_retention_and_of_a_restore,
    a_repeated_result_makes_no_second_event,
);

fn events(ids: impl IntoIterator<Item = usize>) -> Vec<FeedEvent> {
    let event =
        |id: usize| FeedEvent { id: id.to_string(), r#type: ["even", "odd"][id % 2].into(), ..Default::default() };
    ids.into_iter().map(event).collect()
}

async fn ids_after(replica: &Replica, cursor: &str) -> Result<Vec<String>, Error> {
    let page = replica.feed.read(replica.feed.open_cursor(cursor).await?.1, &[], 100).await?;
    Ok(page.events.into_iter().map(|(_, event)| event.id).collect())
}

async fn a_reader_beside_racing_writers_gets_each_event_once(stores: Stores) {
    let replicas = replicas(&stores).await;
    // Each batch overlaps the next, as when a replica adopts the outbox of one that is only slow.
    let writers = join_all((0..40).map(async |batch: usize| {
        while replicas[batch % 2].feed_writer.add(events(batch * 5..batch * 5 + 10)).await.is_err() {}
    }));
    let reader = async {
        let (mut after, mut ids) = (0, Vec::new());
        while after < 205 {
            let page = replicas[0].feed.read(after, &["odd".to_owned()], 7).await.unwrap();
            ids.extend(page.events.into_iter().map(|(_, event)| event.id.parse::<usize>().unwrap()));
            after = page.end;
        }
        ids
    };
    let (_, mut ids) = tokio::join!(writers, reader);
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter((1..205).step_by(2)));
}

async fn a_cursor_is_told_of_retention_and_of_a_restore(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let epoch = epoch::current(&one.database).await.unwrap();
    let cursor = |number| FeedReader::cursor(&epoch, number);
    one.feed_writer.add(events(1..=1500)).await.unwrap();
    one.clock.advance(DAY);
    one.feed_writer.add(events([1501])).await.unwrap();
    assert_eq!(other.feed.number_before(one.clock.now()).await.unwrap(), 1500);
    one.clock.advance(EVENT_RETENTION - DAY + MOMENT);
    other.feed_writer.forget_old().await.unwrap();

    assert!(matches!(ids_after(&one, &cursor(1499)).await, Err(Error::CursorPastRetention)));
    assert!(matches!(one.feed.read(1499, &[], 1).await, Err(Error::CursorPastRetention)));
    for after in ["", &cursor(1500)] {
        assert_eq!(ids_after(&one, after).await.unwrap(), ["1501"]);
    }
    assert!(matches!(ids_after(&one, &cursor(1502)).await, Err(Error::CursorBeforeRestore)));
    epoch::change(&one.database).await.unwrap();
    assert!(matches!(ids_after(&other, &cursor(1501)).await, Err(Error::CursorBeforeRestore)));
}

async fn a_repeated_result_makes_no_second_event(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["ann", "bob"]).await;
    let results = [result(1, ["ann", "bob"], 1.0)];
    tokio::try_join!(one.results.record(&results), other.results.record(&results)).unwrap();
    assert_eq!(ids_after(&one, "").await.unwrap().len(), 2);
}
