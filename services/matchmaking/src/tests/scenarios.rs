//! Races and outages, each with two matchmakers.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::future::join_all;
use turnhall_testkit::{Stores, eventually, on_both_back_ends, until};

use super::rig::{Rig, TICKET_TTL, WINDOW, chess};
use crate::claim::Match;
use crate::ticket::State;

on_both_back_ends!(
    of_200_tickets_none_is_in_two_games_and_none_is_dropped,
    an_account_on_two_devices_has_one_ticket_and_never_meets_itself,
    leaving_races_the_match_1000_times,
    the_claim_of_a_stalled_matchmaker_fails_whole,
    a_pairing_made_while_the_engine_is_down_becomes_one_game,
    the_ticket_of_a_dead_client_expires_and_is_paired_with_nobody,
    a_2100_among_1500s_is_served_once_its_window_allows,
    two_lone_players_400_apart_meet_with_no_new_arrival,
);

async fn of_200_tickets_none_is_in_two_games_and_none_is_dropped(stores: Stores) {
    let rig = Rig::new(&stores).await;
    rig.run();
    let players: Vec<_> = (0..200).map(|number| format!("{number:03}")).collect();
    let devices = players.chunks(20).enumerate().map(async |(device, players)| {
        let mut tickets = Vec::new();
        for (player, rating) in players.iter().zip(1500..) {
            tickets.push(
                rig.replica(device).tickets.join(player, chess(), rating, Default::default(), None).await.unwrap(),
            );
        }
        tickets
    });
    for (player, ticket) in players.iter().zip(join_all(devices).await.concat()) {
        until("a match", async || rig.state(player, &ticket).await == State::Matched).await;
        let game = rig.engine.game(&rig.one.tickets.read(player, &ticket.id).await.unwrap().game_id);
        assert!(game.seats.iter().any(|seat| seat.player_id == *player));
    }
    let mut seated = rig.engine.take_pairs().concat();
    seated.sort();
    assert_eq!(seated, players);
}

async fn an_account_on_two_devices_has_one_ticket_and_never_meets_itself(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let joins = (0..10).map(async |device| {
        rig.replica(device).tickets.join("ann", chess(), 1500, Default::default(), None).await.unwrap().id
    });
    assert_eq!(BTreeSet::from_iter(join_all(joins).await).len(), 1);
    assert!(rig.pairs().await.is_empty());
    rig.join("bob", 1500).await;
    assert_eq!(rig.pairs().await, [["ann", "bob"]]);
}

async fn leaving_races_the_match_1000_times(stores: Stores) {
    const LANES: usize = 8;
    let rig = Rig::new(&stores).await;
    rig.run();
    // The lanes are far apart in rating, so each is a race of its own.
    let lane = async |lane: usize| {
        let (mut matched, stayer) = (BTreeSet::new(), format!("stayer{lane}"));
        for race in 0..1000 / LANES {
            let (leaver, rating) = (format!("leaver{lane}-{race}"), lane as i32 * 1000);
            rig.replica(race).tickets.join(&stayer, chess(), rating, Default::default(), None).await.unwrap();
            let ticket =
                rig.replica(race).tickets.join(&leaver, chess(), rating, Default::default(), None).await.unwrap();
            // Gives the match a head start that varies.
            for _ in 0..race % 8 {
                rig.state(&leaver, &ticket).await;
            }
            let left =
                eventually("an answer", async || rig.replica(race / 2).tickets.leave(&leaver, &ticket.id).await.ok())
                    .await;
            if left.state == State::Matched {
                assert!(rig.engine.game(&left.game_id).seats.iter().any(|seat| seat.player_id == leaver));
                matched.insert([leaver, stayer.clone()]);
            } else {
                assert_eq!((left.state, &*left.game_id), (State::Cancelled, ""));
            }
        }
        matched
    };
    let matched: BTreeSet<_> = join_all((0..LANES).map(lane)).await.into_iter().flatten().collect();
    rig.deliver().await.unwrap();
    assert_eq!(rig.engine.take_pairs(), Vec::from_iter(matched));
}

