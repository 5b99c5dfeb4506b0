//! Serves HTTP/1.1 and HTTP/2 on one port until shutdown.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::server::graceful::GracefulConnection;
use hyper_util::service::TowerToHyperService;
use metrics::{Gauge, gauge};
use tokio::net::{TcpListener, TcpStream};

use crate::Lifecycle;
use crate::telemetry::prometheus::Counted;

const KEEPALIVE: Duration = Duration::from_secs(20);
const PRIVATE_HEADER_TIMEOUT: Duration = Duration::from_secs(60);
const LARGEST_PUBLIC_HEAD: usize = 64 * 1024;
const MOST_PUBLIC_STREAMS: u32 = 4096;
/// Room for the requests of many clients. The number of small frames that may be unread grows with it.
const PROXY_CONNECTION_WINDOW: u32 = 16 << 20;
/// Between services, one stream carries all the calls of a link, so its window is large.
pub(crate) const SERVICE_STREAM_WINDOW: u32 = 4 << 20;
/// So large that no one stream can use it up and stall the others.
pub(crate) const SERVICE_CONNECTION_WINDOW: u32 = (1 << 31) - 1;
/// Accepting fails when descriptors run out, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Who calls a port.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Public,
    /// A trusted proxy at the public port. One connection carries many clients' calls, so no client may get it closed.
    Proxy,
    /// One connection carries the calls of all of a gateway's clients, so HTTP/2's limits on a client do not fit.
    Services,
}

/// Starts serving. At shutdown the port closes, and each connection is closed once its calls have been answered.
pub fn serve(listener: TcpListener, router: Router, audience: Audience, lifecycle: &Lifecycle) {
    let (http, life) = (http(TokioExecutor::new(), audience), lifecycle.clone());
    let open = connections("private");
    accept(listener, lifecycle, move |socket, _| {
        let (service, life) = (TowerToHyperService::new(router.clone()), life.clone());
        let connection = http.serve_connection_with_upgrades(TokioIo::new(socket), service).into_owned();
        let counted = Counted::on(&open);
        async move {
            drive(connection, life.stopping()).await;
            drop(counted);
        }
    });
}

/// The gauge of the connections to one kind of port.
pub fn connections(port: &'static str) -> Gauge {
    gauge!(description: "Open connections to this process", "turnhall_connections", "port" => port)
}

/// How HTTP is spoken to an audience. `executor` runs each stream of HTTP/2.
pub fn http<E>(executor: E, audience: Audience) -> Builder<E> {
    let mut http = Builder::new(executor);
    http.http1().timer(TokioTimer::new());
    http.http2().timer(TokioTimer::new()).keep_alive_interval(KEEPALIVE);
    match audience {
        Audience::Public | Audience::Proxy => {
            // The gateway applies its own timeouts, the same for HTTP/1 and HTTP/2.
            http.http1().header_read_timeout(None).max_buf_size(LARGEST_PUBLIC_HEAD);
            http.http2().max_concurrent_streams(MOST_PUBLIC_STREAMS);
        }
        Audience::Services => {
            http.http1().header_read_timeout(PRIVATE_HEADER_TIMEOUT);
            http.http2().max_concurrent_streams(None);
            http.http2()
                .initial_stream_window_size(SERVICE_STREAM_WINDOW)
                .initial_connection_window_size(SERVICE_CONNECTION_WINDOW);
        }
    }
    if audience == Audience::Proxy {
        http.http2().initial_connection_window_size(PROXY_CONNECTION_WINDOW);
    }
    if audience != Audience::Public {
        // HTTP/2 closes a connection with many reset streams, to stop rapid-reset attacks. Here they are only cancelled
        // calls.
        http.http2().max_pending_accept_reset_streams(usize::MAX).max_local_error_reset_streams(None);
    }
    http
}

/// Runs `serve` on each connection, as work that shutdown waits for. At shutdown the port closes.
pub fn accept<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    lifecycle: &Lifecycle,
    serve: impl Fn(TcpStream, SocketAddr) -> F + Send + 'static,
) {
    let life = lifecycle.clone();
    lifecycle.spawn(async move {
        loop {
            let (socket, peer) = tokio::select! {
                () = life.stopping() => return,
                accepted = listener.accept() => match accepted {
                    Ok(accepted) => accepted,
                    Err(error) => {
                        tracing::warn!("cannot accept a connection: {error}");
                        tokio::time::sleep(ACCEPT_PAUSE).await;
                        continue;
                    }
                },
            };
            // Failing to set it only makes the connection slower.
            let _ = socket.set_nodelay(true);
            life.spawn(serve(socket, peer));
        }
    });
}

/// Runs a connection to its end. After `time_to_close` it takes no more calls, and ends once it has answered the rest.
pub async fn drive(connection: impl GracefulConnection, time_to_close: impl Future<Output = ()>) {
    let mut connection = pin!(connection);
    tokio::select! {
        _ = connection.as_mut() => return,
        () = time_to_close => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
