use crate::auth::ServiceToken;

/// How a process calls a service.
#[derive(Clone)]
pub enum Use {
    InternalRpcs,
    /// A gateway needs links too, which a replica of 0.1.0 does not have.
    Links(ServiceToken),
}
