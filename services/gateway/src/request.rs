//! Checks a request as it was sent, and turns it into the protobuf that its service takes.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use tonic::Status;
use turnhall_proto::off_thread;
use turnhall_runtime::{Reason, rpc};

use crate::api::Rpc;
use crate::encoding::Encoding;
use crate::routing::DEFAULT_REQUEST_LIMIT;
use crate::{framing, json, protobuf};

/// Larger gzipped requests are decoded off the async threads, since crafted gzip can take microseconds a byte.
const SMALL_GZIP: usize = 256;

pub struct Request {
    pub protobuf: Bytes,
    /// A hash of the game's id, if the request names one, so that a game's calls prefer the same engine.
    pub affinity: Option<u64>,
}

pub async fn read(rpc: &Arc<Rpc>, message: &Bytes, encoding: &Encoding) -> Result<Request, Status> {
    let small = if matches!(encoding, Encoding::GzippedProtobuf) { SMALL_GZIP } else { DEFAULT_REQUEST_LIMIT };
    if message.len() <= small {
        return decode(rpc, message, encoding);
    }
    let (rpc, message, encoding) = (rpc.clone(), message.clone(), encoding.clone());
    off_thread(true, move || decode(&rpc, &message, &encoding)).await
}

fn decode(rpc: &Rpc, message: &Bytes, encoding: &Encoding) -> Result<Request, Status> {
    let limit = rpc.request_limit();
    if message.len() > limit {
        let name = rpc.descriptor.name();
        let message = format!("The request is too large: {name} takes at most {limit} bytes. Send less at a time.");
        return Err(Reason::MessageTooLarge.with_facts(message, [("limit", limit.to_string())]));
    }
    let request = match encoding {
        Encoding::Protobuf => protobuf::decode(rpc.descriptor.input(), message.clone())?,
        Encoding::GzippedProtobuf => return decode(rpc, &framing::inflate(message, limit)?, &Encoding::Protobuf),
        Encoding::Json(parameters) => json::decode(rpc.descriptor.input(), message, parameters)?,
    };
    let affinity = rpc.game_id.as_ref().and_then(|field| {
        request.get_field(field).as_str().filter(|id| !id.is_empty()).map(|id| rpc::affinity_of(id.as_bytes()))
    });
    Ok(Request { protobuf: request.encode_to_vec().into(), affinity })
}
