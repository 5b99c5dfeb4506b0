use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tokio::time::timeout;
use tonic::transport::Endpoint;
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::ServiceExt;

use super::Use;
use crate::Reason;
use crate::error::deadline_exceeded;
use crate::listener::{SERVICE_CONNECTION_WINDOW, SERVICE_STREAM_WINDOW};
use crate::rpc::failure::Failure;
use crate::rpc::link::{self, Link};
use crate::rpc::{Answer, Call, Request, Response};
use crate::telemetry::FailureLog;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const CHECK_TIMEOUT: Duration = Duration::from_secs(1);
/// Together these end the calls and streams of a replica that has frozen or been cut off.
const PING_PAUSE: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_secs(4);
const LINK_TIMEOUT: Duration = Duration::from_secs(4);
const LARGE_REQUEST: usize = 16 << 10;

/// A link that is being opened, or what came of that.
type Opening = Shared<BoxFuture<'static, Option<Arc<Link>>>>;

/// One address of a service, and a connection to it that mends itself.
pub struct Replica {
    pub address: SocketAddr,
    connection: tonic::transport::Channel,
    usage: Use,
    health: Mutex<Health>,
    /// By [`Traffic`].
    links: [Mutex<Option<Opening>>; 2],
    link_failures: Arc<Mutex<FailureLog>>,
}

/// A link sends each message whole and in order, so those that may be large have a link of their own.
#[derive(Clone, Copy)]
enum Traffic {
    Play,
    Bulk,
}

impl Traffic {
    fn of(call: &Call) -> Self {
        let contract = call.method.contract();
        if contract.is_read && !contract.streams || call.request.len() > LARGE_REQUEST {
            Self::Bulk
        } else {
            Self::Play
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Unchecked,
    Ready,
    /// It says that it is starting or stopping.
    NotServing,
    Unready,
    /// It lacks links, which this process needs.
    TooOld,
}

impl Replica {
    pub fn new(address: SocketAddr, usage: Use) -> Option<Self> {
        let connection = Endpoint::from_shared(format!("http://{address}"))
            .ok()?
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(PING_PAUSE)
            .keep_alive_timeout(PING_TIMEOUT)
            .initial_stream_window_size(SERVICE_STREAM_WINDOW)
            .initial_connection_window_size(SERVICE_CONNECTION_WINDOW)
            .connect_lazy();
        let link_failures = Arc::new(Mutex::new(FailureLog::new("opening a link to a service")));
        Some(Self {
            address,
            connection,
            usage,
            health: Mutex::new(Health::Unchecked),
            links: Default::default(),
            link_failures,
        })
    }

    pub fn health(&self) -> Health {
        *self.health.lock()
    }

    pub async fn check(&self) {
        let needs_links = matches!(self.usage, Use::Links(_));
        let service = if needs_links { link::SERVICE } else { "" }.to_owned();
        let mut health = HealthClient::new(self.connection.clone());
        let answer = timeout(CHECK_TIMEOUT, health.check(HealthCheckRequest { service })).await;
        let health = match answer {
            Ok(Ok(reply)) if reply.get_ref().status() != ServingStatus::Serving => Health::NotServing,
            // The health check needs no key, so only opening a link proves that this process has the right service key.
            Ok(Ok(_)) if needs_links && self.link(Traffic::Play).await.is_none() => Health::Unready,
            Ok(Ok(_)) => Health::Ready,
            Ok(Err(status)) if status.code() == Code::NotFound => Health::TooOld,
            // A replica that was too old still is, even if this check failed.
            _ if self.health() == Health::TooOld => Health::TooOld,
            _ => Health::Unready,
        };
        *self.health.lock() = health;
    }

    pub async fn send(self: Arc<Self>, request: Request) -> Result<Response, Failure> {
        let failure = match self.connection.clone().oneshot(request).await {
            Ok(response) if !Status::from_header_map(response.headers()).is_some_and(|it| is_starting(&it)) => {
                return Ok(response);
            }
            Ok(_) => Failure::NotBegun,
            // The channel keeps a timer of its own. A caller in a hurry says nothing about the replica's health.
            Err(error) if causes(&error).any(<dyn Error>::is::<tonic::TimeoutExpired>) => {
                return Ok(deadline_exceeded().into_http());
            }
            Err(error) if was_never_sent(&error) => Failure::NotBegun,
            Err(error) => Failure::BrokeOff(Status::from_error(error.into())),
        };
        Err(self.failed(failure))
    }

    /// The inner result is the service's own answer.
    pub async fn call(self: Arc<Self>, call: &Call) -> Result<Result<Answer, Status>, Failure> {
        let link = self.link(Traffic::of(call)).await.ok_or_else(|| self.failed(Failure::NotBegun))?;
        match link.call(call).await {
            Ok(Err(status)) if is_starting(&status) => Err(self.failed(Failure::NotBegun)),
            outcome => outcome.map_err(|failure| self.failed(failure)),
        }
    }

    fn failed(&self, failure: Failure) -> Failure {
        let mut health = self.health.lock();
        if *health == Health::Ready {
            *health = Health::Unready;
        }
        failure
    }

    /// The link, which is opened again whenever it has ended.
    async fn link(&self, traffic: Traffic) -> Option<Arc<Link>> {
        let Use::Links(token) = &self.usage else { return None };
        let opening = {
            let mut link = self.links[traffic as usize].lock();
            // `peek` alone would miss an opening that finished after all its callers had given up.
            match link.as_ref().and_then(|opening| opening.peek().cloned().or_else(|| opening.clone().now_or_never())) {
                Some(Some(open)) if open.takes_calls() => return Some(open),
                Some(_) => *link = None,
                None => {}
            }
            let (connection, token, address) = (self.connection.clone(), token.header().parse().ok()?, self.address);
            let failures = self.link_failures.clone();
            let open = async move {
                let opened = timeout(LINK_TIMEOUT, Link::open(connection, token)).await.ok()?;
                failures.lock().note(opened.map_err(|status| format!("{address}: {}", status.message())))
            };
            // In a task, so that it goes on though its first caller gives up.
            link.get_or_insert_with(|| tokio::spawn(open).map(|opened| opened.ok().flatten()).boxed().shared()).clone()
        };
        opening.await
    }
}

fn is_starting(status: &Status) -> bool {
    status.code() == Code::Unavailable && Reason::of(status) == Some(Reason::StartingUp)
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn was_never_sent(error: &(dyn Error + 'static)) -> bool {
    causes(error).any(|cause| {
        cause.is::<tonic::ConnectError>()
            || cause.downcast_ref::<hyper::Error>().is_some_and(hyper::Error::is_canceled)
            // These HTTP/2 errors mean that the server, as when it is shutting down, has not processed the call.
            || cause.downcast_ref::<h2::Error>().is_some_and(|error| match error.reason() {
                Some(h2::Reason::NO_ERROR) => error.is_go_away() && error.is_remote(),
                reason => reason == Some(h2::Reason::REFUSED_STREAM),
            })
    })
}
