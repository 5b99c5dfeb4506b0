//! What must hold after a restore, whichever way it is made.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::json;
use turnhall_sdk::v1::*;

use super::Site;
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, move_text, moves};
use crate::harness::{Player, Table, next_event, next_snapshot, soon, until};
use crate::play::chat::{heard, say};

const PAIRS: usize = 6;

pub async fn a_backup_taken_under_load_restores_whole(mut site: impl Site) {
    let guests = site.deployment().guests(2 * PAIRS).await;
    let pairs: Vec<[Player; 2]> = guests.chunks(2).map(|pair| [pair[0].clone(), pair[1].clone()]).collect();
    let (acknowledged, is_over) = (RefCell::new(BTreeMap::new()), Cell::new(false));
    let playing = join_all(pairs.iter().enumerate().map(async |(index, pair)| {
        // Games of several lengths, so that results are on their way at any instant.
        let length = 2 + index * 3;
        // They take turns to lose, since one who always won would reach the daily limit on rating gains.
        for loser in pair.iter().cycle().take_while(|_| !is_over.get()) {
            let table = Table::seat(pair.clone(), json!({"gameType": GAME_TYPE, "rated": true})).await;
            for number in 1..=length {
                pair[(number - 1) % 2].make_move(&table.id, number, &move_text(number)).await.unwrap();
                acknowledged.borrow_mut().insert(table.id.clone(), number);
            }
            loser.resign(&table.id).await.unwrap();
        }
    }));
    let backing_up = async {
        until("some games to end", async || acknowledged.borrow().len() > 3 * PAIRS).await;
        let before = acknowledged.borrow().clone();
        site.back_up().await;
        let games = acknowledged.borrow().len();
        until("a game that the backup lacks", async || acknowledged.borrow().len() > games + PAIRS).await;
        is_over.set(true);
        before
    };
    let (_, mut before_backup) = tokio::join!(playing, backing_up);
    site.restore().await;

    let mut restored = 0;
    for pair in pairs {
        let games = pair[0].games().await.into_iter().filter(|game| game.state() != GameState::Waiting);
        let games: Vec<_> = games.collect();
        for game in &games {
            let kept = game.moves.len();
            assert_eq!(game.moves, (1..=kept).map(move_text).collect::<Vec<_>>());
            assert!(kept >= before_backup.remove(&game.id).unwrap_or(0), "{game:?}");
            if game.result.is_none() {
                Table { id: game.id.clone(), players: pair.clone() }.play(&moves(kept + 1..=LAST_MOVE)).await;
            }
        }
        let is_won_by_first = |game: &&Game| game.result.as_ref().is_none_or(|result| result.scores[0] == 1.0);
        let (wins, count) = (games.iter().filter(is_won_by_first).count() as i32, games.len() as i32);
        until("each result to count once", async || {
            let [first, second] = [pair[0].first_rating().await, pair[1].first_rating().await];
            (first.wins, first.games, second.losses, second.games) == (wins, count, wins, count)
        })
        .await;
        restored += games.len();
    }
    assert_eq!(before_backup, BTreeMap::new(), "games from before the backup are missing");
    assert!(restored < acknowledged.borrow().len());
}

