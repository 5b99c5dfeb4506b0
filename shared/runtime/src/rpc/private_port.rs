use std::collections::BTreeMap;

use axum::Router;
use axum::extract::Request;
use tonic::body::Body;

use super::{Channel, Service};
use crate::{Lifecycle, Reason, health};

/// What a service's own port answers: its RPCs, public and internal, and the health checks.
pub fn private_routes(services: BTreeMap<Service, Channel>, lifecycle: &Lifecycle) -> Router {
    let answer = async move |request: Request| {
        let name = request.uri().path().split('/').nth(1).unwrap_or_default();
        let reply = match Service::answering(name).and_then(|service| services.get(&service)) {
            Some(service) => service.send(request.map(Body::new)).await,
            None => Err(Reason::UnknownMethod
                .because("This process does not run that service. Check `--roles` and the service URLs.")),
        };
        reply.unwrap_or_else(tonic::Status::into_http)
    };
    health::routes(lifecycle, Vec::new()).fallback(answer)
}
