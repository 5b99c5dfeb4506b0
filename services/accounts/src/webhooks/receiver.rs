//! The other end of a webhook: its URL, and one signed POST to it.

use std::time::{Duration, SystemTime};

use bytes::Bytes;
use http::header::{CONTENT_TYPE, USER_AGENT};
use http::{Request, StatusCode, Uri};
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};
use tokio::time::timeout;
use turnhall_proto::server::{Encode, Format};
use turnhall_proto::v1::FeedEvent;
use turnhall_runtime::outbound::{self, Connector};
use url::Url;

use super::progress::Refusal;
use crate::error::Error;

const LONGEST_URL: usize = 2000;
/// How long to wait for the reply's status, which alone decides success.
const TIMEOUT: Duration = Duration::from_secs(10);
/// A reply's body is read only so that its connection can be used again. One that is larger or slower is hung up on.
const LARGEST_REPLY: usize = 16 * 1024;
const REPLY_TIMEOUT: Duration = Duration::from_millis(100);
/// Shorter than Node's 5 s keep-alive, so that a request is not sent on a connection that is just being closed.
const IDLE_TIME: Duration = Duration::from_secs(4);

/// The URL as it will be requested.
pub fn read_url(text: &str) -> Result<String, Error> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Err(Error::invalid_field("url", format!("must be like https://example.org/hooks, but {cause}")))
    };
    match Url::parse(text) {
        Err(error) => refuse(&format!("cannot be read: {error}")),
        Ok(url) if !matches!(url.scheme(), "http" | "https") => refuse(&"starts with neither http:// nor https://"),
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            refuse(&"has a user or a password. Check the signature instead")
        }
        Ok(url) if url.fragment().is_some() => refuse(&"has a fragment, which would not be sent"),
        Ok(url) if url.as_str().len() > LONGEST_URL => refuse(&format!("has over {LONGEST_URL} characters")),
        Ok(url) => {
            url.as_str().parse::<Uri>().map_or_else(|error| refuse(&format!("has an {error}")), |_| Ok(url.into()))
        }
    }
}

pub struct Receiver {
    url: String,
    signer: standardwebhooks::Webhook,
    /// The client, which follows no redirect. An error for an https URL on a machine with no root certificates.
    client: Result<Client<Connector, Full<Bytes>>, String>,
}

impl Receiver {
    pub fn new(url: String, secret: &str) -> Result<Self, Error> {
        let mut builder = Client::builder(TokioExecutor::new());
        builder.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_TIME);
        let client = outbound::connector(url.starts_with("https:")).map(|connector| builder.build(connector));
        let signer = standardwebhooks::Webhook::new(secret).map_err(Error::internal)?;
        Ok(Self { url, signer, client: client.map_err(|error| error.to_string()) })
    }

    pub async fn post(&self, event: &FeedEvent) -> Result<(), Refusal> {
        let status = self.status_of(event).await.map_err(|error| Refusal { error, is_an_answer: false })?;
        let note = if status.is_redirection() { ", and redirects are not followed" } else { "" };
        // These statuses come from a proxy in front of the receiver, or ask the sender to slow down.
        let is_an_answer = !matches!(status.as_u16(), 429 | 502..=504);
        if status.is_success() {
            Ok(())
        } else {
            Err(Refusal { error: format!("the answer was {status}{note}"), is_an_answer })
        }
    }

    async fn status_of(&self, event: &FeedEvent) -> Result<StatusCode, String> {
        let reply = self.client.as_ref()?.request(self.request(event).map_err(|error| root_cause(&*error))?);
        let reply = timeout(TIMEOUT, reply).await.map_err(|_| format!("no answer within {} s", TIMEOUT.as_secs()))?;
        let reply = reply.map_err(|error| root_cause(&error))?;
        let status = reply.status();
        let _ = timeout(REPLY_TIMEOUT, Limited::new(reply.into_body(), LARGEST_REPLY).collect()).await;
        Ok(status)
    }

    fn request(&self, event: &FeedEvent) -> Result<Request<Full<Bytes>>, Box<dyn std::error::Error>> {
        // The receiver compares it with its own wall clock.
        let now = SystemTime::UNIX_EPOCH.elapsed()?.as_secs().try_into()?;
        let body = event.encoded(Format::Json);
        let request = Request::post(&self.url)
            .header(CONTENT_TYPE, "application/json")
            .header(USER_AGENT, concat!("Turnhall/", env!("CARGO_PKG_VERSION")))
            .header(HEADER_WEBHOOK_ID, &event.id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now)
            .header(HEADER_WEBHOOK_SIGNATURE, self.signer.sign(&event.id, now, &body)?);
        Ok(request.body(body.into())?)
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
