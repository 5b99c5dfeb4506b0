//! Serves HTTP/1.1 and HTTP/2 on one port until shutdown.

use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio::net::TcpListener;
use tower::ServiceExt;

use crate::Lifecycle;

const KEEPALIVE: Duration = Duration::from_secs(20);
const HEADER_TIMEOUT: Duration = Duration::from_secs(60);
const MOST_PUBLIC_STREAMS: u32 = 4096;
/// Accepting fails when descriptors run out, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Who calls a port.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Public,
    /// One connection carries the calls of all of a gateway's clients, so HTTP/2's limits on a client do not fit.
    Services,
}

/// Starts serving. At shutdown the port closes, and each connection is closed once its calls have been answered.
pub fn serve(listener: TcpListener, router: Router, audience: Audience, lifecycle: &Lifecycle) {
    let mut http = Builder::new(TokioExecutor::new());
    http.http1().timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    http.http2().timer(TokioTimer::new()).keep_alive_interval(KEEPALIVE);
    match audience {
        Audience::Public => _ = http.http2().max_concurrent_streams(MOST_PUBLIC_STREAMS),
        Audience::Services => {
            _ = http.http2().max_concurrent_streams(None).max_pending_accept_reset_streams(usize::MAX)
        }
    }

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
            let router = router.clone();
            let service = hyper::service::service_fn(move |mut request| {
                request.extensions_mut().insert(ConnectInfo(peer));
                router.clone().oneshot(request)
            });
            let connection = http.serve_connection_with_upgrades(TokioIo::new(socket), service).into_owned();
            let connection_life = life.clone();
            life.spawn(async move {
                let mut connection = std::pin::pin!(connection);
                tokio::select! {
                    _ = connection.as_mut() => return,
                    () = connection_life.stopping() => connection.as_mut().graceful_shutdown(),
                }
                let _ = connection.await;
            });
        }
    });
}
