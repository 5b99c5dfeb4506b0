use std::time::Duration;

use turnhall_proto::v1::{RegisterRequest, Sanction, StartProviderSignInRequest, UpdatePlayerRequest};
use turnhall_runtime::auth::Identity;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::{MOMENT, Replica, issuer, replicas};
use crate::error::Error;
use crate::players::Viewer;
use crate::players::keys::Key;
use crate::players::sanctions::Kind;

on_both_back_ends!(
    an_old_session_cannot_take_over_an_account_that_has_no_password,
    the_last_way_in_cannot_be_unlinked_and_a_mute_follows_an_unlinked_identity,
    a_reset_of_the_password_unlinks_every_provider,
);

const PASSWORD: &str = "long enough";

fn identity(provider: &str) -> Key {
    Key::identity(&issuer(provider), "ada")
}

async fn sign_in(replica: &Replica, provider: &str) -> Identity {
    replica.caller(&replica.sign_in.with_identity(&identity(provider)).await.unwrap().session)
}

async fn an_old_session_cannot_take_over_an_account_that_has_no_password(stores: Stores) {
    let [one, _] = replicas(&stores).await;
    let old = one.sign_in.with_identity(&identity("one")).await.unwrap().session;
    let (_, guest) = one.new_guest().await;
    one.clock.advance(Duration::from_secs(600) + MOMENT);
    let stolen = one.caller(&one.refreshed(&old).await.unwrap());

    let password = UpdatePlayerRequest { password: Some(PASSWORD.into()), ..Default::default() };
    let email = UpdatePlayerRequest { email: Some("thief@example.org".into()), ..Default::default() };
    let link = StartProviderSignInRequest { provider: "two".into(), link: true, ..Default::default() };
    for outcome in [
        one.profiles.update(&stolen, false, password.clone(), None).await,
        one.profiles.update(&stolen, false, email, None).await,
        one.providers.start(link, Some(&stolen), false).await.map(drop),
        one.profiles.delete(&stolen, false, "").await,
    ] {
        assert!(matches!(outcome, Err(Error::SignInTooOld)), "{outcome:?}");
    }
    let name = UpdatePlayerRequest { name: Some("ada".into()), ..Default::default() };
    one.profiles.update(&stolen, false, name, None).await.unwrap();

    one.profiles.update(&sign_in(&one, "one").await, false, password, None).await.unwrap();
    assert!(matches!(one.refreshed(&old).await, Err(Error::SessionRevoked)));
    // A guest's session is all that they have.
    one.profiles.delete(&one.caller(&guest), false, "").await.unwrap();
}

async fn the_last_way_in_cannot_be_unlinked_and_a_mute_follows_an_unlinked_identity(stores: Stores) {
    let [one, _] = replicas(&stores).await;
    let ada = sign_in(&one, "one").await;
    assert!(matches!(one.providers.unlink(&ada, "one", None).await, Err(Error::LastSignIn)));
    one.sign_in.link(&ada, &identity("two")).await.unwrap().unwrap();
    let mute = Sanction { reason: "Insults".into(), end_time: None };
    one.sanctions.set(&ada.player_id, Kind::Mute, Some(mute.clone()), None).await.unwrap();
    one.providers.unlink(&ada, "one", None).await.unwrap();

    let anew = sign_in(&one, "one").await.player_id;
    assert_ne!(anew, ada.player_id);
    assert_eq!(one.profiles.read(&anew, Viewer::Admin).await.unwrap().mute, Some(mute));
    assert_eq!(sign_in(&one, "two").await.player_id, ada.player_id);
}

async fn a_reset_of_the_password_unlinks_every_provider(stores: Stores) {
    let [one, _] = replicas(&stores).await;
    let request = RegisterRequest { name: "ada".into(), password: PASSWORD.into(), ..Default::default() };
    let ada = one.caller(&one.sign_in.register(None, None, request).await.unwrap().session);
    one.sign_in.link(&ada, &identity("one")).await.unwrap().unwrap();
    assert_eq!(sign_in(&one, "one").await.player_id, ada.player_id);

    one.profiles.reset_password(&ada.player_id, "another password", None).await.unwrap();
    assert_eq!(one.providers.identities_of(&ada.player_id).await.unwrap(), []);
    assert_ne!(sign_in(&one, "one").await.player_id, ada.player_id);
}
