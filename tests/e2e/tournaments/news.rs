//! Entrants and the organiser are told what has happened to them.

use serde_json::json;

use super::Event;
use super::play::PERFECT_PLAY;
use crate::harness::{Deployment, script};

#[tokio::test]
async fn a_bye_a_replay_and_the_end_are_told_to_those_whom_they_concern() {
    let deployment = Deployment::shared().await;
    let event = Event::started(&deployment, 3, json!({})).await;
    let [top_seed, second, third] = &event.players[..] else { unreachable!() };
    assert_eq!(event.told(top_seed, "tournament-bye").await.len(), 1);

    script(&event.players, &event.round(1).await[0].game_ids[0], PERFECT_PLAY).await;
    let replay = event.told(second, "tournament-replay").await.remove(0).game_id;
    assert_eq!(event.get().await.boards[1].game_ids[1], replay);
    script(&event.players, &replay, "b2 a1, 2: resign").await;
    event.favourites_win(&event.round(2).await).await;

    for (player, byes, replays) in [(top_seed, 1, 0), (second, 0, 1), (third, 0, 1), (&event.organiser, 0, 0)] {
        assert_eq!(event.told(player, "tournament-finished").await.len(), 1);
        assert_eq!(event.news(player, "tournament-bye").await.len(), byes);
        assert_eq!(event.news(player, "tournament-replay").await.len(), replays);
    }
}

#[tokio::test]
async fn an_organiser_who_plays_hears_of_a_cancellation_once() {
    let deployment = Deployment::shared().await;
    let event = Event::entered(&deployment, 1, json!({})).await;
    event.join(&event.organiser).await.unwrap();
    event.cancel().await.unwrap();
    for player in [&event.players[0], &event.organiser] {
        assert_eq!(event.told(player, "tournament-cancelled").await.len(), 1);
    }
}
