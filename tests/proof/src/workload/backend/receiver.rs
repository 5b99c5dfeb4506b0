//! The webhook's receiver, which is flaky.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use fastrand::Rng;
use http::{HeaderMap, Request, Response, StatusCode};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use prost_reflect::DynamicMessage;
use standardwebhooks::Webhook;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use turnhall_proto::v1::{FeedEvent, ListEventsRequest};

use super::Desk;
use crate::history::{Delivery, Rpc, describe};

/// The share of deliveries that fail.
const FLAKINESS: f64 = 0.2;
/// A third failure would put the next attempt off by 15 s.
const MOST_FAILURES_OF_AN_EVENT: u8 = 2;

type Failure = Box<dyn Error + Send + Sync>;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Accepted,
    Refused,
    HungUpOn,
    /// Acted on, and then answered with an error, so that it comes again.
    HandledInVain,
}

struct Receiver {
    desk: Arc<Desk>,
    signer: Webhook,
    rng: Mutex<Rng>,
    /// By the event's id.
    failures: Mutex<HashMap<String, u8>>,
}

pub async fn serve(desk: Arc<Desk>, port: TcpListener, signer: Webhook, rng: Rng) {
    let receiver = Arc::new(Receiver { desk, signer, rng: rng.into(), failures: Mutex::default() });
    let mut connections = JoinSet::new();
    loop {
        let Ok((socket, _)) = port.accept().await else { continue };
        while connections.try_join_next().is_some() {}
        let receiver = receiver.clone();
        let service = service_fn(move |request| receiver.clone().answer(request));
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
    }
}

impl Receiver {
    /// An error closes the connection with no answer.
    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<String>, Failure> {
        let (head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let event = self.verify(&head.headers, &body).inspect_err(|cause| {
            self.desk.told.lock().bad_deliveries.push(format!("{cause}: {}", String::from_utf8_lossy(&body)));
        })?;
        let fate = self.fate_of(&event);
        if matches!(fate, Fate::Accepted | Fate::HandledInVain) {
            self.desk.hear(&event);
        }
        self.desk.told.lock().deliveries.push(Delivery { event, accepted: fate == Fate::Accepted });
        let status = match fate {
            Fate::Accepted => StatusCode::NO_CONTENT,
            Fate::Refused | Fate::HandledInVain => StatusCode::INTERNAL_SERVER_ERROR,
            Fate::HungUpOn => return Err("hung up on purpose".into()),
        };
        Ok(Response::builder().status(status).body(String::new())?)
    }

    /// It takes a signature of any age, since some faults give the sender a wrong clock.
    fn verify(&self, headers: &HeaderMap, body: &[u8]) -> Result<FeedEvent, Failure> {
        let header = |name: &str| headers.get(name).and_then(|it| it.to_str().ok()).ok_or(format!("it has no {name}"));
        let id = header("webhook-id")?;
        let signature = self.signer.sign(id, header("webhook-timestamp")?.parse()?, body)?;
        if !header("webhook-signature")?.split(' ').any(|given| given == signature) {
            return Err("its signature is wrong".into());
        }
        let contract = describe(ListEventsRequest::METHOD)
            .and_then(|method| method.parent_pool().get_message_by_name("turnhall.v1.FeedEvent"))
            .ok_or("the contract is missing")?;
        let event: FeedEvent =
            DynamicMessage::deserialize(contract, &mut serde_json::Deserializer::from_slice(body))?.transcode_to()?;
        if event.id == id { Ok(event) } else { Err(format!("its webhook-id is {id}").into()) }
    }

    fn fate_of(&self, event: &FeedEvent) -> Fate {
        let (mut rng, mut failures) = (self.rng.lock(), self.failures.lock());
        let failures = failures.entry(event.id.clone()).or_default();
        if rng.f64() >= FLAKINESS || *failures >= MOST_FAILURES_OF_AN_EVENT || !self.desk.admin.table.is_open() {
            return Fate::Accepted;
        }
        *failures += 1;
        [Fate::Refused, Fate::HungUpOn, Fate::HandledInVain][rng.usize(..3)]
    }
}