async fn the_claim_of_a_stalled_matchmaker_fails_whole(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let (a, b) = (rig.join("a", 1500).await, rig.join("b", 1590).await);
    // It has chosen A and B, and taken them out of the index, when it stalls.
    let chosen = [a.entry(), b.entry()];
    rig.one.matchmaker.index.add(&chess(), &chosen).await.unwrap();
    rig.one.matchmaker.index.remove(&chess(), &chosen).await.unwrap();

    rig.join("c", 1510).await;
    assert!(rig.other.matchmaker.serve(&chess(), &[]).await.unwrap());
    let stale = Match { pool: chess(), tickets: chosen.into(), bots: Vec::new() };
    assert_eq!(rig.one.claims.claim(&[stale]).await.unwrap(), 0);
    assert_eq!(rig.pairs().await, [["a", "c"]]);
    assert_eq!(rig.state("b", &b).await, State::Waiting);
    rig.join("d", 1600).await;
    assert_eq!(rig.pairs().await, [["b", "d"]]);
}

async fn a_pairing_made_while_the_engine_is_down_becomes_one_game(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let (ann, bob) = (rig.join("ann", 1500).await, rig.join("bob", 1500).await);
    rig.other.matchmaker.serve(&chess(), &[]).await.unwrap();
    for outage in [&rig.engine.down, &rig.engine.losing_replies] {
        outage.store(true, Relaxed);
        rig.deliver().await.unwrap_err();
        // However long it lasts, the ticket neither expires nor lets its player queue again.
        rig.clock.advance(TICKET_TTL * 2);
        rig.one.clone().review().await.unwrap();
        let again = rig.join("ann", 1500).await;
        assert_eq!((&again.id, again.state), (&ann.id, State::Paired));
        outage.store(false, Relaxed);
    }
    assert_eq!(rig.pairs().await, [["ann", "bob"]]);
    let (ann, bob) =
        tokio::try_join!(rig.one.tickets.read("ann", &ann.id), rig.one.tickets.read("bob", &bob.id)).unwrap();
    assert_eq!((ann.state, bob.state, ann.game_id), (State::Matched, State::Matched, bob.game_id));
}

async fn the_ticket_of_a_dead_client_expires_and_is_paired_with_nobody(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let dead = rig.join("dead", 1500).await;
    assert!(rig.pairs().await.is_empty());
    rig.clock.advance(TICKET_TTL);

    // No review has seen it yet, so it is still in the index.
    rig.join("ann", 1500).await;
    assert!(rig.pairs().await.is_empty());
    rig.other.clone().review().await.unwrap();
    assert_eq!(rig.state("dead", &dead).await, State::Expired);
    rig.join("bob", 1550).await;
    assert_eq!(rig.pairs().await, [["ann", "bob"]]);
}

async fn a_2100_among_1500s_is_served_once_its_window_allows(stores: Stores) {
    let rig = Rig::new(&stores).await;
    rig.join("master", 2100).await;
    for window in [100, 200, 300, 400, 500, 600] {
        rig.join("ann", 1500).await;
        rig.join("bob", 1500).await;
        assert_eq!(rig.pairs().await, [["ann", if window < 600 { "bob" } else { "master" }]]);
        rig.clock.advance(WINDOW.interval);
    }
}

async fn two_lone_players_400_apart_meet_with_no_new_arrival(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let ann = rig.join("ann", 1500).await;
    rig.clock.advance(WINDOW.interval * 3 - Duration::from_millis(1));
    rig.join("bob", 1900).await;
    assert!(rig.pairs().await.is_empty());

    rig.one.matchmaker.agenda.take();
    rig.clock.advance(Duration::from_millis(1));
    rig.run();
    until("a match", async || rig.state("ann", &ann).await == State::Matched).await;
    assert_eq!(rig.engine.take_pairs(), [["ann", "bob"]]);
}
