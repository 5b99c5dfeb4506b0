//! One device. It records every try, and repeats a call on one gateway after another until it is answered or refused.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use futures_util::TryStreamExt;
use prost::Message;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use turnhall_proto::v1::{RefreshSessionRequest, Session};

use super::grpc::Replies;
use super::table::Table;
use super::{ADMIN_KEY, Refusal, websocket};
use crate::history::{Call, NO_ANSWER, Rpc, is_passing, is_token_refusal, now};

/// Well under the server's own limit, so that a repeat often meets the try before it.
const PATIENCE: Duration = Duration::from_secs(3);
/// How often a client hangs up on a call that has hardly begun, and sends it again.
const HASTE: f64 = 0.02;
const BACKOFF: Duration = Duration::from_millis(150);

#[derive(Clone, Copy)]
pub enum Transport {
    Grpc,
    WebSocket,
}

pub struct Client {
    pub table: Arc<Table>,
    /// Empty without a session.
    pub player_id: String,
    name: String,
    transport: Transport,
    gateway: AtomicUsize,
    /// Two tabs share one.
    session: Option<Arc<Mutex<Session>>>,
}

impl Client {
    /// A device on which nobody is signed in.
    pub fn new(table: &Arc<Table>, name: &str, transport: Transport) -> Self {
        let (name, gateway) = (format!("{}/{name}", table.name), table.number(0..table.gateways.len()).into());
        Self { table: table.clone(), player_id: String::new(), name, transport, gateway, session: None }
    }

    pub fn admin(table: &Arc<Table>) -> Self {
        let key = Session { access_token: ADMIN_KEY.to_owned(), ..Default::default() };
        Self::new(table, "admin", Transport::Grpc).signed_in("", Arc::new(key.into()))
    }

    pub fn signed_in(self, player_id: &str, session: Arc<Mutex<Session>>) -> Self {
        Self { player_id: player_id.to_owned(), session: Some(session), ..self }
    }

    /// Moves to any gateway, or failures would leave every client on the same one.
    pub fn roam(&self) {
        self.gateway.store(self.table.number(0..self.table.gateways.len()), Relaxed);
    }

    pub async fn call<R: Rpc>(&self, request: &R) -> Result<R::Reply, Refusal> {
        loop {
            let token = self.token().await;
            match self.try_once(request, token.as_deref()).await {
                Ok(Some(reply)) => return Ok(reply),
                Ok(None) => {}
                Err(reason) => self.recover(reason, token).await?,
            }
        }
    }

    /// Every item of a list. `open` takes a page apart into its items and the next page's token.
    pub async fn pages<R: Rpc, T>(
        &self,
        request: impl Fn(String) -> R,
        mut open: impl FnMut(R::Reply) -> (Vec<T>, String),
    ) -> Result<Vec<T>, Refusal> {
        let (mut all, mut token) = (Vec::new(), String::new());
        loop {
            let (items, next) = open(self.call(&request(token)).await?);
            all.extend(items);
            if next.is_empty() {
                return Ok(all);
            }
            token = next;
        }
    }

    /// Trades the refresh token for new tokens, unless another tab has replaced the `expired` one already.
    pub async fn refresh(&self, expired: Option<String>) -> Result<(), Refusal> {
        let Some(session) = &self.session else { return Ok(()) };
        let mut session = session.lock().await;
        let request = RefreshSessionRequest { refresh_token: session.refresh_token.clone(), ..Default::default() };
        while expired.as_ref().is_none_or(|expired| *expired == session.access_token) {
            match self.try_once(&request, None).await {
                Ok(Some(reply)) => return reply.session.map(|new| *session = new).ok_or_else(|| NO_ANSWER.to_owned()),
                Ok(None) => {}
                Err(reason) => self.back_off(reason).await?,
            }
        }
        Ok(())
    }

    /// Does what may help before the next try, or passes the reason on if nothing will.
    pub async fn recover(&self, reason: String, token: Option<String>) -> Result<(), Refusal> {
        if token.is_none() || !is_token_refusal(&reason) {
            return self.back_off(reason).await;
        }
        self.refresh(token).await?;
        // It may be this gateway's clock that is wrong.
        self.back_off(NO_ANSWER.to_owned()).await
    }

    pub async fn token(&self) -> Option<String> {
        Some(self.session.as_ref()?.lock().await.access_token.clone())
    }

    /// The record of a try that is about to be made, and the try.
    pub fn begin<R: Rpc>(
        &self,
        request: &R,
        token: Option<&str>,
    ) -> (Call, impl Future<Output = Result<Replies, String>>) {
        let request = Bytes::from(request.encode_to_vec());
        let gateway = self.table.gateways.get(self.gateway.load(Relaxed) % self.table.gateways.len().max(1));
        let url = gateway.map_or("", |gateway| &gateway.url);
        let call = Call {
            client: self.name.clone(),
            player_id: self.player_id.clone(),
            route: if let Transport::WebSocket = self.transport { websocket::url(url) } else { url.to_owned() },
            method: R::METHOD.to_owned(),
            request: request.clone(),
            sent: now(),
            ..Default::default()
        };
        let open = async move {
            match self.transport {
                Transport::Grpc => gateway.ok_or(NO_ANSWER)?.open(R::METHOD, token, request).await,
                Transport::WebSocket => websocket::open(url, R::METHOD, token, request).await,
            }
        };
        (call, within(PATIENCE, Box::pin(open)))
    }

    /// None if the client broke it off on purpose.
    async fn try_once<R: Rpc>(&self, request: &R, token: Option<&str>) -> Result<Option<R::Reply>, String> {
        let (scene, hasty) = (&self.table.scene, self.table.chance(HASTE));
        let (call, open) = self.begin(request, token);
        let index = scene.recorder.send(call);
        let patience = if hasty { self.table.about(Duration::from_millis(3)) } else { PATIENCE };
        let answer = within(patience, async {
            let replies: Vec<Bytes> = open.await?.try_collect().await?;
            replies.into_iter().next().ok_or_else(|| NO_ANSWER.to_owned())
        });
        let answer = answer.await;
        scene.recorder.answer(index, &answer);
        let mut progress = scene.progress.lock();
        progress.calls += 1;
        match answer {
            Ok(reply) => R::Reply::decode(reply).map(Some).map_err(|error| error.to_string()),
            Err(reason) if hasty && reason == NO_ANSWER => Ok(None),
            Err(reason) => {
                progress.failed_calls += u64::from(is_passing(&reason));
                Err(reason)
            }
        }
    }

    async fn back_off(&self, reason: String) -> Result<(), Refusal> {
        if !is_passing(&reason) {
            return Err(reason);
        }
        self.gateway.fetch_add(1, Relaxed);
        sleep(self.table.about(BACKOFF)).await;
        Ok(())
    }
}

pub async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    timeout(limit, work).await.unwrap_or_else(|_| Err(NO_ANSWER.to_owned()))
}
