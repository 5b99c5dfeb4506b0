//! An entrant whom the organiser removes is told, and stays out until the organiser lets them back.

use serde_json::json;
use turnhall_sdk::Result;
use turnhall_sdk::v1::*;

use super::{Event, standing};
use crate::harness::{Deployment, Player, reason};

async fn let_back(event: &Event, caller: &Player, entrant_id: &str) -> Result<Tournament> {
    let request = event.about(json!({"entrantId": entrant_id, "mayRejoin": true}));
    Ok(caller.call::<WithdrawTournamentRequest>(request).await?.tournament.unwrap())
}

#[tokio::test]
async fn one_who_is_removed_before_the_start_stays_out_until_let_back() {
    let deployment = Deployment::shared().await;
    let (organiser, player) = (deployment.guest().await, deployment.guest().await);
    let event = Event::open(&organiser, json!({"private": true})).await;
    let with_code = event.about(json!({"inviteCode": event.get().await.invite_code}));
    let join = async || player.call::<JoinTournamentRequest>(with_code.clone()).await.map(|it| it.entrant_id);
    let entrant_id = join().await.unwrap();
    event.withdraw(&organiser, &entrant_id).await.unwrap();

    assert_eq!(event.told(&player, "tournament-removed").await[0].from_player_id, organiser.id);
    assert_eq!(reason(join().await), "REMOVED_FROM_TOURNAMENT");
    let shown = player.call::<GetTournamentRequest>(event.about(json!({}))).await.unwrap().tournament.unwrap();
    assert_eq!((shown.entrant_count, &shown.removed[0].player_id), (0, &player.id));

    assert_eq!(reason(let_back(&event, &player, &entrant_id).await), "NOT_ORGANISER");
    assert_eq!(reason(let_back(&event, &organiser, "no\0body").await), "NOT_ENTERED");
    assert_eq!(let_back(&event, &organiser, &entrant_id).await.unwrap().removed, []);

    // One call can also remove a player without keeping them out.
    let entrant_id = join().await.unwrap();
    assert_eq!(let_back(&event, &organiser, &entrant_id).await.unwrap().entrant_count, 0);
    join().await.unwrap();
}

#[tokio::test]
async fn late_entry_is_no_way_back_and_a_removal_after_the_start_is_final() {
    let deployment = Deployment::shared().await;
    let event = Event::entered(&deployment, 5, json!({"format": "swiss", "rounds": 3, "lateEntry": true})).await;
    let (open, [early, late]) = (event.get().await, [&event.players[0], &event.players[1]]);
    event.withdraw(&event.organiser, &standing(&open, early).entrant_id).await.unwrap();
    event.start().await.unwrap();
    event.round(1).await;
    assert_eq!(reason(event.join(early).await), "REMOVED_FROM_TOURNAMENT");

    let entrant_id = &standing(&open, late).entrant_id;
    assert_eq!(reason(let_back(&event, &event.organiser, entrant_id).await), "INVALID_FIELD");
    event.withdraw(&event.organiser, entrant_id).await.unwrap();
    assert_eq!(event.told(late, "tournament-removed").await.len(), 1);
    let refusal = event.join(late).await.unwrap_err();
    assert!(refusal.reason() == "ENTRIES_CLOSED" && refusal.to_string().contains("removed you"), "{refusal:?}");
}
