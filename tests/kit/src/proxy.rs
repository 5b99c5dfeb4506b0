use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

/// A TCP proxy in front of a test's own server, which breaks connections on demand.
pub struct Proxy {
    address: SocketAddr,
    faults: Arc<Faults>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct Faults {
    /// Tells the connections that are open.
    breaks: watch::Sender<Break>,
    refusing: Mutex<bool>,
    marker: Mutex<Option<&'static [u8]>>,
}

impl Faults {
    fn take_marker_in(&self, bytes: &[u8]) -> bool {
        let is_held = |marker: &mut &[u8]| bytes.windows(marker.len()).any(|window| window == *marker);
        self.marker.lock().unwrap().take_if(is_held).is_some()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Break {
    #[default]
    Cut,
    Silence,
}

impl Proxy {
    pub async fn to(server: SocketAddr) -> Self {
        assert!(server.ip().is_loopback());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, faults) = (listener.local_addr().unwrap(), Arc::<Faults>::default());
        Self { address, faults: faults.clone(), task: tokio::spawn(accept(listener, server, faults)) }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Closes the open connections. New ones work.
    pub fn cut(&self) {
        self.faults.breaks.send_replace(Break::Cut);
    }

    /// The open connections stay open and carry nothing more, as when a router forgets them. New ones work.
    pub fn go_silent(&self) {
        self.faults.breaks.send_replace(Break::Silence);
    }

    /// Closes the open connections, and every new one until [`Self::resume`].
    pub fn stop(&self) {
        *self.faults.refusing.lock().unwrap() = true;
        self.cut();
    }

    pub fn resume(&self) {
        *self.faults.refusing.lock().unwrap() = false;
    }

    /// Waits for `marker` to pass either way, and closes that connection in place of the next reply, or of the
    /// reply that holds it. The request is forwarded.
    pub fn drop_reply_to(&self, marker: &'static [u8]) {
        *self.faults.marker.lock().unwrap() = Some(marker);
    }

    /// Lets PostgreSQL commit the next transaction, and closes the connection before its client hears of that.
    pub fn drop_reply_to_commit(&self) {
        // The whole CommandComplete message.
        self.drop_reply_to(b"C\0\0\0\x0bCOMMIT\0");
    }

    /// Whether the marker of [`Self::drop_reply_to`] has yet to pass.
    pub fn is_armed(&self) -> bool {
        self.faults.marker.lock().unwrap().is_some()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn accept(listener: TcpListener, server: SocketAddr, faults: Arc<Faults>) {
    let mut connections = JoinSet::new();
    while let Ok((mut client, _)) = listener.accept().await {
        let (mut breaks, faults) = (faults.breaks.subscribe(), faults.clone());
        if *faults.refusing.lock().unwrap() {
            continue;
        }
        connections.spawn(async move {
            let Ok(mut server) = TcpStream::connect(server).await else { return };
            tokio::select! {
                biased;
                _ = breaks.changed() => {}
                _ = forward(&mut client, &mut server, &faults) => return,
            }
            let _ = breaks.wait_for(|&kind| kind == Break::Cut).await;
        });
    }
}

async fn forward(client: &mut TcpStream, server: &mut TcpStream, faults: &Faults) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (mut request, mut reply, mut doomed) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
    loop {
        tokio::select! {
            read = client.read(&mut request) => {
                let bytes = &request[..read?];
                if bytes.is_empty() {
                    return Ok(());
                }
                doomed |= faults.take_marker_in(bytes);
                server.write_all(bytes).await?;
            }
            read = server.read(&mut reply) => {
                let bytes = &reply[..read?];
                if bytes.is_empty() || doomed || faults.take_marker_in(bytes) {
                    return Ok(());
                }
                client.write_all(bytes).await?;
            }
        }
    }
}
