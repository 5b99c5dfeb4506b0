use serde_json::json;

use crate::accounts::site::{OK, PASSWORD, Site};
use crate::harness::until;

#[tokio::test]
async fn a_muted_player_plays_on_but_writes_nothing_that_others_see() {
    let site = Site::start().await;
    let [ada, troll] = site.two().await;
    let game = ada.play(&troll, "e4").await;
    assert_eq!(troll.say(&game, "first").await, OK);
    let titled = json!({"gameType": "chess", "metadata": {"title": "Welcome"}, "requestId": "before-the-mute"});
    let room = troll.ok("CreateGame", titled.clone()).await;
    site.admin.ok("MutePlayer", json!({"playerId": troll.id, "reason": "Insults", "duration": "3600s"})).await;
    until("the mute to be known", async || troll.say(&game, "more").await == "PLAYER_MUTED").await;

    troll.assert_refused("SendChatMessage", json!({"gameId": game, "text": "x"}), "PLAYER_MUTED", "Insults").await;
    troll.assert_refused("UpdatePlayer", json!({"playerId": "me", "name": "rude"}), "PLAYER_MUTED", "until 20").await;
    for (name, request) in [
        ("Register", json!({"name": "rude", "password": PASSWORD})),
        ("CreateGame", json!({"gameType": "chess", "metadata": {"title": "rude"}})),
        ("CreateTournament", crate::tournaments::cup(json!({}))),
    ] {
        assert_eq!(troll.outcome(name, request).await, "PLAYER_MUTED", "{name}");
    }
    assert_eq!(troll.ok("CreateGame", titled).await["game"]["id"], room["game"]["id"]);
    troll.ok("MakeMove", json!({"gameId": game, "moveNumber": 2, "move": "e5"})).await;
    assert_eq!(troll.player("me").await["mute"]["reason"], "Insults");
    assert!(ada.player(&troll.id).await.get("mute").is_none());

    site.admin.ok("UnmutePlayer", json!({"playerId": troll.id})).await;
    until("the mute to be lifted", async || troll.say(&game, "sorry").await == OK).await;
}

#[tokio::test]
async fn a_ban_gives_its_reason_and_ends_by_itself() {
    let site = Site::start().await;
    let (ada, login) = (site.member("ada", "").await, json!({"name": "ada", "password": PASSWORD}));
    let ban = |duration| json!({"playerId": ada.id, "reason": "Spam", "duration": duration});
    for duration in ["0s", "-5s", "315000000000s"] {
        site.admin.assert_refused("BanPlayer", ban(duration), "INVALID_FIELD", "`duration`").await;
    }
    site.admin.ok("BanPlayer", ban("3600s")).await;
    site.nobody.assert_refused("Login", login, "PLAYER_BANNED", "The reason: Spam").await;
    site.admin.ok("BanPlayer", ban("0.001s")).await;
    until("the ban to end", async || site.nobody.player(&ada.id).await["banned"] == false).await;
    assert!(site.login("ada", PASSWORD).await.player("me").await.get("ban").is_none());
}

#[tokio::test]
async fn deleting_an_external_account_escapes_no_mute_or_ban() {
    let site = Site::start().await;
    let sign_in = async || site.admin.outcome("CreateExternalSession", json!({"externalId": "troll"})).await;
    let first = site.external("troll").await;
    site.admin.ok("MutePlayer", json!({"playerId": first.id, "reason": "Insults"})).await;
    first.ok("DeletePlayer", json!({"playerId": "me"})).await;
    let second = site.external("troll").await;
    assert_eq!(second.player("me").await["mute"]["reason"], "Insults");

    // A report names the first account.
    assert_eq!(site.admin.ok("BanPlayer", json!({"playerId": first.id})).await["player"]["id"], second.id);
    site.admin.ok("UnbanPlayer", json!({"playerId": "troll"})).await;
    site.external("troll").await.ok("DeletePlayer", json!({"playerId": "me"})).await;
    assert_eq!(site.admin.ok("BanPlayer", json!({"playerId": first.id})).await["player"]["banned"], true);
    assert_eq!(sign_in().await, "PLAYER_BANNED");
    site.admin.ok("UnbanPlayer", json!({"playerId": "troll"})).await;
    assert_eq!(sign_in().await, OK);
}
