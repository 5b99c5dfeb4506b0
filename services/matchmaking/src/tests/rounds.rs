//! Whom a round pairs, and that it goes on whatever happens to the index.

use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_domain::time_control::TimeControl;
use turnhall_testkit::{Redis, Stores, on_both_back_ends, until};

use super::rig::{Rig, TICKET_TTL, WINDOW, chess, pool};
use crate::pool::Pool;
use crate::ticket::State;

on_both_back_ends!(
    rounds_pair_as_a_plain_scan_does,
    only_tickets_of_one_pool_meet,
    a_ticket_alone_in_its_pool_costs_no_round_to_wait_or_to_expire
);

struct Waiting {
    player: String,
    rating: i32,
    since: Moment,
}

/// Oldest first, each meets the nearest rating inside its own window. Those who are paired leave `waiting`.
fn plain_round(waiting: &mut Vec<Waiting>, now: Moment) -> Vec<[String; 2]> {
    let (mut pairs, mut seeker) = (Vec::new(), 0);
    while let Some(own) = waiting.get(seeker) {
        let window = 100 + 100 * (now.since(own.since).as_secs() / 5) as u32;
        let distance = |other: &usize| waiting[*other].rating.abs_diff(own.rating);
        match (0..waiting.len()).filter(|other| *other != seeker && distance(other) <= window).min_by_key(distance) {
            Some(other) => {
                // An older ticket has a window as wide, and found nobody in it.
                assert!(other > seeker);
                let second = waiting.remove(other).player;
                pairs.push([waiting.remove(seeker).player, second]);
            }
            None => seeker += 1,
        }
    }
    pairs
}

async fn rounds_pair_as_a_plain_scan_does(stores: Stores) {
    let rig = Rig::new(&stores).await;
    // The last two are backlogs of more than a page: one crowded, and one so spread that over a page is left.
    for (seed, most_arrivals, rounds, ratings) in [(1, 6, 12, 60), (2, 30, 8, 300), (3, 600, 1, 40), (4, 600, 2, 9000)]
    {
        let (mut random, mut waiting) = (fastrand::Rng::with_seed(seed), Vec::new());
        for round in 0..rounds {
            for arrival in 0..if round == 0 { most_arrivals } else { random.u32(..most_arrivals.min(30)) } {
                let (player, rating) = (format!("{seed}-{round:02}-{arrival:03}"), random.i32(0..ratings) * 25);
                rig.join(&player, rating).await;
                waiting.push(Waiting { player, rating, since: rig.clock.now() });
                rig.clock.advance(Duration::from_millis(random.u64(..20)));
            }
            rig.clock.advance(Duration::from_millis(random.u64(..4000)));
            assert!(rig.one.matchmaker.serve(&chess(), &[]).await.unwrap());
            rig.deliver().await.unwrap();
            assert_eq!(
                rig.engine.take_pairs(),
                plain_round(&mut waiting, rig.clock.now()),
                "seed {seed}, round {round}"
            );
        }
        rig.clock.advance(TICKET_TTL);
        rig.one.clone().review().await.unwrap();
        for (pool, work) in rig.one.matchmaker.agenda.take() {
            rig.one.matchmaker.serve(&pool, &work.departures).await.unwrap();
        }
    }
}

async fn only_tickets_of_one_pool_meet(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let [minutes, seconds] = [300, 2].map(Duration::from_secs);
    let timed = |increment| Pool {
        time_control: TimeControl::from_parts(minutes, increment, Duration::ZERO).unwrap(),
        ..chess()
    };
    let pools = [chess(), pool("gomoku"), Pool { rated: false, ..chess() }, timed(seconds), timed(Duration::ZERO)];
    let mut tickets = Vec::new();
    for (side, (number, pool)) in ["a", "b"].into_iter().flat_map(|side| std::iter::repeat(side).zip((0..).zip(&pools)))
    {
        let player = format!("{side}{number}");
        tickets
            .push((rig.one.tickets.join(&player, pool.clone(), 1500, Default::default(), None).await.unwrap(), player));
    }
    rig.run();
    for (ticket, player) in tickets {
        until("a match", async || rig.state(&player, &ticket).await == State::Matched).await;
        let game = rig.engine.game(&rig.one.tickets.read(&player, &ticket.id).await.unwrap().game_id);
        assert!(game.seats.iter().all(|seat| seat.player_id[1..] == player[1..]));
        let time_control = turnhall_runtime::wire::read_time_control(game.time_control).unwrap();
        assert_eq!(Pool { game_type: game.game_type, time_control, rated: game.rated, ..Pool::default() }, ticket.pool);
    }
}

#[tokio::test]
async fn a_wiped_index_is_refilled_from_the_rows() {
    let stores = Stores::cluster();
    let rig = Rig::new(&stores).await;
    for wipe in [&["FLUSHALL"][..], &["SCRIPT", "FLUSH"], &["DEL", "pool:{chess:0:0:0:true}"]] {
        rig.join("ann", 1500).await;
        rig.join("bob", 1700).await;
        assert!(rig.pairs().await.is_empty());
        assert_eq!(stores.redis().command(&["ZCARD", "pool:{chess:0:0:0:true}"]), "2");
        stores.redis().command(wipe);
        rig.clock.advance(WINDOW.interval);
        assert_eq!(rig.pairs().await, [["ann", "bob"]]);
    }
}

#[tokio::test]
async fn tickets_are_matched_while_the_index_is_frozen_or_down_and_after_it_is_back() {
    let stores = Stores::cluster();
    let rig = Rig::new(&stores).await;
    rig.run();
    let redis = stores.redis();
    for change in [Redis::pause, Redis::stop, Redis::resume] {
        change(redis);
        let (ann, bob) = (rig.join("ann", 1500).await, rig.join("bob", 1500).await);
        until("a match", async || rig.state("ann", &ann).await == State::Matched).await;
        assert_eq!(rig.state("bob", &bob).await, State::Matched);
        assert_eq!(rig.engine.take_pairs(), [["ann", "bob"]]);
    }
}

async fn a_ticket_alone_in_its_pool_costs_no_round_to_wait_or_to_expire(stores: Stores) {
    let rig = Rig::new(&stores).await;
    for number in 0..20 {
        rig.one
            .tickets
            .join(&format!("guest{number}"), pool(&format!("game{number}")), 1500, Default::default(), None)
            .await
            .unwrap();
    }
    rig.join("ann", 1000).await;
    rig.join("bob", 2000).await;
    let rounds_of_a_review = async || {
        rig.other.clone().review().await.unwrap();
        Vec::from_iter(
            rig.other.matchmaker.agenda.take().into_iter().filter(|(_, work)| work.needs_round).map(|(pool, _)| pool),
        )
    };
    assert_eq!(rounds_of_a_review().await, [chess()]);
    rig.clock.advance(TICKET_TTL);
    assert_eq!(rounds_of_a_review().await, []);
}
