use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

/// A TCP proxy in front of a test's own server, which breaks connections on demand.
pub struct Proxy {
    address: SocketAddr,
    server: Arc<Mutex<SocketAddr>>,
    faults: Arc<Faults>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct Faults {
    /// Tells the connections that are open.
    breaks: watch::Sender<Break>,
    refusing: Mutex<bool>,
    holding: watch::Sender<bool>,
    delay: Mutex<Duration>,
    marker: Mutex<Option<Marker>>,
}

impl Faults {
    fn take_marker_in(&self, bytes: &[u8]) -> bool {
        self.marker.lock().unwrap().take_if(|is_marked| is_marked(bytes)).is_some()
    }

    async fn hold_up(&self) {
        let delay = *self.delay.lock().unwrap();
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        let _ = self.holding.subscribe().wait_for(|&holding| !holding).await;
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
        let server = Arc::new(Mutex::new(server));
        let task = tokio::spawn(accept(listener, server.clone(), faults.clone()));
        Self { address, server, faults, task }
    }

    /// If this is another server, closes the open connections and sends the new ones to it.
    pub fn redirect(&self, server: SocketAddr) {
        assert!(server.ip().is_loopback());
        if std::mem::replace(&mut *self.server.lock().unwrap(), server) != server {
            self.cut();
        }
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

    /// Carries nothing on any connection until [`Self::resume`], and then all that was sent, as after a partition.
    pub fn hold(&self) {
        self.faults.holding.send_replace(true);
    }

    /// Makes all that passes wait this long, until [`Self::resume`].
    pub fn delay(&self, by: Duration) {
        *self.faults.delay.lock().unwrap() = by;
    }

    /// Ends every fault, except that connections which have gone silent stay so.
    pub fn resume(&self) {
        *self.faults.refusing.lock().unwrap() = false;
        *self.faults.marker.lock().unwrap() = None;
        self.faults.holding.send_replace(false);
        self.delay(Duration::ZERO);
    }

    /// Waits for `marker` to pass either way, and closes that connection in place of the next reply, or of the
    /// reply that holds it. The request is forwarded. An empty marker is in whatever passes next.
    pub fn drop_reply_to(&self, marker: &'static [u8]) {
        *self.faults.marker.lock().unwrap() = Some(Box::new(move |bytes| holds(bytes, marker)));
    }

    /// Lets PostgreSQL commit the next transaction, and closes the connection before its client hears of that.
    pub fn drop_reply_to_commit(&self) {
        // The end of a transaction, or of an insert that is its own and so leaves the connection idle.
        let is_commit = |reply: &[u8]| {
            holds(reply, b"C\0\0\0\x0bCOMMIT\0") || holds(reply, b"INSERT 0 ") && reply.ends_with(b"Z\0\0\0\x05I")
        };
        *self.faults.marker.lock().unwrap() = Some(Box::new(is_commit));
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

async fn accept(listener: TcpListener, server: Arc<Mutex<SocketAddr>>, faults: Arc<Faults>) {
    let mut connections = JoinSet::new();
    while let Ok((mut client, _)) = listener.accept().await {
        let (mut breaks, faults) = (faults.breaks.subscribe(), faults.clone());
        if *faults.refusing.lock().unwrap() {
            continue;
        }
        let server = *server.lock().unwrap();
        while connections.try_join_next().is_some() {}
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
                faults.hold_up().await;
                let bytes = &request[..read?];
                if bytes.is_empty() {
                    return Ok(());
                }
                doomed |= faults.take_marker_in(bytes);
                server.write_all(bytes).await?;
            }
            read = server.read(&mut reply) => {
                faults.hold_up().await;
                let bytes = &reply[..read?];
                if bytes.is_empty() || doomed || faults.take_marker_in(bytes) {
                    return Ok(());
                }
                client.write_all(bytes).await?;
            }
        }
    }
}

/// Says whether some bytes are the ones to wait for.
type Marker = Box<dyn Fn(&[u8]) -> bool + Send>;

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    part.is_empty() || bytes.windows(part.len()).any(|window| window == part)
}
