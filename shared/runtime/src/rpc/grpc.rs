//! A port as a plain gRPC server.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tonic::Status;
use tonic::server::Grpc;
use turnhall_proto::codec::Undecoded;

use super::{Answer, Call, Channel, Format, Head, Method, Port};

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
