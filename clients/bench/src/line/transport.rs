//! Opens a [`Line`] in the chosen transport.

use std::sync::Arc;

use super::{Line, grpc, websocket};
use crate::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Transport {
    Websocket,
    Grpc,
}

impl Transport {
    pub(crate) async fn connect(self, server: &str) -> Result<Arc<dyn Line>> {
        Ok(match self {
            Self::Websocket => Arc::new(websocket::WebSocket::connect(server).await?),
            Self::Grpc => Arc::new(grpc::connect(server).await?),
        })
    }
}
