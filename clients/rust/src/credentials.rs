//! A session's tokens, and their refresh.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tokio::sync::{Mutex, watch};

use crate::rpcs::sealed::Unary;
use crate::servers::Servers;
use crate::{Result, v1};

pub struct Credentials {
    pub session: watch::Sender<Option<v1::Session>>,
    sign_ins: AtomicU64,
    refreshing: Mutex<()>,
}

impl Credentials {
    pub fn new(session: Option<v1::Session>) -> Self {
        Self { session: watch::Sender::new(session), sign_ins: 0.into(), refreshing: Mutex::new(()) }
    }

    pub fn access_token(&self) -> Option<String> {
        self.session.borrow().as_ref().map(|session| session.access_token.clone())
    }

    /// Forgets a session that has ended, unless the client has been signed in anew meanwhile.
    pub fn end(&self, sign_in: u64) {
        self.session.send_if_modified(|session| self.sign_ins() == sign_in && session.take().is_some());
    }

    pub fn begin(&self, new: Option<v1::Session>) {
        self.session.send_modify(|session| {
            self.sign_ins.fetch_add(1, Relaxed);
            *session = new;
        });
    }

    /// Counts sign-ins. It identifies the current session, which its tokens cannot, since both change on a refresh.
    pub fn sign_ins(&self) -> u64 {
        self.sign_ins.load(Relaxed)
    }

    /// Replaces an access token that was refused, unless another call has done so meanwhile.
    pub async fn refresh(&self, servers: &Servers, refused: &str) -> Result<()> {
        let _turn = self.refreshing.lock().await;
        let held = self.session.borrow().clone();
        let Some(stale) = held.filter(|session| session.access_token == refused) else { return Ok(()) };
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
