//! One public connection, from being accepted to being closed.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper_util::rt::TokioIo;
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tower::ServiceExt;
use turnhall_runtime::listener::{self, Audience};

use super::admission::Accepted;
use super::meter::{Meter, Metered};
use super::patience::{Activity, UnlessUnread};
use super::read_ahead::ReadAhead;
use crate::dispatch::Dispatcher;
use crate::guard::Cap;
use crate::holder::Holder;
use crate::settings::Most;

/// Connections over a cap that are kept just long enough to be told so. Any more are closed unanswered.
const MOST_BEING_REFUSED: Most = Most::new(128, 16);
/// How long an idle peer gets to acknowledge the close.
const LONGEST_GOODBYE: Duration = Duration::from_secs(2);

pub struct Door {
    router: Router,
    dispatcher: Dispatcher,
    http_for_clients: Builder<UnlessUnread>,
    http_for_proxies: Builder<UnlessUnread>,
    being_refused: Arc<Cap>,
}

impl Door {
    pub fn new(router: Router, dispatcher: Dispatcher) -> Self {
        let executor = UnlessUnread(dispatcher.settings().client_timeout);
        Self {
            router,
            dispatcher,
            http_for_clients: listener::http(executor, Audience::Public),
            http_for_proxies: listener::http(executor, Audience::Proxy),
            being_refused: Cap::new("refused connections", MOST_BEING_REFUSED),
        }
    }

    pub async fn serve(self: Arc<Self>, socket: TcpStream, peer: IpAddr) {
        let settings = self.dispatcher.settings();
        let holder = (!settings.trusted_proxies.contains(peer)).then(|| Holder::address(peer));
        let place = self.dispatcher.guard().connections.take(holder.clone()).map(Arc::new);
        let accepted = Accepted { peer, place, meter: Meter::default() };
        if accepted.place.is_ok() {
            self.secure(socket, accepted).await;
        } else if let Ok(_place) = self.being_refused.take(holder) {
            let _ = timeout(settings.handshake_timeout, Box::pin(self.secure(socket, accepted))).await;
        }
    }

    async fn secure(&self, socket: TcpStream, accepted: Accepted) {
        let settings = self.dispatcher.settings();
        let Some(tls) = &settings.tls else { return self.speak(socket, accepted).await };
        // Boxed, so that a plain connection does not carry the space for it.
        Box::pin(async {
            let secured = tokio::select! {
                () = self.dispatcher.lifecycle().stopping() => return,
                secured = timeout(settings.handshake_timeout, tls.accept(socket)) => secured,
            };
            match secured.unwrap_or_else(|elapsed| Err(elapsed.into())) {
                Ok(socket) => self.speak(socket, accepted).await,
                Err(error) => tracing::debug!("a TLS handshake failed: {error}"),
            }
        })
        .await;
    }

    async fn speak(&self, socket: impl AsyncRead + AsyncWrite + Send + Unpin + 'static, accepted: Accepted) {
        let settings = self.dispatcher.settings();
        let is_proxy = settings.trusted_proxies.contains(accepted.peer);
        let http = if is_proxy { &self.http_for_proxies } else { &self.http_for_clients };
        let socket = Metered { socket: ReadAhead::new(socket), meter: accepted.meter.clone() };
        let activity = Activity::new(settings.handshake_timeout, settings.client_timeout);
        let (refused, router, calls) = (accepted.place.is_err(), self.router.clone(), activity.clone());
        let service = hyper::service::service_fn(move |mut request: http::Request<_>| {
            request.extensions_mut().insert(accepted.clone());
            let (call, response) = (calls.begin(), router.clone().oneshot(request));
            async move { Ok::<_, Infallible>(response.await?.map(|body| call.until_sent(body))) }
        });
        let time_to_close = async {
            tokio::select! {
                () = self.dispatcher.lifecycle().stopping() => {}
                () = activity.idle() => {}
                // Close a refused connection after one call, so that the client retries on a new one, which may fit
                // under the cap.
                () = activity.first_call(), if refused => {}
            }
        };
        let ignored_goodbye = async {
            activity.idle().await;
            sleep(LONGEST_GOODBYE).await;
            // A call may have begun just as the close was sent, so wait for it too.
            activity.idle().await;
        };
        let connection = http.serve_connection_with_upgrades(TokioIo::new(socket), service).into_owned();
        tokio::select! {
            () = UnlessUnread(settings.client_timeout).run(listener::drive(connection, time_to_close)) => {}
            () = ignored_goodbye => {}
        }
    }
}
