//! gRPC over HTTP/2 and gRPC-Web over HTTP/1.1, byte by byte.

use std::net::SocketAddr;

use bytes::{Buf, Bytes, BytesMut};
use http::{HeaderMap, HeaderName, Version};
use http_body_util::{BodyExt, Full};
use tonic::body::Body;
use tonic::transport::Endpoint;
use tonic::{Code, Status};
use tonic_types::StatusExt;
use tower::ServiceExt;

use super::{Refusal, contract, http};

const TRAILERS_FLAG: u8 = 0x80;

pub struct GrpcReplies {
    body: Body,
    unread: BytesMut,
    status: Option<Status>,
}

impl GrpcReplies {
    pub async fn request(address: SocketAddr, web: bool, token: Option<&str>, name: &str, message: &[u8]) -> Self {
        let mut request = http::Request::post(format!("http://{address}/{}", contract::full_name(name)))
            .header("content-type", if web { "application/grpc-web+proto" } else { "application/grpc" });
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let length = u32::try_from(message.len()).unwrap().to_be_bytes();
        let request = request.body(Bytes::from([&[0], &length[..], message].concat())).unwrap();
        let response = if web {
            http::Response::from(http().execute(request.try_into().unwrap()).await.unwrap()).map(Body::new)
        } else {
            let channel = Endpoint::from_shared(format!("http://{address}")).unwrap().connect().await.unwrap();
            channel.oneshot(request.map(|body| Body::new(Full::new(body)))).await.unwrap()
        };
        let version = if web { Version::HTTP_11 } else { Version::HTTP_2 };
        assert_eq!((response.status().as_u16(), response.version()), (200, version));
        Self {
            status: Status::from_header_map(response.headers()),
            body: response.into_body(),
            unread: BytesMut::new(),
        }
    }

    pub async fn next(&mut self) -> Result<Option<Bytes>, Refusal> {
        loop {
            match (self.take_frame(), &self.status) {
                (Some((TRAILERS_FLAG, text)), _) => self.status = Status::from_header_map(&web_trailers(&text)),
                (Some((_, message)), _) => return Ok(Some(message)),
                (None, Some(status)) if status.code() == Code::Ok => return Ok(None),
                (None, Some(status)) => {
                    let reason = status.get_details_error_info().expect("every error has a reason").reason;
                    return Err(Refusal { reason, message: status.message().to_owned() });
                }
                (None, None) => match self.body.frame().await.expect("a status").unwrap().into_data() {
                    Ok(data) => self.unread.extend(data),
                    Err(frame) => self.status = Status::from_header_map(frame.trailers_ref().unwrap()),
                },
            }
        }
    }

    fn take_frame(&mut self) -> Option<(u8, Bytes)> {
        let end = 5 + self.unread.get(1..5)?.get_u32() as usize;
        let frame = (self.unread.len() >= end).then(|| self.unread.split_to(end).freeze())?;
        Some((frame[0], frame.slice(5..)))
    }
}

fn web_trailers(text: &[u8]) -> HeaderMap {
    let fields = str::from_utf8(text).unwrap().lines().map(|line| line.split_once(':').unwrap());
    fields.map(|(name, value)| (name.parse::<HeaderName>().unwrap(), value.trim().parse().unwrap())).collect()
}
