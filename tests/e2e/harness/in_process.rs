use std::net::SocketAddr;

use tempfile::TempDir;
use turnhall::{Clock, Server};
use turnhall_sdk::Client;

use super::Player;

/// A server inside the test, whose clock stands still until the test advances it.
pub struct InProcess {
    pub server: Server,
    pub clock: Clock,
    _data: TempDir,
}

impl InProcess {
    pub async fn start(settings: &[(&str, &str)]) -> Self {
        let (clock, data) = (Clock::manual(), TempDir::new().unwrap());
        let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
        let builder = Server::builder().listen(any_port).data_dir(data.path()).clock(clock.clone());
        let builder = builder.setting("rate-limits", "off");
        let builder = settings.iter().fold(builder, |builder, &(name, value)| builder.setting(name, value));
        Self { server: builder.start().await.unwrap(), clock, _data: data }
    }

    pub async fn guest(&self) -> Player {
        Player::sign_in(Client::connect(self.server.address()).await.unwrap()).await
    }
}
