use futures_util::{StreamExt, TryStreamExt};
use turnhall_proto::internal::v1::{GameMoment, Notice};
use turnhall_proto::v1::watch_notifications_response::Update;
use turnhall_proto::v1::{Notification, UnreadNotifications, WatchNotificationsRequest};
use turnhall_runtime::paging::Page;
use turnhall_store::sql;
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
    a_notice_sent_to_two_replicas_is_stored_once_and_streamed_with_no_announcement,
    only_the_newest_two_hundred_are_shown_and_the_rest_are_then_deleted,
    a_flood_of_invitations_pushes_out_neither_a_real_one_nor_anything_else,
    a_stream_hears_of_prompts_that_a_notification_outdates_though_no_version_is_written,
    a_prompt_is_read_once_its_game_moves_on_and_a_stream_hears_of_it_with_no_announcement,
);

async fn a_notice_sent_to_two_replicas_is_stored_once_and_streamed_with_no_announcement(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["ann", "bob"]).await;
    let stream = other.inbox.clone().follow("ann".into(), Default::default()).await.unwrap();
    for number in 1..=20 {
        let notices = [notice(number)];
        tokio::try_join!(one.notices.store(&notices), other.notices.store(&notices)).unwrap();
    }
    one.notices.store(&[notice(21)]).await.unwrap();
    other.inbox.clone().check().await.unwrap();

    let read = |update| match update {
        Update::Notification(heard) => (heard.sequence, heard.game_id),
        other => panic!("{other:?} was not asked for"),
    };
    let heard: Vec<_> = stream.take(21).map_ok(read).try_collect().await.unwrap();
    assert_eq!(heard, (1..=21).map(|number| (number, number.to_string())).collect::<Vec<_>>());
}

async fn only_the_newest_two_hundred_are_shown_and_the_rest_are_then_deleted(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann", "bob", "cy"]).await;
    let for_cy = Notice { player_ids: vec!["cy".into()], ..notice(0) };
    accounts.notices.store(&(1..=220).map(notice).chain([for_cy]).collect::<Vec<_>>()).await.unwrap();
    let for_ann = |number| Notice { player_ids: vec!["ann".into()], ..notice(number) };
    accounts.notices.store(&(221..=230).map(for_ann).collect::<Vec<_>>()).await.unwrap();

    for oldest_stored in [[1, 1, 1], [31, 21, 1]] {
        let oldest = sql!("SELECT MIN(sequence) FROM notifications GROUP BY player_id ORDER BY player_id");
        assert_eq!(accounts.database.fetch::<(i64,)>(oldest).await.unwrap(), oldest_stored.map(|it| (it,)));

        let first = accounts.inbox.list("ann", false, &Page::new(100, "").unwrap()).await.unwrap();
        assert_eq!((first.unread_count, first.notifications[0].sequence), (200, 230));
        let last = accounts.inbox.list("ann", true, &Page::new(100, &first.next_page_token).unwrap()).await.unwrap();
        assert_eq!((last.notifications[99].sequence, last.next_page_token.as_str()), (31, ""));

        let request = WatchNotificationsRequest { after_sequence: Some(0), include_changes: true };
        let stream = accounts.inbox.clone().follow("ann".into(), request).await.unwrap();
        let updates: Vec<_> = stream.take(201).try_collect().await.unwrap();
        assert!(matches!(&updates[0], Update::Notification(it) if it.sequence == 31));
        assert_eq!(updates[200], Update::Unread(UnreadNotifications { sequences: (31..=230).collect() }));
        accounts.notices.clone().trim().await.unwrap();
    }
}

