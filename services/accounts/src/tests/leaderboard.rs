use futures_util::future::join_all;
use turnhall_runtime::paging::Page;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{replicas, result};
use crate::error::Error;
use crate::players::Account;
use crate::players::Viewer;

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
            return accounts.results.record(&[game]).await.unwrap();
        }
        let id = &players[first % 12];
        let outcome = match rng.usize(..5) {
            0 => {
                let mut transaction = accounts.database.begin().await.unwrap();
                match Account::lock(&mut transaction, id).await {
                    Ok(_) => accounts.removals.delete(transaction, id).await.map_err(Error::from),
                    Err(error) => Err(error),
                }
            }
            1 | 2 => accounts.set_banned(id, true).await,
            _ => accounts.set_banned(id, false).await,
        };
        assert!(matches!(outcome, Ok(()) | Err(Error::PlayerNotFound(_))), "{outcome:?}");
    };
    for wave in 0..15 {
        join_all((wave * 10..wave * 10 + 10).map(step)).await;
    }

    let mut recount = Vec::new();
    for id in &players {
        let player = replicas[0].profiles.read(id, Viewer::Player(None)).await.ok().filter(|player| !player.banned);
        recount.extend(player.and_then(|player| Some((player.ratings.first()?.rating, player.id))));
    }
    recount.sort_by(|a, b| b.cmp(a));
    let rank = |rating| 1 + recount.iter().filter(|(other, _)| *other > rating).count() as i32;
    assert!((28..40).contains(&recount.len()), "some are off the board, and most are on it");

    let mut token = String::new();
    for expected in recount.chunks(7) {
        let (rating, viewer) = &expected[expected.len() - 1];
        let page = replicas[1].leaderboards.read("chess", Some(viewer), &Page::new(7, &token).unwrap()).await.unwrap();
        let listed: Vec<_> = page.entries.iter().map(|entry| (entry.rank, entry.rating, &entry.player_id)).collect();
        assert_eq!(listed, expected.iter().map(|(rating, id)| (rank(*rating), *rating, id)).collect::<Vec<_>>());
        assert_eq!((page.my_entry.unwrap().rank, page.total_players), (rank(*rating), recount.len() as i32));
        token = page.next_page_token;
    }
    assert_eq!(token, "");
}
