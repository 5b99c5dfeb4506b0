//! A repeated write happens once, and undoes nothing that came after it.

use serde_json::json;

use crate::accounts::site::{Site, fields};

/// Those that are not repeated here have their own tests, or hand out something new each time.
pub const WRITES: [&str; 17] = [
    "BlockPlayer",
    "UnblockPlayer",
    "CreateReport",
    "MutePlayer",
    "UnmutePlayer",
    "SetRole",
    "ResolveReport",
    "VoidGame",
    "VoidPlayerGames",
    "RemoveChatMessage",
    "VerifyEmail",
    "UnlinkProvider",
    "StartProviderSignIn",
    "FinishProviderSignIn",
    "SendVerificationMail",
    "SendResetMail",
    "RecoverAccount",
];

#[tokio::test]
async fn a_repeat_undoes_nothing() {
    let site = Site::start().await;
    let (ada, bob) = (site.guest().await, site.external("bob").await);
    let writes = [
        (&ada, "BlockPlayer", json!({})),
        (&ada, "UnblockPlayer", json!({})),
        (&ada, "CreateReport", json!({"reason": "name"})),
        (&site.admin, "MutePlayer", json!({})),
        (&site.admin, "UnmutePlayer", json!({})),
        (&site.admin, "SetRole", json!({"role": "admin"})),
        (&site.admin, "SetRole", json!({"role": "moderator"})),
    ];
    for (number, (caller, name, request)) in writes.iter().enumerate().chain(writes.iter().enumerate().rev()) {
        let ids = json!({"playerId": bob.id, "requestId": number.to_string()});
        caller.ok(name, crate::harness::with_fields(request.clone(), ids)).await;
    }
    assert_eq!(ada.ok("ListBlocks", json!({})).await["blocks"], json!([]));
    assert_eq!(site.admin.pages("ListReports", json!({}), "reports").await.len(), 1);
    assert_eq!(fields(&bob.player("me").await, "role mute"), json!(["moderator", null]));
}
