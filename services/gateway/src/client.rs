//! What the edge tells the transports about a request.

use std::sync::Arc;

use crate::guard::Held;
use crate::holder::Holder;

/// The sender of an admitted request.
#[derive(Clone)]
pub struct Client {
    pub address: Holder,
    /// For a WebSocket to keep, since it outlives the HTTP connection that it began as.
    pub _place: Arc<Held>,
}
