//! Games of more than two seats.

use std::time::Duration;

use turnhall_domain::bot_level::BotLevel;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{Rig, WINDOW, pool};
use crate::ticket::{StandIn, Ticket, Wishes};

const FOR_FOUR: &str = "mnk-7x7-4-4p";

on_both_back_ends!(
    a_ticket_takes_the_nearest_three_once_its_window_holds_them,
    bots_fill_the_seats_beside_those_who_would_settle_for_them,
    no_two_at_a_table_avoid_each_other_however_far_the_others_are
);

async fn join(rig: &Rig, player: &str, rating: i32, bot_after: Option<u64>) -> Ticket {
    let stand_in = bot_after.map(|seconds| StandIn {
        after: Duration::from_secs(seconds),
        level: Some(BotLevel::Easy),
        top: 2400,
    });
    rig.one.tickets.join(player, pool(FOR_FOUR), rating, Wishes { stand_in, avoid: Vec::new() }, None).await.unwrap()
}

async fn games(rig: &Rig) -> Vec<Vec<String>> {
    rig.other.clone().review().await.unwrap();
    rig.one.matchmaker.serve(&pool(FOR_FOUR), &[]).await.unwrap();
    rig.deliver().await.unwrap();
    rig.engine.take_pairs()
}

async fn a_ticket_takes_the_nearest_three_once_its_window_holds_them(stores: Stores) {
    let rig = Rig::new(&stores).await;
    for (player, rating) in [("a", 1500), ("b", 1310), ("c", 1350), ("d", 1650), ("e", 1410), ("f", 1650)] {
        join(&rig, player, rating, None).await;
    }
    // Only e has three others within 100 points.
    assert_eq!(games(&rig).await, [["a", "b", "c", "e"]]);

    join(&rig, "g", 1500, None).await;
    let leaver = join(&rig, "h", 1600, None).await;
    rig.one.tickets.leave("h", &leaver.id).await.unwrap();
    join(&rig, "i", 1790, None).await;
    assert!(games(&rig).await.is_empty());
    join(&rig, "j", 1460, None).await;
    rig.clock.advance(WINDOW.interval);
    assert_eq!(games(&rig).await, [["d", "f", "g", "i"]]);
}

async fn bots_fill_the_seats_beside_those_who_would_settle_for_them(stores: Stores) {
    let rig = Rig::new(&stores).await;
    for (player, rating, bot_after) in
        [("a", 1500, Some(2)), ("b", 1510, None), ("c", 1520, Some(30)), ("d", 1900, Some(4))]
    {
        join(&rig, player, rating, bot_after).await;
    }
    assert!(games(&rig).await.is_empty());
    rig.clock.advance(Duration::from_secs(2));
    assert_eq!(games(&rig).await, [["a", "c", "easy", "easy"]]);
    rig.clock.advance(Duration::from_secs(2));
    assert_eq!(games(&rig).await, [["d", "easy", "easy", "easy"]]);
}

async fn no_two_at_a_table_avoid_each_other_however_far_the_others_are(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let join = async |player: &str, rating, avoid: &[String]| {
        let wishes = Wishes { stand_in: None, avoid: avoid.to_vec() };
        rig.one.tickets.join(player, pool(FOR_FOUR), rating, wishes, None).await.unwrap();
    };
    let loners = Vec::from_iter((0..40).map(|number| format!("loner{number}")));
    join("a", 1500, &loners).await;
    for loner in &loners {
        join(loner, 1500, &loners).await;
    }
    join("b", 1550, &loners).await;
    join("c", 1560, &[&loners[..], &["b".to_owned()]].concat()).await;
    join("d", 1570, &loners).await;
    assert!(games(&rig).await.is_empty());
    join("e", 1580, &loners).await;
    assert_eq!(games(&rig).await, [["a", "b", "d", "e"]]);
}
