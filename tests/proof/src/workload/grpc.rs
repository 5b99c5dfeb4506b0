//! gRPC with the messages left as bytes.

use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use tonic::Status;
use tonic::client::Grpc;
use tonic::transport::{Channel, Endpoint};
use tonic_types::StatusExt;
use turnhall_proto::codec::Undecoded;

use crate::history::NO_ANSWER;

/// Pings end a connection that has died without a word.
const KEEPALIVE: Duration = Duration::from_secs(2);

/// The encoded messages of a call, or the reason for which it failed.
pub type Replies = BoxStream<'static, Result<Bytes, String>>;

pub struct Gateway {
    pub url: String,
    /// None if the URL is not one, so that every call fails.
    channel: Option<Channel>,
}

impl Gateway {
    pub fn new(url: &str) -> Self {
        let connect = |endpoint: Endpoint| {
            let endpoint = endpoint.connect_timeout(KEEPALIVE).http2_keep_alive_interval(KEEPALIVE);
            endpoint.keep_alive_timeout(KEEPALIVE).connect_lazy()
        };
        Self { url: url.to_owned(), channel: Endpoint::from_shared(url.to_owned()).ok().map(connect) }
    }

    /// On the wire, a unary call is a stream of one reply.
    pub async fn open(&self, method: &str, token: Option<&str>, request: Bytes) -> Result<Replies, String> {
        let mut grpc = Grpc::new(self.channel.clone().ok_or(NO_ANSWER)?);
        let mut request = tonic::Request::new(request);
        if let Some(token) = token {
            request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().or(Err(NO_ANSWER))?);
        }
        let path = format!("/turnhall.v1.{method}").parse().or(Err(NO_ANSWER))?;
        grpc.ready().await.or(Err(NO_ANSWER))?;
        let replies = grpc.server_streaming(request, path, Undecoded).await.map_err(reason)?;
        // Copied, or the history would keep the whole read buffer alive.
        Ok(replies.into_inner().map_ok(|reply| Bytes::copy_from_slice(&reply)).map_err(reason).boxed())
    }
}

/// The server always gives a reason, so a status without one is the connection's.
fn reason(status: Status) -> String {
    status.get_details_error_info().map_or_else(|| NO_ANSWER.to_owned(), |info| info.reason)
}
