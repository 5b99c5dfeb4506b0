use futures_util::{StreamExt, TryStreamExt};
use turnhall_proto::internal::v1::Notice;
use turnhall_proto::v1::{ListNotificationsRequest, Notification};
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::replicas;

fn notice(number: i32) -> Notice {
    let notification = Some(Notification { game_id: number.to_string(), ..Default::default() });
    Notice {
        id: number.to_string(),
        player_ids: ["bob", "nobody", "ann", "ann"].map(str::to_owned).into(),
        notification,
    }
}

on_both_back_ends!(
    a_notice_sent_to_two_replicas_is_stored_once_and_streamed_with_no_hint,
    only_the_newest_two_hundred_are_kept,
);

async fn a_notice_sent_to_two_replicas_is_stored_once_and_streamed_with_no_hint(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["ann", "bob"]).await;
    let stream = other.clone().follow_notifications("ann".into(), None).await.unwrap();
    for number in 1..=20 {
        let notices = [notice(number)];
        tokio::try_join!(one.store_notices(&notices), other.store_notices(&notices)).unwrap();
    }
    one.store_notices(&[notice(21)]).await.unwrap();
    other.clone().check_inboxes().await.unwrap();

    let heard: Vec<_> = stream.take(21).map_ok(|heard| (heard.sequence, heard.game_id)).try_collect().await.unwrap();
    assert_eq!(heard, (1..=21).map(|number| (number, number.to_string())).collect::<Vec<_>>());
}

async fn only_the_newest_two_hundred_are_kept(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann"]).await;
    accounts.store_notices(&(1..=230).map(notice).collect::<Vec<_>>()).await.unwrap();
    let page = accounts.list_notifications("ann", &ListNotificationsRequest::default()).await.unwrap();
    assert_eq!((page.unread_count, page.notifications[0].sequence), (200, 230));
}
