//! Tokens as they expire, rotate and are reused.

use serde_json::json;
use turnhall_sdk::v1::{GetPlayerRequest, RefreshSessionRequest, Session};
use turnhall_sdk::{Client, Result};

use crate::harness::{Deployment, Transport, eventually, next_event, next_snapshot, reason};

async fn refresh(client: &Client, session: &Session) -> Result<Session> {
    let request = RefreshSessionRequest { refresh_token: session.refresh_token.clone(), ..Default::default() };
    Ok(client.call(request).await?.session.unwrap())
}

#[tokio::test]
async fn an_expired_token_is_refused_on_every_transport_but_its_stream_goes_on() {
    let deployment = Deployment::with_flags("--access-token-ttl 2s").await;
    let player = deployment.guest().await;
    let game = player.practice("chess", "").await;
    let mut stream = player.client.watch_game(&game.id).await.unwrap();
    next_snapshot(&mut stream).await;
    for transport in Transport::ALL {
        let wire = deployment.wire(transport).with_token(player.token());
        let refusal = eventually("the token to expire", async || wire.call("ListGames", json!({})).await.err()).await;
        assert_eq!(refusal.reason, "TOKEN_EXPIRED");
    }
    player.play(game, "e4").await;
    assert_eq!(next_event(&mut stream).await, (2, "e2e4".into()));
}

#[tokio::test]
async fn two_tabs_refresh_together_and_reuse_much_later_revokes_the_session() {
    let deployment = Deployment::with_flags("--refresh-grace 2s").await;
    let player = deployment.guest().await;
    let (client, original) = (deployment.client().await, player.client.session().unwrap());
    let (one, other) = tokio::join!(refresh(&client, &original), refresh(&client, &original));
    let mut tabs = [one.unwrap(), other.unwrap()];
    for tab in &mut tabs {
        *tab = refresh(&client, tab).await.unwrap();
        let me = client.with_session(tab.clone()).call(GetPlayerRequest { player_id: "me".into() }).await.unwrap();
        assert_eq!(me.player.unwrap().id, player.id);
    }

    let refusal = eventually("the grace to run out", async || refresh(&client, &original).await.err()).await;
    assert_eq!(refusal.reason(), "SESSION_REVOKED");
    for tab in &tabs {
        assert_eq!(reason(refresh(&client, tab).await), "SESSION_REVOKED");
    }
}
