use std::error::Error;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tonic::Status;
use tonic::transport::Endpoint;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::ServiceExt;

use crate::Reason;
use crate::error::deadline_exceeded;
use crate::rpc::{Request, Response};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const CHECK_TIMEOUT: Duration = Duration::from_secs(1);
/// Together these end the calls and streams of a replica that has frozen or been cut off.
const PING_PAUSE: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_secs(4);
/// A stream whose reader has stalled holds up to its own window out of the connection's, so the one is small and the
/// other as large as HTTP/2 allows.
const STREAM_WINDOW: u32 = 64 << 10;
const CONNECTION_WINDOW: u32 = (1 << 31) - 1;

/// One address of a service, and a connection to it that mends itself.
pub struct Replica {
    pub address: SocketAddr,
    connection: tonic::transport::Channel,
    ready: AtomicBool,
}

pub enum Failure {
    /// The replica did nothing, so another can take the call.
    NotBegun,
    BrokeOff(Status),
}

impl Replica {
    pub fn new(address: SocketAddr) -> Option<Self> {
        let connection = Endpoint::from_shared(format!("http://{address}"))
            .ok()?
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(PING_PAUSE)
            .keep_alive_timeout(PING_TIMEOUT)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .connect_lazy();
        Some(Self { address, connection, ready: AtomicBool::new(false) })
    }

    pub fn is_ready(&self) -> bool {
        self.ready.load(Relaxed)
    }

    pub async fn check(&self) {
        let mut health = HealthClient::new(self.connection.clone());
        let answer =
            tokio::time::timeout(CHECK_TIMEOUT, health.check(tonic_health::pb::HealthCheckRequest::default())).await;
        self.ready
            .store(matches!(answer, Ok(Ok(reply)) if reply.get_ref().status() == ServingStatus::Serving), Relaxed);
    }

    pub async fn send(&self, request: Request) -> Result<Response, Failure> {
        let failure = match self.connection.clone().oneshot(request).await {
            Ok(response) if !is_starting(&response) => return Ok(response),
            Ok(_) => Failure::NotBegun,
            // The channel keeps a timer of its own. A caller in a hurry says nothing about the replica's health.
            Err(error) if causes(&error).any(<dyn Error>::is::<tonic::TimeoutExpired>) => {
                return Ok(deadline_exceeded().into_http());
            }
            Err(error) if was_never_sent(&error) => Failure::NotBegun,
            Err(error) => Failure::BrokeOff(Status::from_error(error.into())),
        };
        self.ready.store(false, Relaxed);
        Err(failure)
    }
}

fn is_starting(response: &Response) -> bool {
    Status::from_header_map(response.headers()).is_some_and(|status| Reason::of(&status) == Some(Reason::StartingUp))
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn was_never_sent(error: &(dyn Error + 'static)) -> bool {
    causes(error).any(|cause| {
        cause.is::<tonic::ConnectError>()
            || cause.downcast_ref::<hyper::Error>().is_some_and(hyper::Error::is_canceled)
            // HTTP/2's word that a server which is shutting down has not looked at the call.
            || cause.downcast_ref::<h2::Error>().is_some_and(|error| match error.reason() {
                Some(h2::Reason::NO_ERROR) => error.is_go_away() && error.is_remote(),
                reason => reason == Some(h2::Reason::REFUSED_STREAM),
            })
    })
}
