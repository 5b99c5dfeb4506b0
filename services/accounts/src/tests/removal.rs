use turnhall_proto::v1::{RegisterRequest, Sanction};
use turnhall_runtime::{Reason, wire};
use turnhall_store::sql;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::refusal;
use super::rig::{GUEST_TTL, MOMENT, replicas, result};
use crate::error::Error;
use crate::players::Viewer;
use crate::players::sanctions::Kind;
use crate::sessions::SignedIn;

fn ada() -> RegisterRequest {
    let [name, password, email] = ["Ada Lovelace", "analytical engine", "ada@example.org"].map(str::to_owned);
    RegisterRequest { name, password, email, ..Default::default() }
}

on_both_back_ends!(
    deletion_leaves_nothing_personal_and_a_late_result_still_counts_for_the_opponent,
    only_guests_who_have_not_come_back_expire,
    a_guest_has_their_account_again_after_a_long_ban,
    every_service_hears_of_a_removal_again_later_unless_the_ban_is_lifted,
);

async fn deletion_leaves_nothing_personal_and_a_late_result_still_counts_for_the_opponent(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["bob"]).await;
    let SignedIn { player_id, session } = accounts.sign_in.register(None, None, ada()).await.unwrap();
    accounts.results.record(&[result(1, [&player_id, "bob"], 1.0)]).await.unwrap();
    accounts.profiles.delete(&accounts.caller(&session), false, &ada().password).await.unwrap();

    let left = "SELECT name || email || password_hash, create_time + sign_in_time + (SELECT COUNT(*) FROM player_keys) \
                FROM players WHERE id = $1";
    let left: Vec<(String, i64)> = accounts.database.fetch(sql!(left, &player_id)).await.unwrap();
    assert_eq!(left, [("Deleted player".to_owned(), 0)]);
    assert_eq!(refusal(accounts.refreshed(&session).await), Reason::SessionRevoked);

    accounts.results.record(&[result(2, [&player_id, "bob"], 0.0)]).await.unwrap();
    assert_eq!(accounts.standing("bob").await, [1502, 1, 1, 0], "a win over a 1520, and not over a newcomer");
}

async fn only_guests_who_have_not_come_back_expire(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol((0..45).map(|number| format!("unused{number}"))).await;
    let registered = one.sign_in.register(None, None, ada()).await.unwrap();
    let (returning, session) = one.new_guest().await;
    one.clock.advance(GUEST_TTL);
    one.refreshed(&session).await.unwrap();
    one.removals.expire_guests().await.unwrap();
    one.profiles.read("unused0", Viewer::Player(None)).await.unwrap();

    one.clock.advance(MOMENT);
    tokio::try_join!(one.removals.expire_guests(), other.removals.expire_guests()).unwrap();
    let kept: Vec<(String,)> =
        one.database.fetch(sql!("SELECT id FROM players WHERE state = 'active' ORDER BY id")).await.unwrap();
    assert_eq!(kept, [(registered.player_id,), (returning.id,)]);
}

async fn a_guest_has_their_account_again_after_a_long_ban(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let (guest, session) = accounts.new_guest().await;
    let ban = Sanction {
        reason: "Insults".into(),
        end_time: Some(wire::timestamp(accounts.clock.now() + GUEST_TTL * 3 / 2)),
    };
    for _ in 0..2 {
        accounts.sanctions.set(&guest.id, Kind::Ban, Some(ban.clone()), None).await.unwrap();
    }
    assert!(matches!(accounts.refreshed(&session).await, Err(Error::Suspended(told)) if told == ban));
    let revoked = accounts.sessions.revocations.list("").await.unwrap().revocations;
    assert!(revoked.iter().any(|it| it.session_id == accounts.caller(&session).session_id));

    accounts.clock.advance(GUEST_TTL * 3 / 2 + MOMENT);
    accounts.removals.expire_guests().await.unwrap();
    accounts.sanctions.clone().lift_ended().await.unwrap();
    accounts.removals.expire_guests().await.unwrap();
    assert_eq!(accounts.caller(&accounts.refreshed(&session).await.unwrap()).player_id, guest.id);
}

async fn every_service_hears_of_a_removal_again_later_unless_the_ban_is_lifted(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    accounts.enrol(["banned", "deleted", "pardoned"]).await;
    for id in ["banned", "banned", "deleted", "pardoned"] {
        accounts.set_banned(id, true).await.unwrap();
    }
    accounts.removals.delete(accounts.database.begin().await.unwrap(), "deleted").await.unwrap();
    accounts.set_banned("pardoned", false).await.unwrap();

    let later = "SELECT id, COUNT(*) FROM account_outbox WHERE due_time > $1 GROUP BY id ORDER BY id";
    let later: Vec<(String, i64)> = accounts.database.fetch(sql!(later, accounts.clock.now())).await.unwrap();
    assert_eq!(later, [("banned".to_owned(), 3), ("deleted".to_owned(), 3)]);
}
