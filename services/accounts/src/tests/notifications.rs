use futures_util::{StreamExt, TryStreamExt};
use turnhall_proto::internal::v1::{GameMoment, Notice};
use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::{ListNotificationsRequest, Notification, WatchNotificationsRequest};
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::replicas;

fn notice(number: i32) -> Notice {
    let notification = Some(Notification { game_id: number.to_string(), ..Default::default() });
    Notice {
        id: number.to_string(),
        player_ids: ["bob", "nobody", "ann", "ann"].map(str::to_owned).into(),
        notification,
        ..Default::default()
    }
}

on_both_back_ends!(
    a_notice_sent_to_two_replicas_is_stored_once_and_streamed_with_no_hint,
    only_the_newest_two_hundred_are_kept,
    a_prompt_is_read_once_its_game_moves_on_and_a_stream_hears_of_it_with_no_hint,
);

async fn a_notice_sent_to_two_replicas_is_stored_once_and_streamed_with_no_hint(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["ann", "bob"]).await;
    let stream = other.clone().follow_notifications("ann".into(), Default::default()).await.unwrap();
    for number in 1..=20 {
        let notices = [notice(number)];
        tokio::try_join!(one.store_notices(&notices), other.store_notices(&notices)).unwrap();
    }
    one.store_notices(&[notice(21)]).await.unwrap();
    other.clone().check_inboxes().await.unwrap();

    let read = |update| match update {
        Update::Notification(heard) => (heard.sequence, heard.game_id),
        other => panic!("{other:?} was not asked for"),
    };
    let heard: Vec<_> = stream.take(21).map_ok(read).try_collect().await.unwrap();
    assert_eq!(heard, (1..=21).map(|number| (number, number.to_string())).collect::<Vec<_>>());
}

async fn only_the_newest_two_hundred_are_kept(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann"]).await;
    accounts.store_notices(&(1..=230).map(notice).collect::<Vec<_>>()).await.unwrap();
    let page = accounts.list_notifications("ann", &ListNotificationsRequest::default()).await.unwrap();
    assert_eq!((page.unread_count, page.notifications[0].sequence), (200, 230));
}

async fn a_prompt_is_read_once_its_game_moves_on_and_a_stream_hears_of_it_with_no_hint(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["ann"]).await;
    let cause = |game: &str, sequence| Some(GameMoment { game_id: game.into(), sequence });
    let prompt = |number, game, sequence| Notice { cause: cause(game, sequence), prompt: true, ..notice(number) };
    one.store_notices(&[prompt(1, "g", 2), prompt(2, "h", 2), prompt(3, "g", 4)]).await.unwrap();
    let request = WatchNotificationsRequest { after_sequence: Some(3), include_changes: true };
    let updates = other.clone().follow_notifications("ann".into(), request).await.unwrap();
    let mut unread = std::pin::pin!(updates.filter_map(async |update| match update.unwrap() {
        Update::Unread(unread) => Some(unread.sequences),
        _ => None,
    }));
    assert_eq!(unread.next().await.unwrap(), [2, 3]);

    // The first comes late, from before the prompt that stands.
    let answer = |number, game, sequence| Notice { cause: cause(game, sequence), notification: None, ..notice(number) };
    one.store_notices(&[answer(4, "g", 3), answer(5, "h", 3)]).await.unwrap();
    other.clone().check_inboxes().await.unwrap();
    assert_eq!(unread.next().await.unwrap(), [3]);
}
