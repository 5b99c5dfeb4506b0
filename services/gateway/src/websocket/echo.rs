//! The way of a frame through every parser between a socket and a service, for the fuzzer.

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
        let Frame { id, command, .. } = Frame::read(&Bytes::copy_from_slice(text));
        frames::end(&id, command.and_then(|command| self.request(command))).into_data()
    }

    fn request(&self, command: Command) -> Result<Option<String>, Status> {
        let Command::Call { method, body } = command else { return Ok(None) };
        let descriptor = self.0.find(&method)?.descriptor.input();
        let encoded = Bytes::from(json::decode(descriptor.clone(), &body, &[])?.encode_to_vec());
        protobuf::decode(descriptor.clone(), encoded.clone())?;
        json::encode(descriptor, encoded).map(Some)
    }
}
