//! gRPC reflection of the public API, in both versions that clients use.

use axum::Router;
use tonic::codec::CompressionEncoding::Gzip;
use tonic_reflection::server::Builder;

use crate::api::ApiError;
use crate::dispatch::Dispatcher;
use crate::routing::DEFAULT_REQUEST_LIMIT;

pub fn routes() -> Result<Router<Dispatcher>, ApiError> {
    let described = || {
        Builder::configure()
            .register_encoded_file_descriptor_set(turnhall_proto::PUBLIC_DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            // So that a client can show an error's details.
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
    };
    let v1 = described().build_v1().map_err(ApiError::new)?.max_decoding_message_size(DEFAULT_REQUEST_LIMIT);
    let v1alpha = described().build_v1alpha().map_err(ApiError::new)?.max_decoding_message_size(DEFAULT_REQUEST_LIMIT);
    Ok(Router::new()
        .route_service("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", v1.accept_compressed(Gzip))
        .route_service(
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
            v1alpha.accept_compressed(Gzip),
        ))
}
