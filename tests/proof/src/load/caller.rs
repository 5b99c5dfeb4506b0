//! A client with an address of its own, which never retries and so sees every refusal.

use std::net::{Ipv4Addr, SocketAddr};

use bytes::Bytes;
use h2::client::SendRequest;
use prost::Message;
use serde_json::json;
use tokio::net::TcpSocket;
use tonic::Status;
use turnhall_sdk::v1;

use super::calls::Call;
use super::lines::{broken, grpc_reply, http2, start_grpc};

/// The flag and the length in front of a gRPC message.
const PREFIX: usize = 5;

#[derive(Clone)]
pub struct Caller {
    gateway: SocketAddr,
    connection: SendRequest<Bytes>,
    token: Option<String>,
}

impl Caller {
    /// Comes from 127.0.1.`address`, so that it shares no limit with the ordinary players.
    pub async fn connect(gateway: SocketAddr, address: u8) -> Result<Self, Status> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::new(127, 0, 1, address), 0).into())?;
        let socket = socket.connect(gateway).await?;
        socket.set_nodelay(true)?;
        Ok(Self { gateway, connection: http2(socket, 1 << 20).await.map_err(broken)?, token: None })
    }

    /// Another player on the same connection.
    pub async fn signed_in(&self) -> Result<Self, Status> {
        let guest: v1::CreateGuestResponse = self.ask(&Call::new("AccountService", "CreateGuest", json!({}))).await?;
        Ok(Self { token: guest.session.map(|session| session.access_token), ..self.clone() })
    }

    pub async fn ask<R: Message + Default>(&self, call: &Call) -> Result<R, Status> {
        R::decode(self.call(call).await?.get(PREFIX..).unwrap_or_default()).map_err(broken)
    }

    pub async fn call(&self, call: &Call) -> Result<Vec<u8>, Status> {
        let mut connection = self.connection.clone().ready().await.map_err(broken)?;
        let response = start_grpc(&mut connection, self.gateway, call, self.token.as_deref()).map_err(broken)?;
        grpc_reply(response).await
    }
}
