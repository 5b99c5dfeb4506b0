use std::ffi::OsStr;
use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::net::TcpListener;
use tokio::process::{Child, ChildStdout, Command};
use turnhall_testkit::Certificates;

use crate::accounts::site::{NEW_PASSWORD, OK, PASSWORD, Site, User, fields, text};
use crate::harness::soon;

const ADDRESS: &str = "ada@example.org";

struct Mailbox {
    _server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

async fn site_mailing_to(port: impl std::fmt::Display) -> Site {
    let mail = format!("--smtp-url smtp://127.0.0.1:{port} --mail-from mail@example.org");
    Site::with_flags(&format!("{mail} --public-url https://play.example.org/")).await
}

impl Mailbox {
    /// Its first line is its port.
    fn open(arguments: &[&OsStr]) -> Self {
        let mut command = Command::new("python3");
        command.args(["-c", include_str!("smtp_server.py")]).args(arguments);
        let mut server = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        Self { lines: BufReader::new(server.stdout.take().unwrap()).lines(), _server: server }
    }

    async fn start() -> (Self, Site) {
        let mut mailbox = Self::open(&[]);
        let site = site_mailing_to(mailbox.next().await).await;
        (mailbox, site)
    }

    async fn next(&mut self) -> Value {
        let line = soon("a mail", self.lines.next_line()).await.unwrap();
        serde_json::from_str(&line.expect("aiosmtpd, which tests/run installs")).unwrap()
    }

    /// Of the next mail, which must go to this address and page.
    async fn token(&mut self, to: &str, page: &str) -> String {
        let (mail, start) = (self.next().await, format!("https://play.example.org/{page}#"));
        assert_eq!(mail["to"], json!([to]));
        text(&mail["text"]).lines().find_map(|line| line.strip_prefix(&start)).expect("a link").to_owned()
    }

    async fn verification(&mut self, user: &User) -> Value {
        user.ok("SendVerificationMail", json!({})).await;
        json!({"token": self.token(&text(&user.player("me").await["email"]), "verify-email").await})
    }

