//! Tokens that must be refused, keys that change, and secrets that must not be logged.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use turnhall_runtime::Clock;
use turnhall_runtime::auth::{Identity, Secret, ServiceToken, Signer};

use super::admin_command::turnhall_admin;
use super::site::{ADMIN_KEY, NEW_PASSWORD, OK, PASSWORD, Site, User};
use crate::harness::cluster::{SERVICE_KEY, SIGNING_KEY};
use crate::harness::{Deployment, Transport};

const OTHER_SIGNING_KEY: &str = "another-signing-key-of-a-test-cluster";

#[tokio::test]
async fn expired_forged_unsigned_and_wrong_kind_tokens_are_refused_and_never_quoted() {
    let site = Site::with_flags(&format!("--token-signing-key {SIGNING_KEY} --service-key {SERVICE_KEY}")).await;
    let (ada, eve) = (site.guest().await, site.guest().await);
    let (now, hour) = (Clock::system().now(), Duration::from_secs(3600));
    let signed = |key, expire_time| {
        let identity = Identity { player_id: ada.id.clone(), session_id: "s".into(), expire_time };
        Signer::new(&Secret::new(key).unwrap()).sign(identity).unwrap()
    };
    let [adas, eves] = [&ada, &eve].map(|user| user.token.as_ref().unwrap().split('.').collect::<Vec<_>>());
    let unsigned = |algorithm: &str| {
        let mut header: Value = serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(adas[0]).unwrap()).unwrap();
        header["alg"] = algorithm.into();
        format!("{}.{}.", BASE64_URL_SAFE_NO_PAD.encode(header.to_string()), adas[1])
    };
    let service_token = ServiceToken::new(&Secret::new(SERVICE_KEY).unwrap()).header().replace("Bearer ", "");

    for (kind, token, expected) in [
        ("expired", signed(SIGNING_KEY, now - hour), "TOKEN_EXPIRED"),
        ("signed by another key", signed(OTHER_SIGNING_KEY, now + hour), "TOKEN_INVALID"),
        ("another's signature", [eves[0], adas[1], eves[2]].join("."), "TOKEN_INVALID"),
        ("without its signature", unsigned("EdDSA"), "TOKEN_INVALID"),
        ("of no algorithm", unsigned("none"), "TOKEN_INVALID"),
        ("a refresh token", ada.refresh_token.clone(), "TOKEN_INVALID"),
        ("the admin key", ADMIN_KEY.to_owned(), "TOKEN_INVALID"),
        ("the service token", service_token, "TOKEN_INVALID"),
    ] {
        for transport in Transport::ALL {
            let wire = site.deployment.wire(transport).with_token(token.clone());
            // It needs no token, and so would succeed if a bad one were taken for none.
            let refusal = wire.call("ListGameTypes", json!({})).await.unwrap_err();
            let is_right = refusal.reason == expected && !refusal.message.contains(&token[..20]);
            assert!(is_right, "{kind} over {transport:?}: {refusal:?}");
            let as_admin = wire.call("FindPlayers", json!({"query": "a"})).await;
            assert_eq!(as_admin.is_ok(), token == ADMIN_KEY, "{kind} over {transport:?}: {as_admin:?}");
        }
    }
    let genuine = User::bearing(&site.deployment, Some(&signed(SIGNING_KEY, now + hour)));
    assert_eq!(genuine.outcome("ListGameTypes", json!({})).await, OK);
    assert_eq!(site.nobody.outcome("RefreshSession", json!({"refreshToken": ada.token})).await, "TOKEN_INVALID");
}

/// Restarts with these keys, whose public halves come from `turnhall admin public-key`.
async fn use_keys(deployment: &mut Deployment, signing: &str, accepted: &[&str]) {
    let mut public_keys = Vec::new();
    for key in accepted {
        public_keys.push(turnhall_admin(&["public-key", "--token-signing-key", key], &[], "").await.success());
    }
    for process in &mut deployment.processes {
        process.set("token-public-keys", public_keys.iter().map(|key| key.trim()).collect::<Vec<_>>().join(","));
        if matches!(process.role, "" | "accounts") {
            process.set("token-signing-key", signing);
        }
    }
    deployment.restart().await;
}

#[tokio::test]
async fn the_token_key_is_rotated_with_nobody_signed_out() {
    let (mut deployment, old, new) = (Deployment::start().await, SIGNING_KEY, OTHER_SIGNING_KEY);
    use_keys(&mut deployment, old, &[old, new]).await;
    let before = deployment.guest().await;
    use_keys(&mut deployment, new, &[old, new]).await;
    let after = deployment.guest().await;
    let [old_token, new_token] = [&before, &after].map(|player| User::bearing(&deployment, Some(&player.token())));
    let outcomes = async || {
        let mine = || json!({"playerId": "me"});
        [old_token.outcome("ListGames", mine()).await, new_token.outcome("ListGames", mine()).await]
    };
    assert_eq!(outcomes().await, [OK, OK]);

    use_keys(&mut deployment, new, &[new]).await;
    assert_eq!(outcomes().await, ["TOKEN_INVALID", OK]);
    assert_eq!(before.practice("chess", "").await.seats[0].player_id, before.id);
}

#[tokio::test]
async fn no_password_token_or_key_reaches_a_log_or_an_error() {
    let mut site = Site::start().await;
    site.deployment.processes.iter_mut().for_each(|process| process.set_variable("RUST_LOG", "debug,turnhall=trace"));
    site.deployment.restart().await;
    let ada = site.member("ada", "").await;
    let mut said = String::new();
    for transport in Transport::ALL {
        for (caller, rpc, request) in [
            (&site.nobody, "Login", json!({"name": "ada", "password": NEW_PASSWORD})),
            (&site.nobody, "Login", json!({"name": PASSWORD, "password": "ada"})),
            (&site.nobody, "Register", json!({"name": "ada", "password": PASSWORD})),
            (&site.nobody, "RefreshSession", json!({"refreshToken": ada.token})),
            (&ada, "UpdatePlayer", json!({"playerId": "me", "currentPassword": NEW_PASSWORD, "password": PASSWORD})),
            (&site.admin, "ResetPassword", json!({"playerId": "nobody", "password": PASSWORD})),
        ] {
            let wire = site.deployment.wire(transport).with_token(caller.token.clone());
            said += &wire.call(rpc, request).await.unwrap_err().message;
        }
    }
    // A parser likes to quote what it cannot read.
    for transport in [Transport::Rest, Transport::WebSocket] {
        for body in [json!({"password": 31415926535_u64}), json!({"password": [PASSWORD]}), json!(PASSWORD)] {
            let wire = site.deployment.wire(transport);
            said += &wire.call_with_bytes("Login", body.to_string().as_bytes()).await.unwrap_err().message;
        }
    }
    assert_eq!(site.refresh_outcome(&ada).await, OK);
    site.deployment.terminate().await;
    said.extend(site.deployment.processes.iter().map(|process| process.log()));
    assert!(said.contains("AccountService/Login"), "the calls were not logged");
    for secret in [PASSWORD, NEW_PASSWORD, "31415926535", "$argon2", ADMIN_KEY, &ada.token.unwrap(), &ada.refresh_token]
    {
        assert_eq!(said.lines().find(|line| line.contains(secret)), None);
    }
}
