use std::time::Duration;

use tempfile::TempDir;
use turnhall::{Clock, Server};
use turnhall_sdk::Client;
use turnhall_testkit::Port;

use super::Player;

type Settings = Vec<(String, String)>;

/// A server inside the test, whose clock stands still until the test advances it.
pub struct InProcess {
    pub server: Server,
    pub clock: Clock,
    home: (Port, TempDir, Settings),
}

impl InProcess {
    pub async fn start(settings: &[(&str, &str)]) -> Self {
        Self::start_on(Clock::manual(), settings).await
    }

    pub async fn start_on(clock: Clock, settings: &[(&str, &str)]) -> Self {
        let settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Self::start_at((Port::reserve(), TempDir::new().unwrap(), settings), clock).await
    }

    async fn start_at(home: (Port, TempDir, Settings), clock: Clock) -> Self {
        let (port, data, settings) = &home;
        let builder = Server::builder().listen(port.address()).data_dir(data.path()).clock(clock.clone());
        let builder = builder.setting("rate-limits", "off");
        let builder = settings.iter().fold(builder, |builder, (name, value)| builder.setting(name, value));
        Self { server: builder.start().await.unwrap(), clock, home }
    }

    /// Shuts down, and starts again on the same port and data this many milliseconds later.
    pub async fn be_down_for(self, millis: i64) -> Self {
        self.server.shut_down().await;
        self.clock.advance(duration(millis));
        Self::start_at(self.home, self.clock).await
    }

    /// Lets this many milliseconds pass with the server up.
    pub fn pass(&self, millis: i64) {
        self.clock.advance(duration(millis));
    }

    pub fn now(&self) -> i64 {
        self.clock.now().0
    }

    pub async fn guest(&self) -> Player {
        Player::sign_in(Client::connect(self.server.address()).await.unwrap()).await
    }
}

fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap())
}