    async fn reset(&mut self, site: &Site) -> Value {
        site.nobody.ok("SendResetMail", json!({"email": " ADA@example.org"})).await;
        json!({"token": self.token(ADDRESS, "reset-password").await, "password": NEW_PASSWORD})
    }
}

#[tokio::test]
async fn an_address_is_shared_and_goes_by_the_password_until_one_holder_verifies_it() {
    let (mut mailbox, site) = Mailbox::start().await;
    let mut squatters = Vec::new();
    for number in 0..5 {
        let account =
            json!({"name": format!("squatter {number}"), "password": format!("squatting {number}"), "email": ADDRESS});
        squatters.push(site.user(site.nobody.ok("Register", account).await));
    }
    let ada = site.member("ada", "old@example.org").await;
    ada.ok("UpdatePlayer", json!({"playerId": "me", "email": ADDRESS, "currentPassword": PASSWORD})).await;
    assert_eq!(site.login(ADDRESS, PASSWORD).await.id, ada.id);
    assert_eq!(site.login(ADDRESS, "squatting 4").await.id, squatters[4].id);
    assert_eq!(site.login_outcome(ADDRESS, NEW_PASSWORD).await, "WRONG_CREDENTIALS");

    let (theirs, link) = (mailbox.verification(&squatters[0]).await, mailbox.verification(&ada).await);
    assert_eq!(ada.outcome("VerifyEmail", theirs.clone()).await, "INVALID_LINK");
    let request = json!({"token": link["token"], "requestId": "once"});
    for _ in 0..2 {
        assert_eq!(ada.ok("VerifyEmail", request.clone()).await["player"]["emailVerified"], true);
    }
    assert_eq!(
        [ada.outcome("VerifyEmail", link).await, squatters[0].outcome("VerifyEmail", theirs).await],
        ["INVALID_LINK"; 2]
    );
    assert_eq!(fields(&squatters[0].player("me").await, "email emailVerified"), json!(["", false]));
    assert_eq!(site.login_outcome(ADDRESS, "squatting 0").await, "WRONG_CREDENTIALS");
    assert_eq!(site.login("squatter 0", "squatting 0").await.id, squatters[0].id);
}

#[tokio::test]
async fn a_reset_link_works_once_and_only_for_a_verified_address() {
    let (mut mailbox, site) = Mailbox::start().await;
    let ada = site.member("Ada: <b>Bcc", ADDRESS).await;
    site.member("bob", "bob@example.org").await;
    for email in ["bob@example.org", "nobody@example.org"] {
        assert_eq!(site.nobody.ok("SendResetMail", json!({"email": email})).await, json!({}));
    }
    let verification = mailbox.verification(&ada).await;
    let misused = json!({"token": verification["token"], "password": NEW_PASSWORD});
    assert_eq!(site.nobody.outcome("RecoverAccount", misused).await, "INVALID_LINK");
    ada.ok("VerifyEmail", verification).await;

    let (earlier, link) = (mailbox.reset(&site).await, mailbox.reset(&site).await);
    assert_eq!(
        site.nobody.outcome("RecoverAccount", json!({"token": link["token"], "password": "short"})).await,
        "INVALID_FIELD"
    );
    let again = site.user(site.nobody.ok("RecoverAccount", link.clone()).await);
    for used in [link, earlier] {
        assert_eq!(site.nobody.outcome("RecoverAccount", used).await, "INVALID_LINK");
    }
    site.assert_signed_out(&ada).await;
    assert_eq!(
        [site.login_outcome(ADDRESS, PASSWORD).await, site.login_outcome(ADDRESS, NEW_PASSWORD).await],
        ["WRONG_CREDENTIALS", OK]
    );

    let outdated = mailbox.reset(&site).await;
    again
        .ok("UpdatePlayer", json!({"playerId": "me", "email": "new@example.org", "currentPassword": NEW_PASSWORD}))
        .await;
    assert_eq!(site.nobody.outcome("RecoverAccount", outdated).await, "INVALID_LINK");
    assert_eq!(again.player("me").await["emailVerified"], false);
}

#[tokio::test]
async fn mail_is_limited_has_fixed_headers_and_names_a_refusal() {
    let (mut mailbox, site) = Mailbox::start().await;
    let (ada, unknown) = (site.member("ada", ADDRESS).await, site.member("bob", "refused@example.org").await);
    unknown.assert_refused("SendVerificationMail", json!({}), "MAIL_FAILED", "refused it").await;
    for _ in 0..5 {
        ada.ok("SendVerificationMail", json!({})).await;
    }
    assert_eq!(ada.outcome("SendVerificationMail", json!({})).await, "RATE_LIMITED");
    let mut headers = Vec::from_iter(mailbox.next().await["headers"].as_array().unwrap().iter().map(text));
    headers.retain(|name| !name.starts_with("Content-") && name != "MIME-Version");
    headers.sort();
    assert_eq!(headers, ["Date", "From", "Message-ID", "Subject", "To"]);
    let injected = json!({"email": "ada@example.org\r\nBcc: eve@example.org"});
    assert_eq!(site.nobody.outcome("SendResetMail", injected).await, "INVALID_FIELD");
}

#[tokio::test]
async fn a_mail_server_that_hangs_holds_up_nothing_else() {
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let site = site_mailing_to(silent.local_addr().unwrap().port()).await;
    let ada = site.member("ada", ADDRESS).await;
    let meanwhile = async {
        let connection = silent.accept().await.unwrap();
        ada.ok("UpdatePlayer", json!({"playerId": "me", "name": "Countess"})).await;
        site.login(ADDRESS, PASSWORD).await;
        connection
    };
    tokio::join!(ada.assert_refused("SendVerificationMail", json!({}), "MAIL_FAILED", "did not answer"), meanwhile);
    drop(silent);
    site.nobody.assert_refused("SendResetMail", json!({"email": ADDRESS}), "MAIL_FAILED", "cannot be reached").await;
}

#[tokio::test]
async fn mail_goes_over_tls_with_a_password_and_only_to_a_trusted_server() {
    let folders = [(); 2].map(|()| tempfile::TempDir::new().unwrap());
    let [ours, foreign] = folders.each_ref().map(|folder| Certificates::create(folder.path()));
    for (scheme, query, trusted) in [("smtps", "", &ours), ("smtp", "?tls=required", &ours), ("smtps", "", &foreign)] {
        let mut mailbox = Mailbox::open(&[scheme.as_ref(), ours.certificate.as_ref(), ours.key.as_ref()]);
        let url = format!("{scheme}://ada:p%40ss@localhost:{}{query}", mailbox.next().await);
        let flags = format!("--smtp-url {url} --mail-from mail@example.org --public-url https://play.example.org");
        let site = Site::with_variables(&flags, &[("SSL_CERT_FILE", trusted.authority.to_str().unwrap())]).await;
        let ada = site.member("ada", ADDRESS).await;
        if trusted.authority == ours.authority {
            ada.ok("VerifyEmail", mailbox.verification(&ada).await).await;
        } else {
            assert_eq!(ada.outcome("SendVerificationMail", json!({})).await, "MAIL_FAILED");
        }
    }
}
