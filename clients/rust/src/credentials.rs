//! A session's tokens, and their refresh.

use tokio::sync::{Mutex, watch};

use crate::rpcs::sealed::Unary;
use crate::servers::Servers;
use crate::{Result, v1};

pub struct Credentials {
    pub session: watch::Sender<Option<v1::Session>>,
    refreshing: Mutex<()>,
}

impl Credentials {
    pub fn new(session: Option<v1::Session>) -> Self {
        Self { session: watch::Sender::new(session), refreshing: Mutex::new(()) }
    }

    pub fn access_token(&self) -> Option<String> {
        self.session.borrow().as_ref().map(|session| session.access_token.clone())
    }

    /// Replaces an expired access token, unless another call has done so meanwhile.
    pub async fn refresh(&self, servers: &Servers, expired: &str) -> Result<()> {
        let _turn = self.refreshing.lock().await;
        let held = self.session.borrow().clone();
        let Some(stale) = held.filter(|session| session.access_token == expired) else { return Ok(()) };
        let request = v1::RefreshSessionRequest { refresh_token: stale.refresh_token.clone(), ..Default::default() };
        let reply: v1::RefreshSessionResponse =
            servers.unary(v1::RefreshSessionRequest::PATH, tonic::Request::new(request)).await?;
        self.session.send_if_modified(|session| {
            // Whoever signed in while the refresh was under way stays signed in.
            let still_stale = session.as_ref() == Some(&stale);
            if still_stale {
                *session = reply.session;
            }
            still_stale
        });
        Ok(())
    }
}