pub async fn whoever_is_ahead_of_a_restored_database_starts_afresh(mut site: impl Site) {
    let (table, stray) = (site.deployment().table(json!({})).await, site.deployment().guest().await);
    let ([white, black], this_game) = (&table.players, json!({"gameId": table.id}));
    table.play("e4 e5").await;
    say(white, &table.id, "kept").await.unwrap();
    site.back_up().await;

    let lost = table.play("Nf3 Nc6").await;
    let mut watcher = white.client.watch_game(&table.id).await.unwrap();
    assert_eq!(next_snapshot(&mut watcher).await.moves.len(), 4);
    let mut chat = black.stream::<WatchChatRequest>(this_game).await.unwrap();
    for text in ["lost", "lost too"] {
        say(white, &table.id, text).await.unwrap();
    }
    for text in ["kept", "lost", "lost too"] {
        assert_eq!(heard(&mut chat, 1).await[0].text, text);
    }
    assert_eq!(white.games().await[0].moves, lost.moves);
    let lost_game = white.practice("chess", "").await.id;
    stray.join("gomoku").await.unwrap();
    site.restore().await;

    let snapshot = next_snapshot(&mut watcher).await;
    assert_eq!(snapshot.moves, ["e2e4", "e7e5"]);
    assert_ne!(snapshot.epoch, lost.epoch);
    assert_eq!(white.games().await.iter().map(|game| &game.moves).collect::<Vec<_>>(), [&snapshot.moves]);
    let gone = white.call::<GetGameRequest>(json!({"gameId": lost_game})).await;
    assert_eq!(gone.unwrap_err().reason(), "GAME_NOT_FOUND");

    // The same sequence, on another history.
    assert_eq!(table.play("d4 d5").await.sequence, lost.sequence);
    assert_eq!(next_event(&mut watcher).await, (lost.sequence - 1, "d2d4".to_owned()));
    let level = json!({"gameId": table.id, "afterSequence": lost.sequence, "epoch": lost.epoch});
    let mut level = black.stream::<WatchGameRequest>(level).await.unwrap();
    assert_eq!(next_snapshot(&mut level).await.moves, ["e2e4", "e7e5", "d2d4", "d7d5"]);
    assert_eq!(white.games().await[0].moves[2], "d2d4");

    let mut chat = black.stream::<WatchChatRequest>(json!({"gameId": table.id, "afterSequence": 3})).await.unwrap();
    say(white, &table.id, "new").await.unwrap();
    assert_eq!(heard(&mut chat, 1).await[0].text, "new");

    // The lost ticket may still be in the pool's index, and is the nearest for both.
    let matched = Table::between(table.players.clone(), "gomoku").await;
    let mut inbox = white.stream::<WatchNotificationsRequest>(json!({"afterSequence": 9})).await.unwrap();
    let mut next_notice = async || match soon("a notification", inbox.message()).await.unwrap().unwrap().update {
        Some(watch_notifications_response::Update::Notification(notice)) => notice.game_id,
        other => panic!("expected a notification, and got {other:?}"),
    };
    // The unread ones of the first game come before it, and nothing of a game that was lost.
    loop {
        match next_notice().await {
            id if id == matched.id => break,
            id => assert_eq!(id, table.id),
        }
    }
}

pub async fn a_restored_tournament_is_shown_as_it_was_and_as_it_goes_on(mut site: impl Site) {
    let [organiser, lost, later] = site.deployment().guests(3).await.try_into().ok().unwrap();
    let event = crate::tournaments::Event::open(&organiser, json!({})).await;
    let this_cup = json!({"tournamentId": event.id});
    site.back_up().await;
    event.join(&lost).await.unwrap();
    let mut watcher = organiser.stream::<WatchTournamentRequest>(this_cup.clone()).await.unwrap();
    let mut next_entrants = async || match soon("the cup", watcher.message()).await.unwrap().unwrap().update {
        Some(watch_tournament_response::Update::Tournament(cup)) => (cup.version, entrants(cup)),
        other => panic!("expected a tournament, and got {other:?}"),
    };
    let (version, seen) = next_entrants().await;
    assert_eq!(seen, [&*lost.id]);
    site.restore().await;

    assert_eq!(next_entrants().await, (version - 1, vec![]));
    event.join(&later).await.unwrap();
    assert_eq!(next_entrants().await, (version, vec![later.id.clone()]));
    for _each_replica in 0..4 {
        let cup = organiser.call::<GetTournamentRequest>(this_cup.clone()).await.unwrap().tournament.unwrap();
        assert_eq!(entrants(cup), [&*later.id]);
    }
}

fn entrants(cup: Tournament) -> Vec<String> {
    cup.standings.into_iter().map(|standing| standing.player_id).collect()
}
