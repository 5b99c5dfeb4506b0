//! Reads a request's body within bounds of size and time.

use std::time::Duration;

use bytes::{Bytes, BytesMut};
use http_body_util::BodyExt;
use tonic::Status;
use turnhall_runtime::Reason;

/// Up to this size an oversized request is read and thrown away, so that its sender is sure to get the refusal and
/// keeps the connection.
pub const HARD_CAP: usize = 8 * 1024 * 1024;
const LONGEST_UPLOAD: Duration = Duration::from_secs(60);

/// Keeps at most one byte more than `limit`: enough to show that the body was too large.
pub async fn read(mut body: impl http_body::Body<Data = Bytes> + Unpin, limit: usize) -> Result<Bytes, Status> {
    let upload = async {
        let (mut kept, mut seen) = (BytesMut::new(), 0);
        while seen <= HARD_CAP
            && let Some(frame) = body.frame().await
        {
            let data = frame.ok()?.into_data().unwrap_or_default();
            seen += data.len();
            kept.extend_from_slice(&data[..data.len().min(limit + 1 - kept.len())]);
        }
        Some(kept.freeze())
    };
    let body = tokio::time::timeout(LONGEST_UPLOAD, upload).await.ok().flatten();
    body.ok_or_else(|| Reason::MalformedRequest.because("The request's body did not arrive whole. Send it again."))
}
