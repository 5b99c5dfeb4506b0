//! The other servers, each under Node with a tic-tac-toe of `tests/speed/peers`.

mod boardgame;
mod colyseus;
mod wire;

use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::time::Duration;

pub use boardgame::BoardgameTable;
pub use colyseus::ColyseusTable;
use serde_json::Value;
use tempfile::TempDir;
use turnhall_bench::{Failure, Result};
use turnhall_testkit::{Port, Postgres, Process};

pub struct Peer {
    _process: Process,
    _postgres: Option<Postgres>,
    _log: TempDir,
    _port: Port,
    pub lobby: Lobby,
}

/// A peer's HTTP routes, over connections that are kept open.
#[derive(Clone)]
pub struct Lobby {
    address: SocketAddr,
    http: reqwest::Client,
}

impl Peer {
    pub fn start(script: &str, postgres: Option<Postgres>) -> Self {
        let (port, log) = (Port::reserve(), TempDir::new().unwrap());
        let mut node = Process::command(Path::new("node"), "KILL");
        node.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/peers")).env("NODE_ENV", "production");
        node.arg(script).arg(port.number().to_string()).args(postgres.as_ref().map(Postgres::url));
        let process = Process::start(&mut node, &log.path().join("log"), || TcpStream::connect(port.address()).is_ok());
        // Node closes a connection after 5 s idle, and a request that crosses the close fails.
        let http = reqwest::Client::builder().no_proxy().pool_idle_timeout(Duration::from_secs(1)).build().unwrap();
        let lobby = Lobby { address: port.address(), http };
        Self { _process: process, _postgres: postgres, _log: log, _port: port, lobby }
    }
}

impl Lobby {
    async fn post(&self, path: &str, body: Value) -> Result<Value> {
        let reply = self.http.post(format!("http://{}/{path}", self.address)).json(&body).send().await;
        let reply = reply.and_then(reqwest::Response::error_for_status).map_err(Failure::connection)?;
        reply.json().await.map_err(Failure::unexpected)
    }
}

/// A folder of the games that Turnhall runs as scripts: a plain tic-tac-toe, and boardgame.io's own definition.
pub fn scripts() -> TempDir {
    let (peers, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("peers"), TempDir::new().unwrap());
    for entry in ["script.js", "boardgame-on-turnhall.js"] {
        let mut bundle = std::process::Command::new("node");
        bundle
            .arg(peers.join("../../../clients/rules/src/bundler/cli.js"))
            .arg("bundle")
            .arg(peers.join(entry))
            .arg("--out")
            .arg(folder.path().join(entry));
        let output = bundle.output().expect("Node");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    folder
}

fn text<'a>(reply: &'a Value, field: &str) -> Result<&'a str> {
    reply[field].as_str().ok_or_else(|| Failure::unexpected(format!("{reply} has no {field}")))
}

/// A move such as `b2`, as an index into the board.
pub fn cell(text: &str) -> u8 {
    (text.as_bytes()[0] - b'a') + 3 * (text.as_bytes()[1] - b'1')
}
