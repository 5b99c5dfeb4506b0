use std::collections::BTreeMap;

use axum::Router;
use axum::extract::Request;
use tonic::body::Body;

use super::{Port, Service, link};
use crate::auth::ServiceToken;
use crate::{Lifecycle, Reason, health};

/// What a service's own port answers: its RPCs, plain or over a link, and the health checks.
pub fn private_routes(services: BTreeMap<Service, Port>, token: &ServiceToken, lifecycle: &Lifecycle) -> Router {
    let port = Port::new(move |call: super::Call| {
        let answer = call.method.service().and_then(|service| services.get(&service)).map(|port| port.deliver(call));
        async move {
            let elsewhere = "This process does not run that service. Check `--roles` and the service URLs.";
            answer.ok_or_else(|| Reason::UnknownMethod.because(elsewhere))?.await
        }
    });
    let (plain, links) = (port.channel(), link::server(port, token.clone(), lifecycle.clone()));
    let answer = async move |request: Request| {
        let channel = if request.uri().path() == link::PATH { &links } else { &plain };
        channel.send(request.map(Body::new)).await.unwrap_or_else(tonic::Status::into_http)
    };
    health::routes(lifecycle, vec![link::SERVICE.to_owned()]).fallback(answer)
}
