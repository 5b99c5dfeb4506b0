//! Passes a frame through every parser between a socket and a service, for the fuzzer and the benchmarks.

use bytes::Bytes;
use prost::Message as _;
use tonic::Status;

use super::frames::{self, Command, Frame};
use crate::api::{Api, ApiError};
use crate::{json, protobuf};

/// Answers each call with its own request.
pub struct Echo(Api);

impl Echo {
    pub fn new() -> Result<Self, ApiError> {
        Api::load().map(Self)
    }

    /// The frame that ends the call.
    pub fn answer(&self, text: &[u8]) -> Bytes {
        let text = Bytes::copy_from_slice(text);
        let Frame { id, command, .. } = Frame::read(&text);
        let end = |outcome: Result<(), Status>| frames::end(&id, outcome.as_ref().copied()).into_data();
        match command {
            Ok(Command::Call { method, body }) => self.echo(&id, &method, &body).unwrap_or_else(|it| end(Err(it))),
            other => end(other.map(drop)),
        }
    }

    fn echo(&self, id: &str, method: &str, body: &[u8]) -> Result<Bytes, Status> {
        let descriptor = self.0.find(method)?.descriptor.input();
        let encoded = Bytes::from(json::decode(descriptor.clone(), body, &[])?.encode_to_vec());
        protobuf::decode(descriptor.clone(), encoded.clone())?;
        Ok(frames::reply(id, json::encode(descriptor, encoded)?.as_bytes(), true))
    }
}
