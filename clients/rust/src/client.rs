use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::Stream;
use tonic::Code;

use crate::backoff::Backoff;
use crate::credentials::Credentials;
use crate::rpcs::sealed::Bearer;
use crate::servers::Servers;
use crate::{Error, Request, Result, v1};

const DEFAULT_RETRY_LIMIT: Duration = Duration::from_secs(30);
/// The most refreshes in a row. If new tokens keep arriving expired, the servers' clocks disagree and more would not
/// help.
const MOST_REFRESHES: u32 = 3;

/// A connection to a Turnhall server, and at most one player's session. Clones are cheap, and share both.
#[derive(Clone)]
pub struct Client {
    pub(crate) servers: Arc<Servers>,
    pub(crate) credentials: Arc<Credentials>,
    admin_key: Option<Arc<str>>,
    retry_limit: Duration,
}

impl Client {
    /// Connects to `HOST:PORT` or an `http` or `https` URL, with nobody signed in. TLS trusts the system's authorities.
    pub async fn connect(address: impl ToString) -> Result<Self> {
        Self::connect_any([address]).await
    }

    /// Connects to the first of a deployment's gateways that answers, and moves on whenever the one in use fails.
    pub async fn connect_any(addresses: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        let addresses = addresses.into_iter().map(|address| address.to_string()).collect();
        let servers = Arc::new(Servers::connect(addresses).await?);
        Ok(Self {
            servers,
            credentials: Arc::new(Credentials::new(None)),
            admin_key: None,
            retry_limit: DEFAULT_RETRY_LIMIT,
        })
    }

    /// A client like this one that keeps trying a call, or to resume a stream, for `limit`. The default is 30 s.
    ///
    /// A try that is under way when the limit passes may take 12 s more.
    pub fn with_retry_limit(&self, limit: Duration) -> Self {
        Self { retry_limit: limit, ..self.clone() }
    }

    /// A client on the same connection with a session of its own: a stored one, or `None` for nobody yet.
    pub fn with_session(&self, session: impl Into<Option<v1::Session>>) -> Self {
        Self { credentials: Arc::new(Credentials::new(session.into())), ..self.clone() }
    }

    /// A client like this one that sends `key` with the admin services' RPCs, and with no others.
    pub fn with_admin_key(&self, key: &str) -> Self {
        Self { admin_key: Some(key.into()), ..self.clone() }
    }

    /// The tokens now held.
    pub fn session(&self) -> Option<v1::Session> {
        self.credentials.session.borrow().clone()
    }

    /// The session after each later sign-in or refresh. Store it each time, since an old refresh token stops working.
    pub fn session_changes(&self) -> impl Stream<Item = v1::Session> + Send + Unpin + use<> {
        Box::pin(futures_util::stream::unfold(self.credentials.session.subscribe(), |mut changes| async {
            loop {
                changes.changed().await.ok()?;
                let session = changes.borrow_and_update().clone();
                if let Some(session) = session {
                    return Some((session, changes));
                }
            }
        }))
    }

    /// Calls the unary RPC that takes this request.
    ///
    /// An expired token is refreshed, and an outage is waited out within the [retry limit](Self::with_retry_limit).
    /// A write without a `request_id` is given one, so it happens once however often it is sent.
    /// After Logout or DeletePlayer nobody is signed in.
    pub async fn call<R: Request>(&self, request: R) -> Result<R::Response> {
        self.call_within(&mut self.backoff(), request).await
    }

    pub(crate) async fn call_within<R: Request>(&self, backoff: &mut Backoff, mut request: R) -> Result<R::Response> {
        if let Some(id) = request.request_id().filter(|id| id.is_empty()) {
            *id = format!("{:032x}", fastrand::u128(..));
        }
        let (sign_in, send) = (self.credentials.sign_ins(), |request| self.servers.unary(R::PATH, request));
        let reply = match self.persist(backoff, request, R::BEARER, send).await {
            // An earlier try, whose reply was lost, revoked the session. Without such a try, the error is a real
            // refusal.
            Err(error) if R::ENDS_SESSION && backoff.met_outage && error.reason() == "SESSION_REVOKED" => {
                Default::default()
            }
            reply => reply?,
        };
        if R::ENDS_SESSION {
            self.credentials.end(sign_in);
        }
        Ok(reply)
    }

    pub(crate) fn backoff(&self) -> Backoff {
        Backoff::new(self.retry_limit)
    }

    /// Sends a request until it is answered or refused, or the backoff gives up.
    pub(crate) async fn persist<Q: Clone, T, F: Future<Output = Result<T>>>(
        &self,
        backoff: &mut Backoff,
        message: Q,
        bearer: Bearer,
        send: impl Fn(tonic::Request<Q>) -> F,
    ) -> Result<T> {
        let mut refreshes_left = MOST_REFRESHES;
        // Staff make admin calls as themselves.
        let bearer = if bearer == Bearer::AdminKey && self.admin_key.is_none() { Bearer::AccessToken } else { bearer };
        loop {
            let token = match bearer {
                Bearer::Nothing => None,
                Bearer::AccessToken => self.credentials.access_token(),
                Bearer::AdminKey => self.admin_key.as_deref().map(str::to_owned),
            };
            let error = match send(authorized(message.clone(), token.as_deref())?).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            let refresh_may_help = match error.reason() {
                "TOKEN_EXPIRED" => refreshes_left > 0,
                // The token's signing key may have been retired, and the refresh token still works then.
                "TOKEN_INVALID" => refreshes_left == MOST_REFRESHES,
                _ => false,
            };
            match token {
                Some(refused) if refresh_may_help && bearer == Bearer::AccessToken => {
                    match self.credentials.refresh(&self.servers, &refused).await {
                        Ok(()) => refreshes_left -= 1,
                        Err(error) => backoff.after(error).await?,
                    }
                }
                _ => {
                    backoff.after(error).await?;
                    refreshes_left = MOST_REFRESHES;
                }
            }
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Client").field("retry_limit", &self.retry_limit).finish_non_exhaustive()
    }
}

fn authorized<Q>(message: Q, token: Option<&str>) -> Result<tonic::Request<Q>> {
    let mut request = tonic::Request::new(message);
    if let Some(token) = token {
        let invalid = |_| {
            Error::new(Code::Unauthenticated, "TOKEN_INVALID", "The token or key holds characters that cannot be sent.")
        };
        request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().map_err(invalid)?);
    }
    Ok(request)
}
