//! gRPC's framing: a compression flag and a length before each message.

use bytes::{Buf, BufMut, Bytes, BytesMut};
use tonic::Status;
use turnhall_runtime::Reason;

pub const PREFIX_LENGTH: usize = 5;

pub fn frame(message: &[u8]) -> Bytes {
    let mut framed = BytesMut::with_capacity(PREFIX_LENGTH + message.len());
    framed.put_u8(0);
    framed.put_u32(u32::try_from(message.len()).unwrap_or(u32::MAX));
    framed.put_slice(message);
    framed.freeze()
}

/// The one message of a request. One longer than `limit` may have been cut short, and is left for dispatch to refuse.
pub fn unframe(mut body: Bytes, limit: usize) -> Result<Bytes, Status> {
    let problem = match (body.try_get_u8(), body.try_get_u32()) {
        (Ok(0), Ok(length)) if length as usize == body.len() || body.len() > limit => return Ok(body),
        (Ok(1), Ok(_)) => "The message is compressed. Send it without compression.",
        _ => "The body is not one gRPC message: a zero byte, a four-byte length, and that many bytes.",
    };
    Err(Reason::MalformedRequest.because(problem))
}
