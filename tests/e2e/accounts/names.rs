//! Names in any script, of which no two look alike.

use futures_util::future::join_all;
use serde_json::json;

use super::site::{OK, PASSWORD, Site};

#[tokio::test]
async fn a_name_in_any_script_is_unique_whatever_its_case_form_or_look_alike_letters() {
    let site = Site::start().await;
    let guest = site.guest().await;
    for (name, twin) in [
        ("Владимир", "ВЛАДИМИР"),
        ("Zoë", "Zoe\u{308}"),
        ("Straße", "STRASSE"),
        ("paypal", "раураl"),
        ("Ian", "lan"),
        ("李明", "李 明"),
        ("カナ", "ｶﾅ"),
        ("می\u{200C}خواهم", "میخواهم"),
    ] {
        let owner = site.member(name, "").await;
        assert_eq!(site.login(name, PASSWORD).await.player("me").await["name"], name);
        let taken = site.nobody.outcome("Register", json!({"name": twin, "password": PASSWORD})).await;
        assert_eq!(taken, "NAME_TAKEN", "{twin}");
        let rename = json!({"playerId": "me", "name": twin});
        assert_eq!(guest.outcome("UpdatePlayer", rename.clone()).await, "NAME_TAKEN", "{twin}");
        assert_eq!(owner.outcome("UpdatePlayer", rename).await, OK, "{twin}");
    }
}

#[tokio::test]
async fn control_and_direction_changing_characters_are_refused_with_the_cause_wherever_a_name_is_given() {
    let site = Site::start().await;
    let guest = site.guest().await;
    for (name, cause) in [
        ("a\0b", "control characters, and this has U+0000"),
        ("a\u{1b}[2J", "control characters, and this has U+001B"),
        ("a\u{202E}b", "direction-changing characters, and this has U+202E"),
        (" ", "1 to 32"),
    ] {
        for (caller, rpc, request) in [
            (&site.nobody, "Register", json!({"name": name, "password": PASSWORD})),
            (&guest, "UpdatePlayer", json!({"name": name, "playerId": "me"})),
            (&site.admin, "CreateExternalSession", json!({"name": name, "externalId": "7"})),
        ] {
            let refusal = caller.wire.call(rpc, request).await.unwrap_err();
            assert!(refusal.reason == "INVALID_NAME" && refusal.message.contains(cause), "{rpc}: {refusal:?}");
        }
    }
}

#[tokio::test]
async fn of_many_who_race_for_one_name_or_email_exactly_one_gets_it() {
    let site = Site::start().await;
    let guests = site.guests(12).await;
    let claims = guests.iter().enumerate().map(|(index, guest)| {
        let name = ["ada", "ADA", "аdа"][index % 3];
        match index % 4 {
            0 => guest.outcome("Register", json!({"name": name, "password": PASSWORD})),
            _ => guest.outcome("UpdatePlayer", json!({"playerId": "me", "name": name})),
        }
    });
    assert_one_winner(join_all(claims).await, "NAME_TAKEN");

    let guests = site.guests(6).await;
    let claims = guests.iter().map(|guest| {
        guest.outcome("Register", json!({"name": guest.id, "password": PASSWORD, "email": "ada@example.org"}))
    });
    assert_eq!(join_all(claims).await, ["OK"; 6], "an address that is not verified reserves nothing");
}

#[tokio::test]
async fn a_name_that_was_refused_for_its_look_leaves_nothing_behind() {
    let site = Site::start().await;
    let ian = site.member("Ian", "").await;
    site.admin.ok("CreateExternalSession", json!({"externalId": "7", "name": "lan"})).await;
    ian.ok("UpdatePlayer", json!({"playerId": "me", "name": "John"})).await;
    assert_eq!(site.member("lan", "").await.player("me").await["name"], "lan");
}

#[tokio::test]
async fn two_who_ask_for_each_others_names_at_once_are_both_refused() {
    let site = Site::start().await;
    let (ada, bob) = (site.member("ada", "").await, site.member("bob", "").await);
    for _ in 0..10 {
        let rename = |name| json!({"playerId": "me", "name": name});
        let outcomes =
            tokio::join!(ada.outcome("UpdatePlayer", rename("bob")), bob.outcome("UpdatePlayer", rename("ada")));
        assert_eq!(<[String; 2]>::from(outcomes), ["NAME_TAKEN"; 2]);
    }
}

#[track_caller]
fn assert_one_winner(outcomes: Vec<String>, refusal: &str) {
    let count = |wanted| outcomes.iter().filter(|outcome| *outcome == wanted).count();
    assert_eq!((count(OK), count(refusal)), (1, outcomes.len() - 1), "{outcomes:?}");
}
