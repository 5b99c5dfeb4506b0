//! Reads a request's body within bounds of size. The edge bounds its time.

use bytes::{Bytes, BytesMut};
use http::request::Parts;
use http_body_util::BodyExt;
use tonic::Status;
use turnhall_runtime::{Reason, error};

use crate::client::Client;
use crate::dispatch::Dispatcher;
use crate::holder::Holder;

/// Up to this size an oversized request is read and thrown away, so that its sender is sure to get the refusal and
/// keeps the connection.
pub const HARD_CAP: usize = 8 * 1024 * 1024;

/// Returns the sender's address too. Keeps at most one byte more than `limit`: enough to show that there were too many.
pub async fn read(
    dispatcher: &Dispatcher,
    head: &Parts,
    mut body: impl http_body::Body<Data = Bytes> + Unpin,
    limit: usize,
) -> Result<(Holder, Bytes), Status> {
    let Client { address, .. } = head.extensions.get().ok_or_else(|| error::internal("a request was not admitted"))?;
    let _place = dispatcher.guard().arriving.take([address.clone()])?;
    let mut held = dispatcher.guard().request_bytes.empty_share([address.clone()]);
    let (mut kept, mut seen) = (BytesMut::new(), 0);
    while seen <= HARD_CAP
        && let Some(frame) = body.frame().await
    {
        let broken = |_| Reason::MalformedRequest.because("The request's body did not arrive whole. Send it again.");
        let data = frame.map_err(broken)?.into_data().unwrap_or_default();
        seen += data.len();
        dispatcher.throttle().pass(data.len(), seen).await;
        let wanted = &data[..data.len().min(limit + 1 - kept.len())];
        held.cover(kept.len() + wanted.len())?;
        kept.extend_from_slice(wanted);
    }
    Ok((address.clone(), kept.freeze()))
}
