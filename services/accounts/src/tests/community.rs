use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1::{CreateExternalSessionRequest, CreateReportRequest, LoginRequest, RegisterRequest, Sanction};
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Slot;
use turnhall_runtime::wire;
use turnhall_store::sql;
use turnhall_testkit::{Stores, context, on_both_back_ends};

use super::rig::{DAY, MOMENT, replicas, result};
use crate::error::Error;
use crate::players::sanctions::Kind;
use crate::sessions::hash;

on_both_back_ends!(
    a_voiding_that_overtakes_its_result_or_comes_twice_is_refunded_once,
    a_report_and_a_deleted_players_key_last_90_days_unless_a_ban_holds_the_key,
    a_link_expires,
    an_address_that_the_first_release_stored_still_signs_in,
);

async fn a_voiding_that_overtakes_its_result_or_comes_twice_is_refunded_once(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    one.enrol(["a", "b"]).await;
    let (kept, stolen) = (result("kept", ["a", "b"], 1.0), result("stolen", ["a", "b"], 0.0));
    let voided = [RatedResult { void_time: Some(wire::timestamp(one.clock.now())), ..stolen.clone() }];
    one.results.record(&[kept]).await.unwrap();
    tokio::try_join!(one.results.record(&voided), other.results.record(&voided)).unwrap();
    other.results.record(&[stolen, voided[0].clone(), voided[0].clone()]).await.unwrap();
    assert_eq!([one.standing("a").await, one.standing("b").await], [[1520, 1, 0, 0], [1480, 0, 1, 0]]);
}

async fn a_report_and_a_deleted_players_key_last_90_days_unless_a_ban_holds_the_key(stores: Stores) {
    let [one, _] = replicas(&stores).await;
    let sign_in = async |id: &str| {
        one.sign_in.external(CreateExternalSessionRequest { external_id: id.into(), ..Default::default() }).await
    };
    let [left, banned] = [sign_in("left").await.unwrap(), sign_in("banned").await.unwrap()];
    let complaint =
        CreateReportRequest { player_id: banned.player_id.clone(), reason: "name".into(), ..Default::default() };
    one.reports
        .create("a", complaint, None, &context(&one.clock, Slot::default().port().channel()).peers)
        .await
        .unwrap();
    for player in [&left, &banned] {
        one.profiles.delete(&one.caller(&player.session), false, "").await.unwrap();
    }
    one.sanctions.set(&banned.player_id, Kind::Ban, Some(Sanction::default()), None).await.unwrap();

    for (wait, is_kept) in [(DAY * 90, true), (MOMENT, false)] {
        one.clock.advance(wait);
        (*one).clone().tidy().await.unwrap();
        let reports = one.reports.list(None, "", None, &Page::new(0, "").unwrap()).await.unwrap().0;
        assert_eq!([!reports.is_empty(), one.former.successor("left").await.unwrap().is_some()], [is_kept; 2]);
        assert!(matches!(sign_in("banned").await, Err(Error::Banned(_))));
    }
}

async fn a_link_expires(stores: Stores) {
    let [one, _] = replicas(&stores).await;
    one.enrol(["a"]).await;
    let insert =
        "INSERT INTO mail_links (hash, purpose, player_id, expire_time) VALUES ($1, 'reset-password', 'a', $2)";
    one.database.execute(sql!(insert, hash("token"), one.clock.now() + MOMENT)).await.unwrap();
    assert!(matches!(one.mail.recover("token", "short").await, Err(Error::InvalidField { .. })));
    one.clock.advance(MOMENT);
    assert!(matches!(one.mail.recover("token", "long enough").await, Err(Error::InvalidLink)));
}

async fn an_address_that_the_first_release_stored_still_signs_in(stores: Stores) {
    let [one, _] = replicas(&stores).await;
    let register = async |name: &str| {
        let (email, password) = ("ada@example.org".into(), format!("{name}'s password"));
        one.sign_in
            .register(None, None, RegisterRequest { name: name.into(), password, email, ..Default::default() })
            .await
    };
    let early = register("early").await.unwrap();
    one.database
        .execute(sql!("UPDATE player_keys SET key = $1 WHERE kind = 'email'", &b"ada@example.org"[..]))
        .await
        .unwrap();
    for (name, player) in [("late", register("late").await.unwrap()), ("early", early)] {
        let login = LoginRequest {
            name: "ADA@example.org".into(),
            password: format!("{name}'s password"),
            ..Default::default()
        };
        assert_eq!(one.sign_in.login(None, login).await.unwrap().player_id, player.player_id);
    }
}
