//! No token, key or password reaches a log or an error.

use serde_json::{Value, json};
use turnhall_testkit::ADMIN_KEY;

use crate::harness::cluster::{SERVICE_KEY, SIGNING_KEY};
use crate::harness::{Deployment, Socket, Transport, contract};

/// All digits, so that it can be sent as a number too.
const PASSWORD: &str = "8675309867530986";

/// As text, and as the two ways in which libraries dump bytes.
fn spellings(secret: &str) -> [String; 3] {
    let hexadecimal = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
    [secret.to_owned(), hexadecimal, format!("{:?}", secret.as_bytes()).trim_matches(['[', ']']).to_owned()]
}

#[tokio::test]
async fn no_secret_reaches_an_error_or_the_most_detailed_log() {
    let mut deployment = Deployment::with_flags(&format!("--admin-key {ADMIN_KEY}")).await;
    deployment.processes.iter_mut().for_each(|process| process.set_variable("RUST_LOG", "trace"));
    deployment.restart().await;
    let mut secrets = Vec::from([PASSWORD, ADMIN_KEY, SERVICE_KEY, SIGNING_KEY].map(str::to_owned));
    let mut errors = Vec::new();

    for transport in Transport::ALL {
        let wire = |token: Option<&str>| deployment.wire(transport).with_token(token.map(str::to_owned));
        let mut keep = |reply: Value| {
            let tokens =
                ["accessToken", "refreshToken"].map(|name| reply["session"][name].as_str().unwrap().to_owned());
            secrets.extend(tokens.clone());
            tokens
        };
        let credentials = json!({"name": format!("{transport:?}"), "password": PASSWORD});
        keep(wire(None).call("Register", credentials.clone()).await.unwrap());
        let [_, refresh] = keep(wire(None).call("Login", credentials).await.unwrap());
        let [access, _] = keep(wire(None).call("RefreshSession", json!({"refreshToken": refresh})).await.unwrap());
        keep(wire(Some(ADMIN_KEY)).call("CreateExternalSession", json!({"externalId": "7"})).await.unwrap());
        wire(Some(&access)).call("GetPlayer", json!({"playerId": "me"})).await.unwrap();

        let wrong_password = json!({"playerId": "me", "password": PASSWORD, "currentPassword": format!("{PASSWORD}!")});
        for (token, name, request) in [
            (None, "Login", json!({"name": "nobody", "password": PASSWORD})),
            (None, "Register", json!({"name": "long", "password": PASSWORD.repeat(20)})),
            (None, "RefreshSession", json!({"refreshToken": access})),
            (Some(&*access), "UpdatePlayer", wrong_password),
            (Some(&*access), "FindPlayers", json!({"query": "a"})),
            (Some(&*refresh), "ListGameTypes", json!({})),
            (Some(ADMIN_KEY), "ListGameTypes", json!({})),
        ] {
            errors.push(wire(token).call(name, request).await.unwrap_err().message);
        }
        let whole = json!({"password": PASSWORD});
        let encoded = contract::encode_request("Login", &whole);
        let malformed = match transport.speaks_json() {
            // As a number, and encoded twice.
            true => [format!(r#"{{"password": {PASSWORD}}}"#), json!(whole.to_string()).to_string()].map(Vec::from),
            // Cut short, and not UTF-8.
            false => [encoded[..encoded.len() - 1].to_vec(), [&encoded[..encoded.len() - 1], &[0xff]].concat()],
        };
        for request in malformed {
            let refusal = wire(None).call_with_bytes("Login", &request).await.unwrap_err();
            assert_eq!(refusal.reason, "MALFORMED_REQUEST");
            errors.push(refusal.message);
        }
    }
    let mut socket = Socket::connect(deployment.address()).await;
    socket.send(json!(json!({"id": "1", "token": ADMIN_KEY}).to_string())).await;
    errors.push(socket.receive().await.to_string());

    deployment.terminate().await;
    let logs: String = deployment.processes.iter().map(|process| process.log()).collect();
    assert!(logs.contains("TRACE"));
    let said = logs + &errors.join("\n");
    // A part is looked for, since a message may shorten what it quotes. Every access token begins alike, so it is the end.
    let parts =
        secrets.iter().map(|secret| if secret == PASSWORD { &secret[..12] } else { &secret[secret.len() - 20..] });
    for spelling in parts.flat_map(spellings) {
        assert!(!said.contains(&spelling), "{:?}", said.lines().find(|line| line.contains(&spelling)));
    }
}
