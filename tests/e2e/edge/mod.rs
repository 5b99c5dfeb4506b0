//! The public port as the open internet meets it.

mod browsers;
mod caps;
mod grpc;
mod page;
mod secrets;
mod timeouts;
mod tls;

use bytes::Bytes;
use h2::client::SendRequest;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::task::JoinHandle;

use crate::harness::soon;

/// All that the server sends before it hangs up.
async fn until_closed(mut socket: impl AsyncRead + Unpin) -> String {
    let mut received = Vec::new();
    // A reset is a hang-up too.
    let _ = soon("the server to hang up", socket.read_to_end(&mut received)).await;
    String::from_utf8_lossy(&received).into_owned()
}

/// An HTTP/2 client that takes `window` bytes of each reply, and its connection, which answers pings until it is closed.
async fn http2(
    socket: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    window: u32,
) -> (SendRequest<Bytes>, JoinHandle<Result<(), h2::Error>>) {
    let (client, connection) = h2::client::Builder::new().initial_window_size(window).handshake(socket).await.unwrap();
    (client.ready().await.unwrap(), tokio::spawn(connection))
}
