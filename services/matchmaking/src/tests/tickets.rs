//! A ticket's life, as its player sees it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::StreamExt;
use turnhall_proto::v1::matchmaking_service_server::MatchmakingService;
use turnhall_proto::v1::{TicketState, WatchTicketRequest};
use turnhall_runtime::Reason;
use turnhall_store::{Requests, sql};
use turnhall_testkit::{Stores, from_player, on_both_back_ends, refusal};

use super::rig::{Rig, TICKET_TTL, WINDOW, chess, pool};
use crate::ticket::State;

on_both_back_ends!(
    reading_keeps_a_ticket_alive_and_does_not_revive_it,
    watchers_that_poll_together_each_renew_their_own_ticket_or_learn_of_its_end,
    a_repeated_join_gives_its_first_ticket_even_after_that_ended,
    a_ticket_is_its_players_alone_and_for_one_pool,
    an_ended_ticket_is_kept_for_a_while_and_then_forgotten,
    a_watcher_sees_the_window_widen_and_the_game_only_once_it_exists,
    a_ticket_whose_game_cannot_start_expires_and_frees_its_player,
);

async fn reading_keeps_a_ticket_alive_and_does_not_revive_it(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let (read, unread) = (rig.join("ann", 1500).await, rig.join("bob", 1500).await);
    let almost = TICKET_TTL - Duration::from_millis(1);
    for (silence, state) in [(almost, State::Waiting), (almost, State::Waiting), (TICKET_TTL, State::Expired)] {
        rig.clock.advance(silence);
        assert_eq!(rig.state("ann", &read).await, state);
    }
    assert_ne!(rig.join("bob", 1500).await.id, unread.id);
}

async fn a_repeated_join_gives_its_first_ticket_even_after_that_ended(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let join = async |replica| {
        rig.replica(replica)
            .tickets
            .join("ann", chess(), 1500, Default::default(), Some("request".into()))
            .await
            .unwrap()
    };
    let (first, second) = tokio::join!(join(0), join(1));
    assert_eq!(first, second);
    let left = rig.one.tickets.leave("ann", &first.id).await.unwrap();
    assert_eq!(left.state, State::Cancelled);
    assert_eq!([join(1).await, rig.other.tickets.leave("ann", &first.id).await.unwrap()], [left.clone(), left]);
    rig.join("bob", 1500).await;
    assert!(rig.pairs().await.is_empty());
}

async fn a_ticket_is_its_players_alone_and_for_one_pool(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let ticket = rig.join("ann", 1500).await;
    for (player, id) in [("bob", &*ticket.id), ("ann", "other"), ("ann", "nul\0")] {
        assert_eq!(refusal(rig.one.tickets.read(player, id).await.map_err(Into::into)), Reason::TicketNotFound);
        assert_eq!(refusal(rig.one.tickets.leave(player, id).await.map_err(Into::into)), Reason::TicketNotFound);
    }
    rig.clock.advance(Duration::from_secs(1));
    assert_eq!(
        refusal(
            rig.other.tickets.join("ann", pool("gomoku"), 1500, Default::default(), None).await.map_err(Into::into)
        ),
        Reason::AlreadyQueued
    );
    assert_eq!(rig.one.tickets.read("ann", &ticket.id).await.unwrap(), ticket);
}

async fn an_ended_ticket_is_kept_for_a_while_and_then_forgotten(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let ticket = rig.one.tickets.join("ann", chess(), 1500, Default::default(), Some("request".into())).await.unwrap();
    rig.one.tickets.leave("ann", &ticket.id).await.unwrap();
    rig.clock.advance(Duration::from_secs(3600));
    rig.one.tickets.clone().forget_old().await.unwrap();
    assert_eq!(rig.state("ann", &ticket).await, State::Cancelled);

    rig.clock.advance(Requests::MEMORY + Duration::from_millis(1));
    assert_eq!(refusal(rig.one.tickets.read("ann", &ticket.id).await.map_err(Into::into)), Reason::TicketNotFound);
    rig.one.tickets.clone().forget_old().await.unwrap();
    let left = sql!("SELECT id FROM tickets UNION SELECT made_id FROM ticket_requests");
    assert_eq!(rig.one.database.fetch::<(String,)>(left).await.unwrap(), []);
}

