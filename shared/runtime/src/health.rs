//! `/healthz`, `/readyz` and the gRPC health service, which every role answers.

use axum::Router;
use axum::routing::get;
use http::StatusCode;
use tonic::codec::CompressionEncoding;
use tonic_health::ServingStatus;

use crate::Lifecycle;

/// A check holds only a service's name, and no rate limit or cap of the gateway's applies to it.
const LARGEST_CHECK: usize = 1024;

/// `services` are the full names that the gRPC health service reports on, besides the server as a whole.
pub fn routes(lifecycle: &Lifecycle, services: Vec<String>) -> Router {
    let (mut reporter, grpc_health) = tonic_health::server::health_reporter();
    let grpc_health = grpc_health.accept_compressed(CompressionEncoding::Gzip);
    let (mut obstacles, life) = (lifecycle.watch_obstacles(), lifecycle.clone());
    lifecycle.spawn_helper(async move {
        loop {
            let is_stopping = life.is_stopping();
            let ready = obstacles.borrow_and_update().is_empty() && !is_stopping;
            let status = if ready { ServingStatus::Serving } else { ServingStatus::NotServing };
            for name in services.iter().map(String::as_str).chain([""]) {
                reporter.set_service_status(name, status).await;
                if is_stopping {
                    // This ends each Watch after that last status, or shutdown would wait for it.
                    reporter.clear_service_status(name).await;
                }
            }
            if is_stopping {
                return;
            }
            tokio::select! {
                _ = obstacles.changed() => {}
                () = life.stopping() => {}
            }
        }
    });

    let lifecycle = lifecycle.clone();
    let readiness = async move || match lifecycle.obstacles().join("\n") {
        obstacles if obstacles.is_empty() => (StatusCode::OK, format!("ready\n{}", lifecycle.warnings())),
        obstacles => (StatusCode::SERVICE_UNAVAILABLE, obstacles + "\n"),
    };
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness))
        .route_service("/grpc.health.v1.Health/{method}", grpc_health.max_decoding_message_size(LARGEST_CHECK))
}

#[cfg(test)]
mod tests {
    use tonic_health::pb::HealthCheckRequest;
    use tonic_health::pb::health_client::HealthClient;

    use super::*;

    #[tokio::test]
    async fn a_large_check_is_refused() {
        let mut client = HealthClient::new(routes(&Lifecycle::default(), Vec::new()));
        client.check(HealthCheckRequest::default()).await.unwrap();
        let large = HealthCheckRequest { service: "x".repeat(LARGEST_CHECK) };
        assert_eq!(client.check(large).await.unwrap_err().code(), tonic::Code::OutOfRange);
    }
}
