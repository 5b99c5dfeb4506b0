//! A status as REST and the WebSocket show it.

use std::borrow::Cow;
use std::sync::LazyLock;

use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use prost_reflect::{DescriptorPool, MessageDescriptor};
use serde_json::{Value, json};
use tonic::{Code, Status};
use tonic_types::StatusExt;
use turnhall_runtime::Reason;
use turnhall_runtime::rpc::code_name;

use crate::shedder::Refusal;

/// `google.rpc.Status`, in a pool that knows the types of its details.
static RPC_STATUS: LazyLock<Option<MessageDescriptor>> = LazyLock::new(|| {
    let mut pool = DescriptorPool::global();
    pool.decode_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET).ok()?;
    pool.get_message_by_name("google.rpc.Status")
});

/// The JSON of the shedder's refusals, made once. Making it costs nearly as much as a call, too much in a flood.
static REFUSALS: LazyLock<[(&str, String); Refusal::ALL.len()]> =
    LazyLock::new(|| Refusal::ALL.map(Refusal::status).map(|status| (status.message(), describe(status).to_string())));

pub fn response(status: &Status) -> Response {
    let body = format!(r#"{{"error":{}}}"#, as_json(status));
    let mut response = (http_status(status), [(CONTENT_TYPE, crate::json::MEDIA_TYPE)], body).into_response();
    if let Some(delay) = status.get_details_retry_info().and_then(|info| info.retry_delay) {
        let whole_seconds = delay.as_secs().saturating_add((delay.subsec_nanos() > 0).into());
        response.headers_mut().insert(RETRY_AFTER, whole_seconds.into());
    }
    if status.code() == Code::Unauthenticated {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

pub fn as_json(status: &Status) -> Cow<'static, str> {
    let refusal = REFUSALS.iter().find(|(message, _)| *message == status.message());
    refusal.map_or_else(|| describe(status).to_string().into(), |(_, json)| json.as_str().into())
}

fn describe(status: &Status) -> Value {
    json!({
        "code": http_status(status).as_u16(),
        "status": code_name(status.code()),
        // As text, since a newer service may give a reason that this release does not know.
        "reason": status.get_details_error_info().map(|info| info.reason).unwrap_or_default(),
        "message": status.message(),
        "details": details(status).unwrap_or_else(|| json!([])),
    })
}

fn details(status: &Status) -> Option<Value> {
    let text = crate::json::encode(RPC_STATUS.clone()?, Bytes::copy_from_slice(status.details())).ok()?;
    serde_json::from_str::<Value>(&text).ok()?.get_mut("details").map(Value::take)
}

fn http_status(status: &Status) -> StatusCode {
    match Reason::of(status) {
        Some(Reason::MessageTooLarge) => StatusCode::PAYLOAD_TOO_LARGE,
        Some(Reason::UnknownMethod) => StatusCode::NOT_FOUND,
        Some(Reason::WrongHttpMethod) => StatusCode::METHOD_NOT_ALLOWED,
        _ => standard(status.code()),
    }
}

/// A code's HTTP status, as in `google.rpc.Code`.
fn standard(code: Code) -> StatusCode {
    match code {
        Code::Ok => StatusCode::OK,
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Cancelled => StatusCode::from_u16(499).unwrap_or(StatusCode::BAD_REQUEST),
        Code::Unknown | Code::Internal | Code::DataLoss => StatusCode::INTERNAL_SERVER_ERROR,
        Code::Unimplemented => StatusCode::NOT_IMPLEMENTED,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_that_a_retry_helps_says_when() {
        let status = Reason::Overloaded.with_facts("Busy.", [("queue", "search".into())]);
        let info = json!({
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": "OVERLOADED", "domain": "turnhall", "metadata": {"queue": "search"},
        });
        let retry = json!({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.250s"});
        assert_eq!(describe(&status)["details"], json!([retry, info]));
        let response = response(&status);
        assert_eq!((response.status().as_u16(), response.headers()[RETRY_AFTER].to_str().unwrap()), (503, "1"));
    }

    #[test]
    fn the_docs_list_every_reason_with_its_code_and_http_status() {
        let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/errors.md")).unwrap();
        let rows: Vec<_> = page.lines().filter(|line| line.starts_with("| `")).collect();
        for reason in Reason::ALL {
            let http = http_status(&reason.because("")).as_u16();
            let row = format!("| `{}` | {} | {http} | ", reason.name(), code_name(reason.code()));
            assert!(rows.iter().any(|line| line.starts_with(&row)), "docs/errors.md needs the row: {row}");
        }
        assert_eq!(rows.len(), Reason::ALL.len(), "docs/errors.md lists a reason that does not exist");
    }
}
