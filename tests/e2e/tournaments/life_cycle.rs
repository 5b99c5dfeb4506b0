//! Creating, entering, starting, cancelling and finding tournaments, and what is refused on the way.

use std::time::Duration;

use serde_json::json;
use turnhall_sdk::v1::*;

use super::{Event, cup};
use crate::harness::{Deployment, InProcess, reason, result};

#[tokio::test]
async fn bad_settings_are_refused_with_the_reason() {
    let deployment = Deployment::shared().await;
    let organiser = deployment.guest().await;
    for (fields, expected, word) in [
        (json!({"name": " "}), "INVALID_FIELD", "name"),
        (json!({"name": "two\nlines"}), "INVALID_FIELD", "name"),
        (json!({"name": "n".repeat(81)}), "INVALID_FIELD", "name"),
        (json!({"gameType": "go"}), "UNKNOWN_GAME_TYPE", "go"),
        (json!({"gameType": "mnk-5x5-3-3p"}), "INVALID_FIELD", "two players"),
        (json!({"format": "ladder"}), "INVALID_FIELD", "swiss"),
        (json!({"maxEntrants": 1}), "INVALID_FIELD", "maxEntrants"),
        (json!({"format": "round-robin", "maxEntrants": 101}), "INVALID_FIELD", "100"),
        (json!({"rounds": 3}), "INVALID_FIELD", "rounds"),
        (json!({"format": "swiss", "rounds": -1}), "INVALID_FIELD", "rounds"),
        (json!({"format": "swiss", "rounds": 4, "maxEntrants": 4}), "TOO_MANY_ROUNDS", "3"),
        (json!({"replays": 11}), "INVALID_FIELD", "10"),
        (json!({"lateEntry": true}), "INVALID_FIELD", "lateEntry"),
        (json!({"tieBreaks": ["luck"]}), "INVALID_FIELD", "buchholz"),
        (json!({"roundBreak": "-1s"}), "INVALID_FIELD", "roundBreak"),
        (json!({"firstMoveTimeout": "0s"}), "INVALID_FIELD", "firstMoveTimeout"),
        (json!({"startTime": "9000-01-01T00:00:00Z"}), "INVALID_FIELD", "startTime"),
        (json!({"startTime": "2020-01-01T00:00:00Z"}), "INVALID_FIELD", "future"),
    ] {
        let error = organiser.call::<CreateTournamentRequest>(cup(fields.clone())).await.unwrap_err();
        assert!(error.reason() == expected && error.to_string().contains(word), "{fields}: {error:?}");
    }
    for id in ["nothing", "no\0thing"] {
        let about = || json!({"tournamentId": id});
        assert_eq!(reason(organiser.call::<GetTournamentRequest>(about()).await), "TOURNAMENT_NOT_FOUND");
        assert_eq!(reason(organiser.call::<StartTournamentRequest>(about()).await), "TOURNAMENT_NOT_FOUND");
    }

    let first = Event::open(&organiser, json!({})).await;
    for _ in 1..10 {
        Event::open(&organiser, json!({})).await;
    }
    assert_eq!(reason(organiser.call::<CreateTournamentRequest>(cup(json!({}))).await), "TOO_MANY_TOURNAMENTS");
    first.cancel().await.unwrap();
    Event::open(&organiser, json!({})).await;
}

#[tokio::test]
async fn a_tournament_is_entered_started_and_cancelled() {
    let deployment = Deployment::start().await;
    let [organiser, a, b, c, d] = &deployment.guests(5).await[..] else { unreachable!() };
    let event = Event::open(organiser, json!({"format": "swiss", "rounds": 3, "maxEntrants": 3})).await;
    assert_eq!((event.get().await.state(), event.get().await.entrant_count), (TournamentState::Open, 0));

    let (entry, again) = tokio::join!(event.join(a), event.join(a));
    assert_eq!(entry.unwrap(), again.unwrap());
    assert_eq!(reason(event.start().await), "TOO_FEW_ENTRANTS");
    let of_b = event.join(b).await.unwrap();
    assert_eq!(reason(event.start().await), "TOO_MANY_ROUNDS");
    event.join(d).await.unwrap();
    assert_eq!(reason(event.join(c).await), "TOURNAMENT_FULL");
    assert_eq!(reason(event.withdraw(c, "").await), "NOT_ENTERED");
    assert_eq!(reason(event.withdraw(a, &of_b).await), "NOT_ORGANISER");
    assert_eq!(event.withdraw(d, "").await.unwrap().standings.len(), 2);
    assert_eq!(event.withdraw(organiser, &of_b).await.unwrap().standings.len(), 1);
    event.join(d).await.unwrap();
    event.join(c).await.unwrap();

    let (started, twice) = tokio::join!(event.start(), event.start());
    assert_eq!(started.unwrap().start_time, twice.unwrap().start_time);
    assert_eq!(reason(event.join(organiser).await), "ENTRIES_CLOSED");
    let [board] = &event.round(1).await[..] else { panic!("one game and a bye") };
    let games = d.call::<ListGamesRequest>(event.about(json!({}))).await.unwrap().games;
    assert_eq!(
        games.iter().map(|it| (&it.id, &it.tournament_id)).collect::<Vec<_>>(),
        [(&board.game_ids[0], &event.id)]
    );

    assert_eq!(event.cancel().await.unwrap().state(), TournamentState::Cancelled);
    assert_eq!(result(&d.await_end(&board.game_ids[0]).await), (&[][..], "tournament-cancelled"));
    assert_eq!(event.cancel().await.unwrap().end_reason, "cancelled");
    assert_eq!(reason(event.start().await), "TOURNAMENT_OVER");
    assert_eq!(reason(event.join(organiser).await), "TOURNAMENT_OVER");
}

