//! gRPC's framing: a compression flag and a length before each message.

use std::io::Read;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use flate2::bufread::MultiGzDecoder;
use http::{HeaderMap, HeaderValue};
use tonic::Status;
use turnhall_runtime::Reason;

use crate::encoding::Encoding;

pub const PREFIX_LENGTH: usize = 5;
/// How a request may be compressed. Replies never are.
pub const ACCEPTED_ENCODINGS: HeaderValue = HeaderValue::from_static("gzip,identity");

pub fn frame(message: &[u8]) -> Bytes {
    let mut framed = BytesMut::with_capacity(PREFIX_LENGTH + message.len());
    framed.put_u8(0);
    framed.put_u32(u32::try_from(message.len()).unwrap_or(u32::MAX));
    framed.put_slice(message);
    framed.freeze()
}

/// A message that is longer than `limit` may have been cut short, and is left for dispatch to refuse.
pub fn unframe(headers: &HeaderMap, mut body: Bytes, limit: usize) -> Result<(Bytes, Encoding), Status> {
    let is_compressed = match (body.try_get_u8(), body.try_get_u32()) {
        (Ok(0 | 1), Ok(_)) if body.len() > limit => false,
        (Ok(flag @ (0 | 1)), Ok(length)) if length as usize == body.len() => flag == 1,
        _ => {
            return Err(malformed(
                "The body is not one gRPC message: a flag, a four-byte length, and that many bytes.",
            ));
        }
    };
    match headers.get("grpc-encoding").map(HeaderValue::as_bytes) {
        _ if !is_compressed => Ok((body, Encoding::Protobuf)),
        Some(b"gzip") => Ok((body, Encoding::GzippedProtobuf)),
        None | Some(b"identity") => Err(malformed("The message is compressed, and `grpc-encoding` does not say how.")),
        Some(_) => Err(Reason::UnsupportedCompression.because("Compress the message with gzip, or not at all.")),
    }
}

/// Stops one byte past `limit`, which is enough for it to be refused.
pub fn inflate(compressed: &[u8], limit: usize) -> Result<Bytes, Status> {
    let mut message = Vec::new();
    let read = MultiGzDecoder::new(compressed).take(limit as u64 + 1).read_to_end(&mut message);
    read.map(|_| message.into()).map_err(|_| malformed("The message is not valid gzip."))
}

fn malformed(problem: &str) -> Status {
    Reason::MalformedRequest.because(problem)
}
