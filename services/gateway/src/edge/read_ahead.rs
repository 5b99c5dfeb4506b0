//! Reads a socket in large pieces, so that a reader with a small buffer makes few system calls. Unlike a `BufReader`,
//! it holds no buffer while the connection is idle.

use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use tokio::io::{AsyncRead, ReadBuf};

const AHEAD: usize = 4096;

pub struct ReadAhead<S> {
    socket: S,
    unread: Bytes,
}

impl<S> ReadAhead<S> {
    pub fn new(socket: S) -> Self {
        Self { socket, unread: Bytes::new() }
    }

    /// For writing. A read would skip what has been read ahead.
    pub fn get_mut(&mut self) -> &mut S {
        &mut self.socket
    }

    pub fn get_ref(&self) -> &S {
        &self.socket
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for ReadAhead<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        if self.unread.len() > room {
            buffer.put_slice(&self.unread[..room]);
            self.unread.advance(room);
        } else if !self.unread.is_empty() {
            buffer.put_slice(&std::mem::take(&mut self.unread));
        } else if room >= AHEAD {
            return Pin::new(&mut self.socket).poll_read(context, buffer);
        } else {
            let mut space = [MaybeUninit::uninit(); AHEAD];
            let mut read = ReadBuf::uninit(&mut space);
            ready!(Pin::new(&mut self.socket).poll_read(context, &mut read))?;
            let (wanted, rest) = read.filled().split_at(room.min(read.filled().len()));
            buffer.put_slice(wanted);
            self.unread = Bytes::copy_from_slice(rest);
        }
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test]
    async fn every_byte_comes_once_and_in_order_whatever_the_sizes_of_the_reads() {
        let mut rng = fastrand::Rng::with_seed(1);
        let sent: Vec<u8> = (0..100 * AHEAD).map(|_| rng.u8(..)).collect();
        let (mut reader, mut received) = (ReadAhead::new(&sent[..]), Vec::new());
        loop {
            let most = rng.choice([2, 512, AHEAD, 2 * AHEAD]).unwrap();
            let mut part = vec![0; rng.usize(1..=most)];
            match reader.read(&mut part).await.unwrap() {
                0 => break,
                length => received.extend_from_slice(&part[..length]),
            }
        }
        assert!(received == sent);
    }

    #[tokio::test]
    async fn small_reads_share_one_read_of_the_socket() {
        let mut reader = ReadAhead::new(&[7; AHEAD + 1][..]);
        for _ in 0..AHEAD / 512 {
            assert_eq!(reader.read(&mut [0; 512]).await.unwrap(), 512);
            assert_eq!(reader.socket.len(), 1);
        }
    }
}
