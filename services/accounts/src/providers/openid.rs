//! One OpenID provider: its settings, and the two ends of the code flow with PKCE.

use std::str::FromStr;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreErrorResponseType, CoreProviderMetadata,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl,
    RequestTokenError, TokenResponse,
};
use turnhall_runtime::ids;
use turnhall_runtime::outbound::{self, Connector};

use crate::error::Error;

/// For all the requests of one step, and within the deadline of the call that waits for it.
const TIMEOUT: Duration = Duration::from_secs(8);
const LARGEST_REPLY: usize = 1024 * 1024;
const FORM: &str = "must be like name=Google,issuer=https://accounts.google.com,client-id=ID,client-secret=SECRET";

type Discovered =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

#[derive(Clone)]
pub struct Provider {
    pub name: String,
    issuer: IssuerUrl,
    client_id: ClientId,
    client_secret: Option<ClientSecret>,
    http: Http,
}

/// What both ends of one sign-in must agree on.
pub struct Flow {
    pub nonce: String,
    pub verifier: String,
    pub redirect_uri: String,
}

/// It follows no redirect.
#[derive(Clone)]
struct Http(Client<Connector, Full<Bytes>>);

/// The error never quotes the text, which has a secret in it.
impl FromStr for Provider {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut values = [None; 4];
        for setting in text.split(',').filter(|setting| !setting.trim().is_empty()) {
            let (key, value) = setting.split_once('=').ok_or(FORM)?;
            let place = ["name", "issuer", "client-id", "client-secret"].iter().position(|known| *known == key.trim());
            if values[place.ok_or(FORM)?].replace(value.trim()).is_some() {
                return Err("has a setting twice; put a semicolon between providers".to_owned());
            }
        }
        let [Some(name), Some(issuer), Some(client_id), client_secret] = values else { return Err(FORM.to_owned()) };
        if !ids::is_id(name) {
            return Err("needs a name of letters, digits and hyphens".to_owned());
        }
        let is_safe = |url: &url::Url| url.scheme() == "https" || url.scheme() == "http" && outbound::is_loopback(url);
        let issuer = IssuerUrl::new(issuer.to_owned()).ok().filter(|issuer| is_safe(issuer.url()));
        let issuer = issuer.ok_or_else(|| format!("needs an https URL as the issuer of {name}"))?;
        let connector =
            outbound::connector(issuer.url().scheme() == "https").map_err(|it| format!("cannot be used: {it}"))?;
        Ok(Self {
            name: name.to_owned(),
            issuer,
            client_id: ClientId::new(client_id.to_owned()),
            client_secret: client_secret.map(|secret| ClientSecret::new(secret.to_owned())),
            http: Http(Client::builder(TokioExecutor::new()).pool_max_idle_per_host(0).build(connector)),
        })
    }
}

impl Provider {
    pub fn issuer(&self) -> &str {
        self.issuer.as_str()
    }

    /// Where to send the browser. It asks for no scope but `openid`, since only the subject is used.
    pub async fn authorization_url(&self, flow: &Flow, state: String) -> Result<String, Error> {
        let (client, nonce) = (self.within_time(self.discover(flow)).await?, Nonce::new(flow.nonce.clone()));
        let request =
            client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, || CsrfToken::new(state), || nonce);
        let challenge = PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(flow.verifier.clone()));
        match request.set_pkce_challenge(challenge).url().0 {
            // The site navigates to it, so any other scheme could run a script there.
            url if matches!(url.scheme(), "https" | "http") => Ok(url.into()),
            _ => Err(self.failure("its settings cannot be read", "its authorization endpoint is no web address")),
        }
    }

    /// Trades a code for the id of whoever signed in.
    pub async fn subject(&self, flow: &Flow, code: &str) -> Result<String, Error> {
        let exchange = async {
            let client = self.discover(flow).await?;
            let request = client.exchange_code(AuthorizationCode::new(code.to_owned()));
            let request = request.map_err(|error| self.failure("its settings cannot be read", causes(&error)))?;
            let reply =
                request.set_pkce_verifier(PkceCodeVerifier::new(flow.verifier.clone())).request_async(&self.http).await;
            let tokens = reply.map_err(|error| match error {
                RequestTokenError::ServerResponse(it) if *it.error() == CoreErrorResponseType::InvalidGrant => {
                    Error::InvalidSignIn
                }
                error => self.failure("it gave no token", causes(&error)),
            })?;
            let token =
                tokens.id_token().ok_or_else(|| self.failure("it gave no token", "the reply has no `id_token`"))?;
            let claims = token.claims(&client.id_token_verifier(), &Nonce::new(flow.nonce.clone()));
            let subject = claims.map_err(|error| self.failure("its token is not valid", causes(&error)))?.subject();
            if subject.is_empty() {
                Err(self.failure("its token is not valid", "it has no subject"))
            } else {
                Ok(subject.to_string())
            }
        };
        self.within_time(exchange).await
    }

    /// Read afresh for each step, so that a provider's new keys work at once.
    async fn discover(&self, flow: &Flow) -> Result<Discovered, Error> {
        let redirect = RedirectUrl::new(flow.redirect_uri.clone())
            .map_err(|_| Error::invalid_field("redirectUri", "must be a URL"))?;
        let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await;
        let metadata = metadata.map_err(|error| self.failure("its settings cannot be read", causes(&error)))?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let client = CoreClient::from_provider_metadata(metadata, self.client_id.clone(), self.client_secret.clone());
        Ok(client.set_redirect_uri(redirect).set_auth_type(if takes_basic {
            AuthType::BasicAuth
        } else {
            AuthType::RequestBody
        }))
    }

    async fn within_time<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let late = |_| Err(self.failure("it did not answer", format!("{} s passed", TIMEOUT.as_secs())));
        tokio::time::timeout(TIMEOUT, work).await.unwrap_or_else(late)
    }

    /// The cause goes to the log. The caller learns only its kind.
    fn failure(&self, problem: &'static str, cause: impl ToString) -> Error {
        tracing::warn!("signing in through {} failed, as {problem}: {:?}", self.name, cause.to_string());
        Error::ProviderFailed { name: self.name.clone(), problem }
    }
}

impl<'a> AsyncHttpClient<'a> for Http {
    type Error = std::io::Error;
    type Future = BoxFuture<'a, std::io::Result<HttpResponse>>;

    fn call(&'a self, mut request: HttpRequest) -> Self::Future {
        let agent = http::HeaderValue::from_static(concat!("Turnhall/", env!("CARGO_PKG_VERSION")));
        request.headers_mut().insert(http::header::USER_AGENT, agent);
        Box::pin(async move {
            let (head, body) =
                self.0.request(request.map(Full::from)).await.map_err(std::io::Error::other)?.into_parts();
            let body = Limited::new(body, LARGEST_REPLY).collect().await.map_err(std::io::Error::other)?;
            Ok(HttpResponse::from_parts(head, body.to_bytes().into()))
        })
    }
}

fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    Vec::from_iter(std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string)).join(": ")
}
