use std::sync::Arc;

use http::header::AUTHORIZATION;
use tonic::Status;
use tower::Layer;

use super::{Identity, ServiceToken, Verifier, tokens};
use crate::Reason;
use crate::rpc::{Channel, Request, around, is_internal};

/// The player behind a public call, if it carried a token.
#[derive(Clone, Debug, Default)]
pub struct Caller(Option<Arc<Identity>>);

impl Caller {
    /// Splits a request that has passed [`authenticate`] into its caller and its message.
    pub fn of<T>(request: tonic::Request<T>) -> (Caller, T) {
        let (_, mut extensions, message) = request.into_parts();
        (extensions.remove().unwrap_or_default(), message)
    }

    pub fn player_id(&self) -> Option<&str> {
        self.0.as_ref().map(|identity| identity.player_id.as_str())
    }

    /// The caller's id, for a call that needs a token.
    pub fn signed_in(&self) -> Result<&str, Status> {
        self.player_id().ok_or_else(|| {
            Reason::TokenMissing.because("This call needs a token. Sign in, and send `authorization: Bearer TOKEN`.")
        })
    }

    /// A request's player id, where `me` is the caller.
    pub fn resolve<'a>(&'a self, player_id: &'a str) -> Result<&'a str, Status> {
        if player_id == "me" { self.signed_in() } else { Ok(player_id) }
    }
}

impl From<Identity> for Caller {
    fn from(identity: Identity) -> Self {
        Self(Some(Arc::new(identity)))
    }
}

/// Refuses a bad token, and adds the [`Caller`] to the request.
/// Internal RPCs need `service_token`, so without one they cannot be called at all.
pub fn authenticate(verifier: Verifier, service_token: Option<ServiceToken>) -> impl Layer<Channel, Service = Channel> {
    around(move |mut request: Request, next: Channel| {
        let caller = bearer(&request).and_then(|token| {
            if !is_internal(request.uri().path()) {
                return token.map(|token| verifier.verify(token)).transpose().map(Caller);
            }
            match (token, &service_token) {
                (Some(token), Some(expected)) if expected.matches(token) => Ok(Caller(None)),
                _ => Err(Reason::TokenInvalid.because("Internal calls need the service token. Check `--service-key`.")),
            }
        });
        async move {
            request.extensions_mut().insert(caller?);
            next.send(request).await
        }
    })
}

fn bearer(request: &Request) -> Result<Option<&str>, Status> {
    let Some(header) = request.headers().get(AUTHORIZATION) else { return Ok(None) };
    match header.to_str().ok().and_then(|text| text.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(token.trim())),
        _ => Err(tokens::invalid()),
    }
}
