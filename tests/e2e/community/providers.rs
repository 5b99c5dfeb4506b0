//! Providers that fail. The browser tests sign in through one that works.

use serde_json::json;
use tokio::net::TcpListener;
use turnhall_testkit::Port;

use crate::accounts::site::{PASSWORD, Site, rows};
use crate::harness::server_command;

#[tokio::test]
async fn a_provider_that_hangs_or_is_gone_gives_a_clear_error_and_holds_up_nothing_else() {
    let (silent, gone) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Port::reserve());
    let provider = |name, address| format!("name={name},issuer=http://{address},client-id=id,client-secret=hunter2");
    let providers = [provider("Slow", silent.local_addr().unwrap()), provider("Gone", gone.address())].join(";");
    let site = Site::with_flags(&format!("--public-url https://play.example.org --oidc-providers {providers}")).await;
    let ada = site.member("ada", "").await;
    let methods = ada.ok("GetSignInMethods", json!({})).await;
    assert_eq!(
        rows(methods["providers"].as_array().unwrap(), "name linked"),
        json!([["Slow", false], ["Gone", false]])
    );
    assert_eq!([&methods["mail"], &methods["hasPassword"]], [false, true]);

    let meanwhile = async {
        let connection = silent.accept().await.unwrap();
        let link = |password| json!({"provider": "gone", "link": true, "currentPassword": password});
        ada.assert_refused("StartProviderSignIn", link(""), "WRONG_PASSWORD", "currentPassword").await;
        ada.assert_refused("StartProviderSignIn", link(PASSWORD), "PROVIDER_FAILED", "through Gone").await;
        let made_up = json!({"provider": "Slow", "state": "s\0", "code": "c", "verifier": "v"});
        ada.assert_refused("FinishProviderSignIn", made_up, "INVALID_SIGN_IN", "Start again").await;
        ada.ok("UnlinkProvider", json!({"provider": "Gone"})).await;
        connection
    };
    let start = json!({"provider": "Slow"});
    tokio::join!(
        site.nobody.assert_refused("StartProviderSignIn", start, "PROVIDER_FAILED", "did not answer"),
        meanwhile
    );
}

#[test]
fn an_unsafe_or_mistyped_setting_stops_the_start_and_is_not_quoted() {
    let (site, from) = ("--public-url=https://play.example.org", "--mail-from=mail@example.org");
    for (flags, cause) in [
        (
            vec![site, "--oidc-providers=name=A,issuer=http://example.org,client-id=a,client-secret=hunter2"],
            "https URL",
        ),
        (vec![site, "--oidc-providers=name=A,secret=hunter2"], "must be like name="),
        (vec!["--oidc-providers=name=A,issuer=http://localhost,client-id=hunter2"], "--public-url"),
        (vec![site, from, "--smtp-url=smtp://ada:hunter2@example.org"], "unencrypted"),
        (vec![site, from, "--smtp-url=imap://ada:hunter2@localhost"], "--smtp-url"),
        (vec![site, "--smtp-url=smtp://ada:hunter2@localhost"], "--mail-from"),
    ] {
        let folder = tempfile::TempDir::new().unwrap();
        let ended = server_command()
            .args(["serve", "--listen=127.0.0.1:0"])
            .args(&flags)
            .current_dir(&folder)
            .output()
            .unwrap();
        let errors = String::from_utf8(ended.stderr).unwrap();
        assert!(
            !ended.status.success() && errors.contains(cause) && !errors.contains("hunter2"),
            "{flags:?}: {errors}"
        );
    }
}
