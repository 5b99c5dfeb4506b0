//! A link: one gRPC stream that carries all of a gateway's calls to one replica.
//!
//! Whatever is ready to be sent goes in one batch, so a busy link costs far less than an HTTP/2 stream for each call.

mod client;
mod server;
#[cfg(test)]
mod tests;

pub use client::Link;
pub use server::server;
use tokio::sync::mpsc::UnboundedReceiver;

pub const SERVICE: &str = "turnhall.internal.v1.LinkService";
pub const PATH: &str = "/turnhall.internal.v1.LinkService/Link";

/// How many bytes a stream may send before its reader takes any, so that one slow reader holds up no other.
const WINDOW: u32 = 64 << 10;
const FULL_BATCH: usize = 256 << 10;

/// How much of its stream's window a message uses. Capped at half, since credit comes back in half windows.
fn cost(message: &[u8]) -> u32 {
    const BOOKKEEPING: usize = 64;
    (message.len() + BOOKKEEPING).try_into().unwrap_or(u32::MAX).min(WINDOW / 2)
}

/// `first`, and whatever else is waiting.
fn batch<F: prost::Message>(first: F, waiting: &mut UnboundedReceiver<F>) -> Vec<F> {
    let (mut bytes, mut frames) = (first.encoded_len(), vec![first]);
    while bytes < FULL_BATCH
        && let Ok(frame) = waiting.try_recv()
    {
        bytes += frame.encoded_len();
        frames.push(frame);
    }
    frames
}
