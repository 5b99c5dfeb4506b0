//! How the SDK keeps its session.

use futures_util::StreamExt;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use turnhall_sdk::v1::*;
use turnhall_sdk::{Client, Result};

use super::site::{ADMIN_KEY, NEW_PASSWORD, OK, PASSWORD, Site};
use crate::harness::{reason, soon, until};

async fn me(client: &Client) -> Result<String> {
    Ok(client.call(GetPlayerRequest { player_id: "me".into() }).await?.player.unwrap().id)
}

fn delete_me() -> DeletePlayerRequest {
    DeletePlayerRequest { player_id: "me".into(), current_password: PASSWORD.into(), ..Default::default() }
}

#[tokio::test]
async fn a_client_registers_its_guest_and_signs_out_and_in() {
    let site = Site::start().await;
    let guest = site.deployment.guest().await;
    let (client, mut changes) = (&guest.client, guest.client.session_changes());
    let ada = client.register("ada", PASSWORD, Some("ada@example.org")).await.unwrap();
    assert_eq!((&ada.id, ada.guest), (&guest.id, false));
    assert_eq!(reason(client.login("ada", NEW_PASSWORD).await), "WRONG_CREDENTIALS");
    assert_eq!(reason(client.with_session(None).register("ada", PASSWORD, None).await), "NAME_TAKEN");

    let stale = client.with_session(soon("the new session", changes.next()).await);
    client.logout().await.unwrap();
    assert_eq!((client.session(), reason(me(client).await)), (None, "TOKEN_MISSING".into()));
    assert_eq!(reason(stale.call(delete_me()).await), "SESSION_REVOKED");
    stale.logout().await.unwrap();
    assert_eq!(stale.session(), None);

    let (stored, signed_in) =
        tokio::join!(soon("the next session", changes.next()), client.login("ada@example.org", PASSWORD));
    assert_eq!((stored, signed_in.unwrap().id), (client.session(), guest.id.clone()));
    client.call(delete_me()).await.unwrap();
    assert_eq!(client.session(), None);
}

/// Makes a call through a relay that passes nothing back, and that hangs up once the call `has_happened`.
async fn losing_the_reply<T>(
    site: &Site,
    session: Option<Session>,
    call: impl AsyncFnOnce(&Client) -> Result<T>,
    has_happened: impl AsyncFnMut() -> bool,
) -> Client {
    let (relay, server) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), site.deployment.address());
    let client = Client::connect_any([relay.local_addr().unwrap(), server]).await.unwrap().with_session(session);
    let lose = async {
        let (mut from_client, _) = relay.accept().await.unwrap();
        let mut to_server = TcpStream::connect(server).await.unwrap();
        tokio::select! {
            _ = tokio::io::copy(&mut from_client, &mut to_server) => panic!("the client hung up"),
            () = until("the call to take effect", has_happened) => {}
        }
    };
    tokio::join!(call(&client), lose).0.unwrap();
    client
}

#[tokio::test]
async fn registering_signing_out_and_deleting_succeed_when_the_first_reply_is_lost() {
    let site = Site::start().await;
    let guest = site.deployment.guest().await;
    for (name, session) in [("ada", guest.client.session()), ("bob", None)] {
        let register = async |client: &Client| client.register(name, PASSWORD, None).await;
        let client =
            losing_the_reply(&site, session, register, async || site.login_outcome(name, PASSWORD).await == OK).await;
        assert_eq!(me(&client).await.unwrap(), site.login(name, PASSWORD).await.id);
    }

    for deletes in [false, true] {
        let session = site.deployment.guest().await.client.session();
        let refresh = json!({"refreshToken": session.as_ref().unwrap().refresh_token});
        let end = async |client: &Client| match deletes {
            true => client.call(delete_me()).await.map(drop),
            false => client.call(LogoutRequest { all_devices: true, ..Default::default() }).await.map(drop),
        };
        let is_revoked = async || site.nobody.outcome("RefreshSession", refresh.clone()).await != OK;
        assert_eq!(losing_the_reply(&site, session, end, is_revoked).await.session(), None);
    }
}

#[tokio::test]
async fn the_admin_key_goes_with_admin_calls_alone() {
    let site = Site::start().await;
    let backend = site.deployment.client().await.with_admin_key(ADMIN_KEY);
    let exchange = CreateExternalSessionRequest { external_id: "7".into(), ..Default::default() };
    let reply = backend.call(exchange.clone()).await.unwrap();
    assert_eq!(reason(me(&backend).await), "TOKEN_MISSING");
    assert_eq!(me(&backend.with_session(reply.session)).await.unwrap(), reply.player.unwrap().id);
    assert_eq!(reason(site.deployment.guest().await.client.call(exchange).await), "ADMIN_KEY_REQUIRED");
}

#[tokio::test]
async fn a_session_that_this_server_never_issued_is_refused_after_one_refresh() {
    let site = Site::shared().await;
    let foreign = Session { access_token: "a.b.c".into(), refresh_token: "d".into(), expire_time: None };
    let error = me(&site.deployment.client().await.with_session(foreign)).await.unwrap_err();
    assert!(error.reason() == "TOKEN_INVALID" && error.message().contains("refresh token"), "{error}");
}

#[tokio::test]
async fn a_rate_limit_is_waited_out_unless_the_wait_passes_the_retry_limit() {
    let site = Site::with_flags("--rate-limits chat=1/1s,import=1/1h").await;
    let player = site.deployment.guest().await;
    let game_id = player.practice("chess", "").await.id;
    for sequence in 1..=3 {
        let line = SendChatMessageRequest { game_id: game_id.clone(), text: "hi".into(), ..Default::default() };
        assert_eq!(player.client.call(line).await.unwrap().message.unwrap().sequence, sequence);
    }
    let file = Some(import_games_request::File::Text("1. e4 1-0".into()));
    let import = ImportGamesRequest { file, ..Default::default() };
    player.client.call(import.clone()).await.unwrap();
    let error = soon("a refusal", player.client.call(import)).await.unwrap_err();
    assert!(error.reason() == "RATE_LIMITED" && error.retry_delay().is_some(), "{error}");
}
