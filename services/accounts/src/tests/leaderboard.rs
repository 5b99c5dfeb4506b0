use futures_util::future::join_all;
use turnhall_proto::v1::GetLeaderboardRequest;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{replicas, result};
use crate::players::Account;

on_both_back_ends!(after_results_bans_and_deletions_at_once_every_rank_equals_a_recount,);

async fn after_results_bans_and_deletions_at_once_every_rank_equals_a_recount(stores: Stores) {
    let replicas = replicas(&stores).await;
    let players: Vec<String> = (0..40).map(|number| format!("p{number}")).collect();
    replicas[0].enrol(&players).await;
    let step = async |number: u64| {
        let (mut rng, accounts) = (fastrand::Rng::with_seed(number), &replicas[number as usize % 2]);
        let (first, gap) = (rng.usize(..40), rng.usize(1..40));
        if !number.is_multiple_of(5) {
            let game = result(number, [&players[first], &players[(first + gap) % 40]], [0.0, 0.5, 1.0][rng.usize(..3)]);
            return accounts.record(&[game]).await.unwrap();
        }
        let (id, mut transaction) = (&players[first % 12], accounts.parts.database.begin().await.unwrap());
        if Account::lock(&mut transaction, id).await.is_ok() {
            match rng.usize(..5) {
                0 => accounts.delete(&mut transaction, id).await,
                1 | 2 => accounts.ban(&mut transaction, id).await,
                _ => accounts.unban(&mut transaction, id).await,
            }
            .unwrap();
            transaction.commit().await.unwrap();
        }
    };
    for wave in 0..15 {
        join_all((wave * 10..wave * 10 + 10).map(step)).await;
    }

    let mut recount = Vec::new();
    for id in &players {
        let player = replicas[0].player(id, None).await.ok().filter(|player| !player.banned);
        recount.extend(player.and_then(|player| Some((player.ratings.first()?.rating, player.id))));
    }
    recount.sort_by(|a, b| b.cmp(a));
    let rank = |rating| 1 + recount.iter().filter(|(other, _)| *other > rating).count() as i32;
    assert!((28..40).contains(&recount.len()), "some are off the board, and most are on it");

    let mut request = GetLeaderboardRequest { rating_pool: "chess".into(), page_size: 7, page_token: String::new() };
    for expected in recount.chunks(7) {
        let (rating, viewer) = &expected[expected.len() - 1];
        let page = replicas[1].leaderboard(Some(viewer), &request).await.unwrap();
        let listed: Vec<_> = page.entries.iter().map(|entry| (entry.rank, entry.rating, &entry.player_id)).collect();
        assert_eq!(listed, expected.iter().map(|(rating, id)| (rank(*rating), *rating, id)).collect::<Vec<_>>());
        assert_eq!((page.my_entry.unwrap().rank, page.total_players), (rank(*rating), recount.len() as i32));
        request.page_token = page.next_page_token;
    }
    assert_eq!(request.page_token, "");
}
