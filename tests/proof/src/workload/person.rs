//! A player with two devices.

use std::sync::Arc;

use tokio::sync::Mutex;
use turnhall_proto::v1::{CreateGuestRequest, LoginRequest, RegisterRequest};

use super::Refusal;
use super::client::{Client, Transport};
use super::table::Table;
use crate::history::Write;

const PASSWORD: &str = "correct horse";
/// How often a write goes out from both devices at once.
const DOUBLE_SEND: f64 = 0.06;

pub struct Person {
    pub first: Client,
    pub second: Client,
}

impl Person {
    /// A guest with two tabs, or now and then a registered player with two sessions: passwords cost the server dear.
    pub async fn sign_in(table: &Arc<Table>, name: &str) -> Result<Self, Refusal> {
        let transport = if table.chance(0.5) { Transport::WebSocket } else { Transport::Grpc };
        let first = Client::new(table, name, Transport::Grpc);
        let second = Client::new(table, &format!("{name}'s other device"), transport);
        let shared = |session: Option<_>| Arc::new(Mutex::new(session.unwrap_or_default()));
        if table.chance(0.85) {
            let guest = first.call(&CreateGuestRequest::default()).await?;
            let (id, session) = (guest.player.unwrap_or_default().id, shared(guest.session));
            return Ok(Self { first: first.signed_in(&id, session.clone()), second: second.signed_in(&id, session) });
        }
        // Not from the seed, so that a seed can be played twice on one server.
        let (name, password) = (format!("player {}", fastrand::u64(..)), PASSWORD.to_owned());
        let login = LoginRequest { name: name.clone(), password: password.clone(), ..Default::default() };
        let session = match first.call(&RegisterRequest { name, password, ..Default::default() }).await {
            // Taken by a try whose reply was lost.
            Err(reason) if reason == "NAME_TAKEN" => first.call(&login).await?.session,
            reply => reply?.session,
        };
        let other = second.call(&login).await?;
        let id = other.player.unwrap_or_default().id;
        Ok(Self { first: first.signed_in(&id, shared(session)), second: second.signed_in(&id, shared(other.session)) })
    }

    pub fn id(&self) -> &str {
        &self.first.player_id
    }

    pub fn table(&self) -> &Arc<Table> {
        &self.first.table
    }

    /// Sends a write under a new request id, or under the one that it has.
    pub async fn write<R: Write>(&self, request: R) -> Result<R::Reply, Refusal> {
        let request = identified(request);
        if !self.table().chance(DOUBLE_SEND) {
            return self.first.call(&request).await;
        }
        self.second.roam();
        tokio::join!(self.first.call(&request), self.second.call(&request)).0
    }

    /// Sends two different writes at once, one from each device.
    pub async fn race<R: Write>(&self, [one, other]: [R; 2]) -> [Result<R::Reply, Refusal>; 2] {
        let (one, other) = (identified(one), identified(other));
        self.second.roam();
        tokio::join!(self.first.call(&one), self.second.call(&other)).into()
    }
}

pub fn identified<R: Write>(mut request: R) -> R {
    if request.request_id().is_empty() {
        *request.request_id() = format!("{:016x}", fastrand::u64(..));
    }
    request
}
