//! What the edge tells the transports about a request.

use std::sync::Arc;

use crate::guard::Held;
use crate::holder::Holder;

/// The sender of an admitted request.
#[derive(Clone)]
pub struct Client {
    pub address: Holder,
    /// The connection's place under the cap. A WebSocket keeps it, since it outlives the HTTP connection that it began
    /// as.
    pub _place: Arc<Held>,
}
