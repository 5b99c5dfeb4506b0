//! The contract of a pool's index.

use turnhall_testkit::{Stores, on_both_back_ends, until};

use super::rig::{Rig, chess, pool};
use crate::index::Entry;
use crate::pairing::choose;

on_both_back_ends!(the_neighbours_hold_the_best_partners_and_are_few, the_newest_id_is_known_until_the_pool_is_empty);

fn entry(number: usize, rating: i64) -> Entry {
    Entry { rating, id: format!("{number:04}") }
}

async fn the_neighbours_hold_the_best_partners_and_are_few(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let (index, mut random) = (&rig.one.matchmaker.index, fastrand::Rng::with_seed(1));
    let mut entries: Vec<_> = (0..80).map(|number| entry(number, random.i64(-30..30) * 10)).collect();
    index.add(&pool("gomoku"), &[entry(9999, 0)]).await.unwrap();
    index.add(&chess(), &entries).await.unwrap();
    index.add(&chess(), &entries[..5]).await.unwrap();
    while !entries.is_empty() {
        for (seeker, window) in entries.iter().flat_map(|seeker| [0, 9, 10, 50, u32::MAX].map(|size| (seeker, size))) {
            let count = random.usize(1..=5);
            let neighbours = index.neighbours(&chess(), seeker, window, count).await.unwrap();
            assert!(neighbours.len() <= 3 * count + 1);
            let best = choose(seeker, window, count, entries.clone());
            assert_eq!(choose(seeker, window, count, neighbours), best, "{seeker:?}");
        }
        index.remove(&chess(), &entries.split_off(entries.len() / 2)).await.unwrap();
    }
    assert_eq!(index.neighbours(&chess(), &entry(0, 0), u32::MAX, 1).await.unwrap(), []);
}

async fn the_newest_id_is_known_until_the_pool_is_empty(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let (index, entries) = (&rig.one.matchmaker.index, [entry(2, 1500), entry(1, 1600)]);
    let newest = async || {
        let newest = index.take(&chess()).await.unwrap().unwrap();
        index.release(&chess()).await.unwrap();
        newest
    };
    index.add(&chess(), &[]).await.unwrap();
    index.remove(&chess(), &[]).await.unwrap();
    assert_eq!(newest().await, "");
    for entry in entries.chunks(1) {
        index.add(&chess(), entry).await.unwrap();
        assert_eq!(newest().await, "0002");
    }
    index.remove(&chess(), &entries).await.unwrap();
    assert_eq!(newest().await, "");
}

#[tokio::test]
async fn a_shared_pool_is_one_matchmakers_until_it_is_released_or_lapses() {
    let stores = Stores::cluster();
    let rig = Rig::new(&stores).await;
    let (one, other) = (&rig.one.matchmaker.index, &rig.other.matchmaker.index);
    assert!(one.take(&chess()).await.unwrap().is_some());
    other.release(&chess()).await.unwrap();
    assert!(!rig.other.matchmaker.serve(&chess(), &[]).await.unwrap());
    assert!(other.take(&pool("gomoku")).await.unwrap().is_some());
    until("the lease to lapse", async || other.take(&chess()).await.unwrap().is_some()).await;
}
