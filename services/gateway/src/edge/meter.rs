//! Counts the bytes that a WebSocket has buffered, which its library does not report.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::read_ahead::ReadAhead;
use crate::guard::Held;

/// The bytes read from one connection that do not yet form a whole message. It counts nothing until it is started.
#[derive(Clone, Default)]
pub struct Meter(Arc<Mutex<Option<Reading>>>);

struct Reading {
    unfinished: usize,
    /// It never shrinks, since neither does the socket's buffer.
    held: Held,
}

/// A socket whose reads fail with [`io::ErrorKind::OutOfMemory`] when its meter's cap is reached.
pub struct Metered<S> {
    pub socket: ReadAhead<S>,
    pub meter: Meter,
}

impl Meter {
    pub fn start(&self, held: Held) {
        *self.0.lock() = Some(Reading { unfinished: 0, held });
    }

    /// Takes off the bytes of a message that has been handed on.
    pub fn finish(&self, bytes: usize) {
        if let Some(reading) = &mut *self.0.lock() {
            reading.unfinished = reading.unfinished.saturating_sub(bytes);
        }
    }

    fn add(&self, bytes: usize) -> io::Result<()> {
        let Some(Reading { unfinished, held }) = &mut *self.0.lock() else { return Ok(()) };
        *unfinished += bytes;
        held.cover(*unfinished).map_err(|_| io::ErrorKind::OutOfMemory.into())
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.socket).poll_read(context, buffer))?;
        Poll::Ready(self.meter.add(buffer.filled().len() - before))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, data: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(self.socket.get_mut()).poll_write(context, data)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        data: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(self.socket.get_mut()).poll_write_vectored(context, data)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.get_ref().is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(self.socket.get_mut()).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(self.socket.get_mut()).poll_shutdown(context)
    }
}
