//! What a server prints once it is ready.

use std::io::Write;

use crate::Server;
use crate::settings::Settings;

/// The parts that depend on the settings.
pub struct Banner {
    has_site: bool,
    data: String,
}

impl Banner {
    pub fn of(settings: &Settings) -> Self {
        let folder = std::path::absolute(&settings.data_dir).unwrap_or_else(|_| settings.data_dir.clone());
        let data = if settings.is_alone() { folder.display().to_string() } else { "PostgreSQL".to_owned() };
        Self { has_site: settings.gateway.has_site(), data }
    }

    pub fn print(&self, server: &Server) {
        let (Self { has_site, data }, address) = (self, server.local_address());
        let (scheme, plaintext) = if server.has_tls() { ("https", "") } else { ("http", "-plaintext ") };
        let invitation = if *has_site { "To play, open" } else { "Its address is" };
        // Nobody may be reading, which is no reason to stop serving.
        let _ = write!(
            std::io::stdout(),
            "Turnhall is ready. {invitation} {scheme}://{address}
Its data is in {data}
Its API is described at {scheme}://{address}/openapi.json

The same port serves gRPC, gRPC-Web, REST and WebSocket. Try:
  curl -X POST {scheme}://{address}/v1/guests
  curl {scheme}://{address}/v1/ai/suggest-move -d '{{\"gameType\": \"chess\", \"moves\": [\"e4\"]}}'
  grpcurl {plaintext}{address} list

Stop the server with Ctrl-C.
"
        );
    }
}
