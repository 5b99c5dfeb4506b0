//! What the service is handed when it starts.

use std::time::Duration;

use turnhall_runtime::auth::{Secret, Signer};
use turnhall_store::Database;
use turnhall_store::live::Bus;

use crate::mail::Smtp;
use crate::providers::Provider;

/// What accounts works with.
pub struct Parts {
    pub database: Database,
    pub bus: Bus,
    pub signer: Signer,
    /// Seals refresh tokens.
    pub refresh_key: Secret,
    pub access_token_ttl: Duration,
    /// How long a refresh token stays good after its successor's first use.
    pub refresh_grace: Duration,
    /// How long a guest who does not come back is kept.
    pub guest_ttl: Duration,
    /// How long the feed keeps an event. Without it, there is no feed.
    pub event_retention: Option<Duration>,
    pub outside: Outside,
}

/// The site's address, and the mail server and identity providers that players sign in through.
#[derive(Clone, Default)]
pub struct Outside {
    /// Where players' browsers find the site, without a slash at its end.
    pub public_url: String,
    pub smtp: Option<Smtp>,
    pub providers: Vec<Provider>,
}
