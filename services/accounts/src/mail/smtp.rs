//! The operator's mail server.

use std::time::Duration;

use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::transport::smtp;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use turnhall_runtime::{ids, outbound};
use url::Url;

use crate::error::Error;

/// Within the deadline of the call that waits for it.
const TIMEOUT: Duration = Duration::from_secs(8);

#[derive(Clone)]
pub struct Smtp {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Smtp {
    /// An error has the name of the flag at fault, and never its value.
    pub fn new(url: &str, from: &str) -> Result<Self, (&'static str, String)> {
        let unreadable = |cause: String| {
            (
                "smtp-url",
                format!("must be like smtps://USER:PASSWORD@HOST or smtp://USER:PASSWORD@HOST?tls=required: {cause}"),
            )
        };
        let parsed = Url::parse(url.trim()).map_err(|error| unreadable(error.to_string()))?;
        let is_secure = parsed.scheme() == "smtps" || parsed.query() == Some("tls=required");
        if parsed.password().is_some() && !is_secure && !outbound::is_loopback(&parsed) {
            return Err(unreadable("this one could send the password unencrypted".to_owned()));
        }
        let transport =
            AsyncSmtpTransport::<Tokio1Executor>::from_url(url.trim()).map_err(|it| unreadable(it.to_string()))?;
        let from =
            from.trim().parse().map_err(|_| ("mail-from", "must be like Turnhall <mail@example.org>".to_owned()))?;
        Ok(Self { transport: transport.build(), from })
    }

    /// Signs in to the server, and sends nothing.
    pub async fn probe(&self) -> Result<(), Error> {
        self.within_time("", self.transport.test_connection()).await.map(drop)
    }

    pub async fn send(&self, to: &str, subject: &str, text: String) -> Result<(), Error> {
        let address = to.parse().map_err(|_| Error::MailFailed("that address cannot be mailed"))?;
        let message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, address))
            .subject(subject)
            .message_id(Some(format!("<{}@{}>", ids::new_id(), self.from.email.domain())))
            .header(ContentType::TEXT_PLAIN)
            .body(text)
            .map_err(|_| Error::MailFailed("that address cannot be mailed"))?;
        self.within_time(to, self.transport.send(message)).await.map(drop)
    }

    /// The cause goes to the log, without the recipient. The caller learns only its kind.
    async fn within_time<T>(&self, to: &str, work: impl Future<Output = Result<T, smtp::Error>>) -> Result<T, Error> {
        let (problem, cause) = match tokio::time::timeout(TIMEOUT, work).await {
            Ok(Ok(done)) => return Ok(done),
            Ok(Err(error)) if error.status().is_some() => ("the mail server refused it", error.to_string()),
            Ok(Err(error)) => ("the mail server cannot be reached", error.to_string()),
            Err(_) => ("the mail server did not answer", format!("{} s passed", TIMEOUT.as_secs())),
        };
        let cause = if to.is_empty() { cause } else { cause.replace(to, "the recipient") };
        tracing::warn!("{problem} (--smtp-url): {cause:?}");
        Err(Error::MailFailed(problem))
    }
}
