//! gRPC's framing: a compression flag and a length before each message, and the status in the trailers.

use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{Stream, TryStreamExt};
use tonic::codec::{BufferSettings, DecodeBuf, Decoder};
use tonic::{Code, Status, Streaming};
use turnhall_runtime::error::explained;
use turnhall_runtime::{Reason, rpc};

pub const PREFIX_LENGTH: usize = 5;
pub const LARGEST_REPLY: usize = 16 * 1024 * 1024;
/// Every open stream holds one such buffer, which grows when it must.
const FIRST_BUFFER: usize = 256;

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

/// The messages of a service's response, still encoded.
pub fn messages(response: rpc::Response) -> Result<impl Stream<Item = Result<Bytes, Status>>, Status> {
    let (head, body) = response.into_parts();
    let messages = match Status::from_header_map(&head.headers) {
        Some(status) if status.code() != Code::Ok => return Err(for_client(status)),
        Some(_) => Streaming::new_empty(Undecoded, body),
        None => Streaming::new_response(Undecoded, body, head.status, None, Some(LARGEST_REPLY)),
    };
    Ok(messages.map_err(for_client))
}

/// Gives a status its reason, and drops the service's headers from it.
pub fn for_client(status: Status) -> Status {
    let mut status = explained(status);
    status.metadata_mut().clear();
    status
}

struct Undecoded;

impl Decoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(FIRST_BUFFER, FIRST_BUFFER)
    }
}