async fn a_stream_hears_of_prompts_that_a_notification_outdates_though_no_version_is_written(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann"]).await;
    let of = |number, game: &str, sequence, prompt| Notice {
        cause: Some(GameMoment { game_id: game.into(), sequence }),
        prompt,
        ..notice(number)
    };
    let request = WatchNotificationsRequest { after_sequence: None, include_changes: true };
    let updates = accounts.inbox.clone().follow("ann".into(), request).await.unwrap();
    let mut unread = std::pin::pin!(updates.filter_map(async |update| match update.unwrap() {
        Update::Unread(unread) => Some(unread.sequences),
        _ => None,
    }));
    accounts.notices.store(&[of(1, "g", 2, true)]).await.unwrap();
    assert_eq!(unread.next().await.unwrap(), [1]);

    // The prompt of one game is stored, and that of the other is in the same batch.
    accounts.notices.store(&[of(2, "g", 9, false), of(3, "h", 2, true), of(4, "h", 9, false)]).await.unwrap();
    assert_eq!(unread.next().await.unwrap(), [2, 4]);
    assert_eq!(accounts.database.fetch::<(i64,)>(sql!("SELECT version FROM players")).await.unwrap(), [(0,)]);
}

async fn a_prompt_is_read_once_its_game_moves_on_and_a_stream_hears_of_it_with_no_announcement(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["ann"]).await;
    let cause = |game: &str, sequence| Some(GameMoment { game_id: game.into(), sequence });
    let prompt = |number, game, sequence| Notice { cause: cause(game, sequence), prompt: true, ..notice(number) };
    one.notices.store(&[prompt(1, "g", 2), prompt(2, "h", 2), prompt(3, "g", 4)]).await.unwrap();
    let request = WatchNotificationsRequest { after_sequence: Some(3), include_changes: true };
    let updates = other.inbox.clone().follow("ann".into(), request).await.unwrap();
    let mut unread = std::pin::pin!(updates.filter_map(async |update| match update.unwrap() {
        Update::Unread(unread) => Some(unread.sequences),
        _ => None,
    }));
    assert_eq!(unread.next().await.unwrap(), [2, 3]);

    // The first comes late, from before the prompt that stands.
    let answer = |number, game, sequence| Notice { cause: cause(game, sequence), notification: None, ..notice(number) };
    one.notices.store(&[answer(4, "g", 3), answer(5, "h", 3)]).await.unwrap();
    other.inbox.clone().check().await.unwrap();
    assert_eq!(unread.next().await.unwrap(), [3]);
}

async fn a_flood_of_invitations_pushes_out_neither_a_real_one_nor_anything_else(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["ann"]).await;
    let about_invitation = |number: i32, game: i32, inviter: &str| Notice {
        cause: Some(GameMoment { game_id: game.to_string(), sequence: if number == game { 1 } else { 2 } }),
        prompt: number == game,
        invited_ids: vec!["ann".into()],
        inviter_id: inviter.into(),
        ..notice(number)
    };
    accounts.notices.store(&[notice(1), about_invitation(2, 2, "friend")]).await.unwrap();
    // One guest who withdraws each invitation, a few who leave theirs open, and many with one each.
    let withdrawn = (1000..1420).map(|number| about_invitation(number, number - number % 2, "pest"));
    let open = (2000..2300).map(|number| about_invitation(number, number, &format!("pest {}", number % 15)));
    let late_friend = [about_invitation(3, 3, "another friend")];
    let crowd = (3000..3300).map(|number| about_invitation(number, number, &format!("guest {number}")));
    for flood in [Vec::from_iter(withdrawn), open.chain(late_friend).collect(), crowd.collect()] {
        accounts.notices.store(&flood).await.unwrap();
        accounts.notices.clone().trim().await.unwrap();
    }

    let (mut games, mut token) = (Vec::new(), String::new());
    loop {
        let page = accounts.inbox.list("ann", true, &Page::new(100, &token).unwrap()).await.unwrap();
        games.extend(page.notifications.into_iter().map(|it| it.game_id));
        token = page.next_page_token;
        if token.is_empty() {
            break;
        }
    }
    assert_eq!(games.len(), 202, "one of the others, two hundred invitations, and the newest");
    assert!(["1", "2", "3"].iter().all(|real| games.iter().any(|game| game == real)), "{games:?}");
}
