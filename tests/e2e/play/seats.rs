//! What a game says of the people in its seats.

use serde_json::json;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Player, Table, await_event, eventually, until};

fn shown(game: &Game) -> Vec<(&str, Option<i32>)> {
    game.seats.iter().map(|seat| (&*seat.name, seat.rating)).collect()
}

async fn rename(player: &Player, name: &str) {
    player.call::<UpdatePlayerRequest>(json!({"playerId": "me", "name": name})).await.unwrap();
}

#[tokio::test]
async fn a_seat_has_its_players_name_now_and_their_rating_when_the_game_started() {
    let deployment = Deployment::start().await;
    let players = [deployment.guest().await, deployment.guest().await];
    let [ada, bob] = &players;
    tokio::join!(rename(ada, "Ada"), rename(bob, "Bob"));
    let first = Table::seat(players.clone(), json!({"rated": true})).await;
    first.script("e4 e5, 1: resign").await;
    ada.first_rating().await;

    let second = Table::seat(players.clone(), json!({})).await;
    assert_eq!(shown(&second.play("e4").await), [("Ada", Some(1520)), ("Bob", Some(1480))]);
    let joined = await_event(&mut ada.events(&second.id).await, "the join", |event| event.sequence == 2).await;
    let change = SeatChange { seat: 1, player_id: bob.id.clone(), name: "Bob".into(), rating: Some(1480) };
    assert_eq!(joined.kind, Some(Kind::Joined(change)));
    let listed = bob.games().await;
    assert_eq!(
        shown(listed.iter().find(|game| game.id == first.id).unwrap()),
        [("Ada", Some(1500)), ("Bob", Some(1500))]
    );

    rename(ada, "Lovelace").await;
    let renamed =
        eventually("the new name", async || Some(bob.game(&first.id).await).filter(|it| it.seats[0].name != "Ada"));
    assert_eq!(shown(&renamed.await)[0], ("Lovelace", Some(1500)));
    ada.call::<DeletePlayerRequest>(json!({"playerId": "me"})).await.unwrap();
    until("the name to go", async || shown(&bob.game(&first.id).await)[0] == ("", None)).await;
    assert_eq!(shown(&bob.create("chess", &["easy", "me"], "").await.unwrap()), [("", None), ("Bob", Some(1480))]);
}
