//! Seats are held by leases, which replicas share and can lose.

use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_testkit::{Stores, eventually, on_both_back_ends};

use super::rig::Replica;
use crate::presence::leases::{Lease, Leases, MemoryLeases, Update};

const HOLD: u64 = 20;

on_both_back_ends!(
    each_holder_replaces_only_its_own_leases,
    an_old_stream_that_ends_after_the_new_one_opened_changes_nothing
);

/// Lets seconds pass one by one, with each replica renewing its leases and sweeping.
pub async fn pass(seconds: u64, id: &str, replicas: &[&Replica]) {
    for _ in 0..seconds {
        replicas[0].clock.advance(Duration::from_secs(1));
        for replica in replicas {
            replica.flush_presence().await;
            // A read renews the replica's own leases, as time on a real clock would.
            replica.game(id).await;
            replica.sweep().await;
        }
    }
}

async fn each_holder_replaces_only_its_own_leases(stores: Stores) {
    let leases: Box<dyn Leases> = match stores.live(&Default::default()).await.redis() {
        Some(redis) => Box::new(redis.clone()),
        None => Box::new(MemoryLeases::default()),
    };
    let lease = |player: &str, holder: &str, until| Lease {
        player: player.into(),
        holder: holder.into(),
        until: Moment(until),
        streams: 2,
    };
    let update =
        |game: &str, leases| Update { game_id: game.into(), leases, lifetime: Duration::from_secs(60), since: None };
    leases
        .exchange(&[update("g", vec![lease("ann", "one", 5), lease("ann", "two", 6), lease("", "one", 7)])], Moment(1))
        .await
        .unwrap();

    let updates = [update("g", vec![lease("ann", "one", 3)]), update("new", Vec::new())];
    let [mut known, new] = leases.exchange(&updates, Moment(2)).await.unwrap().try_into().unwrap();
    known.leases.sort_by_key(|lease| lease.until);
    assert_eq!(
        (known.since, known.leases),
        (Moment(1), vec![lease("ann", "one", 3), lease("ann", "two", 6), lease("", "one", 7)])
    );
    assert_eq!((new.since, new.leases), (Moment(2), Vec::new()));
}

async fn an_old_stream_that_ends_after_the_new_one_opened_changes_nothing(stores: Stores) {
    let [one, other] = Replica::linked(&stores).await;
    let id = one.start_timed(0, HOLD).await;
    // A server that runs alone has one replica.
    let other = if one.database.is_shared() { &other } else { &one };
    let (_bob, old) = (one.watch_as(&id, "bob").await, one.watch_as(&id, "ann").await);
    pass(3, &id, &[&one, other]).await;
    let new = other.watch_as(&id, "ann").await;
    drop(old);
    pass(HOLD * 2, &id, &[&one, other]).await;
    assert!(!one.has_ended(&id).await);

    drop(new);
    other.flush_presence().await;
    pass(HOLD - 1, &id, &[&one, other]).await;
    assert!(!one.has_ended(&id).await);
    pass(1, &id, &[&one, other]).await;
    let result = one.game(&id).await.result.unwrap();
    assert_eq!((result.scores, result.reason.as_str()), (vec![0.0, 1.0], "abandonment"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn when_both_players_vanish_with_their_replica_the_game_ends_once() {
    let stores = Stores::cluster();
    let [dead, one, other] = Replica::linked(&stores).await;
    let id = dead.start_timed(0, HOLD).await;
    dead.play(&id, 1, "h8 h9").await;
    let _never_closed = (dead.watch_as(&id, "ann").await, dead.watch_as(&id, "bob").await);
    dead.flush_presence().await;
    pass(HOLD, &id, &[&one, &other]).await;
    assert!(!one.has_ended(&id).await, "their leases had some seconds left");
    pass(10, &id, &[&one, &other]).await;
    assert_eq!((one.game(&id).await.sequence, one.results().await.len()), (5, 1));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn lost_leases_restart_the_hold() {
    let stores = Stores::cluster();
    let [host, sweeper] = Replica::linked(&stores).await;
    let id = host.start_timed(0, HOLD).await;
    let _streams = (host.watch_as(&id, "ann").await, host.watch_as(&id, "bob").await);
    pass(HOLD * 2 - 1, &id, &[&host]).await;

    // The sweeper looks before the host has written its leases again, first after a wipe and then after a stall.
    stores.redis().command(&["FLUSHALL"]);
    pass(HOLD, &id, &[&sweeper]).await;
    pass(1, &id, &[&host]).await;
    stores.redis().pause();
    eventually("the sweeper to miss Redis", async || (!sweeper.flush_presence().await).then_some(())).await;
    pass(HOLD * 2, &id, &[&sweeper]).await;
    stores.redis().unpause();
    eventually("Redis to be back", async || sweeper.flush_presence().await.then_some(())).await;
    pass(HOLD, &id, &[&sweeper]).await;
    assert!(!host.has_ended(&id).await);

    pass(5, &id, &[&sweeper]).await;
    assert!(host.has_ended(&id).await, "a hold that has restarted still ends");
}

#[tokio::test]
async fn a_server_that_is_alone_holds_the_seats_of_open_streams_without_renewing_them() {
    let stores = Stores::embedded();
    let [server] = Replica::linked(&stores).await;
    let id = server.start_timed(0, HOLD).await;
    let (ann, _bob) = (server.watch_as(&id, "ann").await, server.watch_as(&id, "bob").await);
    let wait = async |seconds| {
        for _ in 0..seconds {
            server.clock.advance(Duration::from_secs(1));
            server.flush_presence().await;
            server.sweep().await;
        }
        server.has_ended(&id).await
    };
    assert!(!wait(HOLD * 10).await);

    drop(ann);
    server.flush_presence().await;
    assert_eq!((wait(HOLD - 1).await, wait(1).await), (false, true));
}
