use std::time::Duration;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// A statement that takes this long is given up.
pub(super) const STATEMENT_TIMEOUT: Duration = Duration::from_secs(5);
