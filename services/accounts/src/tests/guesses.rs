use std::time::Duration;

use turnhall_proto::v1::{LoginRequest, RegisterRequest};
use turnhall_runtime::Reason;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::replicas;
use crate::Accounts;

const RIGHT: &str = "correct horse";

on_both_back_ends!(
    guessers_are_slowed_on_every_replica_and_the_owner_is_not_locked_out,
    holding_anothers_email_is_no_way_round_the_limits,
);

async fn refusal(accounts: &Accounts, address: &str, name: &str, password: &str) -> Option<Reason> {
    let request = LoginRequest { name: name.into(), password: password.into(), ..Default::default() };
    accounts.sign_in.login(Some(address), request).await.err().and_then(|error| Reason::of(&error.into()))
}

async fn guessers_are_slowed_on_every_replica_and_the_owner_is_not_locked_out(stores: Stores) {
    let replicas = replicas(&stores).await;
    let [one, _] = &replicas;
    let request = RegisterRequest { name: "ada".into(), password: RIGHT.into(), ..Default::default() };
    one.sign_in.register(None, Some("home"), request).await.unwrap();
    let (wrong, limited) = (Some(Reason::WrongCredentials), Some(Reason::RateLimited));

    // A name that nobody has is limited alike, so the limit does not tell which accounts exist.
    for name in ["ada", "nobody"] {
        for guess in 0..10 {
            assert_eq!(refusal(&replicas[guess % 2], "stranger", name, "guess").await, wrong);
        }
        assert_eq!(refusal(one, "stranger", name, RIGHT).await, limited);
    }
    assert_eq!(refusal(one, "cafe", "ada", RIGHT).await, None);

    for address in 0..20 {
        assert_eq!(refusal(one, &address.to_string(), "ADA", "guess").await, wrong);
    }
    assert_eq!(refusal(one, "one more", "ada", "guess").await, limited);
    for known in ["home", "cafe"] {
        assert_eq!([refusal(one, known, "ada", "typo").await, refusal(one, known, "ada", RIGHT).await], [wrong, None]);
    }
    one.clock.advance(Duration::from_secs(4));
    assert_eq!(refusal(one, "hotel", "ada", RIGHT).await, None);
}

async fn holding_anothers_email_is_no_way_round_the_limits(stores: Stores) {
    let ([one, _], email) = (replicas(&stores).await, "ada@example.org");
    let mut ids = Vec::new();
    for (name, address) in [("ada", "home"), ("eve", "den")] {
        let request =
            RegisterRequest { name: name.into(), password: RIGHT.into(), email: email.into(), ..Default::default() };
        ids.push(one.sign_in.register(None, Some(address), request).await.unwrap().player_id);
    }
    let login = async |address: &str| {
        let request = LoginRequest { name: email.into(), password: RIGHT.into(), ..Default::default() };
        one.sign_in.login(Some(address), request).await.map(|signed_in| signed_in.player_id).ok()
    };
    // Eve has guessed right, but at her own address she cannot tell.
    for _ in 0..12 {
        assert_eq!(login("den").await.as_ref(), Some(&ids[1]));
    }
    for address in 0..30 {
        assert_eq!(login(&address.to_string()).await.as_ref(), Some(&ids[0]));
    }
    assert_eq!([login("one more").await.as_ref(), login("home").await.as_ref()], [None, Some(&ids[0])]);
}
