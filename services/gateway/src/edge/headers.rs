//! The headers that keep a browser from misusing a response.

use axum::extract::State;
use axum::response::Response;
use http::HeaderValue;
use http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, STRICT_TRANSPORT_SECURITY, X_CONTENT_TYPE_OPTIONS,
    X_FRAME_OPTIONS,
};

/// A route that sets one of these itself, as a page must for its scripts, keeps its own.
pub async fn secure(State(tls): State<bool>, mut response: Response) -> Response {
    let always = [
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
        (X_FRAME_OPTIONS, "DENY"),
        (REFERRER_POLICY, "no-referrer"),
        // Replies hold tokens, and games that a client polls.
        (CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in always.into_iter().chain(tls.then_some((STRICT_TRANSPORT_SECURITY, "max-age=31536000"))) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
