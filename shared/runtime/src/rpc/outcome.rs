//! How a call ended, as metrics and traces tell it.

use tonic::{Code, Status};

use super::Response;

/// gRPC's names, in the order of its codes.
pub const CODES: [&str; 17] = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
];

/// As in `google.rpc.Code`.
pub fn code_name(code: Code) -> &'static str {
    CODES[code as usize]
}

/// A handler's refusal has its status among the headers. For a stream, this is how its opening went.
pub fn code_of(reply: &Result<Response, Status>) -> Code {
    let in_headers = |response: &Response| {
        response.headers().get(Status::GRPC_STATUS).map_or(Code::Ok, |code| Code::from_bytes(code.as_bytes()))
    };
    reply.as_ref().map_or_else(Status::code, in_headers)
}

/// Whether the fault is the server's, and not the caller's.
pub fn is_failure(code: Code) -> bool {
    use Code::*;
    matches!(code, Unknown | DeadlineExceeded | Unimplemented | Internal | Unavailable | DataLoss)
}