#[tokio::test]
async fn one_that_is_empty_at_its_set_time_is_cancelled_and_its_organiser_is_told() {
    let turnhall = InProcess::start(&[]).await;
    let start_time = turnhall_runtime::wire::timestamp(turnhall.clock.now() + Duration::from_secs(1)).to_string();
    let event = Event::open(&turnhall.guest().await, json!({"startTime": start_time})).await;
    turnhall.pass(1000);
    let ended = event.end().await;
    assert_eq!((ended.state(), &*ended.end_reason), (TournamentState::Cancelled, "too-few-entrants"));
    assert_eq!(event.told(&event.organiser, "tournament-cancelled").await.len(), 1);
}

#[tokio::test]
async fn a_swiss_with_too_many_rounds_is_started_with_fewer() {
    let deployment = Deployment::shared().await;
    let start = async |event: &Event, rounds: i32| {
        event.organiser.call::<StartTournamentRequest>(event.about(json!({"rounds": rounds}))).await
    };
    let swiss = Event::entered(&deployment, 4, json!({"format": "swiss", "rounds": 9})).await;
    for (rounds, expected) in
        [(0, "TOO_MANY_ROUNDS"), (4, "TOO_MANY_ROUNDS"), (-1, "INVALID_FIELD"), (100, "INVALID_FIELD")]
    {
        assert_eq!(reason(start(&swiss, rounds).await), expected, "{rounds}");
    }
    assert_eq!(swiss.get().await.rounds, 9);
    assert_eq!(start(&swiss, 3).await.unwrap().tournament.unwrap().rounds, 3);
    assert_eq!(start(&swiss, 2).await.unwrap().tournament.unwrap().rounds, 3, "starting twice changes nothing");

    let knockout = Event::entered(&deployment, 2, json!({})).await;
    assert_eq!(reason(start(&knockout, 1).await), "INVALID_FIELD");
}

#[tokio::test]
async fn a_private_tournament_and_its_games_need_the_code() {
    let deployment = Deployment::start().await;
    let [organiser, a, b, stranger] = &deployment.guests(4).await[..] else { unreachable!() };
    let (event, public) = (Event::open(organiser, json!({"private": true})).await, Event::open(a, json!({})).await);
    let code = event.get().await.invite_code;
    assert_eq!(reason(event.join(a).await), "TOURNAMENT_PRIVATE");
    for player in [a, b] {
        player.call::<JoinTournamentRequest>(event.about(json!({"inviteCode": code}))).await.unwrap();
    }
    stranger.call::<GetTournamentRequest>(event.about(json!({"inviteCode": code}))).await.unwrap();
    event.start().await.unwrap();
    let game_id = event.game(1).await;
    assert_eq!(reason(stranger.call::<GetGameRequest>(json!({"gameId": game_id})).await), "GAME_PRIVATE");
    stranger.call::<GetGameRequest>(json!({"gameId": game_id, "inviteCode": code})).await.unwrap();

    for (caller, filter, expected) in [
        (stranger, json!({}), vec![&public.id]),
        (stranger, json!({"playerId": a.id}), vec![]),
        (stranger, json!({"gameType": "chess"}), vec![]),
        (stranger, json!({"gameType": "mnk-3x3-3", "state": "TOURNAMENT_STATE_OPEN"}), vec![&public.id]),
        (a, json!({"playerId": "me"}), vec![&event.id]),
        (organiser, json!({"organiserId": "me"}), vec![&event.id]),
    ] {
        let listed = caller.call::<ListTournamentsRequest>(filter.clone()).await.unwrap().tournaments;
        assert_eq!(listed.iter().map(|it| &it.id).collect::<Vec<_>>(), expected, "{filter}");
    }
}