async fn a_watcher_sees_the_window_widen_and_the_game_only_once_it_exists(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let request = from_player("ann", WatchTicketRequest { ticket_id: rig.join("ann", 1500).await.id });
    let stream = rig.other.service.watch_ticket(request).await.unwrap().into_inner();
    let mut updates = stream.map(|update| update.unwrap().ticket.unwrap());
    assert_eq!(updates.next().await.unwrap().rating_window, 100);

    rig.join("bob", 1500).await;
    rig.one.matchmaker.serve(&chess(), &[]).await.unwrap();
    rig.clock.advance(WINDOW.interval);
    let paired = updates.next().await.unwrap();
    assert_eq!((paired.state(), paired.rating_window, &*paired.game_id), (TicketState::Waiting, 200, ""));

    rig.deliver().await.unwrap();
    let matched = updates.next().await.unwrap();
    assert_eq!((matched.state(), rig.engine.game(&matched.game_id).seats.len()), (TicketState::Matched, 2));
    assert_eq!(updates.next().await, None);
}

#[tokio::test]
async fn a_watcher_of_an_unchanging_ticket_gets_an_empty_message_as_a_heartbeat() {
    let stores = Stores::embedded();
    let rig = Rig::new(&stores).await;
    let request = from_player("ann", WatchTicketRequest { ticket_id: rig.join("ann", 1500).await.id });
    let mut stream = rig.one.service.watch_ticket(request).await.unwrap().into_inner();
    assert!(stream.next().await.unwrap().unwrap().ticket.is_some());
    assert!(futures_util::poll!(stream.next()).is_pending());
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(10)).await;
    tokio::time::resume();
    assert_eq!(stream.next().await.unwrap().unwrap().ticket, None);
}

async fn a_ticket_whose_game_cannot_start_expires_and_frees_its_player(stores: Stores) {
    let rig = Rig::new(&stores).await;
    rig.engine.lacking_rules.store(true, Relaxed);
    // The matchmakers know chess, so some engine may yet. Nobody knows the other game.
    for (pool, wait) in [(chess(), TICKET_TTL), (pool("taken-out"), Duration::ZERO)] {
        let join =
            async |player| rig.one.tickets.join(player, pool.clone(), 1500, Default::default(), None).await.unwrap();
        let (ticket, _) = (join("ann").await, join("bob").await);
        rig.one.matchmaker.serve(&pool, &[]).await.unwrap();
        rig.deliver().await.unwrap();
        assert_eq!(rig.state("ann", &ticket).await, if wait.is_zero() { State::Expired } else { State::Paired });
        rig.clock.advance(wait);
        rig.deliver().await.unwrap();
        let ended = rig.one.tickets.read("ann", &ticket.id).await.unwrap();
        assert_eq!((ended.state, &*ended.game_id), (State::Expired, ""));
    }
    assert_eq!(rig.join("ann", 1500).await.state, State::Waiting);
}

async fn watchers_that_poll_together_each_renew_their_own_ticket_or_learn_of_its_end(stores: Stores) {
    let rig = Rig::new(&stores).await;
    let lapsed = rig.join("ann", 1500).await;
    rig.clock.advance(TICKET_TTL / 2);
    let (left, waiting) = (rig.join("bob", 1500).await, rig.join("cy", 1500).await);
    rig.one.tickets.leave("bob", &left.id).await.unwrap();
    rig.clock.advance(TICKET_TTL / 2);
    let polls = [("ann", lapsed), ("bob", left), ("cy", waiting)]
        .map(|(player, ticket)| rig.other.tickets.read_again(player, ticket));
    let polled = futures_util::future::try_join_all(polls).await.unwrap();
    assert_eq!(Vec::from_iter(polled.iter().map(|it| it.state)), [State::Expired, State::Cancelled, State::Waiting]);
    assert_eq!(polled[2].end_time, rig.clock.now() + TICKET_TTL);
    assert_eq!(rig.one.tickets.read("cy", &polled[2].id).await.unwrap(), polled[2]);
}
