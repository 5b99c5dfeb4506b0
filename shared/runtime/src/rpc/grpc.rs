//! A port as a plain gRPC server.

use bytes::{Buf, BufMut, Bytes};
use futures_util::{StreamExt, stream};
use tonic::Status;
use tonic::codec::{BufferSettings, Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::server::Grpc;

use super::{Answer, Call, Channel, Format, Head, Method, Port};

/// Most messages fit, and a buffer grows for one that does not.
const FIRST_BUFFER: usize = 512;
const LARGEST_CHUNK: usize = 32 * 1024;

impl Port {
    pub fn channel(&self) -> Channel {
        let port = self.clone();
        Channel::new(move |request| {
            let (port, method, head) = (port.clone(), Method::of(&request), Head::read(request.headers()));
            // On the wire, a unary reply is a stream of one.
            let service = tower::service_fn(move |request: tonic::Request<Bytes>| {
                let answer = port.deliver(Call::new(method, head.clone(), request.into_inner(), Format::Protobuf));
                async move {
                    Ok::<_, Status>(tonic::Response::new(match answer.await? {
                        Answer::Reply(reply) => stream::iter([Ok(reply)]).boxed(),
                        Answer::Stream(replies) => replies,
                    }))
                }
            });
            async move { Ok(Grpc::new(Undecoded).server_streaming(service, request).await) }
        })
    }
}

struct Undecoded;

impl Codec for Undecoded {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put(message);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(FIRST_BUFFER, LARGEST_CHUNK)
    }
}

impl Decoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(FIRST_BUFFER, LARGEST_CHUNK)
    }
}
