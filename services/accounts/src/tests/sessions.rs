use std::time::Duration;

use turnhall_proto::v1::Session;
use turnhall_runtime::Reason;
use turnhall_runtime::auth::Verifier;
use turnhall_store::{row, sql};
use turnhall_testkit::{Stores, on_both_back_ends};

use super::refusal;
use super::rig::{ACCESS_TTL, DAY, GRACE, MOMENT, replicas};
use crate::players::Viewer;

on_both_back_ends!(
    a_guest_can_be_read_on_any_replica_and_has_a_token_that_expires,
    two_tabs_refresh_together_and_both_keep_working,
    a_token_reused_after_the_grace_revokes_its_session_alone,
    a_session_that_is_not_refreshed_expires_and_is_forgotten,
    a_token_that_a_restore_has_lost_works_unless_it_is_forged_or_another_came_first,
    a_revocation_is_listed_while_its_tokens_last_and_to_a_gateway_that_was_away,
    revocations_of_one_instant_are_paged_with_none_missed,
);

async fn a_guest_can_be_read_on_any_replica_and_has_a_token_that_expires(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let (guest, session) = one.new_guest().await;
    assert_eq!(other.profiles.read(&guest.id, Viewer::Player(None)).await.unwrap(), guest);
    for id in ["nobody", "", "nul\0"] {
        assert_eq!(refusal(other.profiles.read(id, Viewer::Player(None)).await), Reason::PlayerNotFound);
    }

    let verifier = Verifier::new(&[other.sessions.signer.public_key()], one.clock.clone());
    one.clock.advance(ACCESS_TTL - MOMENT);
    assert_eq!(verifier.verify(&session.access_token).unwrap().player_id, guest.id);
    one.clock.advance(Duration::from_secs(1));
    assert_eq!(refusal(verifier.verify(&session.access_token)), Reason::TokenExpired);
}

async fn two_tabs_refresh_together_and_both_keep_working(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let (_, first) = one.new_guest().await;
    let mut tabs = (first.clone(), first);
    for _ in 0..3 {
        tabs = tokio::try_join!(one.refreshed(&tabs.0), other.refreshed(&tabs.1)).unwrap();
        assert_ne!(tabs.0.refresh_token, tabs.1.refresh_token);
        one.clock.advance(DAY);
    }
}

async fn a_token_reused_after_the_grace_revokes_its_session_alone(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let ((_, first), (_, bystander)) = (one.new_guest().await, one.new_guest().await);
    // A reply that is lost starts no grace.
    one.refreshed(&first).await.unwrap();
    one.clock.advance(DAY);
    let second = one.refreshed(&first).await.unwrap();
    let third = one.refreshed(&second).await.unwrap();

    one.clock.advance(GRACE - MOMENT);
    other.refreshed(&first).await.unwrap();
    one.clock.advance(MOMENT);
    for session in [&first, &third] {
        assert_eq!(refusal(other.refreshed(session).await), Reason::SessionRevoked);
    }
    one.refreshed(&bystander).await.unwrap();
}

async fn a_session_that_is_not_refreshed_expires_and_is_forgotten(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let ((_, idle), (_, active)) = (accounts.new_guest().await, accounts.new_guest().await);
    accounts.clock.advance(DAY * 179);
    let active = accounts.refreshed(&active).await.unwrap();
    accounts.clock.advance(DAY);
    for session in [idle, Session::default()] {
        assert_eq!(refusal(accounts.refreshed(&session).await), Reason::TokenInvalid);
    }

    accounts.sessions.forget_expired().await.unwrap();
    let left = sql!("SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM refresh_tokens)");
    assert_eq!(accounts.database.fetch::<(i64, i64)>(left).await.unwrap(), [(1, 1)]);
    accounts.refreshed(&active).await.unwrap();
}

async fn a_token_that_a_restore_has_lost_works_unless_it_is_forged_or_another_came_first(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let ((guest, first), database) = (one.new_guest().await, &one.database);
    let (backed_up,): (i64,) =
        database.fetch_optional(sql!("SELECT expire_time FROM sessions")).await.unwrap().unwrap();
    one.clock.advance(DAY);
    let second = one.refreshed(&first).await.unwrap();
    one.clock.advance(DAY);
    let (third, (_, newcomer)) = (one.refreshed(&second).await.unwrap(), one.new_guest().await);
    for restore in [
        "DELETE FROM refresh_tokens WHERE expire_time > $1",
        "DELETE FROM sessions WHERE create_time > (SELECT MIN(create_time) FROM sessions) AND expire_time > $1",
        "UPDATE sessions SET expire_time = $1",
    ] {
        database.execute(sql!(restore, backed_up)).await.unwrap();
    }

    let mut fields: Vec<_> = first.refresh_token.split('.').collect();
    fields[1] = third.refresh_token.split('.').nth(1).unwrap();
    for token in [&fields.join("."), &newcomer.refresh_token] {
        assert_eq!(refusal(one.sessions.refresh(token).await), Reason::TokenInvalid);
    }
    let (tab, other_tab) =
        tokio::try_join!(one.refreshed(&third), other.sessions.refresh(&third.refresh_token)).unwrap();
    assert_eq!(other_tab.player_id, guest.id);
    assert_eq!(refusal(one.refreshed(&second).await), Reason::TokenInvalid);

    // It rotates like any other.
    one.refreshed(&tab).await.unwrap();
    one.clock.advance(GRACE);
    assert_eq!(refusal(one.refreshed(&third).await), Reason::SessionRevoked);
}

async fn a_revocation_is_listed_while_its_tokens_last_and_to_a_gateway_that_was_away(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let away = other.revocations.list("").await.unwrap().cursor;
    let caller = one.caller(&one.new_guest().await.1);
    one.sessions.logout(&caller, false).await.unwrap();
    assert_eq!(refusal(one.sessions.logout(&caller, true).await), Reason::SessionRevoked);

    let listed = async |cursor: &str| other.revocations.list(cursor).await.unwrap().revocations.len();
    one.clock.advance(ACCESS_TTL);
    let up_to_date = other.revocations.list("").await.unwrap().cursor;
    assert_eq!([listed("").await, listed(&up_to_date).await], [1, 0]);
    one.clock.advance(DAY);
    assert_eq!([listed("").await, listed(&away).await], [0, 1]);
}

async fn revocations_of_one_instant_are_paged_with_none_missed(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    for batch in 0..51 {
        let rows = (0..100).map(|session| row![format!("{batch}-{session}"), "ann", 0, 0, accounts.clock.now()]);
        let insert = sql!("INSERT INTO sessions (id, player_id, create_time, expire_time, revoke_time)").rows(rows);
        accounts.database.execute(insert).await.unwrap();
    }
    let first = accounts.revocations.list("").await.unwrap();
    let second = accounts.revocations.list(&first.cursor).await.unwrap();
    assert_eq!([first, second].map(|page| (page.revocations.len(), page.more)), [(5000, true), (100, false)]);
}
