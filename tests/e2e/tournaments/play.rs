//! Tournaments that are played out: replays, bots, late entries, news and files.

use serde_json::json;
use turnhall_sdk::v1::watch_tournament_response::Update;
use turnhall_sdk::v1::*;

use super::{Event, standing};
use crate::harness::{Deployment, eventually, reason, result, script, soon};

pub const PERFECT_PLAY: &str = "b2 a1 a3 c1 b1 b3 a2 c2 c3";

#[tokio::test]
async fn a_knockout_between_perfect_players_ends() {
    let deployment = Deployment::start().await;
    let event = Event::started(&deployment, 2, json!({"replays": 2})).await;
    let mut first_movers = Vec::new();
    for number in 1..=3 {
        let game = script(&event.players, &event.game(number).await, PERFECT_PLAY).await;
        assert_eq!(result(&game).0, [0.5, 0.5]);
        first_movers.push(event.seed(&game.seats[0].player_id));
    }
    assert_eq!(first_movers, [0, 1, 0]);
    let ended = event.end().await;
    assert_eq!(event.players.iter().map(|player| standing(&ended, player).rank).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(ended.boards[0].winner_entrant_id, ended.standings[0].entrant_id);
    let progress = ended.standings.iter().map(|it| (it.round_reached, it.knocked_out, it.games_played));
    assert_eq!(progress.collect::<Vec<_>>(), [(2, false, 3), (1, true, 3)]);
}

#[tokio::test]
async fn a_tournament_game_has_a_deadline_and_no_way_round_it() {
    let deployment = Deployment::shared().await;
    let event = Event::started(&deployment, 2, json!({"rated": true})).await;
    let steps = "b2 a1, 0: offer pause -> OFFER_NOT_ALLOWED, 1: offer takeback -> OFFER_NOT_ALLOWED";
    let game = script(&event.players, &event.game(1).await, steps).await;
    assert!(game.deadline.is_some() && game.time_control.unwrap().per_move.is_some());
    let game = script(&event.players, &game.id, "0: leave, 0: offer rematch -> OFFER_NOT_ALLOWED").await;
    assert_eq!(result(&game), (&[0.0, 1.0][..], "abandonment"));
    assert_eq!(event.players[1].first_rating().await.wins, 1);
    assert_eq!(event.end().await.standings[0].player_id, event.players[1].id);
}

#[tokio::test]
async fn bots_are_distinct_entrants_whose_games_are_unrated() {
    let deployment = Deployment::shared().await;
    let event = Event::entered(&deployment, 1, json!({"format": "round-robin", "rated": true})).await;
    let person = &event.players[0];
    assert_ne!(event.add_bot("easy").await.unwrap(), event.add_bot("easy").await.unwrap());
    assert_eq!(reason(event.add_bot("genius").await), "UNKNOWN_BOT_LEVEL");
    assert_eq!(
        reason(person.call::<JoinTournamentRequest>(event.about(json!({"bot": "easy"}))).await),
        "NOT_ORGANISER"
    );
    event.start().await.unwrap();
    for _ in 0..2 {
        let game = eventually("a game", async || person.games().await.into_iter().find(|it| it.result.is_none())).await;
        person.script(&game.id, "0: undo -> UNDO_NOT_ALLOWED").await;
        assert!(!person.play_out(&game.id).await.rated);
    }
    let ended = event.end().await;
    assert_eq!((ended.standings.len(), ended.standings.iter().map(|it| it.points).sum::<f64>()), (3, 3.0));
}

#[tokio::test]
async fn bots_of_one_level_are_numbered_in_the_standings_the_boards_and_the_report() {
    let deployment = Deployment::shared().await;
    let event = Event::entered(&deployment, 1, json!({"format": "round-robin"})).await;
    for level in ["easy", "novice", "easy"] {
        event.add_bot(level).await.unwrap();
    }
    assert_eq!(event.get().await.standings.iter().map(|it| it.bot_number).collect::<Vec<_>>(), [0, 1, 0, 2]);
    event.start().await.unwrap();
    let boards = event.until("the first round", |it| it.round == 1).await.boards;
    assert_eq!(boards.iter().flat_map(|it| &it.entrants).map(|it| it.bot_number).collect::<Vec<_>>(), [0, 2, 1, 0]);
    let trf = event.export("trf").await;
    let names: Vec<_> = trf.lines().filter(|line| line.starts_with("001")).map(|line| line[14..47].trim()).collect();
    assert_eq!(names[1..], ["Turnhall bot (easy) 1", "Turnhall bot (novice)", "Turnhall bot (easy) 2"]);
}

#[tokio::test]
async fn a_late_entrant_gets_half_a_point_and_is_paired_from_the_next_round() {
    let deployment = Deployment::shared().await;
    let settings = json!({"format": "swiss", "rounds": 2, "lateEntry": true, "halfPointBye": true});
    let mut event = Event::started(&deployment, 3, settings).await;
    let (first, late) = (event.round(1).await, deployment.guest().await);
    event.join(&late).await.unwrap();
    event.players.push(late.clone());
    event.favourites_win(&first).await;

    let second = event.round(2).await;
    assert_eq!(second.len(), 2);
    let own = late.call::<ListStandingsRequest>(event.about(json!({"playerId": "me"}))).await.unwrap().standings;
    assert_eq!(own.iter().map(|it| (it.points, it.seed)).collect::<Vec<_>>(), [(0.5, 4)]);
    let own = late.call::<ListBoardsRequest>(event.about(json!({"playerId": "me"}))).await.unwrap().boards;
    assert_eq!(own.iter().map(|board| board.round).collect::<Vec<_>>(), [2]);
    assert_eq!(reason(event.join(&deployment.guest().await).await), "ENTRIES_CLOSED");
}

#[tokio::test]
async fn an_event_is_watched_announced_and_exported() {
    let deployment = Deployment::shared().await;
    let settings = json!({"gameType": "chess", "format": "round-robin", "doubleRoundRobin": true});
    let event = Event::entered(&deployment, 2, settings).await;
    let mut stream =
        deployment.passer_by().await.stream::<WatchTournamentRequest>(event.about(json!({}))).await.unwrap();
    let mut next = async || match soon("an update", stream.message()).await.unwrap()?.update {
        Some(Update::Tournament(tournament)) => Some(tournament),
        other => panic!("expected a tournament, and got {other:?}"),
    };
    let mut shown = next().await.unwrap();
    assert_eq!((shown.state(), shown.standings.len()), (TournamentState::Open, 2));

    event.start().await.unwrap();
    let mut game_ids = Vec::new();
    for round in 1..=2 {
        while shown.round < round || shown.boards[0].game_ids.is_empty() {
            shown = next().await.unwrap();
        }
        game_ids.push(script(&event.players, &shown.boards[0].game_ids[0], "f3 e5 g4 Qh4").await.id);
    }
    while let Some(newer) = next().await {
        shown = newer;
    }
    assert_eq!(shown, event.end().await);
    assert_eq!(shown.standings.iter().map(|it| (it.rank, it.points)).collect::<Vec<_>>(), [(1, 1.0); 2]);

    // Pairings come from the engine, and the other notifications from the tournament service. The two may interleave.
    let news = eventually("the last pairing and the final result", async || {
        let all = event.players[0].call::<ListNotificationsRequest>(json!({})).await.unwrap().notifications;
        let has_last_pairing = all.iter().any(|it| it.kind == "tournament-pairing" && it.game_id == game_ids[1]);
        (has_last_pairing && all.iter().any(|it| it.kind == "tournament-finished")).then_some(all)
    });
    let news = news.await;
    assert!(news.iter().all(|it| it.tournament_id == event.id));
    let news = news.iter().rev().filter(|it| it.kind != "game-over").map(|it| (&*it.kind, &*it.game_id));
    let (pairings, others): (Vec<_>, Vec<_>) = news.partition(|&(kind, _)| kind == "tournament-pairing");
    assert_eq!(pairings, [0, 1].map(|round| ("tournament-pairing", &*game_ids[round])));
    assert_eq!(others, [("tournament-round", ""), ("tournament-round", ""), ("tournament-finished", "")]);

    let pgn = event.export("pgn").await;
    assert!(pgn.matches("[Event \"The Cup\"]").count() == 2 && pgn.contains("[Round \"2.1\"]"), "{pgn}");
    let imported = event.organiser.import(&pgn).await.unwrap().games;
    assert_eq!(imported.iter().map(result).collect::<Vec<_>>(), [(&[0.0, 1.0][..], "checkmate"); 2]);
    let trf = event.export("trf").await;
    assert!(trf.starts_with("012 The Cup") && trf.contains("2 w 0") && trf.contains("2 b 1"), "{trf}");
    let unknown = event.organiser.call::<ExportTournamentRequest>(event.about(json!({"format": "csv"}))).await;
    assert_eq!(reason(unknown), "INVALID_FIELD");
}
